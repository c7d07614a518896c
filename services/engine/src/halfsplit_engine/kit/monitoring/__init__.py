"""Logs, metrics and readiness, for all three services."""
