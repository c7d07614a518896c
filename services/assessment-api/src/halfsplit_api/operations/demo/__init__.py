"""Simulated people and results, made through the same code as real ones."""
