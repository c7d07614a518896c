"""The processes and ports of a running service."""
