"""Privacy, maintenance, restores, renewal, webhooks and the demo."""
