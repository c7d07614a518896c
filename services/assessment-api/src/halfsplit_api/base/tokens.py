"""Signed tokens. Each names its one purpose as its audience, so none can pass for another."""

from datetime import datetime
from functools import lru_cache
from typing import Any, Literal

from jose import JWTError, jwt

from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import NotSignedIn

Purpose = Literal[
    "access",
    "refresh",
    "session",
    "setup",
    "device",
    "pupil",
    "visit",
    "download",
    "training",
    "sitting",
    "invitation",
    "reset",
    "lms",
    "tablet",
]
Claims = dict[str, Any]

OF_TEST_TAKERS: tuple[Purpose, ...] = ("session", "pupil", "visit", "training", "sitting")

_ALGORITHM = "HS256"
# jose checks expiry against the system clock and a single audience; `verify` does both itself.
_OPTIONS = {"verify_exp": False, "verify_aud": False, "require_sub": True}


def invalid_token() -> NotSignedIn:
    return NotSignedIn("invalid_token", "The token is not valid here, or has been revoked.")


def expired_token() -> NotSignedIn:
    return NotSignedIn("token_expired", "The token has expired.")


def sign(context: Context, purpose: Purpose, subject: str, expires: datetime, **more: Any) -> str:
    claims = {"aud": purpose, "sub": subject, "exp": int(expires.timestamp()), **more}
    return jwt.encode(claims, context.keys.signing, _ALGORITHM)


@lru_cache(4096)
def _decode(token: str, key: str) -> Claims:
    """A device sends the same token with every step. A forged one raises, so it is not kept."""
    return jwt.decode(token, key, [_ALGORITHM], _OPTIONS)


def verify(context: Context, token: str, *purposes: Purpose) -> Claims:
    try:
        claims = dict(_decode(token, context.keys.signing))
    except (JWTError, ValueError, RecursionError):
        raise invalid_token() from None
    if claims.get("aud") not in purposes or not isinstance(claims.get("exp"), int):
        raise invalid_token()
    if claims["exp"] <= context.now().timestamp():
        raise expired_token()
    return claims
