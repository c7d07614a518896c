"""Holding restored data back from use until an administrator has reviewed it."""
