"""Keys with which an app's server starts sessions for its users."""

import hashlib
import secrets
from dataclasses import dataclass
from typing import Annotated
from uuid import UUID, uuid4

from fastapi import Depends
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import func, literal, select

from halfsplit_api.access.api_keys.schemas import ApiKey, CreatedApiKey, NewApiKey
from halfsplit_api.access.api_keys.tables import api_keys, app_sessions
from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.base import tokens
from halfsplit_api.base.context import AppContext, Context
from halfsplit_api.base.problems import ApiError, Forbidden, NotFound, NotSignedIn
from halfsplit_api.base.storage.columns import UtcDateTime
from halfsplit_api.base.web.rates import recognise_api_key
from halfsplit_api.catalogue.banks.offers import list_quizzes
from halfsplit_api.sessions.tables import sessions

PREFIX = "hsk_"

_scheme = HTTPBearer(scheme_name="apiKey", auto_error=False)


@dataclass(frozen=True)
class App(Actor):
    id: UUID
    name: str
    instruments: list[str]


def _hash(key: str) -> str:
    """A key has 256 random bits, so a fast hash is enough."""
    return hashlib.sha256(key.encode()).hexdigest()


async def _app(
    context: AppContext, header: Annotated[HTTPAuthorizationCredentials | None, Depends(_scheme)]
) -> App:
    if header is None:
        raise NotSignedIn("not_signed_in", "Send an API key in the Authorization header.")
    if not header.credentials.startswith(PREFIX):
        tokens.verify(context, header.credentials, "access", "session", "pupil")
        raise Forbidden("This is for an API key only.")
    live = api_keys.c.secret_hash == _hash(header.credentials), api_keys.c.revoked_at.is_(None)
    if (row := await context.database.first(select(api_keys).where(*live))) is None:
        raise tokens.invalid_token()
    recognise_api_key(context, header.credentials)
    return App("api_key", row["id"], row["organisation_id"], row["app"], row["instruments"])


AppCaller = Annotated[App, Depends(_app)]


async def add(context: Context, caller: Staff, new: NewApiKey) -> CreatedApiKey:
    known = [*await context.engine.instruments(), *await list_quizzes(context, caller)]
    if unknown := set(new.instruments) - {instrument.name for instrument in known}:
        raise ApiError(422, "unknown_instrument", f"There is no instrument {min(unknown)}.")
    key = PREFIX + secrets.token_urlsafe(32)
    shown = ApiKey(
        id=uuid4(),
        hint=key[-4:],
        created_at=context.now(),
        last_used_at=None,
        revoked_at=None,
        **dict(new),
    )
    owner = {"organisation_id": caller.organisation_id, "created_by": caller.id}
    async with context.database.write() as connection:
        row = {**dict(shown), **owner, "secret_hash": _hash(key)}
        await connection.execute(api_keys.insert().values(row))
        await record(context, connection, caller, "api_key.add", shown.id)
    return CreatedApiKey(key=key, **dict(shown))


async def list_all(context: Context, caller: Actor) -> list[ApiKey]:
    query = select(api_keys).where(caller.sees(api_keys)).order_by(api_keys.c.created_at.desc())
    rows = await context.database.all(query)
    return [ApiKey.model_validate(dict(row), extra="ignore") for row in rows]


async def revoke(context: Context, caller: Actor, key_id: UUID) -> None:
    since = func.coalesce(api_keys.c.revoked_at, literal(context.now(), UtcDateTime))
    minted = select(app_sessions.c.session_id).where(app_sessions.c.api_key_id == key_id)
    async with context.database.write() as connection:
        update = api_keys.update().where(api_keys.c.id == key_id, caller.sees(api_keys))
        if (await connection.execute(update.values(revoked_at=since))).rowcount == 0:
            raise NotFound("API key")
        await connection.execute(
            sessions.update()
            .where(sessions.c.id.in_(minted))
            .values(token_generation=sessions.c.token_generation + 1)
        )
        await record(context, connection, caller, "api_key.revoke", key_id)
