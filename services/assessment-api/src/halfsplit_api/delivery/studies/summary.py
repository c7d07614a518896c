"""Gathers each task's valid runs, and those at chance. The engine does the statistics."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

from sqlalchemy import RowMapping, func, select

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.base.storage.readable import readable
from halfsplit_api.delivery.studies.correlating import Scores
from halfsplit_api.delivery.studies.schemas import RunCounts, StudySummary, TaskSummary
from halfsplit_api.delivery.studies.stored import StoredStudy, find_study, read_group
from halfsplit_api.delivery.studies.tables import participants, slots
from halfsplit_api.delivery.studies.task_briefs import TaskBrief, scoring_of, task_brief_of
from halfsplit_api.sessions.briefs import open_brief, store_briefs
from halfsplit_api.sessions.stored import WITH_RESULT, StoredSession
from halfsplit_api.sessions.tables import briefs, sessions
from halfsplit_engine.contract.studies import ScoredRun, StudyRuns

_PEOPLE_IN_A_BATCH = 200


@dataclass
class _Task:
    runs: dict[tuple[int, str], ScoredRun] = field(default_factory=dict)
    with_chance: dict[tuple[int, str], ScoredRun] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)


Tasks = dict[tuple[str, str], _Task]


def _add_run(task: _Task, run: ScoredRun, faults: list[str]) -> None:
    key = run.person, run.policy
    if faults in ([], ["at_chance"]):
        task.with_chance.setdefault(key, run)
    if faults:
        task.left_out.update(invalid=1, at_chance=int(faults == ["at_chance"]))
    elif task.runs.setdefault(key, run) is not run:
        task.left_out["repeated"] += 1


class _Gathering:
    """A task's completed run is read from its brief, and any other session from its own row."""

    def __init__(self, context: Context, tasks: Tasks) -> None:
        self._context, self._tasks = context, tasks
        self._instruments = {instrument for instrument, _ in tasks}
        self.scores, self.unreadable = Scores(), 0

    def _is_run(self, row: RowMapping) -> bool:
        return row["instrument"] in self._instruments and row["status"] == "completed"

    async def add(self, rows: Sequence[RowMapping]) -> None:
        context = self._context
        lacking = [it["id"] for it in rows if not it["brief"] and self._is_run(it)]
        made = await store_briefs(context, lacking, task_brief_of)
        whole = {}
        if others := [it["id"] for it in rows if not self._is_run(it)]:
            query = select(*WITH_RESULT).where(context.database.among(sessions.c.id, others))
            whole = {it["id"]: it for it in await context.database.all(query)}

        def add_one(row: RowMapping) -> None:
            if not self._is_run(row):
                self._add_session(StoredSession.open(context, whole[row["id"]]))
            elif sealed := row["brief"]:
                self._add_brief(row, open_brief(context, row["id"], sealed, TaskBrief))
            else:
                self._add_brief(row, made[row["id"]])

        self.unreadable += len(rows) - len(await in_background(readable, rows, add_one))

    def _add_session(self, session: StoredSession) -> None:
        if (instrument := session.row["instrument"]) in self._instruments:
            task = self._tasks[instrument, scoring_of(session.pinned.setup.options)]
            task.left_out["partial"] += 1
        elif session.row["status"] == "completed" and (ended := session.result()):
            self.scores.add(session, ended)

    def _add_brief(self, row: RowMapping, brief: TaskBrief) -> None:
        person = row["test_taker_id"]
        run = ScoredRun(
            person=person.int,
            group=read_group(self._context.keys, person, row["group_label"]),
            policy=brief.policy,
            scale=brief.scale,
            estimate=brief.estimate,
            standard_error=brief.standard_error,
            pleasantness=brief.pleasantness,
        )
        if not brief.faults:
            self.scores.add_run(row["instrument"], run)
        _add_run(self._tasks[row["instrument"], brief.scoring], run, brief.faults)


async def _gather(context: Context, study: StoredStudy, tasks: Tasks) -> _Gathering:
    """By participant, visit and position, without those who have withdrawn."""
    query = (
        select(*sessions.c["id", "test_taker_id", "instrument", "status"])
        .add_columns(participants.c.group_label, briefs.c.brief)
        .join_from(participants, slots)
        .join(sessions, sessions.c.id == slots.c.session_id)
        .outerjoin(briefs, briefs.c.session_id == sessions.c.id)
        .where(participants.c.study_id == study.id, participants.c.withdrawn_at.is_(None))
        .order_by(participants.c.number, slots.c.visit, slots.c.position)
    )
    gathering = _Gathering(context, tasks)
    for first in range(1, study.enrolment.count + 1, _PEOPLE_IN_A_BATCH):
        these = participants.c.number.between(first, first + _PEOPLE_IN_A_BATCH - 1)
        await gathering.add(await context.database.all(query.where(these)))
    return gathering


async def summarise(context: Context, caller: Staff, study_id: UUID) -> StudySummary:
    study = await find_study(context, caller, study_id)
    scaled = {p.instrument for p in study.pins.forms if p.family == "task"} if study.pins else set()
    tasks = {
        (task.instrument, scoring_of(task.options)): _Task()
        for visit in study.protocol.visits
        for task in visit.battery
        if task.instrument in scaled
    }
    gathered = await _gather(context, study, tasks)
    scores = gathered.scores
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
        unreadable=gathered.unreadable,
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
