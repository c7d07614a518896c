"""Test-takers' codes, which are stored encrypted and found through a blind index."""

import asyncio
import secrets
import unicodedata
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from cachetools import LRUCache
from sqlalchemy import Column, ColumnElement, RowMapping, Select, func, select, true

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.base.context import Context
from halfsplit_api.base.storage.keys import Keys
from halfsplit_api.base.storage.readable import readable

# No look-alikes, and no vowels to spell words with.
ALPHABET = "23456789BCDFGHJKMNPQRTVWX"
NEWEST_FIRST = test_takers.c.created_at.desc(), test_takers.c.id
_FEW = 2000  # people, for whom it is quicker to ask one by one who sees them

# By organisation: its indexes as they were last read, and the codes behind them.
_OPENED: LRUCache[UUID | None, tuple[str, dict[str, str]]] = LRUCache(16)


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


@dataclass(frozen=True)
class Matching:
    """The codes that hold a text, whoever may see them. The shorter side is the one listed."""

    listed: ColumnElement[bool]
    lists_the_others: bool
    is_few: bool

    @property
    def people(self) -> ColumnElement[bool]:
        return ~self.listed if self.lists_the_others else self.listed

    def holds(self, person: Column[Any]) -> ColumnElement[bool]:
        is_listed = person.in_(select(test_takers.c.id).where(self.listed).correlate(None))
        return person.is_not(None) & ~is_listed if self.lists_the_others else is_listed


async def matching(context: Context, caller: Actor, text: str) -> Matching:
    """In memory, since an index of the codes' parts would give them away by frequency."""
    wanted, known = comparable(text), await _comparable_codes(context, caller)
    found = [code_index for code_index, code in known.items() if wanted in code]
    is_few = len(found) <= _FEW
    if lists_the_others := not is_few and 2 * len(found) > len(known):
        found = [code_index for code_index, code in known.items() if wanted not in code]
    listed = context.database.among(test_takers.c.code_index, found)
    return Matching(caller.organisation_has(test_takers) & listed, lists_the_others, is_few)


async def ranked(context: Context, caller: Actor, text: str) -> Select[Any]:
    """The ids of those whom the caller sees: an exact match first, and then the newest."""
    found = await matching(context, caller, text)
    return (
        select(test_takers.c.id)
        .where(caller.sees(test_takers, few=found.is_few), found.people)
        .order_by(test_takers.c.code_index != index(context.keys, caller, text), *NEWEST_FIRST)
    )


async def search(context: Context, caller: Actor, text: str) -> list[UUID]:
    return [row["id"] for row in await context.database.all(await ranked(context, caller, text))]


async def _comparable_codes(context: Context, caller: Actor) -> dict[str, str]:
    """All of the organisation's, by their index. Only those that are new are decrypted."""
    column, ours = test_takers.c.code_index, caller.organisation_has(test_takers)
    async with context.database.read() as connection:
        indexes = await connection.scalar(select(func.aggregate_strings(column, " ")).where(ours))
    earlier_indexes, earlier = _OPENED.get(caller.organisation_id, ("", {}))
    if (indexes := indexes or "") == earlier_indexes:
        return earlier
    present = set(indexes.split())
    is_new = context.database.among(column, [*present - earlier.keys()]) if earlier else true()
    rows = await context.database.all(
        select(*test_takers.c["id", "code", "code_index"]).where(ours, is_new)
    )

    def opened(row: RowMapping) -> tuple[str, str]:
        return row["code_index"], comparable(read(context.keys, row["id"], row["code"]))

    known = {key: code for key, code in earlier.items() if key in present}
    known.update(await asyncio.to_thread(readable, rows, opened))
    if known.keys() == present:  # Otherwise a code is damaged, or changed between the two queries.
        _OPENED[caller.organisation_id] = indexes, known
    return known
