"""Bundled, downloaded, generated and users' tables, the robot, and black boxes."""
