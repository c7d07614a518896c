"""Storage, clients, the web and background work. Nothing here knows of people or tests."""
