"""Reports as files, for each audience, and their signatures."""
