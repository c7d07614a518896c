from typing import Annotated, get_args

from pydantic import BaseModel, Field, StringConstraints

from halfsplit_api.analysis.reports.schemas import TimeZone
from halfsplit_api.base.fields import Name, OneLine
from halfsplit_api.sessions.schemas import Session
from halfsplit_engine.contract.base import Language, Schema
from halfsplit_engine.contract.instruments.questionnaire import (
    GroupScores,
    QuestionnaireName,
    ScoringKey,
    Subject,
    Wording,
)

QUESTIONNAIRES = get_args(QuestionnaireName)
ANSWERED_BY_EXAMINERS = ("sus", "tam")

StatementText = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300), OneLine
]
LabelText = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40), OneLine
]


class WordingDraft(Schema):
    statements: list[StatementText] = Field(max_length=100, description="One an item, in order.")


class NewWording(WordingDraft):
    name: Name = Field(description="Shown in reports and summaries.")
    labels: list[LabelText] = Field(max_length=100, description="From least agreement to most.")


class CurrentWording(Schema):
    key: ScoringKey
    wording: Wording


class FollowUp(Schema):
    session: Session | None = Field(description="The UAS about this session, once it is begun.")


class SummaryQuery(BaseModel):
    time_zone: TimeZone = Field(default="UTC", description="Decides where a rater's day ends.")


class SummaryGroup(GroupScores):
    """Answers about one form of one instrument, to the very same words."""

    subject: Subject
    language: Language
    wording: Wording
    wording_id: str
    stopped: int = Field(description="Questionnaires that were stopped early, and are left out.")


class QuestionnaireSummary(Schema):
    questionnaire: QuestionnaireName
    key: ScoringKey
    groups: list[SummaryGroup]
