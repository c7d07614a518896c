"""Schemas, errors and stored formats. The other services may import these, and `kit`."""
