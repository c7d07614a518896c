"""The organisation's address and logo, at the top of its reports."""
