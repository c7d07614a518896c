"""Limits on requests in a minute, for each credential or else for each address.

A replica counts in memory, and adds to the shared count in the database each time a caller has
used another hundredth of its limit there. So most callers never cost a query, and each replica
lets through at most that hundredth too many.
"""

import hashlib
from contextlib import suppress
from datetime import UTC, datetime

from fastapi import Request

from halfsplit_api.base import throttle, tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import NotSignedIn, TooMany, Unavailable
from halfsplit_api.base.web.addresses import network_of
from halfsplit_api.base.web.tallies import Tally

_BATCHES = 100
_OF_STAFF: tuple[tokens.Purpose, ...] = ("access", "refresh", "device", "download", "tablet")
_MOST_COOKIES = 5


def _bearer(request: Request) -> str:
    return request.headers.get("authorization", "").partition(" ")[2].strip()


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _holder(context: Context, token: str) -> Tally | None:
    """Tokens count by whom they stand for, so neither a new nor a made-up one gains anything."""
    tallies, settings = context.tallies, context.settings
    if tally := tallies.by_token.get(token):
        return tally
    if (key := _hash(token)) in tallies.api_keys:
        tally = tallies.named(key, settings.rate_per_sign_in)
    else:
        try:
            claims = tokens.verify(context, token, *_OF_STAFF, *tokens.OF_TEST_TAKERS)
        except NotSignedIn:
            return None
        is_staff = claims["aud"] in _OF_STAFF
        limit = settings.rate_per_sign_in if is_staff else settings.rate_per_test_taker
        tally = tallies.named(f"{claims['aud']} {claims['sub']}", limit)
    tallies.by_token[token] = tally
    return tally


def _tally(context: Context, request: Request) -> Tally:
    if (token := _bearer(request)) and (tally := _holder(context, token)):
        return tally
    # So that a flood from the same address cannot keep a known browser from signing in.
    ours = [value for name, value in request.cookies.items() if name.startswith("halfsplit_")]
    for cookie in ours[:_MOST_COOKIES]:
        if tally := _holder(context, cookie):
            return tally
    return context.tallies.named(network_of(request), context.settings.rate_per_address)


async def _share(context: Context, tally: Tally, minute: int) -> None:
    batch, tally.unshared = tally.unshared, 0
    name = context.keys.blind("rate", minute, tally.name)
    # Kept for a minute more, since replicas' clocks differ.
    kept_until = datetime.fromtimestamp((minute + 2) * 60, UTC)
    with suppress(Unavailable):  # Then this replica's own count holds.
        shared = await throttle.add(context, name, batch, kept_until)
        tally.total = max(tally.total, shared + tally.unshared)


async def admit(context: Context, request: Request) -> None:
    minute, second = divmod(int(context.now().timestamp()), 60)
    context.tallies.move_to(minute)
    tally = _tally(context, request)
    if tally.total >= tally.limit:
        cause = f"The limit is {tally.limit} requests a minute."
        raise TooMany("too_many_requests", cause, 60 - second)
    tally.total += 1
    tally.unshared += 1
    if tally.unshared * _BATCHES >= tally.limit:
        await _share(context, tally, minute)


def recognise_api_key(context: Context, key: str) -> None:
    """From now on it counts by itself, and no longer against its address."""
    context.tallies.api_keys.add(_hash(key))
