"""A job's walk through many sessions."""

import asyncio
import time
from collections.abc import AsyncIterator

from sqlalchemy import ColumnElement, RowMapping, func, select

from halfsplit_api.base.jobs.running import Attempt
from halfsplit_api.sessions.stored import COLUMNS
from halfsplit_api.sessions.tables import sessions

_PAGE = 50


async def gently(job: Attempt, chosen: ColumnElement[bool]) -> AsyncIterator[RowMapping]:
    """Keeps the job's progress, and rests half the time, so that its writes hold up no test."""
    database, done = job.context.database, 0
    [counted] = await database.all(select(func.count().label("total")).where(chosen))
    page = query = select(*COLUMNS).where(chosen).order_by(sessions.c.id).limit(_PAGE)
    while rows := await database.all(page):
        for row in rows:
            began = time.monotonic()
            yield row
            done += 1
            job.progress = done / max(counted["total"], done)
            await asyncio.sleep(time.monotonic() - began)
        page = query.where(sessions.c.id > rows[-1]["id"])
