"""The replies that are kept for an `Idempotency-Key`.

A row is added in the transaction that creates the record, so there is never one without the
other. It stays when its reply is dropped, or a late retry would bring an erased person back.
"""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from sqlalchemy import RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.base.context import Context
from halfsplit_api.base.storage.tables import replies, reply_subjects

KEPT_FOR = timedelta(hours=24)
_NONCE_BYTES = 12


@dataclass(frozen=True)
class Entry:
    """Three keyed hashes of the caller's key, which is itself not stored."""

    id: str
    request: str
    secret: str  # Opens the reply, so that the server alone cannot read an API key in it.


async def find(context: Context, entry: Entry) -> RowMapping | None:
    return await context.database.first(select(replies).where(replies.c.id == entry.id))


async def begin(context: Context, connection: AsyncConnection, entry: Entry) -> bool:
    """False if another request has the key. Waits for one that has not committed yet."""
    added = await connection.execute(
        context.database.upsert(replies)
        .values(id=entry.id, request=entry.request, created_at=context.now(), awaited=True)
        .on_conflict_do_nothing()
        .returning(replies.c.id)
    )
    return added.first() is not None


async def keep(
    context: Context, connection: AsyncConnection, entry: Entry, reply: bytes, about: set[UUID]
) -> None:
    nonce = os.urandom(_NONCE_BYTES)
    locked = nonce + AESGCM(bytes.fromhex(entry.secret)).encrypt(nonce, reply, None)
    sealed = context.keys.seal_bytes(replies.c.reply, entry.id, locked)
    unerased = replies.update().where(replies.c.id == entry.id, replies.c.awaited)
    kept = await connection.execute(unerased.values(reply=sealed, awaited=False))
    if kept.rowcount and about:
        rows = [{"reply_key": entry.id, "subject": each} for each in _hashed(context, about)]
        await connection.execute(reply_subjects.insert(), rows)


def opened(context: Context, entry: Entry, sealed: bytes) -> bytes:
    locked = context.keys.open_bytes(replies.c.reply, entry.id, sealed)
    cipher = AESGCM(bytes.fromhex(entry.secret))
    return cipher.decrypt(locked[:_NONCE_BYTES], locked[_NONCE_BYTES:], None)


async def give_up(context: Context, entry: Entry, *, frees_key: bool) -> None:
    change = replies.delete() if frees_key else replies.update().values(awaited=False)
    async with context.database.write_aside() as connection:
        await connection.execute(change.where(replies.c.id == entry.id))


def _hashed(context: Context, subjects: Iterable[UUID]) -> list[str]:
    return [context.keys.blind("reply about", subject) for subject in subjects]


async def forget(context: Context, connection: AsyncConnection, subjects: Iterable[UUID]) -> None:
    """Drops every reply about these records, and those on their way, which may be about anyone."""
    drop = replies.update().values(reply=None, request=None, awaited=False)
    await connection.execute(drop.where(replies.c.awaited))
    about = reply_subjects.c.subject.in_(_hashed(context, subjects))
    await connection.execute(
        drop.where(replies.c.id.in_(select(reply_subjects.c.reply_key).where(about)))
    )
    await connection.execute(reply_subjects.delete().where(about))


async def sweep(context: Context) -> None:
    # Also those from a clock that was ahead.
    recent = replies.c.created_at.between(context.now() - KEPT_FOR, context.now() + KEPT_FOR)
    async with context.database.write() as connection:
        await connection.execute(replies.delete().where(~recent))
