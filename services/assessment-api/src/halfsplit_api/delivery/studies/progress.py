"""Where each visit stands. The grid and the participant's page read it from the same query."""

from datetime import datetime
from typing import Any

from sqlalchemy import RowMapping, Select, case, func, select

from halfsplit_api.delivery.studies.schemas import VisitProgress
from halfsplit_api.delivery.studies.tables import participants, visits
from halfsplit_api.sessions.tables import sessions

_ENDED = visits.c.position - case((sessions.c.status == "running", 1), else_=0)
_first = visits.alias("first_visit")
_FIRST_CLOSES_AT = (
    select(_first.c.closes_at)
    .where(_first.c.participant_id == visits.c.participant_id, _first.c.visit == 1)
    .scalar_subquery()
)
_AS_STORED = visits.c["participant_id", "visit", "closes_at", "task_count", "position"]


def visits_at(now: datetime) -> Select[Any]:
    """Joined to their participants."""
    first_missed = now >= _FIRST_CLOSES_AT
    opens_at = func.coalesce(visits.c.opens_at, case((first_missed, visits.c.opens_if_missed_at)))
    state = case(
        (participants.c.withdrawn_at.is_not(None), "withdrawn"),
        (visits.c.task_count == _ENDED, "done"),
        (visits.c.position > 0, "partial"),
        (visits.c.closes_at <= now, "missed"),
        (opens_at <= now, "due"),
        else_="upcoming",
    )
    return (
        select(*_AS_STORED, opens_at.label("opens_at"))
        .add_columns(_ENDED.label("tasks_ended"), state.label("state"))
        .join_from(visits, participants)
        .outerjoin(sessions, sessions.c.id == visits.c.session_id)
    )


def progress_of(row: RowMapping) -> VisitProgress:
    return VisitProgress.model_validate(dict(row), extra="ignore")
