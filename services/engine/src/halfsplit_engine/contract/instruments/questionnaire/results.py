"""One respondent's answers and scores."""

from typing import Literal

from pydantic import Field

from halfsplit_engine.contract.base import Respondent, Schema, Span
from halfsplit_engine.contract.instruments.quiz.bank import ItemModel
from halfsplit_engine.contract.instruments.quiz.unkeyed import ItemKind, ScaleRule, ScoreBand

ItemStatus = Literal["answered", "skipped", "hidden", "not_reached"]


class ItemRecord(Schema):
    id: str = Field(description="The same in every version.")
    variable: str = Field(description="From the item's code.")
    kind: ItemKind = Field(description="Of the item.")
    text: str = Field(description="As it was put to this respondent.")
    status: ItemStatus = Field(
        description="`hidden` by branching. An answer from before it was hidden does not count."
    )
    answer: str | None = Field(description="In words.")
    raw: str | None = Field(description="An option's code, a number, a date or a text.")
    ticked: list[str] = Field(description="The codes of a checklist's options.")
    points: float | None = Field(description="After any reversal.")
    category: int | None = Field(description="Of a rating: the rank of its points, from 0.")
    elapsed_ms: float = Field(description="On its page, each time that it was shown.")


class FlaggedAnswer(Schema):
    question: str
    answer: str
    stands: bool = Field(description="If not, it was chosen and then changed.")


class ScaleResult(Schema):
    name: str = Field(description="Of the scale.")
    method: Literal["sum", "mean"] = Field(description="Of its items' points.")
    value: float | None = Field(description="Empty if too many answers are missing.")
    standard_error: float | None = Field(description="Of `value`.")
    interval: Span | None = Field(description="Of 95%.")
    limits: Span = Field(description="Of the scale.")
    band: str | None = Field(description="Its author's label for this value.")
    answered: int = Field(description="Items with points. If fewer than all, they were scaled up.")
    items: int = Field(description="Of the scale.")


class TScore(Schema):
    value: float = Field(description="50 + 10 times the estimate, on the parameters' scale.")
    standard_error: float = Field(description="Of the T-score.")
    interval: Span = Field(description="Of 95%.")
    band: str | None = Field(description="Its author's label for this T-score.")
    answered: int = Field(description="Items that the T-score rests on.")
    model: ItemModel = Field(description="Of the T-score.")


class QuestionnaireResult(Schema):
    respondent: Respondent = Field(description="Who answered about the person.")
    t_score: TScore | None = Field(description="If items have parameters.")
    t_score_bands: list[ScoreBand]
    scales: list[ScaleResult]
    rules: list[ScaleRule] = Field(description="Of `scales`, in their order.")
    flagged: list[FlaggedAnswer]
    records: list[ItemRecord]
