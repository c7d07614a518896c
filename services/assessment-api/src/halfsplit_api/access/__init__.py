"""Who may do what: users, API keys, sharing, test-takers and the audit log."""
