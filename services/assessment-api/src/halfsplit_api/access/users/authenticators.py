"""Turning two-step sign-in on and off, its recovery codes, and requiring it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from uuid import UUID

import pyotp
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth import totp
from halfsplit_api.access.auth.attempts import account_key
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.access.auth.service import end_other_sign_ins, lock_user
from halfsplit_api.access.users import passwords, service
from halfsplit_api.access.users.schemas import RecoveryCodes, SignInRules, TotpRemoval, TotpSecret
from halfsplit_api.access.users.tables import account_links, organisations
from halfsplit_api.base import throttle
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError

_OFF: dict[str, object] = {
    "totp_enabled": False,
    "totp_secret": None,
    "totp_step": 0,
    "recovery_codes": None,
}


def _already_on() -> ApiError:
    return ApiError(409, "totp_enabled", "Two-step sign-in is on already. Turn it off first.")


def _wrong_code() -> ApiError:
    return ApiError(403, "wrong_otp", totp.WRONG_CODE)


async def begin(context: Context, caller: Staff, password: str) -> TotpSecret:
    user = await passwords.confirm(context, caller, password)
    secret = pyotp.random_base32()
    codes, hashes = totp.new_recovery_codes(context, caller.id)
    async with context.database.write() as connection:
        if (await lock_user(connection, caller.id))["totp_enabled"]:
            raise _already_on()
        pending = {"totp_secret": totp.seal(context, caller.id, secret), "recovery_codes": hashes}
        await service.update(connection, caller, caller.id, {**_OFF, **pending})
    uri = pyotp.TOTP(secret).provisioning_uri(user["email"], issuer_name="Halfsplit")
    return TotpSecret(secret=secret, uri=uri, recovery_codes=codes)


async def confirm(context: Context, caller: Staff, code: str) -> None:
    """It is on only once the app has shown that it has the secret."""
    counters = totp.counters(context, await service.row_of(context, caller))
    await throttle.charge(context, counters)
    async with context.database.write() as connection:
        user = await lock_user(connection, caller.id)
        if user["totp_enabled"]:
            raise _already_on()
        if not await totp.spend(context, connection, user, code):
            raise _wrong_code()
        await throttle.refund(connection, counters)
        await service.update(connection, caller, caller.id, {"totp_enabled": True})
        await end_other_sign_ins(connection, caller, caller.id)
        await record(context, connection, caller, "user.totp_on", caller.id)


async def _remove(
    context: Context, connection: AsyncConnection, actor: Actor, user_id: UUID
) -> None:
    row = await service.update(connection, actor, user_id, _OFF)
    await end_other_sign_ins(connection, actor, user_id)
    # An unused reset link, which may be on the lost phone, would now be enough to get in.
    await connection.execute(account_links.delete().where(account_links.c.user_id == user_id))
    await throttle.forgive(connection, account_key(context, row["email"]))
    await record(context, connection, actor, "user.totp_off", user_id)


@asynccontextmanager
async def _proven(
    context: Context, caller: Staff, proof: TotpRemoval
) -> AsyncIterator[AsyncConnection]:
    """A transaction for a caller who has given both their password and a code."""
    user = await passwords.confirm(context, caller, proof.current_password)
    await throttle.charge(context, counters := totp.counters(context, user))
    async with context.database.write() as connection:
        locked = await lock_user(connection, caller.id)
        if not await totp.spend(context, connection, locked, proof.otp):
            raise _wrong_code()
        await throttle.refund(connection, counters)
        yield connection


async def remove_own(context: Context, caller: Staff, proof: TotpRemoval) -> None:
    async with _proven(context, caller, proof) as connection:
        await _remove(context, connection, caller, caller.id)


async def renew_codes(context: Context, caller: Staff, proof: TotpRemoval) -> RecoveryCodes:
    codes, hashes = totp.new_recovery_codes(context, caller.id)
    async with _proven(context, caller, proof) as connection:
        await service.update(connection, caller, caller.id, {"recovery_codes": hashes})
        await record(context, connection, caller, "user.recovery_codes", caller.id)
    return RecoveryCodes(recovery_codes=codes)


async def set_rules(context: Context, caller: Staff, rules: SignInRules) -> SignInRules:
    if rules.totp_required and not (await service.row_of(context, caller))["totp_enabled"]:
        raise ApiError(409, "own_totp_off", "Turn on your own two-step sign-in first.")
    ours = organisations.update().where(organisations.c.id == caller.organisation_id)
    async with context.database.write() as connection:
        await connection.execute(ours.values(**dict(rules)))
        action = "user.totp_required" if rules.totp_required else "user.totp_optional"
        await record(context, connection, caller, action)
    return rules


async def reset(context: Context, actor: Actor, user_id: UUID) -> None:
    """For a user who has lost the app."""
    service.refuse_own_account(actor, user_id)
    async with context.database.write() as connection:
        await _remove(context, connection, actor, user_id)
        # Whoever found the phone may have made them.
        await connection.execute(
            account_links.delete().where(account_links.c.created_by == user_id)
        )


async def reset_from_command_line(context: Context, email: str) -> None:
    await reset(context, *await service.operator_for(context, email))
