"""Organisations that are on hold after a restore. `operations/restores` has their review."""
