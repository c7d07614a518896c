"""A study's sessions with their place in it, for its exports."""

from pydantic import Field
from sqlalchemy import RowMapping, exists

from halfsplit_api.access.test_takers import codes
from halfsplit_api.base.context import Context
from halfsplit_api.delivery.studies.stored import read_group
from halfsplit_api.delivery.studies.tables import participants
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.base import Schema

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
