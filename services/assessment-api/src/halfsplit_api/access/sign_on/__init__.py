"""Staff sign on at their organisation's OpenID Connect provider."""
