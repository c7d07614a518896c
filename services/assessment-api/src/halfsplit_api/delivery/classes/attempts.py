"""What a pupil can do: see their quizzes, take them and read their own results."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import RowMapping
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.catalogue.banks import offers
from halfsplit_api.delivery.classes import assignments
from halfsplit_api.delivery.classes.joining import Member, active_pupil
from halfsplit_api.delivery.classes.roster import identity_of, shut_out_of_attempts
from halfsplit_api.delivery.classes.schemas import (
    AttemptRequest,
    Obstacle,
    OpenAttempt,
    PastAttempt,
    PupilAssignment,
    PupilHome,
)
from halfsplit_api.delivery.classes.tables import assignments as assigned
from halfsplit_api.delivery.classes.tables import quiz_attempts
from halfsplit_api.sessions import creation, deadlines, quizzes
from halfsplit_api.sessions.schemas import SessionChoices
from halfsplit_api.sessions.slots import Series, Slot
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.instruments.quiz.bank import BankPolicy
from halfsplit_engine.contract.instruments.quiz.results import QuizSummary

MAX_ATTEMPTS = 200

_TERMS = ("mode", "max_length", "time_limit_seconds")
_OBSTACLES: dict[Obstacle, str] = {
    "assignment_closed": "Your teacher has closed this quiz.",
    "no_attempts_left": "You have taken this quiz. Only your teacher can let you take it again.",
    "exam_in_progress": "Finish your exam on these questions first.",
}


@dataclass(frozen=True)
class _Standing:
    """One assignment, for one pupil."""

    row: RowMapping
    attempts: Sequence[RowMapping]

    @property
    def running(self) -> RowMapping | None:
        return next((each for each in self.attempts if each["status"] == "running"), None)

    @property
    def policy(self) -> BankPolicy:
        """A later version may no longer offer the hybrid."""
        offered = offers.outline(self.row).policies
        return self.row["policy"] if self.row["policy"] in offered else offered[0]

    def obstacle(self, everything: Sequence["_Standing"]) -> Obstacle | None:
        is_exam = self.row["mode"] == "exam"
        # Practice shows keys, so it waits while an exam from the same bank is under way.
        if not is_exam and any(
            other.running and other.row["mode"] == "exam"
            for other in everything
            if other.row["bank_id"] == self.row["bank_id"]
        ):
            return "exam_in_progress"
        if self.running:
            return None
        if not self.row["open"] or self.row["archived"]:
            return "assignment_closed"
        used_up = len(self.attempts) >= (1 if is_exam else MAX_ATTEMPTS)
        return "no_attempts_left" if used_up and not self.attempts[-1]["retake_allowed"] else None


async def _standings(connection: AsyncConnection, pupil: Member) -> list[_Standing]:
    rows = await connection.execute(assignments.of_class(pupil, pupil.row["class_id"]))
    theirs = await connection.execute(assignments.attempts(quiz_attempts.c.pupil_id == pupil.id))
    made = theirs.mappings().all()
    return [
        _Standing(row, [each for each in made if each["assignment_id"] == row["id"]])
        for row in rows.mappings()
    ]


def past_attempt(row: RowMapping) -> PastAttempt:
    return PastAttempt.model_validate(dict(row), extra="ignore")


def _shown(standing: _Standing, everything: Sequence[_Standing]) -> PupilAssignment:
    row, version = standing.row, offers.outline(standing.row)
    obstacle = standing.obstacle(everything)
    return PupilAssignment(
        id=row["id"],
        title=version.title,
        mode=row["mode"],
        policy=standing.policy,
        topics=version.topics,
        max_length=min(row["max_length"] or version.settings.max_length, version.question_count),
        time_limit_seconds=row["time_limit_seconds"] or version.settings.time_limit_seconds,
        next_action="none" if obstacle else "resume" if standing.running else "start",
        obstacle=obstacle,
        attempts=[past_attempt(attempt) for attempt in standing.attempts],
    )


async def home(context: Context, pupil: Member, origin: str) -> PupilHome:
    await deadlines.close_overdue(context, sessions.c.test_taker_id == pupil.id)
    async with context.database.read() as connection:
        standings = await _standings(connection, pupil)
    identity = identity_of(context, pupil.row)
    visible = [s for s in standings if s.attempts or (s.row["open"] and not s.row["archived"])]
    return PupilHome(
        class_name=pupil.row["name"],
        language=pupil.row["language"],
        number=pupil.row["number"],
        nickname=identity.nickname,
        assignments=[_shown(standing, standings) for standing in visible],
        **dict(identity.way_back(origin)),
    )


class _Attempts(Series):
    table = quiz_attempts
    standing: _Standing  # as last checked

    def __init__(
        self, context: Context, pupil: Member, assignment_id: UUID, request: AttemptRequest
    ) -> None:
        super().__init__(context, pupil, pupil.id, assignment_id=assignment_id, pupil_id=pupil.id)
        self.pupil, self.assignment_id, self.request = pupil, assignment_id, request

    async def check(self, connection: AsyncConnection, latest: Slot | None) -> None:
        await active_pupil(connection, self.holder)
        standings = await _standings(connection, self.pupil)
        standing = next((s for s in standings if s.row["id"] == self.assignment_id), None)
        if standing is None:
            raise NotFound("assignment")
        if code := standing.obstacle(standings):
            raise ApiError(409, code, _OBSTACLES[code])
        self.standing = standing

    async def prepare(self, latest: Slot | None) -> creation.Prepared:
        row, version = self.standing.row, offers.outline(self.standing.row)
        terms = {name: row[name] for name in _TERMS if row[name]}
        choices = SessionChoices(
            instrument=version.instrument,
            form=version.form,
            policy=self.standing.policy,
            language=self.request.language or self.pupil.row["language"],
            options=self.request.model_dump(exclude={"language"}, exclude_none=True) | terms,
        )
        taker = await test_takers.find(self.context, self.pupil, self.holder)
        return await creation.plan(self.context, self.pupil, taker, choices)

    async def entered(
        self, connection: AsyncConnection, number: int, session_id: UUID, resumed: bool
    ) -> None:
        # Practice that was left open in another tab would show the exam's keys.
        if not resumed and self.standing.row["mode"] == "exam":
            await shut_out_of_attempts(
                connection,
                quiz_attempts.c.pupil_id == self.holder,
                assigned.c.bank_id == self.standing.row["bank_id"],
                assigned.c.mode == "practice",
            )


async def start_or_resume(
    context: Context, pupil: Member, assignment_id: UUID, request: AttemptRequest, origin: str
) -> OpenAttempt:
    await deadlines.close_overdue(context, sessions.c.test_taker_id == pupil.id)
    opened = await _Attempts(context, pupil, assignment_id, request).start_or_resume(origin)
    return OpenAttempt(session_id=opened.session_id, resumed=opened.resumed, **dict(opened.token))


async def own_result(context: Context, pupil: Member, session_id: UUID) -> QuizSummary:
    theirs = quiz_attempts.c.pupil_id == pupil.id, quiz_attempts.c.session_id == session_id
    if await context.database.first(assignments.attempts(*theirs)) is None:
        raise NotFound("attempt")
    return await quizzes.own_result(context, pupil, session_id)
