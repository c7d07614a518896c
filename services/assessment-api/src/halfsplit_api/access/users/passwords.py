"""Changing a password, and asking for it again before a change to the account."""

from uuid import UUID

from sqlalchemy import RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record, record_alone
from halfsplit_api.access.auth.attempts import NARROW_LIMIT, account_key
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.access.auth.passwords import hash_password, password_matches
from halfsplit_api.access.auth.service import (
    check_password_is_allowed,
    end_other_sign_ins,
    lock_user,
)
from halfsplit_api.access.sharing import ownership
from halfsplit_api.access.sign_on.tables import providers
from halfsplit_api.access.users import service
from halfsplit_api.access.users.schemas import PasswordChange
from halfsplit_api.access.users.tables import account_links, users
from halfsplit_api.base import throttle
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError


def _wrong_password() -> ApiError:
    # Not 401, which tells a client to refresh its token and send the same guess again.
    return ApiError(403, "wrong_password", "The current password is wrong.")


async def confirm(context: Context, caller: Staff, password: str) -> RowMapping:
    """The caller's row. Whoever finds a signed-in screen cannot take over the account."""
    user = await service.row_of(context, caller)
    account = account_key(context, user["email"])
    counters = [throttle.Counter(context.keys.blind("confirm", account), NARROW_LIMIT, account)]
    await throttle.charge(context, counters)
    if not await password_matches(user["password_hash"], password):
        await record_alone(context, caller, "user.password_refused", caller.id)
        raise _wrong_password()
    async with context.database.write_aside() as connection:
        await throttle.refund(connection, counters)
    return user


async def _store(
    context: Context, connection: AsyncConnection, actor: Actor, user_id: UUID, password_hash: str
) -> None:
    row = await service.update(connection, actor, user_id, {"password_hash": password_hash})
    await end_other_sign_ins(connection, actor, user_id)
    await connection.execute(account_links.delete().where(account_links.c.user_id == user_id))
    await throttle.forgive(connection, account_key(context, row["email"]))


async def change(context: Context, caller: Staff, wanted: PasswordChange) -> None:
    user = await confirm(context, caller, wanted.current_password)
    password_hash = await hash_password(wanted.password)
    async with context.database.write() as connection:
        # It may have been reset while the old one was being checked.
        if (await lock_user(connection, caller.id))["password_hash"] != user["password_hash"]:
            raise _wrong_password()
        await _store(context, connection, caller, caller.id, password_hash)
        await record(context, connection, caller, "user.change_password", caller.id)


async def replace_lost(
    context: Context, connection: AsyncConnection, actor: Actor, user_id: UUID, password_hash: str
) -> None:
    """Refused if the new one would not work, since the account would then have no way in."""
    await check_password_is_allowed(connection, Actor("user", user_id, actor.organisation_id))
    await _store(context, connection, actor, user_id, password_hash)
    # Whoever had the old password may have linked an identity of their own.
    await service.update(connection, actor, user_id, {"sign_on_index": None})


async def set_from_command_line(context: Context, email: str, password: str) -> None:
    """Where sign-on is required, an administrator becomes the one who keeps a password."""
    operator, user_id = await service.operator_for(context, email)
    password_hash = await hash_password(password)
    is_administrator = select(users).filter_by(id=user_id, role="admin", active=True).exists()
    rule = providers.update().filter_by(organisation_id=operator.organisation_id, required=True)
    async with context.database.write() as connection:
        await ownership.take_turn(connection, operator)
        await connection.execute(rule.where(is_administrator).values(password_kept_by=user_id))
        await replace_lost(context, connection, operator, user_id, password_hash)
        await record(context, connection, operator, "user.set_password", user_id)
