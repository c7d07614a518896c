"""Tablets that are prepared to give sittings with no network."""
