"""Where each visit stands. The grid and the participant's page read it from the same query."""

from datetime import datetime
from typing import Any

from sqlalchemy import RowMapping, Select, case, select

from halfsplit_api.delivery.studies.schemas import VisitProgress
from halfsplit_api.delivery.studies.tables import participants, visits
from halfsplit_api.sessions.tables import sessions

_ENDED = visits.c.position - case((sessions.c.status == "running", 1), else_=0)


def visits_at(now: datetime) -> Select[Any]:
    """Joined to their participants."""
    state = case(
        (participants.c.withdrawn_at.is_not(None), "withdrawn"),
        (visits.c.task_count == _ENDED, "done"),
        (visits.c.position > 0, "partial"),
        (visits.c.closes_at <= now, "missed"),
        (visits.c.opens_at <= now, "due"),
        else_="upcoming",
    )
    return (
        select(visits, _ENDED.label("tasks_ended"), state.label("state"))
        .join_from(visits, participants)
        .outerjoin(sessions, sessions.c.id == visits.c.session_id)
    )


def progress_of(row: RowMapping) -> VisitProgress:
    return VisitProgress.model_validate(dict(row), extra="ignore")
