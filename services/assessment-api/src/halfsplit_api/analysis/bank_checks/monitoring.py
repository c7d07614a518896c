"""The job that sets a published quiz beside the sessions that its user can see."""

from functools import partial
from uuid import UUID

from sqlalchemy import select

from halfsplit_api.access.auth.callers import on_behalf_of
from halfsplit_api.access.test_takers.service import read_personal
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.analysis.bank_checks import runs
from halfsplit_api.analysis.bank_checks.schemas import GroupedBy, Monitoring, NewMonitoring
from halfsplit_api.analysis.calibrations.inputs import Inputs
from halfsplit_api.analysis.calibrations.jobs import run_on_sessions
from halfsplit_api.analysis.calibrations.schemas import SubjectName
from halfsplit_api.analysis.calibrations.selection import selector
from halfsplit_api.base.context import Context
from halfsplit_api.base.jobs.running import Attempt
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.banks.service import find_row, instrument_of
from halfsplit_api.catalogue.instruments import renewal
from halfsplit_api.catalogue.instruments.versions import newest_first
from halfsplit_api.delivery.classes.tables import classes, pupils
from halfsplit_engine.contract.instruments.quiz.design import MonitorResult
from halfsplit_engine.kit.cell_types import name_key

RUNS = runs.Runs("monitor", Monitoring, MonitorResult)

_BATCH = 200


async def _groups(context: Context, by: GroupedBy, people: list[UUID]) -> dict[UUID, str | None]:
    groups, spellings = {}, dict[str, str]()
    named = select(*test_takers.c["id", "personal"], classes.c.name).select_from(
        test_takers.outerjoin(pupils).outerjoin(classes, classes.c.id == pupils.c.class_id)
    )
    for start in range(0, len(people), _BATCH):
        batch = test_takers.c.id.in_(people[start : start + _BATCH])
        for row in await context.database.all(named.where(batch)):
            name = row["name"]
            if by != "class":
                name = getattr(read_personal(context.keys, row["id"], row["personal"]), by)
            groups[row["id"]] = spellings.setdefault(name_key(name), name) if name else None
    return groups


async def work(job: Attempt) -> None:
    context, terms = job.context, job.terms(runs.Terms)
    wanted = NewMonitoring(**terms.request)
    actor = await on_behalf_of(context, job.row["created_by"])
    subject = SubjectName(instrument=instrument_of(await find_row(context, actor, terms.bank_id)))
    if (latest := await context.database.first(newest_first(actor, subject.instrument))) is None:
        raise ApiError(422, "no_sessions", "This bank has not been published.")
    inputs = Inputs(context, await renewal.current_hash(context, latest["definition_hash"]))
    sessions = await selector(context, actor, subject, wanted.sessions)
    group_of = partial(_groups, context, wanted.by) if wanted.by else None
    results = await run_on_sessions(job, "monitor", inputs, sessions, group_of)
    await runs.store(job, results["result"])
