"""Gathers each task's valid runs. The engine does the statistics."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from uuid import UUID

from pydantic import BaseModel
from sqlalchemy import func, select

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.storage.keys import Keys
from halfsplit_api.delivery.studies.records import StudySession, study_sessions
from halfsplit_api.delivery.studies.schemas import RunCounts, StudySummary, TaskSummary
from halfsplit_api.delivery.studies.stored import find_study
from halfsplit_api.delivery.studies.tables import participants
from halfsplit_api.sessions.stored import Pinned
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.instruments.tasks import TaskOptions
from halfsplit_engine.contract.studies import ScoredRun, StudyRuns


class _Scores(BaseModel):
    valid: bool
    estimate: float
    standard_error: float
    pleasantness: int | None


class _Ended(BaseModel):
    """The little that is needed of a result, most of which is its trials."""

    result: _Scores


@dataclass
class _Task:
    runs: dict[tuple[UUID, str], ScoredRun] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)


Tasks = dict[tuple[str, str], _Task]


def _scale(instrument: str, options: JsonObject) -> tuple[str, str]:
    return instrument, TaskOptions.model_validate(options).scoring


def _gather(keys: Keys, batch: list[StudySession], tasks: Tasks) -> None:
    instruments = {instrument for instrument, _ in tasks}
    for session in batch:
        row = session.row
        if row["instrument"] not in instruments:
            continue
        setup = keys.open(sessions.c.pinned, row["id"], row["pinned"], Pinned).setup
        task, person = tasks[_scale(row["instrument"], setup.options)], row["test_taker_id"]
        if row["status"] != "completed":
            task.left_out["partial"] += 1
            continue
        scores = keys.open(sessions.c.result, row["id"], row["result"], _Ended).result
        if not scores.valid:
            task.left_out["invalid"] += 1
        elif (person, setup.policy) in task.runs:
            task.left_out["repeated"] += 1
        else:
            task.runs[person, setup.policy] = ScoredRun(
                person=person.int,
                group=session.columns.group,
                policy=setup.policy,
                **scores.model_dump(exclude={"valid"}),
            )


async def summarise(context: Context, caller: Staff, study_id: UUID) -> StudySummary:
    study = await find_study(context, caller, study_id)
    scaled = {p.instrument for p in study.pins.forms if p.family == "task"} if study.pins else set()
    tasks = {
        _scale(task.instrument, task.options): _Task()
        for visit in study.protocol.visits
        for task in visit.battery
        if task.instrument in scaled
    }
    async for batch in study_sessions(context, caller, study_id):
        await asyncio.to_thread(_gather, context.keys, batch, tasks)
    runs = [list(task.runs.values()) for task in tasks.values()]
    statistics = await context.engine.summarise_study(
        StudyRuns(groups=study.enrolment.groups, tasks=runs)
    )
    left = participants.c.study_id == study_id, participants.c.withdrawn_at.is_not(None)
    async with context.database.read() as connection:
        withdrawn = (await connection.execute(select(func.count()).where(*left))).scalar_one()
    await record_alone(context, caller, "study.summary", study_id)
    return StudySummary(
        participants=study.enrolment.present - withdrawn,
        withdrawn=withdrawn,
        tasks=[
            TaskSummary(
                instrument=instrument,
                scoring=scoring,
                runs=RunCounts(used=len(task.runs), **task.left_out),
                **dict(figures),
            )
            for ((instrument, scoring), task), figures in zip(
                tasks.items(), statistics.tasks, strict=True
            )
        ],
    )
