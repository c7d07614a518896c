"""The clock that time limits run on. It stands still while no replica can take a step.

Its reading is kept in the database. Each replica that is well moves it on by what its own
monotonic clock has measured, so that neither an outage nor a change of date counts.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from sqlalchemy import select

from halfsplit_api.base.problems import Unavailable
from halfsplit_api.base.storage.brevity import briefly
from halfsplit_api.base.storage.tables import uptime
from halfsplit_engine.contract.base import Schema

if TYPE_CHECKING:
    from halfsplit_api.base.context import Context

BEAT_SECONDS = 1
# A request that hangs for less than this is still within a quiz's grace.
_LONGEST_SILENCE_SECONDS = 3
# Devices wait between tries, so they come back a little after the server does.
_RECONNECTING_SECONDS = 10


class Reading(Schema):
    at: datetime
    down_seconds: float = 0  # of all outages so far


@dataclass(frozen=True)
class _Beat:
    reading: Reading
    ticks: float
    date: datetime


@dataclass
class Uptime:
    """One replica's part. Outside a server, where nothing keeps it, it tells the date."""

    ticks: Callable[[], float] = time.monotonic
    _is_kept: bool = False
    _last: _Beat | None = None
    _turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def read(self, context: "Context") -> Reading:
        """Never inside a transaction, since after an outage it writes first."""
        if not self._is_kept:
            return Reading(at=context.now())
        if reading := self._if_well(context.now()):
            return reading
        async with self._turn:
            return self._if_well(context.now()) or await self._beat(context)

    def follow(self) -> None:
        """For a process that takes no steps, and so must not keep the clock going."""
        self._is_kept = True

    async def keep(self, context: "Context") -> None:
        self.follow()
        async with self._turn:
            with suppress(Unavailable):
                await self._beat(context)

    def _if_well(self, date: datetime) -> Reading | None:
        if (last := self._last) is None:
            return None
        passed = self.ticks() - last.ticks
        # Only the date shows that a laptop has been asleep.
        if max(passed, (date - last.date).total_seconds()) > _LONGEST_SILENCE_SECONDS:
            return None
        return last.reading.model_copy(update={"at": last.reading.at + timedelta(seconds=passed)})

    async def _beat(self, context: "Context") -> Reading:
        try:
            if context.settings.engine_url:
                await context.engine.instruments()
            with briefly():
                self._last = await self._move_on(context)
        except Unavailable:
            self._last = None
            raise
        return self._last.reading

    async def _move_on(self, context: "Context") -> _Beat:
        database = context.database
        async with database.write_aside() as connection:
            if self._last is None:
                first = {"id": 1, "at": context.now(), "beat_at": context.now(), "down_seconds": 0}
                await connection.execute(database.upsert(uptime).on_conflict_do_nothing(), first)
            row = (await connection.execute(select(uptime).with_for_update())).one()
            at, down_seconds, date, ticks = row.at, row.down_seconds, context.now(), self.ticks()
            if ours := self._if_well(date):
                at = max(at, ours.at)
            elif (gap := (date - row.beat_at).total_seconds()) > 2 * BEAT_SECONDS:
                at -= timedelta(seconds=min(gap, _RECONNECTING_SECONDS))
                down_seconds += gap
            reading = Reading(at=at, down_seconds=down_seconds)
            await connection.execute(uptime.update().values(beat_at=date, **dict(reading)))
        return _Beat(reading, ticks, date)


async def keep(context: "Context") -> None:
    await context.uptime.keep(context)
