"""Gathers each task's valid runs, and those at chance. The engine does the statistics."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from uuid import UUID

from pydantic import BaseModel
from sqlalchemy import RowMapping, func, select

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.storage.readable import readable
from halfsplit_api.delivery.studies.correlating import Scores
from halfsplit_api.delivery.studies.records import study_columns, study_sessions
from halfsplit_api.delivery.studies.schemas import RunCounts, StudySummary, TaskSummary
from halfsplit_api.delivery.studies.stored import find_study
from halfsplit_api.delivery.studies.tables import participants
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.instruments.tasks import TaskOptions
from halfsplit_engine.contract.studies import ScoredRun, StudyRuns


class _Scores(BaseModel):
    estimate: float
    standard_error: float
    pleasantness: int | None


@dataclass
class _Task:
    runs: dict[tuple[UUID, str], ScoredRun] = field(default_factory=dict)
    with_chance: dict[tuple[UUID, str], ScoredRun] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)


Tasks = dict[tuple[str, str], _Task]


def _scale(instrument: str, options: JsonObject) -> tuple[str, str]:
    return instrument, TaskOptions.model_validate(options).scoring


def _gather(context: Context, row: RowMapping, tasks: Tasks, scores: Scores) -> None:
    session, person = StoredSession.open(context, row), row["test_taker_id"]
    ended = session.result() if row["status"] == "completed" else None
    is_task = row["instrument"] in {instrument for instrument, _ in tasks}
    if ended:
        scores.add(session, ended, is_task)
    if not is_task:
        return
    setup = session.pinned.setup
    task = tasks[_scale(row["instrument"], setup.options)]
    if ended is None:
        task.left_out["partial"] += 1
        return
    assert ended.score
    run = ScoredRun(
        person=person.int,
        group=study_columns(context, row).group,
        policy=setup.policy,
        scale=ended.score.scale,
        **dict(_Scores.model_validate(ended.result)),
    )
    faults = [flag.code for flag in ended.flags if flag.severity == "invalid"]
    if faults in ([], ["at_chance"]):
        task.with_chance.setdefault((person, setup.policy), run)
    if faults:
        task.left_out.update(invalid=1, at_chance=int(faults == ["at_chance"]))
    elif task.runs.setdefault((person, setup.policy), run) is not run:
        task.left_out["repeated"] += 1


async def summarise(context: Context, caller: Staff, study_id: UUID) -> StudySummary:
    study = await find_study(context, caller, study_id)
    scaled = {p.instrument for p in study.pins.forms if p.family == "task"} if study.pins else set()
    tasks = {
        _scale(task.instrument, task.options): _Task()
        for visit in study.protocol.visits
        for task in visit.battery
        if task.instrument in scaled
    }
    unreadable, scores = 0, Scores()
    async for batch in study_sessions(context, caller, study_id):
        read = await asyncio.to_thread(
            readable, batch, lambda row: _gather(context, row, tasks, scores)
        )
        unreadable += len(batch) - len(read)
    runs = [[*each.values()] for task in tasks.values() for each in (task.runs, task.with_chance)]
    statistics = await context.engine.summarise_study(
        StudyRuns(
            groups=study.enrolment.groups,
            tasks=runs,
            performances=[*scores.performances.values()],
            ratings=[*scores.ratings.values()],
        )
    )
    left = participants.c.study_id == study_id, participants.c.withdrawn_at.is_not(None)
    async with context.database.read() as connection:
        withdrawn = (await connection.execute(select(func.count()).where(*left))).scalar_one()
    await record_alone(context, caller, "study.summary", study_id)
    return StudySummary(
        participants=study.enrolment.present - withdrawn,
        withdrawn=withdrawn,
        unreadable=unreadable,
        correlations=scores.named(statistics.associations),
        tasks=[
            TaskSummary(
                instrument=instrument,
                scoring=scoring,
                runs=RunCounts(used=len(task.runs), **task.left_out),
                with_chance=with_chance if task.left_out["at_chance"] else None,
                **dict(figures),
            )
            for ((instrument, scoring), task), figures, with_chance in zip(
                tasks.items(), statistics.tasks[::2], statistics.tasks[1::2], strict=True
            )
        ],
    )
