from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field, StringConstraints

from halfsplit_api.base.fields import Moment, Page, Paging
from halfsplit_engine.contract.base import JsonObject, Schema

ActorKind = Literal[
    "user",
    "session_token",
    "command_line",
    "anonymous",
    "pupil",
    "participant",
    "api_key",
    "server",
    "training_link",
    "sitting_link",
    "lms",
    "tablet",
]


class AuditEntry(Schema):
    id: int
    at: datetime
    actor_kind: ActorKind
    actor_id: UUID | None
    actor_email: str | None
    actor_app: str | None = Field(description="When the actor is an API key.")
    action: str = Field(description="The kind of subject and a verb, such as `report.read`.")
    subject_id: UUID | None
    subject_email: str | None = Field(description="When the subject is a user.")
    subject_app: str | None = Field(description="When the subject is an API key.")
    recipient_email: str | None = Field(description="Whom a record was shared with or handed to.")
    detail: JsonObject = Field(description="Never a test-taker's personal fields or answers.")


class AuditPage(Page[AuditEntry]):
    pass


class AuditQuery(Paging):
    subject_id: UUID | None = None
    actor_id: UUID | None = None
    action: list[Annotated[str, StringConstraints(pattern=r"^[a-z_.]{1,64}$")]] = Field(
        default=[],
        max_length=30,
        description="Any of these: whole, as `report.read`, or a kind of subject, as `report`.",
    )
    since: Moment | None = Field(default=None, description="From this moment on.")
    before: Moment | None = None
