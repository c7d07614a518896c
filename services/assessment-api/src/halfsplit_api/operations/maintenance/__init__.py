"""What an operator does from the command line: backups and key rotation."""
