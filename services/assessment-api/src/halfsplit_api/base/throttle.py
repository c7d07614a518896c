"""Limits on guessing, counted in the database so that they hold across replicas and restarts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import case, literal, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.base.context import SKEW, Context
from halfsplit_api.base.problems import TooMany
from halfsplit_api.base.storage.columns import UtcDateTime
from halfsplit_api.base.storage.tables import attempts

WINDOW = timedelta(minutes=15)


@dataclass(frozen=True)
class Counter:
    name: str
    limit: int
    account: str | None = None
    window: timedelta = WINDOW


async def charge(context: Context, counters: Sequence[Counter]) -> None:
    """Call before checking a guess, so that parallel guesses gain nothing; refund a right one."""
    now = context.now()
    async with context.database.write_aside() as connection:
        for counter in counters:
            too_far = attempts.c.resets_at > now + counter.window + SKEW
            lapsed = (attempts.c.resets_at <= now) | too_far
            end = literal(now + counter.window, UtcDateTime)
            again = {
                "tries": case((lapsed, 1), else_=attempts.c.tries + 1),
                "resets_at": case((lapsed, end), else_=attempts.c.resets_at),
            }
            counted = await connection.execute(
                context.database.upsert(attempts)
                .values(counter=counter.name, account=counter.account, tries=1, resets_at=end)
                .on_conflict_do_update(index_elements=[attempts.c.counter], set_=again)
                .returning(attempts.c.tries, attempts.c.resets_at)
            )
            tries, resets_at = counted.one()
            if tries > counter.limit:
                # This rolls back, so a refused guess adds to no other counter.
                seconds = math.ceil((resets_at - now).total_seconds())
                raise TooMany("too_many_attempts", "Too many failed attempts.", seconds)
        await _sweep(connection, now)


async def add(context: Context, name: str, count: int, kept_until: datetime) -> int:
    """Adds to a counter that has no limit of its own, and returns its total."""
    more = {"tries": attempts.c.tries + count}
    async with context.database.write_aside() as connection:
        counted = await connection.execute(
            context.database.upsert(attempts)
            .values(counter=name, tries=count, resets_at=kept_until)
            .on_conflict_do_update(index_elements=[attempts.c.counter], set_=more)
            .returning(attempts.c.tries)
        )
        total: int = counted.scalar_one()
        if total == count:
            await _sweep(connection, context.now())
    return total


async def _sweep(connection: AsyncConnection, now: datetime) -> None:
    lapsed = select(attempts.c.counter).where(attempts.c.resets_at <= now)
    unlocked = lapsed.with_for_update(skip_locked=True)
    await connection.execute(attempts.delete().where(attempts.c.counter.in_(unlocked)))


async def refund(connection: AsyncConnection, counters: Sequence[Counter]) -> None:
    for counter in counters:
        await connection.execute(
            attempts.update()
            .where(attempts.c.counter == counter.name, attempts.c.tries > 0)
            .values(tries=attempts.c.tries - 1)
        )


async def forgive(connection: AsyncConnection, account: str) -> None:
    await connection.execute(attempts.delete().where(attempts.c.account == account))
