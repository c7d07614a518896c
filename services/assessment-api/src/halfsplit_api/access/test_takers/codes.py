"""Test-takers' codes, which are stored encrypted and found through a blind index."""

import asyncio
import secrets
import unicodedata
from uuid import UUID

from sqlalchemy import ColumnElement, RowMapping, select

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.base.context import Context
from halfsplit_api.base.storage.keys import Keys

# No look-alikes, and no vowels to spell words with.
ALPHABET = "23456789BCDFGHJKMNPQRTVWX"
NEWEST_FIRST = test_takers.c.created_at.desc(), test_takers.c.id


def generate() -> str:
    return "-".join("".join(secrets.choice(ALPHABET) for _ in range(4)) for _ in range(2))


def comparable(code: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", code).casefold().split())


def index(keys: Keys, actor: Actor, code: str) -> str:
    return keys.blind("code", actor.organisation_id, comparable(code))


def sealed(keys: Keys, actor: Actor, test_taker_id: UUID, code: str) -> dict[str, str | bytes]:
    return {
        "code": keys.seal_bytes(test_takers.c.code, test_taker_id, code.encode()),
        "code_index": index(keys, actor, code),
    }


def read(keys: Keys, test_taker_id: UUID, sealed_code: bytes) -> str:
    return keys.open_bytes(test_takers.c.code, test_taker_id, sealed_code).decode()


async def search(
    context: Context, caller: Actor, text: str, *among: ColumnElement[bool]
) -> list[UUID]:
    """Decrypts every code, since an index of their parts would give them away by frequency."""
    rows = await context.database.all(
        select(test_takers.c.id, test_takers.c.code)
        .where(caller.sees(test_takers), *among)
        .order_by(*NEWEST_FIRST)
    )
    return await asyncio.to_thread(_matching, context.keys, rows, comparable(text))


def _matching(keys: Keys, rows: list[RowMapping], wanted: str) -> list[UUID]:
    exact: list[UUID] = []
    partial: list[UUID] = []
    for row in rows:
        code = comparable(read(keys, row["id"], row["code"]))
        if wanted in code:
            (exact if code == wanted else partial).append(row["id"])
    return exact + partial
