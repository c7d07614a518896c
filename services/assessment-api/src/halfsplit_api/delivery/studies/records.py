"""A study's sessions with their place in it, for its summary and its exports."""

from collections.abc import AsyncIterator, Sequence
from uuid import UUID

from pydantic import Field
from sqlalchemy import RowMapping, exists, select

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.test_takers import codes
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.base.context import Context
from halfsplit_api.delivery.studies.stored import find_study, read_group
from halfsplit_api.delivery.studies.tables import participants, slots
from halfsplit_api.sessions.stored import WITH_RESULT
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.base import Schema

_SESSIONS_IN_A_BATCH = 200

# For any query on sessions that pools or exports them.
NOT_WITHDRAWN = ~(
    exists()
    .where(participants.c.id == sessions.c.test_taker_id, participants.c.withdrawn_at.is_not(None))
    .correlate(sessions)
)


class StudyColumns(Schema):
    participant: str = Field(description="The participant's code.")
    group: str | None = Field(description="The participant's group, from the roster.")
    schedule: int = Field(description="The schedule of task order and form, from 1.")
    visit: int = Field(description="The visit's number, from 1.")
    position: int = Field(description="The task's place in the visit, from 1.")
    consent_version: str = Field(description="Of the text that the participant agreed to.")


def study_columns(context: Context, row: RowMapping) -> StudyColumns:
    person = row["test_taker_id"]
    return StudyColumns(
        participant=codes.read(context.keys, person, row["code"]),
        group=read_group(context.keys, person, row["group_label"]),
        **{name: row[name] for name in ("schedule", "visit", "position", "consent_version")},
    )


async def study_sessions(
    context: Context, caller: Actor, study_id: UUID
) -> AsyncIterator[Sequence[RowMapping]]:
    """In batches, by participant, visit and position, without those who have withdrawn."""
    study = await find_study(context, caller, study_id)
    query = (
        select(*WITH_RESULT, test_takers.c.code, *slots.c["visit", "position"])
        .add_columns(*participants.c["group_label", "schedule", "consent_version"])
        .join_from(participants, slots)
        .join(sessions, sessions.c.id == slots.c.session_id)
        .join(test_takers, test_takers.c.id == participants.c.id)
        .where(participants.c.study_id == study_id, participants.c.withdrawn_at.is_(None))
        .order_by(participants.c.number, slots.c.visit, slots.c.position)
    )
    people = _SESSIONS_IN_A_BATCH // sum(len(visit.battery) for visit in study.protocol.visits)
    for first in range(1, study.enrolment.count + 1, people):
        these = participants.c.number.between(first, first + people - 1)
        if rows := await context.database.all(query.where(these)):
            yield rows
