"""Events that are sent to an organisation's own servers, signed as Standard Webhooks."""
