"""Saved batteries, and sittings: a battery as one person takes it with a clinician."""
