"""Ending a sign-in that nobody uses.

A request counts as use, unless it says how long ago its user last did anything. The SPA says so
on every request, and so its polling keeps nobody signed in.
"""

from datetime import datetime, timedelta
from uuid import UUID

from fastapi import Request

from halfsplit_api.access.auth.tables import sign_ins
from halfsplit_api.base.context import SKEW, Context
from halfsplit_api.base.problems import ApiError, NotSignedIn

HEADER = "Halfsplit-Idle-Seconds"
_WRITE_EVERY = timedelta(seconds=30)
# The stored time lags by that much, and the SPA's report by as much again.
_GRACE = 2 * _WRITE_EVERY


def signed_out() -> NotSignedIn:
    return NotSignedIn("idle_too_long", "This sign-in was left unused and has ended.")


def has_lapsed(context: Context, active_at: datetime) -> bool:
    if active_at > context.now() + SKEW:  # It would otherwise last until the clock caught up.
        return True
    minutes = context.settings.idle_minutes
    return minutes > 0 and context.now() - active_at > timedelta(minutes=minutes) + _GRACE


async def note_use(
    context: Context, sign_in_id: UUID, active_at: datetime, request: Request
) -> None:
    seconds = request.headers.get(HEADER, "0")
    if not (seconds.isdecimal() and len(seconds) <= 9):
        raise ApiError(422, "invalid_request", f"{HEADER} must be a whole number of seconds.")
    used_at = context.now() - timedelta(seconds=int(seconds))
    if used_at - active_at > _WRITE_EVERY:
        earlier = sign_ins.c.id == sign_in_id, sign_ins.c.active_at < used_at
        async with context.database.write() as connection:
            await connection.execute(sign_ins.update().where(*earlier).values(active_at=used_at))
