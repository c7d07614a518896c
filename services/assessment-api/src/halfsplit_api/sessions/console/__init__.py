"""Watching and steering a test from another device, and the examiner's observations."""
