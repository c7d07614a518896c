"""What must be remembered while a browser is away at another system. Each works once."""

import hashlib
import hmac
import secrets
from datetime import timedelta
from typing import Annotated, TypeVar

from pydantic import Field
from sqlalchemy import select

from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import NotSignedIn
from halfsplit_api.base.storage.tables import handshakes
from halfsplit_engine.contract.base import Schema

LIFETIME = timedelta(minutes=15)

Secret = Annotated[str, Field(max_length=200, repr=False)]


def new_secret() -> str:
    return secrets.token_urlsafe(32)


class Handshake(Schema):
    # Only the browser that began it has this, so nobody can pass on a half-finished one.
    proof: str = Field(default_factory=new_secret)


class Departure(Schema):
    url: str = Field(description="Where to send the browser.")
    state: str = Field(description="It comes back with the browser.")
    proof: str = Field(repr=False, description="Keep it in the browser, and send it on return.")


Kind = TypeVar("Kind", bound=Handshake)


def _unknown() -> NotSignedIn:
    detail = "This was begun too long ago, in another browser, or has been used. Start again."
    return NotSignedIn("invalid_state", detail)


def _key(kind: type[Handshake], state: str) -> str:
    return hashlib.sha256(repr((kind.__name__, state)).encode()).hexdigest()


async def begin(context: Context, content: Handshake, state: str | None = None) -> str:
    key = _key(type(content), state := state or new_secret())
    sealed = context.keys.seal(handshakes.c.content, key, content)
    row = {"id": key, "expires_at": context.now() + LIFETIME, "content": sealed}
    async with context.database.write() as connection:
        await connection.execute(handshakes.insert(), row)
    return state


async def find(context: Context, kind: type[Kind], state: str, proof: str | None = None) -> Kind:
    key = _key(kind, state)
    live = select(handshakes).filter_by(id=key).where(handshakes.c.expires_at > context.now())
    if (row := await context.database.first(live)) is None:
        raise _unknown()
    found = context.keys.open(handshakes.c.content, key, row["content"], kind)
    if proof is not None and not hmac.compare_digest(found.proof.encode(), proof.encode()):
        raise _unknown()
    return found


async def spend(context: Context, kind: type[Handshake], state: str) -> None:
    """Of two requests with one state, only one deletes its row."""
    async with context.database.write() as connection:
        spent = await connection.execute(handshakes.delete().filter_by(id=_key(kind, state)))
    if not spent.rowcount:
        raise _unknown()


async def sweep(context: Context) -> None:
    async with context.database.write() as connection:
        await connection.execute(handshakes.delete().where(handshakes.c.expires_at < context.now()))
