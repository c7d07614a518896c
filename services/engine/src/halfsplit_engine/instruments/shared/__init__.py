"""What several instruments build on."""
