"""Codes from an authenticator app (RFC 6238). Each is accepted once, by whichever replica."""

from datetime import timedelta
from uuid import UUID

from pyotp import TOTP
from pyotp.exceptions import OTPVerificationError
from sqlalchemy import RowMapping
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.auth.attempts import NARROW_LIMIT, account_key
from halfsplit_api.access.users.tables import users
from halfsplit_api.base.context import Context
from halfsplit_api.base.throttle import Counter

DAILY_LIMIT = 30
WRONG_CODE = "The code is wrong or has been used. Enter the next one."


def seal(context: Context, user_id: UUID, secret: str) -> bytes:
    return context.keys.seal_bytes(users.c.totp_secret, user_id, secret.encode())


def counters(context: Context, user: RowMapping) -> list[Counter]:
    """For the account as a whole. Only someone who has its password gets this far."""
    account, blind = account_key(context, user["email"]), context.keys.blind
    return [
        Counter(blind("totp", account), NARROW_LIMIT, account),
        Counter(blind("totp in a day", account), DAILY_LIMIT, account, timedelta(days=1)),
    ]


async def spend(context: Context, connection: AsyncConnection, user: RowMapping, code: str) -> bool:
    """Whether the code is right, and later than the last one used. `user` must be locked."""
    if user["totp_secret"] is None:
        return False
    secret = context.keys.open_bytes(users.c.totp_secret, user["id"], user["totp_secret"])
    try:
        # One step either way, since the phone's clock may be off and typing takes time.
        step = TOTP(secret.decode()).verify_and_get_timecode(
            "".join(code.split()), for_time=context.now(), valid_window=1
        )
    except OTPVerificationError:
        return False
    unused = users.update().where(users.c.id == user["id"], users.c.totp_step < step)
    return (await connection.execute(unused.values(totp_step=step))).rowcount == 1
