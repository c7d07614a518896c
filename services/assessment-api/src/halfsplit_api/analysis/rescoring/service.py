"""Rescoring many sessions, as a job."""

from collections import Counter
from uuid import UUID, uuid4

from sqlalchemy import ColumnElement, func, select

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor, Staff, on_behalf_of
from halfsplit_api.access.users.tables import users
from halfsplit_api.analysis.rescoring.schemas import NewRescoring, Rescoring, RescoringTally
from halfsplit_api.base.context import Context
from halfsplit_api.base.jobs import queue
from halfsplit_api.base.jobs.running import Attempt
from halfsplit_api.base.jobs.tables import IS_UNFINISHED, jobs
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.base.storage.keys import Unreadable
from halfsplit_api.catalogue import in_use
from halfsplit_api.catalogue.instruments.service import Offer
from halfsplit_api.catalogue.names import built_in_form
from halfsplit_api.sessions import revisions, walking
from halfsplit_api.sessions.stored import HAS_RESULT, StoredSession
from halfsplit_api.sessions.tables import sessions

JOB = "rescore"
MAX_UNFINISHED = 5  # of one user


async def start(context: Context, caller: Staff, new: NewRescoring) -> Rescoring:
    form = built_in_form(new.instrument, new.form)
    offer = await in_use.offer(context, caller, new.instrument, form, version=new.version)
    if offer.version is None:
        raise revisions.HasNoVersions(new.instrument)
    # Settled now, so that a version published meanwhile does not change what was asked for.
    settled = {"version": offer.version, "form": built_in_form(new.instrument, offer.form)}
    job_id, theirs = uuid4(), select(func.count()).where(IS_UNFINISHED)
    async with context.database.write() as connection:
        theirs = theirs.where(jobs.c.kind == JOB, jobs.c.created_by == caller.id)
        if (await connection.execute(theirs)).scalar_one() >= MAX_UNFINISHED:
            detail = f"You have {MAX_UNFINISHED} rescorings waiting already. Wait for one to end."
            raise ApiError(409, "too_many_rescorings", detail)
        await queue.add(context, connection, JOB, job_id, caller.id, new.model_copy(update=settled))
        named = {"instrument": new.instrument, **settled}
        await record(context, connection, caller, "rescoring.start", job_id, **named)
    return await get(context, caller, job_id)


async def get(context: Context, caller: Staff, job_id: UUID) -> Rescoring:
    """Its tally counts people whom a colleague may not see."""
    query = select(jobs).join(users).where(jobs.c.id == job_id, jobs.c.kind == JOB)
    theirs = caller.organisation_has(users) if caller.role == "admin" else users.c.id == caller.id
    if (row := await context.database.first(query.where(theirs))) is None:
        raise NotFound("rescoring")
    opened = {
        "request": context.keys.open(jobs.c.terms, job_id, row["terms"], NewRescoring),
        "tally": RescoringTally(**row["tally"] or {}),
        "error": queue.error_of(context, row),
    }
    return Rescoring.model_validate({**row, **opened}, extra="ignore")


def _chosen(actor: Actor, wanted: NewRescoring) -> ColumnElement[bool]:
    chosen = actor.sees(sessions) & HAS_RESULT & (sessions.c.instrument == wanted.instrument)
    if wanted.form:
        chosen &= sessions.c.form == wanted.form
    if wanted.since:
        chosen &= sessions.c.created_at >= wanted.since
    if wanted.before:
        chosen &= sessions.c.created_at < wanted.before
    return chosen


async def work(job: Attempt) -> None:
    context, wanted = job.context, job.terms(NewRescoring)
    actor = await on_behalf_of(context, job.row["created_by"])
    targets: dict[int | None, Offer] = {}
    job.tally = tally = Counter[str]()
    async for row in walking.gently(job, _chosen(actor, wanted)):
        try:
            session = StoredSession.open(context, row)
            if (given := session.pinned.version) not in targets:
                targets[given] = await revisions.target_for(actor, session, wanted.version)
            is_new = await revisions.rescore(actor, session, targets[given], wanted.note)
            tally["rescored" if is_new else "already"] += 1
        except NotFound:  # erased meanwhile
            pass
        except (Unreadable, revisions.CannotRescore):
            tally["unfit"] += 1
