"""The training that came between assessments."""

from datetime import datetime
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from sqlalchemy import RowMapping, Select, and_, select

from halfsplit_api.base.context import Context
from halfsplit_api.delivery.training.tables import training_plans, training_sessions
from halfsplit_api.sessions.tables import sessions
from halfsplit_reporting.schemas import TrainingFacts

_training = sessions.alias("training")
_ONLY_STOPPED = and_(_training.c.status == "stopped", _training.c.seq == 2)


def _starts(test_taker_id: object, instrument: object) -> Select[Any]:
    return (
        select(_training.c.started_at)
        .select_from(training_plans.join(training_sessions))
        .join(_training, _training.c.id == training_sessions.c.session_id)
        .where(training_plans.c.test_taker_id == test_taker_id)
        .where(training_plans.c.instrument == instrument)
        .where(_training.c.started_at.is_not(None), ~_ONLY_STOPPED)
    )


# Of an ended assessment, in a query on `sessions`.
FOLLOWS_TRAINING = (
    _starts(sessions.c.test_taker_id, sessions.c.instrument)
    .where(_training.c.started_at < sessions.c.ended_at)
    .exists()
)


async def training_starts(context: Context, test_taker_id: UUID, instrument: str) -> list[datetime]:
    """When each of the person's training sessions on this instrument had its first step."""
    rows = await context.database.all(_starts(test_taker_id, instrument))
    return sorted(row["started_at"] for row in rows)


async def training_before(
    context: Context, assessment: RowMapping, time_zone: str
) -> TrainingFacts | None:
    """Only by times that never change, so a report stays as it was when its test ended."""
    if assessment["test_taker_id"] is None:
        return None
    starts = await training_starts(context, assessment["test_taker_id"], assessment["instrument"])
    until = assessment["ended_at"] or context.now()
    days = [start.astimezone(ZoneInfo(time_zone)).date() for start in starts if start < until]
    return TrainingFacts(sessions=len(days), first=days[0], last=days[-1]) if days else None
