"""Benchmarks. `python -m benchmarks.NAME` prints its figures and rewrites its page in docs/figures."""
