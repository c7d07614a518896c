"""Checking an ID token of OpenID Connect, which LTI uses too."""

from dataclasses import dataclass
from typing import Any, TypeVar

from cachetools import TTLCache
from jose import JOSEError, jws
from pydantic import BaseModel, Field, ValidationError

from halfsplit_api.base import outbound
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import NotSignedIn

_KEY_TYPES = {"RS256": "RSA", "RS384": "RSA", "RS512": "RSA", "ES256": "EC", "ES384": "EC"}
_LEEWAY_SECONDS = 60
_SPELLINGS = {"accounts.google.com": "https://accounts.google.com"}


class IdClaims(BaseModel):
    """Any other claim, such as a name, is dropped."""

    iss: str
    sub: str = Field(min_length=1, max_length=255)
    aud: str | list[str]
    azp: str | None = None
    exp: float = Field(allow_inf_nan=False)
    iat: float = Field(allow_inf_nan=False)
    nonce: str


class _KeySet(BaseModel):
    keys: list[dict[str, Any]] = Field(max_length=100)


@dataclass(frozen=True)
class Expected:
    keys_url: str
    issuer: str
    client_id: str
    nonce: str


Claims = TypeVar("Claims", bound=IdClaims)

# A whole class arrives within a minute.
_key_sets: TTLCache[str, _KeySet] = TTLCache(256, ttl=300)


def _refused(why: str) -> NotSignedIn:
    return NotSignedIn("invalid_id_token", f"The ID token was refused: {why}.")


def _payload(token: str, published: _KeySet | None) -> bytes | None:
    header = jws.get_unverified_header(token)
    algorithm = str(header.get("alg"))
    if algorithm not in _KEY_TYPES:
        raise _refused(f"it must be signed with {', '.join(_KEY_TYPES)}")
    keys = [
        key
        for key in (published.keys if published else [])
        if key.get("kty") == _KEY_TYPES[algorithm] and header.get("kid") in (None, key.get("kid"))
    ]
    try:
        return bytes(jws.verify(token, {"keys": keys}, [algorithm])) if keys else None
    except JOSEError:
        return None


async def _signed_payload(context: Context, token: str, keys_url: str) -> bytes:
    try:
        if (payload := _payload(token, _key_sets.get(keys_url))) is None:
            published = await outbound.fetch(context, _KeySet, "GET", keys_url)
            payload, _key_sets[keys_url] = _payload(token, published), published
    except (JOSEError, ValueError, TypeError, RecursionError):
        raise _refused("it or its key is malformed") from None
    if payload is None:
        raise _refused("none of the issuer's keys signed it")
    return payload


async def verify(context: Context, token: str, model: type[Claims], expected: Expected) -> Claims:
    try:
        claims = model.model_validate_json(await _signed_payload(context, token, expected.keys_url))
    except ValidationError as error:
        raise _refused(f"it has no valid {'.'.join(map(str, error.errors()[0]['loc']))}") from None
    now = context.now().timestamp()
    audiences = [claims.aud] if isinstance(claims.aud, str) else claims.aud
    party = claims.azp or (audiences[0] if len(audiences) == 1 else None)
    faults = {
        "it has another issuer": _SPELLINGS.get(claims.iss, claims.iss) != expected.issuer,
        "it is for another client": party != expected.client_id or party not in audiences,
        "it has expired": claims.exp < now - _LEEWAY_SECONDS,
        "it is dated in the future": claims.iat > now + _LEEWAY_SECONDS,
        "it answers another request": claims.nonce != expected.nonce,
    }
    if why := next((why for why, holds in faults.items() if holds), None):
        raise _refused(why)
    return claims
