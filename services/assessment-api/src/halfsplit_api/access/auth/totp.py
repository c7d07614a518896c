"""An authenticator app's codes (RFC 6238), and recovery codes. Each is accepted once."""

import secrets
from datetime import timedelta
from uuid import UUID

from pyotp import TOTP
from pyotp.exceptions import OTPVerificationError
from sqlalchemy import RowMapping
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.attempts import NARROW_LIMIT, account_key
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.users.tables import users
from halfsplit_api.base.context import SKEW, Context
from halfsplit_api.base.throttle import Counter

DAILY_LIMIT = 30
WRONG_CODE = "The code is wrong or has been used. Enter the next one, or a recovery code."
RECOVERY_CODES = 10
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is mistaken for another
_STEPS_OF_SKEW = SKEW // timedelta(seconds=30)


def seal(context: Context, user_id: UUID, secret: str) -> bytes:
    return context.keys.seal_bytes(users.c.totp_secret, user_id, secret.encode())


def _hashed(context: Context, user_id: UUID, code: str) -> str:
    return context.keys.blind("recovery code", user_id, "".join(filter(str.isalnum, code.lower())))


def new_recovery_codes(context: Context, user_id: UUID) -> tuple[list[str], list[str]]:
    """The codes to show, and their hashes to store."""
    codes = [
        "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(3))
        for _ in range(RECOVERY_CODES)
    ]
    return codes, [_hashed(context, user_id, code) for code in codes]


async def _spend_recovery_code(
    context: Context, connection: AsyncConnection, user: RowMapping, code: str
) -> bool:
    hashed, unused = _hashed(context, user["id"], code), user["recovery_codes"] or []
    if not user["totp_enabled"] or hashed not in unused:
        return False
    left = [each for each in unused if each != hashed]
    await connection.execute(
        users.update().where(users.c.id == user["id"]).values(recovery_codes=left)
    )
    actor = Actor("user", user["id"], user["organisation_id"])
    await record(context, connection, actor, "user.recovery_code_used", actor.id, left=len(left))
    return True


def counters(context: Context, user: RowMapping) -> list[Counter]:
    """For the account as a whole. Only someone who has its password gets this far."""
    account, blind = account_key(context, user["email"]), context.keys.blind
    return [
        Counter(blind("totp", account), NARROW_LIMIT, account),
        Counter(blind("totp in a day", account), DAILY_LIMIT, account, timedelta(days=1)),
    ]


async def spend(context: Context, connection: AsyncConnection, user: RowMapping, code: str) -> bool:
    """Whether the code is right and unused. `user` must be locked."""
    if user["totp_secret"] is None:
        return False
    secret = context.keys.open_bytes(users.c.totp_secret, user["id"], user["totp_secret"])
    try:
        # One step either way, since the phone's clock may be off and typing takes time.
        step = TOTP(secret.decode()).verify_and_get_timecode(
            "".join(code.split()), for_time=context.now(), valid_window=1
        )
    except OTPVerificationError:
        return await _spend_recovery_code(context, connection, user, code)
    used = users.c.totp_step.between(step, step + _STEPS_OF_SKEW)
    unused = users.update().where(users.c.id == user["id"], ~used)
    return (await connection.execute(unused.values(totp_step=step))).rowcount == 1
