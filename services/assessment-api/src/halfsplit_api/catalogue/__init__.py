"""Which definition is in use, and its versions: instruments, banks and wordings."""
