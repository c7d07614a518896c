"""A questionnaire's content, items, result and summaries.

POST /questionnaires/summarise  SummaryRequest -> SummaryReply
"""

import hashlib
from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from halfsplit_engine.contract.base import Language, Schema

QuestionnaireName = Literal["uas", "sus", "tam"]
ScaleName = Literal["u_score", "a_score", "usefulness", "ease_of_use", "sus_total"]
Period = Literal["all", "first_day", "last_day"]
Answers = list[int | None]  # from 1, in the order of the items; None where there is none


class Benchmark(Schema):
    """Mean answer = intercept + slope x SUS total."""

    intercept: float
    slope: float


class ItemKey(Schema):
    """How one item is scored, whatever its wording."""

    topic: str
    scales: list[ScaleName]
    negative: bool = Field(default=False, description="Agreeing with it is a criticism.")
    benchmark: Benchmark | None = None


class ScoringRules(Schema):
    grades: dict[str, float] = Field(description="The lowest score of each grade.")
    answered_over: float = Field(description="The share of a scale's items that a score needs.")
    skips_for_caution: int
    alike_for_caution: float = Field(
        description="The share of items with one answer, not the middle, if some are negative."
    )


class ScoringKey(Schema):
    points: int
    items: list[ItemKey]
    scales: list[ScaleName]
    rules: ScoringRules


class Wording(Schema):
    name: str | None = Field(description="An administrator's name for it. None is Halfsplit's own.")
    statements: list[str] = Field(description="As shown, in order.")
    labels: list[str] = Field(description="Of the answers, from least agreement to most.")

    def digest(self) -> str:
        """Equal whenever the same words are shown. The letter makes it text to a spreadsheet."""
        words = self.model_dump_json(exclude={"name"}).encode()
        return f"w{hashlib.sha256(words).hexdigest()[:10]}"


class OpinionContent(Schema):
    key: ScoringKey
    wordings: dict[Language, Wording]


_Name = Annotated[str, Field(min_length=1, max_length=300)]


class Subject(Schema):
    """What a questionnaire asks about. These are its session's `options`."""

    about: _Name | None = Field(default=None, description="An instrument.")
    about_form: _Name | None = Field(default=None, description="That instrument's form.")
    about_title: _Name | None = Field(default=None, description="Of one that a user made.")


class Statement(Schema):
    """Answer with `choice`, an index into `labels`, or leave it out with `skip`."""

    text: str
    labels: list[str]
    number: int
    total: int


ITEM_FIELDS = {"statement": Statement}


class AnswerRecord(Schema):
    id: str = Field(description="The item's topic.")
    number: int = Field(description="Its place in the questionnaire.")
    answer: int | None = Field(description="From 1, least agreement. Empty if skipped.")
    score: float | None = Field(description="0 to 100. Higher is more favourable.")
    time_ms: float = Field(description="Until the answer was confirmed. 0 if all were on one page.")


class ScaleScore(Schema):
    scale: ScaleName
    score: float | None = Field(description="0 to 100. None if too few items were answered.")
    grade: str | None = Field(description="Sauro-Lewis, A+ to F.")
    n: int = Field(description="People whose answers it uses.")
    items_answered: int = Field(description="Of the scale's items.")
    item_count: int = Field(description="The scale's items.")


class OpinionResult(Schema):
    subject: Subject
    language: Language
    wording: Wording
    key: ScoringKey
    records: list[AnswerRecord]
    scales: list[ScaleScore]

    def answers(self) -> Answers:
        given: Answers = [record.answer for record in self.records]
        return given + [None] * (len(self.key.items) - len(given))


class Submission(Schema):
    respondent: str
    day: date
    answers: Answers


class SummaryRequest(Schema):
    questionnaire: QuestionnaireName
    groups: list[list[Submission]] = Field(description="Each is summarised alone. Oldest first.")


class ItemScore(Schema):
    number: int
    n: int = Field(description="People who answered it.")
    mean: float | None = Field(description="Of the answers as given, from 1.")
    score: float | None
    grade: str | None


class PeriodScores(Schema):
    period: Period
    n: int
    items: list[ItemScore]
    scales: list[ScaleScore]


class ScaleChange(Schema):
    """Last day less first day, among the raters who answered on both."""

    scale: ScaleName
    n: int
    points: float | None


class GroupScores(Schema):
    periods: list[PeriodScores]
    changes: list[ScaleChange]


class SummaryReply(Schema):
    key: ScoringKey
    groups: list[GroupScores]
