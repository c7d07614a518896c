"""What the UAS, SUS and TAM share: questionnaires about an instrument."""
