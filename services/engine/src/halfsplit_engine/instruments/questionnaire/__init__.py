"""Questionnaires: those that users make, and the pages and scales of the built-in three."""
