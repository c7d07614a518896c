"""Erasing those whose retention period has run out. Any number of replicas may do so at once."""

import asyncio
import time
from datetime import timedelta
from uuid import UUID

from sqlalchemy import RowMapping, and_, or_, select

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.restores import holds
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.base import handshakes
from halfsplit_api.base.context import Context
from halfsplit_api.base.storage import replies
from halfsplit_api.operations.privacy import erasure, scrubbing
from halfsplit_api.operations.privacy.expiry import expired
from halfsplit_api.operations.privacy.retention import WAIT, as_rule
from halfsplit_api.operations.privacy.tables import retention_rules as rules

SWEEP_SECONDS = 15 * 60
LONGEST_GAP = timedelta(days=30)
_BATCH = 10


async def _note_the_time(context: Context) -> None:
    """A clock that was set years ahead, or an old backup, must not erase everyone at once."""
    now = context.now()
    has_jumped = or_(rules.c.checked_at < now - LONGEST_GAP, rules.c.checked_at > now + LONGEST_GAP)
    for key in await context.database.all(select(*rules.primary_key)):
        this_one = rules.update().filter_by(**key)
        async with context.database.write() as connection:
            await connection.execute(this_one.where(has_jumped).values(starts_at=now + WAIT))
            await connection.execute(this_one.values(checked_at=now))


async def _erase(context: Context, server: Actor, seen: RowMapping, people: list[UUID]) -> bool:
    """False if the rule has changed since it was seen."""
    as_seen = and_(
        *(rules.c[it] == seen[it] for it in ("organisation_id", "origin", "months", "starts_at"))
    )
    async with context.database.write() as connection:
        # Replicas take turns here, and so does whoever turns the rule off.
        if not await connection.scalar(select(rules.c.months).where(as_seen).with_for_update()):
            return False
        await erasure.lock(connection, people)
        still_due = expired(server, as_rule(seen), context.now())
        if due := (await connection.scalars(still_due.where(test_takers.c.id.in_(people)))).all():
            await erasure.remove(context, connection, server, due, "retention")
    return True


async def sweep(context: Context) -> None:
    await replies.sweep(context)
    await handshakes.sweep(context)
    await _note_the_time(context)
    # A restored period may since have been lengthened.
    is_reviewed = holds.is_clear(rules)
    in_force = select(rules).where(rules.c.starts_at <= context.now(), is_reviewed)
    for row in await context.database.all(in_force):
        server = Actor("server", None, row["organisation_id"])
        due = await context.database.all(expired(server, as_rule(row), context.now()))
        for start in range(0, len(due), _BATCH):
            began, batch = time.monotonic(), [each["id"] for each in due[start : start + _BATCH]]
            if not await _erase(context, server, row, batch):
                break
            await asyncio.sleep(time.monotonic() - began)  # Half the time is left wholly to tests.
    await scrubbing.scrub(context)
