"""Keys with which an app's server starts sessions for its users."""

import hashlib
import secrets
from dataclasses import dataclass
from typing import Annotated
from uuid import UUID, uuid4

from fastapi import Depends
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import func, literal, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.api_keys.schemas import ApiKey, CreatedApiKey, NewApiKey
from halfsplit_api.access.api_keys.tables import api_keys
from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.base import tokens
from halfsplit_api.base.context import AppContext, Context
from halfsplit_api.base.problems import Forbidden, NotFound, NotSignedIn
from halfsplit_api.base.storage.columns import UtcDateTime
from halfsplit_api.base.web.rates import recognise_api_key

PREFIX = "hsk_"

_scheme = HTTPBearer(scheme_name="apiKey", auto_error=False)
KeyHeader = Annotated[HTTPAuthorizationCredentials | None, Depends(_scheme)]


@dataclass(frozen=True)
class App(Actor):
    id: UUID
    name: str
    instruments: list[str]
    reads_results: bool
    erases_users: bool


def hashed(key: str) -> str:
    """A key has 256 random bits, so a fast hash is enough."""
    return hashlib.sha256(key.encode()).hexdigest()


async def calling_app(context: AppContext, header: KeyHeader) -> App:
    if header is None:
        raise NotSignedIn("not_signed_in", "Send an API key in the Authorization header.")
    if not header.credentials.startswith(PREFIX):
        tokens.verify(context, header.credentials, "access", "session", "pupil")
        raise Forbidden("This is for an API key only.")
    live = api_keys.c.secret_hash == hashed(header.credentials), api_keys.c.revoked_at.is_(None)
    held = api_keys.c[
        "id", "organisation_id", "app", "instruments", "reads_results", "erases_users"
    ]
    if (row := await context.database.first(select(*held).where(*live))) is None:
        raise tokens.invalid_token()
    recognise_api_key(context, header.credentials)
    return App("api_key", *row.values())


AppCaller = Annotated[App, Depends(calling_app)]


async def add(context: Context, caller: Staff, new: NewApiKey) -> CreatedApiKey:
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
    rights = {name: True for name in ("reads_results", "erases_users") if getattr(new, name)}
    async with context.database.write() as connection:
        row = {**dict(shown), **owner, "secret_hash": hashed(key)}
        await connection.execute(api_keys.insert().values(row))
        await record(context, connection, caller, "api_key.add", shown.id, app=new.app, **rights)
    return CreatedApiKey(key=key, **dict(shown))


async def list_all(context: Context, caller: Actor) -> list[ApiKey]:
    query = select(api_keys).where(caller.sees(api_keys)).order_by(api_keys.c.created_at.desc())
    rows = await context.database.all(query)
    return [ApiKey.model_validate(dict(row), extra="ignore") for row in rows]


async def note_use(context: Context, connection: AsyncConnection, app: App) -> None:
    """Locks the key, so that a revocation also catches what this transaction gives out."""
    update = api_keys.update().where(api_keys.c.id == app.id, api_keys.c.revoked_at.is_(None))
    if (await connection.execute(update.values(last_used_at=context.now()))).rowcount == 0:
        raise tokens.invalid_token()


async def revoke(
    context: Context, connection: AsyncConnection, caller: Actor, key_id: UUID
) -> None:
    since = func.coalesce(api_keys.c.revoked_at, literal(context.now(), UtcDateTime))
    update = api_keys.update().where(api_keys.c.id == key_id, caller.sees(api_keys))
    app = await connection.scalar(update.values(revoked_at=since).returning(api_keys.c.app))
    if app is None:
        raise NotFound("API key")
    await record(context, connection, caller, "api_key.revoke", key_id, app=app)
