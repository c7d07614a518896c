"""Plumbing that all three services use."""
