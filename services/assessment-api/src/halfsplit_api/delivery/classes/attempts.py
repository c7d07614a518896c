"""What a pupil can do: see their quizzes, take them and read their own results."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from sqlalchemy import RowMapping, and_
from sqlalchemy.exc import IntegrityError

from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.catalogue.banks import offers
from halfsplit_api.delivery.classes import assignments
from halfsplit_api.delivery.classes.joining import Member
from halfsplit_api.delivery.classes.roster import identity_of, revoke_session_tokens
from halfsplit_api.delivery.classes.schemas import (
    AttemptRequest,
    OpenAttempt,
    PastAttempt,
    PupilAssignment,
    PupilHome,
)
from halfsplit_api.delivery.classes.tables import assignments as assigned
from halfsplit_api.delivery.classes.tables import pupils, quiz_attempts
from halfsplit_api.sessions import creation, links
from halfsplit_api.sessions import deadlines as sittings
from halfsplit_api.sessions.schemas import SessionChoices, TokenRequest
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.instruments.quiz.bank import QuizPolicy
from halfsplit_engine.contract.instruments.quiz.results import QuizSummary

MAX_ATTEMPTS = 200

_OBSTACLES = {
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
    def policy(self) -> QuizPolicy:
        """A later version may no longer offer the hybrid."""
        offered = offers.outline(self.row).policies
        return self.row["policy"] if self.row["policy"] in offered else offered[0]

    def obstacle(self, everything: Sequence["_Standing"]) -> str | None:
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

    def next_action(self, everything: Sequence["_Standing"]) -> Literal["start", "resume", "none"]:
        return "none" if self.obstacle(everything) else "resume" if self.running else "start"


async def _standings(context: Context, pupil: Member) -> list[_Standing]:
    await sittings.close_overdue(context, sessions.c.test_taker_id == pupil.id)
    rows = await context.database.all(assignments.of_class(pupil, pupil.row["class_id"]))
    made = await assignments.attempts(context, quiz_attempts.c.pupil_id == pupil.id)
    return [_Standing(row, [a for a in made if a["assignment_id"] == row["id"]]) for row in rows]


def past_attempt(row: RowMapping) -> PastAttempt:
    return PastAttempt.model_validate(dict(row), extra="ignore")


def _shown(standing: _Standing, everything: Sequence[_Standing]) -> PupilAssignment:
    row, version = standing.row, offers.outline(standing.row)
    return PupilAssignment(
        id=row["id"],
        title=version.title,
        mode=row["mode"],
        policy=standing.policy,
        topics=version.topics,
        max_length=min(row["max_length"] or version.settings.max_length, version.question_count),
        time_limit_seconds=row["time_limit_seconds"] or version.settings.time_limit_seconds,
        next_action=standing.next_action(everything),
        attempts=[past_attempt(attempt) for attempt in standing.attempts],
    )


async def home(context: Context, pupil: Member, origin: str) -> PupilHome:
    standings, identity = await _standings(context, pupil), identity_of(context, pupil.row)
    visible = [s for s in standings if s.attempts or (s.row["open"] and not s.row["archived"])]
    return PupilHome(
        class_name=pupil.row["name"],
        language=pupil.row["language"],
        number=pupil.row["number"],
        nickname=identity.nickname,
        assignments=[_shown(standing, standings) for standing in visible],
        **dict(identity.way_back(origin)),
    )


async def start_or_resume(
    context: Context, pupil: Member, assignment_id: UUID, request: AttemptRequest, origin: str
) -> OpenAttempt:
    standings = await _standings(context, pupil)
    standing = next((each for each in standings if each.row["id"] == assignment_id), None)
    if standing is None:
        raise NotFound("assignment")
    if code := standing.obstacle(standings):
        raise ApiError(409, code, _OBSTACLES[code])
    if running := standing.running:
        token = await links.issue(context, pupil, running["session_id"], TokenRequest(), origin)
        return OpenAttempt(session_id=running["session_id"], resumed=True, **dict(token))
    if (session_id := await _start(context, pupil, standing, request)) is None:
        return await start_or_resume(context, pupil, assignment_id, request, origin)
    token = links.mint(context, session_id, origin)
    return OpenAttempt(session_id=session_id, resumed=False, **dict(token))


async def _start(
    context: Context, pupil: Member, standing: _Standing, request: AttemptRequest
) -> UUID | None:
    """None if another device began this attempt first."""
    row, version = standing.row, offers.outline(standing.row)
    terms = {name: row[name] for name in ("mode", "max_length", "time_limit_seconds") if row[name]}
    choices = SessionChoices(
        instrument=version.instrument,
        form=version.form,
        policy=standing.policy,
        language=request.language or pupil.row["language"],
        options=request.model_dump(exclude={"language"}, exclude_none=True) | terms,
    )
    taker = await test_takers.find(context, pupil, pupil.id)
    prepared = await creation.plan(context, pupil, taker, choices)
    number = len(standing.attempts) + 1
    key = {"assignment_id": row["id"], "pupil_id": pupil.id, "number": number}
    try:
        async with context.database.write() as connection:
            if row["mode"] == "exam":  # practice left open in another tab would show its keys
                theirs = and_(pupils.c.id == pupil.id, assigned.c.bank_id == row["bank_id"])
                await revoke_session_tokens(connection, theirs & (assigned.c.mode == "practice"))
            session_id = await creation.store(context, connection, pupil, prepared)
            attempt = {**key, "session_id": session_id, "retake_allowed": False}
            await connection.execute(quiz_attempts.insert().values(attempt))
    except IntegrityError:
        return None
    return session_id


async def own_result(context: Context, pupil: Member, session_id: UUID) -> QuizSummary:
    theirs = quiz_attempts.c.pupil_id == pupil.id, quiz_attempts.c.session_id == session_id
    if not await assignments.attempts(context, *theirs):
        raise NotFound("attempt")
    return await sittings.own_result(context, pupil, session_id)
