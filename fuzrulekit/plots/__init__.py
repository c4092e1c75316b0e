"""Functions from a result to a matplotlib figure."""
