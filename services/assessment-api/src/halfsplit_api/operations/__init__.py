"""Privacy, maintenance and the demo."""
