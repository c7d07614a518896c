"""A bank on simulated people before it is given, and on real ones afterwards."""
