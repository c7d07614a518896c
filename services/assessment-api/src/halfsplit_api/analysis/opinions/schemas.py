from pydantic import BaseModel, Field

from halfsplit_api.base.fields import TimeZone
from halfsplit_engine.contract.base import Language, Schema
from halfsplit_engine.contract.instruments.opinions import (
    GroupScores,
    QuestionnaireName,
    ScoringKey,
    Subject,
    Wording,
)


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
    unreadable: int = Field(default=0, description="Damaged sessions that are left out.")
