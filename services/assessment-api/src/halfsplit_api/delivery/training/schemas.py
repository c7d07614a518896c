from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field, StrictBool

from halfsplit_api.base.fields import Page, Paging
from halfsplit_api.sessions.schemas import Presentation, Status
from halfsplit_engine.contract.base import Language, Schema
from halfsplit_engine.contract.instruments.training import DEFAULT_LENGTH, PlanStanding

Obstacle = Literal["not_trainable", "result_incomplete", "result_invalid", "nothing_to_learn"]


class NewTrainingPlan(Schema):
    length: int = Field(
        default=DEFAULT_LENGTH, strict=True, ge=2, le=20, description="Problems in a session."
    )
    language: Language | None = Field(default=None, description="The assessment's, unless given.")


class TrainingOffer(Schema):
    plan_id: UUID | None = Field(description="Of the plan that was built from this result.")
    obstacle: Obstacle | None = Field(description="Why no plan can be built from it.")


class TrainingPlan(Schema):
    id: UUID
    test_taker_id: UUID
    test_taker_code: str
    assessment_id: UUID
    instrument: str = Field(description="The assessment's.")
    title: str | None = Field(description="Of a quiz.")
    language: Language
    created_at: datetime
    closed_at: datetime | None
    session_count: int


class TrainingPlanPage(Page[TrainingPlan]):
    pass


class TrainingPlanQuery(Paging):
    test_taker_id: UUID | None = None


class TrainingSession(Schema):
    id: UUID
    number: int
    status: Status
    created_at: datetime
    started_at: datetime | None


class TrainingPlanDetail(TrainingPlan):
    standing: PlanStanding = Field(description="Now. Its records are the latest session's.")
    sessions: list[TrainingSession] = Field(description="Newest first.")


class TrainingPlanChange(Schema):
    closed: StrictBool = Field(
        description="Closing revokes the link. Reopening keeps the progress."
    )


class TrainingLink(Schema):
    token: str = Field(description="Good only for starting this plan's sessions.")
    link: str
    expires_at: datetime = Field(description="In its last 30 days, asking again gives a new link.")


class NextTraining(Schema):
    resuming: bool = Field(description="A session was left unfinished.")
    presentation: Presentation
