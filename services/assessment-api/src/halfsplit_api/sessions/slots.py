"""Slots: a unique key under which a session is started or resumed.

A series of slots is one person's attempts at an exam, a visit's tasks, or a plan's sessions. Each
kind keeps its slots in a table of its own, so that they have real foreign keys. That table has a
`session_id`, and its primary key is the series' key followed by the slot's number, from 1.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, ClassVar
from uuid import UUID

from sqlalchemy import Column, Table, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import NotFound
from halfsplit_api.base.storage.brevity import briefly
from halfsplit_api.sessions import creation, links, passes
from halfsplit_api.sessions.passes import PassHolder
from halfsplit_api.sessions.schemas import SessionTicket, SessionToken
from halfsplit_api.sessions.stored import COLUMNS, StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.base import Language


@dataclass(frozen=True)
class Slot:
    number: int
    session: StoredSession

    @property
    def is_open(self) -> bool:
        """Also while only an optional last item waits, when the session counts as completed."""
        return self.session.state.status == "running"


@dataclass(frozen=True)
class Opened:
    session_id: UUID
    language: Language
    resumed: bool
    token: SessionToken

    @property
    def ticket(self) -> SessionTicket:
        return SessionTicket(id=self.session_id, language=self.language, **dict(self.token))


class Series(ABC):
    """One kind of delivery's rules. Methods that are given a connection must use no other."""

    table: ClassVar[Table]
    # A latest start for the token and the time to finish after it, which `check` may set.
    limits: tuple[datetime, timedelta] | None = None

    def __init__(self, context: Context, actor: Actor, holder: UUID, **key: Any) -> None:
        self.context, self.actor, self.holder, self.key = context, actor, holder, key

    async def check(self, connection: AsyncConnection, latest: Slot | None) -> None:  # noqa: B027
        """Raises if nothing may be opened now. It runs again once it is the holder's turn."""

    @abstractmethod
    async def prepare(self, latest: Slot | None) -> creation.Prepared:
        """The session for the slot after `latest`. It is dropped if another request was first."""

    def resumes(self, latest: Slot) -> bool:
        return latest.is_open

    def still_wants(self, latest: Slot | None) -> bool:
        """Whether what `prepare` gave is still the session to start, after the last `check`."""
        return True

    async def entered(  # noqa: B027
        self, connection: AsyncConnection, number: int, session_id: UUID, resumed: bool
    ) -> None:
        """Whatever else must change in the same transaction."""

    @property
    def _number(self) -> Column[Any]:
        number: Column[Any] = [*self.table.primary_key][-1]
        return number

    async def latest(self, connection: AsyncConnection) -> Slot | None:
        slots = self.table.c
        found = await connection.execute(
            select(*COLUMNS, self._number.label("slot"))
            .join_from(self.table, sessions, sessions.c.id == slots.session_id)
            .where(*(slots[name] == value for name, value in self.key.items()))
            .order_by(self._number.desc())
            .limit(1)
        )
        row = found.mappings().first()
        return Slot(row["slot"], StoredSession.open(self.context, row)) if row else None

    async def start_or_resume(self, origin: str) -> Opened:
        """Requests that arrive together, at any replicas, get one session."""
        database = self.context.database
        while True:
            with briefly():
                async with database.read() as connection:
                    await self.check(connection, seen := await self.latest(connection))
            # The engine is asked before the turn is taken, so that no lock waits for it.
            prepared = None if seen and self.resumes(seen) else await self.prepare(seen)
            with briefly():
                async with database.write() as connection:
                    latest = await self._take_turn(connection)
                    if latest and self.resumes(latest):
                        return await self._resume(connection, latest, origin)
                    is_next = next_number(latest) == next_number(seen)
                    if prepared and is_next and self.still_wants(latest):
                        return await self._start(connection, next_number(latest), prepared, origin)

    async def _take_turn(self, connection: AsyncConnection) -> Slot | None:
        is_there = await passes.take_turn(connection, [self.holder])
        if isinstance(self.actor, PassHolder):
            await passes.confirm(connection, self.actor)
        if not is_there:
            raise NotFound("test-taker")
        await self.check(connection, latest := await self.latest(connection))
        return latest

    async def _resume(self, connection: AsyncConnection, slot: Slot, origin: str) -> Opened:
        session = slot.session
        await self.entered(connection, slot.number, session.id, resumed=True)
        await record(self.context, connection, self.actor, "session.token", session.id)
        token = await self._token(connection, session.id, origin)
        return Opened(session.id, session.pinned.setup.language, True, token)

    async def _start(
        self, connection: AsyncConnection, number: int, prepared: creation.Prepared, origin: str
    ) -> Opened:
        session_id = await creation.store(self.context, connection, self.actor, prepared)
        slot = {**self.key, self._number.name: number, "session_id": session_id}
        await connection.execute(self.table.insert().values(slot))
        await self.entered(connection, number, session_id, resumed=False)
        token = await self._token(connection, session_id, origin)
        return Opened(session_id, prepared.pinned.setup.language, False, token)

    async def _token(
        self, connection: AsyncConnection, session_id: UUID, origin: str
    ) -> SessionToken:
        return await links.give(
            self.context, connection, self.actor, session_id, self.holder, origin, self.limits
        )


def next_number(latest: Slot | None) -> int:
    return latest.number + 1 if latest else 1
