"""An import's questions go into the database a few at a time, and into the draft all at once.

SQLite has one writer, so a single transaction for thousands would hold up every running test.
"""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from sqlalchemy import ColumnElement, Delete, and_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import Unavailable
from halfsplit_api.catalogue.banks import drafts, service
from halfsplit_api.catalogue.banks.schemas import NewBank
from halfsplit_api.catalogue.banks.tables import banks, draft_questions
from halfsplit_api.catalogue.banks.tables import unfinished_imports as imports

ABANDONED_AFTER = timedelta(hours=1)
ROWS_AT_ONCE = 1000
_CHARACTERS_AT_ONCE = 500_000


def _batches(rows: Sequence[drafts.Row]) -> Iterator[Sequence[drafts.Row]]:
    start = size = 0
    for end, row in enumerate(rows, 1):
        size += len(row["question"])
        if end - start == ROWS_AT_ONCE or size >= _CHARACTERS_AT_ONCE or end == len(rows):
            yield rows[start:end]
            start, size = end, 0


@asynccontextmanager
async def _short_turn(context: Context) -> AsyncIterator[AsyncConnection]:
    """Then rests as long again, since another process's writer only looks now and then."""
    async with context.database.write_aside() as connection:
        began = time.monotonic()
        yield connection
    await asyncio.sleep(time.monotonic() - began)


@dataclass(frozen=True)
class Staged:
    context: Context
    bank_id: UUID
    key: str

    @property
    def _is_going_on(self) -> ColumnElement[bool]:
        return and_(imports.c.key == self.key, imports.c.active_at.is_not(None))

    async def add(self, caller: Actor, rows: Sequence[drafts.Row]) -> None:
        for batch in _batches(rows):
            async with _short_turn(self.context) as connection:
                bank = await service.lock(connection, caller, self.bank_id)
                touch = imports.update().where(self._is_going_on)
                if not (
                    await connection.execute(touch.values(active_at=self.context.now()))
                ).rowcount:
                    raise service.EditConflict("bank")
                await drafts.insert(connection, bank, batch, self.key)

    async def leave_out(self, connection: AsyncConnection, rows: Sequence[drafts.Row]) -> None:
        these = self.context.database.among(draft_questions.c.id, [row["id"] for row in rows])
        await connection.execute(_staged_in(self.bank_id, self.key).where(these))

    async def finish(self, connection: AsyncConnection) -> None:
        """With this transaction, the questions are the draft's. The bank must be locked."""
        if not (await connection.execute(imports.delete().where(self._is_going_on))).rowcount:
            raise service.EditConflict("bank")


async def _discard(context: Context, which: ColumnElement[bool]) -> None:
    """What a finished import stored is safe, as no row of `imports` names it any more."""
    if not await context.database.first(select(imports).where(which)):
        return
    async with context.database.write_aside() as connection:
        giving_up = imports.update().where(which).values(active_at=None).returning(imports)
        given_up = (await connection.execute(giving_up)).all()
    for each in given_up:
        staged = select(draft_questions.c.id).filter_by(bank_id=each.bank_id, import_key=each.key)
        ids = [row["id"] for row in await context.database.all(staged)]
        for start in range(0, len(ids), ROWS_AT_ONCE):
            these = draft_questions.c.id.in_(ids[start : start + ROWS_AT_ONCE])
            async with _short_turn(context) as connection:
                await connection.execute(_staged_in(each.bank_id, each.key).where(these))
        async with context.database.write_aside() as connection:
            await connection.execute(imports.delete().filter_by(key=each.key))
            if each.makes_bank:
                await connection.execute(banks.delete().filter_by(id=each.bank_id))


def _staged_in(bank_id: UUID, key: str) -> Delete:
    return draft_questions.delete().filter_by(bank_id=bank_id, import_key=key)


@asynccontextmanager
async def staged(
    context: Context, caller: Staff, into: UUID | NewBank, rows: Sequence[drafts.Row]
) -> AsyncIterator[Staged]:
    """Unless `finish` is committed, nobody ever sees the rows, nor the bank if it is new."""
    is_stale = imports.c.active_at < context.now() - ABANDONED_AFTER  # Its server died.
    await _discard(context, is_stale | imports.c.active_at.is_(None))
    key = secrets.token_hex(8)
    async with context.database.write_aside() as connection:
        if isinstance(into, NewBank):
            bank_id = await service.insert(context, connection, caller, into)
        else:
            bank_id = (await service.lock(connection, caller, into))["id"]
        begun = {"key": key, "bank_id": bank_id, "makes_bank": isinstance(into, NewBank)}
        await connection.execute(imports.insert().values(**begun, active_at=context.now()))
    try:
        await (staging := Staged(context, bank_id, key)).add(caller, rows)
        yield staging
    finally:
        with suppress(Unavailable):  # Then a later import clears up.
            await _discard(context, imports.c.key == key)
