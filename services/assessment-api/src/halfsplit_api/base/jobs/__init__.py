"""Durable, leased background work, which any number of replicas may do at once."""
