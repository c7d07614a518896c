"""The ways in which a test reaches people. These folders do not import each other."""
