"""Each pupil's attempts in brief, and the mark that they come to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import ColumnElement, String, cast, select

from halfsplit_api.access.users.tables import examiner_name, users
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.base.storage.readable import readable
from halfsplit_api.delivery.classes.assignment_schemas import CountedAttempt
from halfsplit_api.delivery.classes.result_schemas import (
    Mark,
    NewOverride,
    Override,
    PastAttempt,
    Standing,
)
from halfsplit_api.delivery.classes.tables import overrides, quiz_attempts
from halfsplit_api.sessions import deadlines, renewal
from halfsplit_api.sessions.briefs import open_brief, store_briefs
from halfsplit_api.sessions.quiz_briefs import QuizBrief, brief_of
from halfsplit_api.sessions.schemas import Status
from halfsplit_api.sessions.stored import COLUMNS, HAS_RESULT, StoredSession
from halfsplit_api.sessions.tables import briefs, sessions
from halfsplit_engine.contract.rounding import whole_percent


class Attempt(NamedTuple):
    number: int
    session_id: UUID
    status: Status
    started_at: datetime
    retake_allowed: bool
    reopened: bool
    brief: QuizBrief | None  # None while it runs

    def past(self) -> PastAttempt:
        return PastAttempt.model_validate(self._asdict(), extra="ignore")


def standing_of(attempt: Attempt | None) -> Standing:
    if attempt is None:
        return "not_started"
    return "time_ran_out" if attempt.brief and attempt.brief.time_ran_out else attempt.status


def own_mark(attempt: Attempt | None) -> Mark | None:
    if attempt is None or (brief := attempt.brief) is None or not brief.has_mark:
        return None
    return _mark(whole_percent(brief.expected_score), brief.passed, brief.pass_is_clear)


@cache
def _mark(percent: int, passed: bool | None, is_clear: bool | None) -> Mark:
    return Mark(percent=percent, passed=passed, pass_is_clear=is_clear)


@dataclass(slots=True)
class Entry:
    """One pupil on one assignment."""

    attempts: list[Attempt] = field(default_factory=list)  # oldest first
    overrides: list[Override] = field(default_factory=list)

    def counted(self, rule: CountedAttempt) -> Attempt | None:
        """One that was cut short displaces a full one only if it is no fragment, and is better."""
        if len(self.attempts) < 2:
            return self.attempts[0] if self.attempts else None
        in_turn = self.attempts if rule == "first" else self.attempts[::-1]
        marked = [(it, it.brief) for it in in_turn if it.brief and it.brief.has_mark]
        if rule == "best":
            marked.sort(key=lambda each: _merit(each[1]), reverse=True)
        full = next((brief for _, brief in marked if not brief.is_cut_short), None)
        marked.sort(key=lambda each: each[1].is_fragment)
        for attempt, brief in marked:
            if full is None or brief is full:
                return attempt
            if not brief.is_fragment and brief.expected_score > full.expected_score:
                return attempt
        return self.attempts[-1]

    @property
    def override(self) -> Mark | None:
        if not self.overrides or (last := self.overrides[-1]).percent is None:
            return None
        is_clear = None if last.passed is None else True
        return Mark(
            percent=last.percent, passed=last.passed, pass_is_clear=is_clear, reason=last.reason
        )

    def mark(self, counted: Attempt | None) -> Mark | None:
        return self.override or own_mark(counted)


def _merit(brief: QuizBrief) -> tuple[bool, float]:
    """Attempts at a quiz that has since changed its model are not on one scale."""
    return brief.knowledge is not None, brief.expected_score


@dataclass
class Book:
    entries: dict[tuple[int, int], Entry] = field(default_factory=lambda: defaultdict(Entry))
    unreadable: int = 0

    def of(self, assignment_id: UUID, pupil_id: UUID) -> Entry:
        return self.entries[assignment_id.int, pupil_id.int]


def override_place(assignment_id: UUID, pupil_id: UUID, number: int) -> str:
    return f"{assignment_id}/{pupil_id}/{number}"


async def _settle(context: Context, chosen: ColumnElement[bool]) -> None:
    """Whatever is due before the marks can be read."""
    attempted = sessions.c.id.in_(select(quiz_attempts.c.session_id).where(chosen))
    await deadlines.close_overdue(context, attempted)
    regraded = select(*COLUMNS).where(sessions.c.rules_format == 0, HAS_RESULT, attempted)
    rows = await context.database.all(regraded)
    for session in readable(rows, lambda row: StoredSession.open(context, row)):
        await renewal.renewed(session)


async def read(
    context: Context, assignment_ids: Sequence[UUID], pupil_id: UUID | None = None
) -> Book:
    """Of assignments that the caller is known to see."""
    chosen, overridden = (
        table.c.assignment_id.in_(assignment_ids)
        & (pupil_id is None or table.c.pupil_id == pupil_id)
        for table in (quiz_attempts, overrides)
    )
    await _settle(context, chosen)
    book = await _attempts(context, chosen)
    author = select(examiner_name).where(users.c.id == overrides.c.created_by).label("author")
    query = select(overrides, author).where(overridden).order_by(overrides.c.number)
    for row in await context.database.all(query):
        place = override_place(row["assignment_id"], row["pupil_id"], row["number"])
        mark = context.keys.open(overrides.c.mark, place, row["mark"], NewOverride)
        made = Override(**dict(mark), author=row["author"], made_at=row["created_at"])
        book.of(row["assignment_id"], row["pupil_id"]).overrides.append(made)
    return book


async def _attempts(context: Context, chosen: ColumnElement[bool]) -> Book:
    made, book, as_id = quiz_attempts.c, Book(), cache(UUID)
    # As text, since reading the same few ids anew in every row takes a quarter of the time.
    whose = cast(made.assignment_id, String), cast(made.pupil_id, String)
    slot = made["number", "session_id", "retake_allowed", "reopened"]
    query = select(*whose, *slot, briefs.c.brief).select_from(quiz_attempts).where(chosen)
    query = query.outerjoin(briefs, briefs.c.session_id == made.session_id)
    async with context.database.read() as connection:
        rows: Sequence[Sequence[Any]] = (await connection.execute(query)).all()

    def opened(row: Sequence[Any]) -> tuple[UUID, QuizBrief]:
        return row[3], open_brief(context, row[3], row[-1], QuizBrief)

    found = await in_background(lambda: dict(readable((it for it in rows if it[-1]), opened)))
    # The rest are running, were stored by an earlier release, or are damaged.
    others = {}
    if len(found) < len(rows):
        attempted = sessions.c.id.in_(select(made.session_id).where(chosen))
        facts = select(*sessions.c["id", "status", "created_at"]).where(attempted)
        others = {it["id"]: it for it in await context.database.all(facts) if it["id"] not in found}
        found |= await store_briefs(
            context, [key for key, it in others.items() if it["status"] != "running"], brief_of
        )

    def fill() -> None:
        for assignment_id, pupil_id, number, key, may_retake, reopened, _ in sorted(
            rows, key=itemgetter(2)
        ):
            if brief := found.get(key):
                status, started_at = brief.status, brief.started_at
            elif other := others.get(key):
                status, started_at = other["status"], other["created_at"]
                book.unreadable += status != "running"
            else:  # erased a moment ago
                continue
            attempt = Attempt(number, key, status, started_at, may_retake, reopened, brief)
            book.of(as_id(assignment_id), as_id(pupil_id)).attempts.append(attempt)

    await in_background(fill)
    return book
