"""The shipped instruments' items, steps, contents and results."""
