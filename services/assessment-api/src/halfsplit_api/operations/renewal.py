"""The job that brings results, and the local norms made of them, up to today's rules."""

import logging
from uuid import NAMESPACE_OID, uuid5

from sqlalchemy import exists, select

from halfsplit_api.analysis.norms import rebuilding
from halfsplit_api.base.context import Context
from halfsplit_api.base.jobs import queue
from halfsplit_api.base.jobs.running import Attempt
from halfsplit_api.base.problems import ApiError
from halfsplit_api.base.storage.keys import Unreadable
from halfsplit_api.sessions import renewal, walking
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_api.sessions.tables import sessions

logger = logging.getLogger(__name__)

JOB = "renew"
# Tests that were begun before an upgrade, and studies that keep to their definitions, end later.
SWEEP_SECONDS = 30

_JOB_ID = uuid5(NAMESPACE_OID, JOB)


async def sweep(context: Context) -> None:
    anything = exists().where(renewal.IS_DUE) | exists().where(rebuilding.IS_DUE)
    [row] = await context.database.all(select(anything.label("is_due")))
    if row["is_due"]:
        async with context.database.write() as connection:
            await queue.add(context, connection, JOB, _JOB_ID)


async def work(job: Attempt) -> None:
    context = job.context
    await rebuilding.rebuild_due(context)  # First, since every report's percentile waits for it.
    async for row in walking.gently(job, renewal.IS_DUE):
        try:
            await renewal.renewed(StoredSession.open(context, row))
        except Unreadable as error:
            logger.error("Not renewed: %s", error)
            async with context.database.write() as connection:
                this_one = sessions.update().filter_by(id=row["id"])
                await connection.execute(this_one.values(rules_format=None))
        except ApiError as error:  # It was erased, or stays due until the engine can replay it.
            logger.warning("Session %s was not renewed: %s", row["id"], error.problem.code)
