"""Queueing a job, following it and ending it."""

from collections.abc import Awaitable, Callable
from typing import Any, Literal
from uuid import UUID

from pydantic import BaseModel
from sqlalchemy import ColumnElement, RowMapping
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.base.context import Context
from halfsplit_api.base.jobs.tables import IS_UNFINISHED, jobs
from halfsplit_engine.contract.jobs import JobRefusal

JobStatus = Literal["queued", "running", "done", "failed", "cancelled"]

# What those who follow a job are shown of it.
PROGRESS = jobs.c["status", "phase", "progress", "tally", "ended_at", "error"]


# By kind: what has to go when a job ends, however it ends.
CLEAN_UPS: dict[str, Callable[[AsyncConnection, UUID], Awaitable[None]]] = {}


async def add(
    context: Context,
    connection: AsyncConnection,
    kind: str,
    job_id: UUID,
    created_by: UUID | None = None,
    terms: BaseModel | None = None,
) -> None:
    """An id that is waiting or running is left alone, and one that has ended is queued again."""
    queued = {
        "created_by": created_by,
        "created_at": context.now(),
        "due_at": context.now(),
        "status": "queued",
        "progress": 0,
        "tries": 0,
        "terms": terms and context.keys.seal(jobs.c.terms, job_id, terms),
        **dict.fromkeys(("ended_at", "tally", "result", "error")),
    }
    await connection.execute(
        context.database.upsert(jobs)
        .values(id=job_id, kind=kind, attempt=0, **queued)
        .on_conflict_do_update(index_elements=[jobs.c.id], set_=queued, where=~IS_UNFINISHED)
    )


async def end(
    context: Context,
    connection: AsyncConnection,
    job_id: UUID,
    status: JobStatus,
    *only_if: ColumnElement[bool],
    error: JobRefusal | None = None,
    **values: Any,
) -> bool:
    """The one way to end a job, so that its kind always cleans up. False if it was too late."""
    values["error"] = error and context.keys.seal(jobs.c.error, job_id, error)
    kind = await connection.scalar(
        jobs.update()
        .where(jobs.c.id == job_id, IS_UNFINISHED, *only_if)
        .values(status=status, due_at=None, phase=None, ended_at=context.now(), **values)
        .returning(jobs.c.kind)
    )
    if kind and (clean_up := CLEAN_UPS.get(kind)):
        await clean_up(connection, job_id)
    return kind is not None


def error_of(context: Context, row: RowMapping) -> JobRefusal | None:
    sealed = row["error"]
    return context.keys.open(jobs.c.error, row["id"], sealed, JobRefusal) if sealed else None
