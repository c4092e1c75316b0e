"""Folds, measures, statistics and reports."""
