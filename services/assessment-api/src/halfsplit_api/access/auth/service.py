"""Signing in, staying signed in and signing out."""

from datetime import datetime, timedelta
from uuid import UUID, uuid4

from fastapi import Request, Response
from pydantic import TypeAdapter, ValidationError
from sqlalchemy import RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record, record_alone
from halfsplit_api.access.auth import idleness, totp
from halfsplit_api.access.auth.attempts import Attempt
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.access.auth.passwords import password_matches
from halfsplit_api.access.auth.schemas import Credentials, Tokens
from halfsplit_api.access.auth.tables import sign_ins
from halfsplit_api.access.restores import holds
from halfsplit_api.access.sign_on.tables import providers
from halfsplit_api.access.users.schemas import Email
from halfsplit_api.access.users.tables import users
from halfsplit_api.base import throttle, tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotSignedIn

ACCESS_LIFETIME = timedelta(minutes=10)
# Two tabs may refresh together, or a reply may be lost. Later reuse means a stolen token.
REUSE_GRACE = timedelta(seconds=10)

_EMAIL: TypeAdapter[str] = TypeAdapter(Email)


def _tokens(context: Context, sign_in_id: UUID, generation: int, expires_at: datetime) -> Tokens:
    now = context.now()
    lifetime = min(ACCESS_LIFETIME, expires_at - now)
    return Tokens(
        access_token=tokens.sign(context, "access", sign_in_id.hex, now + lifetime, gen=generation),
        token_type="bearer",
        expires_in=int(lifetime.total_seconds()),
        refresh_token=tokens.sign(context, "refresh", sign_in_id.hex, expires_at, gen=generation),
    )


async def check_password_is_allowed(connection: AsyncConnection, user: Actor) -> None:
    """One administrator keeps theirs. If that one is gone, every administrator does."""
    rule = select(providers).filter_by(organisation_id=user.organisation_id, required=True)
    if (provider := (await connection.execute(rule)).first()) is None:
        return
    ours = select(users.c.id).where(user.sees(users)).filter_by(role="admin", active=True)
    administrators = set(await connection.scalars(ours))
    if user.id not in (administrators & {provider.password_kept_by} or administrators):
        raise ApiError(403, "sign_on_required", "Your organisation signs on at its own provider.")


async def begin_sign_in(
    context: Context, connection: AsyncConnection, user: Actor, by_sign_on: bool = False
) -> Tokens:
    if not by_sign_on:
        await check_password_is_allowed(connection, user)
    now, sign_in_id = context.now(), uuid4()
    expires_at = now + timedelta(hours=context.settings.sign_in_hours)
    await connection.execute(
        sign_ins.delete().where(sign_ins.c.user_id == user.id, sign_ins.c.expires_at < now)
    )
    await connection.execute(
        sign_ins.insert()
        .values(id=sign_in_id, user_id=user.id, generation=0, by_sign_on=by_sign_on)
        .values(refreshed_at=now, active_at=now, expires_at=expires_at)
    )
    await record(context, connection, user, "user.sign_in", user.id)
    return _tokens(context, sign_in_id, 0, expires_at)


async def end_other_sign_ins(connection: AsyncConnection, actor: Actor, user_id: UUID) -> None:
    """All of that user's but the one, if any, through which `actor` is acting."""
    revoke = sign_ins.delete().where(sign_ins.c.user_id == user_id)
    if isinstance(actor, Staff):
        revoke = revoke.where(sign_ins.c.id != actor.sign_in_id)
    await connection.execute(revoke)


async def lock_user(connection: AsyncConnection, user_id: UUID) -> RowMapping:
    query = select(users).where(users.c.id == user_id).with_for_update(key_share=True)
    return (await connection.execute(query)).mappings().one()


def _wrong_credentials() -> NotSignedIn:
    return NotSignedIn("wrong_credentials", "The email address or the password is wrong.")


async def sign_in(
    context: Context, credentials: Credentials, request: Request, response: Response
) -> Tokens:
    try:
        email = _EMAIL.validate_python(credentials.username)
    except ValidationError:
        email = ""
    attempt = Attempt(context, email, request)
    await throttle.charge(context, attempt.counters)
    user = await context.database.first(select(users).where(users.c.email == email))
    matches = await password_matches(user["password_hash"] if user else None, credentials.password)
    if not (user and matches and user["active"]):
        stranger = Actor("anonymous", None, user["organisation_id"] if user else None)
        await record_alone(context, stranger, "user.sign_in_failed", user["id"] if user else None)
        raise _wrong_credentials()
    issued = await _admit(context, user, credentials.otp.strip(), attempt.counters)
    attempt.remember_device(response)
    return issued


async def _admit(
    context: Context, user: RowMapping, code: str, counters: list[throttle.Counter]
) -> Tokens:
    """For a user whose password was right."""
    try:
        await holds.check(context, user["organisation_id"], user["id"])
    except holds.OnHold:  # Trying until the review is over must not lock them out.
        async with context.database.write() as connection:
            await throttle.refund(connection, counters)
        raise
    if user["totp_enabled"] and code:
        await throttle.charge(context, of_codes := totp.counters(context, user))
        counters = [*counters, *of_codes]
    async with context.database.write() as connection:
        # The account may have changed while the password was being checked.
        locked = await lock_user(connection, user["id"])
        if any(locked[name] != user[name] for name in ("password_hash", "totp_enabled", "active")):
            raise _wrong_credentials()
        if not user["totp_enabled"] or await totp.spend(context, connection, locked, code):
            await throttle.refund(connection, counters)
            actor = Actor("user", user["id"], user["organisation_id"])
            return await begin_sign_in(context, connection, actor)
        if code:
            stranger = Actor("anonymous", None, user["organisation_id"])
            await record(context, connection, stranger, "user.code_refused", user["id"])
        else:
            await throttle.refund(connection, counters)
    if code:
        raise NotSignedIn("wrong_otp", totp.WRONG_CODE)
    raise NotSignedIn("otp_required", "Send the authenticator app's code as `otp` too.")


async def _lock_sign_in(connection: AsyncConnection, claims: tokens.Claims) -> RowMapping | None:
    found = await connection.execute(
        select(sign_ins, users.c.organisation_id)
        .join_from(sign_ins, users)
        .where(sign_ins.c.id == UUID(claims["sub"]), users.c.active)
        .with_for_update(of=sign_ins)
    )
    return found.mappings().first()


async def _end(context: Context, connection: AsyncConnection, row: RowMapping, action: str) -> None:
    await connection.execute(sign_ins.delete().where(sign_ins.c.id == row["id"]))
    user = Actor("user", row["user_id"], row["organisation_id"])
    await record(context, connection, user, action, user.id)


async def refresh(context: Context, refresh_token: str) -> Tokens:
    claims, now = tokens.verify(context, refresh_token, "refresh"), context.now()
    async with context.database.write() as connection:
        if (row := await _lock_sign_in(connection, claims)) is None:
            raise tokens.invalid_token()
        following = claims["gen"] + 1
        if is_idle := idleness.has_lapsed(context, row["active_at"]):
            await _end(context, connection, row, "user.idle_sign_out")
        elif claims["gen"] == row["generation"]:
            await connection.execute(
                sign_ins.update()
                .where(sign_ins.c.id == row["id"])
                .values(generation=following, refreshed_at=now)
            )
            return _tokens(context, row["id"], following, row["expires_at"])
        elif following == row["generation"] and now - row["refreshed_at"] < REUSE_GRACE:
            return _tokens(context, row["id"], following, row["expires_at"])
        else:
            await _end(context, connection, row, "user.refresh_token_reused")
    raise idleness.signed_out() if is_idle else tokens.invalid_token()


async def sign_out(context: Context, access_token: str | None, refresh_token: str | None) -> None:
    if not (token := refresh_token or access_token):
        raise NotSignedIn("not_signed_in", "Send the refresh token or the access token.")
    claims = tokens.verify(context, token, "refresh", "access")
    async with context.database.write() as connection:
        if row := await _lock_sign_in(connection, claims):
            await _end(context, connection, row, "user.sign_out")
