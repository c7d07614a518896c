"""When an assignment is open, and when its keys must stay hidden."""

from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, FromClause, Label, Select, exists, func, or_, select

from halfsplit_api.base.problems import ApiError
from halfsplit_api.delivery.classes.assignment_schemas import Phase
from halfsplit_api.delivery.classes.tables import allowances, assignments, classes, quiz_attempts
from halfsplit_api.sessions.tables import sessions

DATES = ("opens_at", "closes_at")
# An attempt that was abandoned long ago must not hold up another class for good.
_STILL_SITTING = timedelta(days=1)


def in_zone(values: dict[str, Any], time_zone: str) -> dict[str, Any]:
    """With its dates in the class's time zone, which is also that of a date that names none."""
    zone, placed = ZoneInfo(time_zone), {}
    for name in DATES:
        if given := values.get(name):
            local = given if given.tzinfo else given.replace(tzinfo=zone)
            placed[name] = local.astimezone(UTC).astimezone(zone)
            if not given.tzinfo and placed[name].replace(tzinfo=None) != given:
                detail = f"{name}: the clocks in {time_zone} skip {given:%H:%M} on that day."
                raise ApiError(422, "no_such_time", detail)
    return values | placed


def check_order(opens_at: datetime | None, closes_at: datetime | None) -> None:
    if opens_at and closes_at and closes_at.timestamp() <= opens_at.timestamp():
        raise ApiError(422, "closes_before_opening", "It must close after it opens.")


def phase(
    is_on: bool, opens_at: datetime | None, closes_at: datetime | None, now: datetime
) -> Phase:
    if not is_on or (closes_at and closes_at <= now):
        return "closed"
    return "scheduled" if opens_at and now < opens_at else "open"


def _being_sat(since: datetime | None = None) -> Select[Any]:
    """Assignments. It starts from the few running sessions, and is worked out once a query."""
    attempt, session = quiz_attempts.alias(), sessions.alias()
    running = select(session.c.id).where(session.c.status == "running")
    running = running.where(session.c.created_at > since) if since else running
    return select(attempt.c.assignment_id).where(attempt.c.session_id.in_(running))


def _is_unfinished(exam: FromClause, now: datetime, has_begun: bool) -> ColumnElement[bool]:
    """Someone can or will sit it. With `has_begun`, someone can now."""
    own = allowances.alias()
    is_ours = exam.c.class_id == assignments.c.class_id
    # Left open with no closing time, it would hold up other classes without end.
    for_class = exam.c.open & ((exam.c.closes_at > now) | (exam.c.closes_at.is_(None) & is_ours))
    for_one = (own.c.assignment_id == exam.c.id) & (own.c.closes_at > now)
    if has_begun:
        for_class &= exam.c.opens_at.is_(None) | (exam.c.opens_at <= now)
        opens_at = func.coalesce(own.c.opens_at, exam.c.opens_at)
        for_one &= opens_at.is_(None) | (opens_at <= now)
    return or_(
        for_class,
        exists().where(for_one).correlate_except(own),
        is_ours & exam.c.id.in_(_being_sat()),
        exam.c.id.in_(_being_sat(since=now - _STILL_SITTING)),
    )


def _exam_on_its_bank(now: datetime, has_begun: bool) -> ColumnElement[bool]:
    exam, group = assignments.alias(), classes.alias()
    found = exists().where(
        exam.c.bank_id == assignments.c.bank_id,
        exam.c.mode == "exam",
        exam.c.class_id == group.c.id,
        ~group.c.archived,
        _is_unfinished(exam, now, has_begun),
    )
    return found.correlate_except(exam, group)


def waits_for_exam(now: datetime) -> Label[bool]:
    """Of a row of `assignments`. Practice shows keys."""
    is_practice = assignments.c.mode == "practice"
    return (is_practice & _exam_on_its_bank(now, has_begun=True)).label("waits_for_exam")


def releases(now: datetime) -> list[Label[bool]]:
    """Of a row of `assignments`."""

    def released(rule: ColumnElement[str], is_early: ColumnElement[bool]) -> ColumnElement[bool]:
        is_exam = assignments.c.mode == "exam"
        return ~is_exam | (rule == "at_once") | ((rule == "when_closed") & ~is_early)

    # Closing times that are null make a comparison unknown, which must count as false.
    is_unfinished = _is_unfinished(assignments, now, has_begun=False).is_(True)
    marks = released(assignments.c.release_marks, is_unfinished)
    answers = released(assignments.c.release_answers, _exam_on_its_bank(now, has_begun=False))
    return [marks.label("marks_released"), (marks & answers).label("answers_released")]


def has_exam_to_sit(pupil_id: UUID, ending: UUID | None = None) -> Label[bool]:
    """Of a row of `assignments`: this pupil's exam on its bank is running, or was reopened."""
    exam, attempt, session = assignments.alias(), quiz_attempts.alias(), sessions.alias()
    status = select(session.c.status).where(session.c.id == attempt.c.session_id).scalar_subquery()
    is_running = (status == "running") & (attempt.c.session_id != ending)
    banks = (
        select(exam.c.bank_id)
        .join_from(attempt, exam)
        .where(attempt.c.pupil_id == pupil_id, exam.c.mode == "exam")
        .where(is_running | (attempt.c.retake_allowed & attempt.c.reopened))
    )
    return assignments.c.bank_id.in_(banks).label("has_exam_to_sit")
