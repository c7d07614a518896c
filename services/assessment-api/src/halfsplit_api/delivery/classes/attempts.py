"""What a pupil can do: see their quizzes, and take them."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from sqlalchemy import ColumnElement, RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.base.storage.readable import readable
from halfsplit_api.catalogue.banks import offers
from halfsplit_api.delivery.classes import assignments, marks, release, roster, schedule, under_way
from halfsplit_api.delivery.classes.joining import Member, active_pupil
from halfsplit_api.delivery.classes.pupil_schemas import (
    AttemptRequest,
    Obstacle,
    OpenAttempt,
    PupilAssignment,
    PupilHome,
)
from halfsplit_api.delivery.classes.tables import allowances, classes, quiz_attempts
from halfsplit_api.delivery.classes.tables import assignments as assigned
from halfsplit_api.delivery.classes.terms import Terms, allowance_in
from halfsplit_api.sessions import adjusting, creation, deadlines
from halfsplit_api.sessions.schemas import SessionChoices
from halfsplit_api.sessions.slots import Series, Slot
from halfsplit_api.sessions.stored import COLUMNS, IS_REVISED, StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.instruments.quiz.bank import BankPolicy

_OBSTACLES: dict[Obstacle, str] = {
    "assignment_closed": "This quiz is closed.",
    "not_open_yet": "This quiz has not opened yet.",
    "not_admitted": "You joined after this exam had opened. Ask your teacher to admit you.",
    "no_attempts_left": "You have taken this quiz. Only your teacher can let you take it again.",
    "exam_in_progress": "Finish your exam on these questions first.",
    "exam_open": "This practice waits until the exam on the same questions has closed.",
}


@dataclass(frozen=True)
class _Standing:
    """One assignment, for one pupil."""

    row: RowMapping
    terms: Terms
    last: RowMapping | None  # attempt

    @property
    def is_running(self) -> bool:
        return bool(self.last and self.last["status"] == "running")

    @property
    def may_retake(self) -> bool:
        return bool(self.last and self.last["retake_allowed"])

    @property
    def is_reopened(self) -> bool:
        return bool(self.last and self.may_retake and self.last["reopened"])

    @property
    def attempts_left(self) -> int:
        made: int = self.last["number"] if self.last else 0
        return max(self.terms.attempts - made, int(self.may_retake))

    @property
    def policy(self) -> BankPolicy:
        """A later version may no longer offer the hybrid."""
        offered, wanted = offers.outline(self.row).policies, self.terms.assignment.policy
        return wanted if wanted and wanted in (*offered, "fixed") else offered[0]

    def obstacle(self, now: datetime) -> Obstacle | None:
        row, phase = self.row, self.terms.phase(now)
        if not self.is_running:
            if row["archived"] or (phase == "closed" and not self.is_reopened):
                return "assignment_closed"
            if phase == "scheduled":
                return "not_open_yet"
            if not (self.terms.is_admitted or self.last):
                return "not_admitted"
            if not self.attempts_left:
                return "no_attempts_left"
        if row["mode"] == "practice" and row["has_exam_to_sit"]:
            return "exam_in_progress"
        return "exam_open" if row["waits_for_exam"] else None


async def _standings(
    context: Context, connection: AsyncConnection, member: Member, *which: ColumnElement[bool]
) -> list[_Standing]:
    pupil = roster.opened(context, await active_pupil(connection, member.id))
    query = assignments.of_class(context, member, member.row["class_id"]).where(*which)
    if member.only:
        query = query.where(assigned.c.id == member.only)
    rows = await connection.execute(query.add_columns(schedule.has_exam_to_sit(member.id)))
    made = select(quiz_attempts, sessions.c.status).join(sessions).order_by(quiz_attempts.c.number)
    attempts = await connection.execute(made.where(quiz_attempts.c.pupil_id == member.id))
    given = await connection.execute(select(allowances).filter_by(pupil_id=member.id))
    last, own = ({it["assignment_id"]: it for it in each.mappings()} for each in (attempts, given))

    def standing(row: RowMapping) -> _Standing:
        allowance = allowance_in(context, own.get(row["id"]), row["time_zone"])
        terms = Terms.of(row, assignments.opened(context, row), pupil, allowance)
        return _Standing(row, terms, last.get(row["id"]))

    return list(map(standing, rows.mappings()))


def _shown(
    standing: _Standing, entry: marks.Entry, revised: set[UUID], now: datetime
) -> PupilAssignment:
    row, terms, version = standing.row, standing.terms, offers.outline(standing.row)
    obstacle, counted = standing.obstacle(now), entry.counted(row["counted"])
    has_number = row["mode"] == "exam" or row["attempts"]
    return PupilAssignment(
        id=row["id"],
        title=terms.assignment.title,
        mode=row["mode"],
        policy=standing.policy,
        topics=version.topics,
        max_length=min(row["max_length"] or version.settings.max_length, version.question_count),
        time_limit_seconds=terms.limit_seconds,
        next_action="none" if obstacle else "resume" if standing.is_running else "start",
        obstacle=obstacle,
        attempts=[attempt.past() for attempt in entry.attempts],
        attempts_left=standing.attempts_left if has_number else None,
        opens_at=terms.opens_at,
        closes_at=None if standing.is_reopened else terms.closes_at,
        extra_seconds=terms.extra_seconds,
        mark=entry.mark(counted) if row["marks_released"] else None,
        is_regraded=bool(counted and counted.session_id in revised),
        marks_released=row["marks_released"],
        answers_released=release.shows_answers(row),
    )


async def home(context: Context, pupil: Member, origin: str) -> PupilHome:
    theirs = sessions.c.test_taker_id == pupil.id
    await deadlines.close_overdue(context, theirs)
    async with context.database.read() as connection:
        standings = await _standings(context, connection, pupil)
    book = await marks.read(context, [it.row["id"] for it in standings], pupil.id)
    rows = await context.database.all(select(*COLUMNS).where(theirs, IS_REVISED))
    opened = readable(rows, lambda row: StoredSession.open(context, row))
    revised = {session.id for session in opened if session.adjusted.correction}
    identity, now = roster.identity_of(context, pupil.row), context.now()
    every = [_shown(it, book.of(it.row["id"], pupil.id), revised, now) for it in standings]
    return PupilHome(
        class_name=pupil.row["name"],
        language=pupil.row["language"],
        time_zone=pupil.row["time_zone"],
        number=pupil.row["number"],
        nickname=identity.nickname,
        assignments=[
            it
            for it in every
            if pupil.only or it.attempts or it.mark or it.obstacle != "assignment_closed"
        ],
        # The code would open every assignment, whatever the platform allows.
        **{name: "" if pupil.only else it for name, it in identity.way_back(origin)},
    )


class _Attempts(Series):
    table = quiz_attempts
    standing: _Standing  # as last checked
    prepared_for: _Standing

    def __init__(
        self, context: Context, pupil: Member, assignment_id: UUID, request: AttemptRequest
    ) -> None:
        super().__init__(context, pupil, pupil.id, assignment_id=assignment_id, pupil_id=pupil.id)
        self.pupil, self.assignment_id, self.request = pupil, assignment_id, request

    async def check(self, connection: AsyncConnection, latest: Slot | None) -> None:
        this_one = assigned.c.id == self.assignment_id
        if not (found := await _standings(self.context, connection, self.pupil, this_one)):
            raise NotFound("assignment")
        [self.standing] = found
        if code := self.standing.obstacle(self.context.now()):
            raise ApiError(409, code, _OBSTACLES[code])

    async def prepare(self, latest: Slot | None) -> creation.Prepared:
        context, standing = self.context, self.standing
        self.prepared_for, row, version = standing, standing.row, offers.outline(standing.row)
        seconds = standing.terms.seconds_from(context.now(), standing.is_reopened)
        terms = {
            "mode": row["mode"],
            "max_length": row["max_length"],
            "time_limit_seconds": seconds,
        }
        choices = SessionChoices(
            instrument=version.instrument,
            form=version.form,
            policy=standing.policy,
            language=self.request.language or self.pupil.row["language"],
            options={
                name: value
                for name, value in (self.request.model_dump(exclude={"language"}) | terms).items()
                if value
            },
        )
        taker = await test_takers.find(context, self.pupil, self.holder)
        prepared = await creation.plan(
            context, self.pupil, taker, choices, made_from_it=row["definition_hash"]
        )
        return prepared.pinning(title=standing.terms.assignment.title)

    def still_wants(self, latest: Slot | None) -> bool:
        then, now = (
            (it.row["due"], it.terms.limit_seconds, it.terms.closes_at, it.terms.extra_seconds)
            for it in (self.prepared_for, self.standing)
        )
        return then == now

    async def entered(
        self, connection: AsyncConnection, number: int, session_id: UUID, resumed: bool
    ) -> None:
        if resumed:
            return
        row = self.standing.row
        own = under_way.accommodations(row, self.standing.terms)
        has_own_keys = row["definition_hash"] is not None
        await adjusting.adjust(
            self.context, connection, session_id, **own, has_own_keys=has_own_keys
        )
        if self.standing.may_retake:
            used = quiz_attempts.update().filter_by(**self.key, number=number - 1)
            await connection.execute(used.values(retake_allowed=False))
        if not (row["listed_through"] or row["pupils_started"]):
            last = select(classes.c.last_pupil_number).filter_by(id=row["class_id"])
            unlisted = assigned.update().filter_by(id=row["id"], listed_through=0)
            await connection.execute(unlisted.values(listed_through=last.scalar_subquery()))


async def start_or_resume(
    context: Context, pupil: Member, assignment_id: UUID, request: AttemptRequest, origin: str
) -> OpenAttempt:
    await deadlines.close_overdue(context, sessions.c.test_taker_id == pupil.id)
    opened = await _Attempts(context, pupil, assignment_id, request).start_or_resume(origin)
    return OpenAttempt(session_id=opened.session_id, resumed=opened.resumed, **dict(opened.token))
