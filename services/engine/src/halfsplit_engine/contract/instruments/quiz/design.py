"""Whether a quiz's rules can be met, how it does on simulated people, and how on real ones.

POST /quiz/check-blueprint  BlueprintRequest -> BlueprintReport
POST /quiz/draw-paper       PaperRequest     -> Paper
"""

from typing import Literal

from pydantic import Field

from halfsplit_engine.contract.base import Probability, Schema
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.instruments.quiz.bank import ItemModel, QuizSettings

MAX_SIMULATED = 20_000
MAX_LISTED = 2_000  # questions
FEWEST_ANSWERS = 50  # to a question, from each group


class Placement(Schema):
    """All that the rules of a session's make-up need to know of a question."""

    topic: str | None = None
    code: str | None = None
    tags: list[str] | None = None
    enemies: list[str] | None = None


class BlueprintRequest(Schema):
    settings: QuizSettings
    questions: list[Placement] = Field(description="The scored ones that can be asked.")


class BlueprintReport(Schema):
    unmet: int | None = Field(description="The first rule, from 0, that cannot be met as well.")
    only_at_exposure: bool = Field(default=False, description="It could without `max_exposure`.")


class PaperRequest(Schema):
    definition: Definition
    length: int
    seed: int


class Paper(Schema):
    question_ids: list[str] = Field(description="In the bank's order.")


class Crowd(Schema):
    """Simulated people, whose abilities are normal."""

    people: int = Field(default=1000, ge=1, le=MAX_SIMULATED)
    mean: float = Field(default=0, ge=-4, le=4)
    sd: float = Field(default=1, ge=0, le=3)
    seed: int = Field(default=1, ge=0, lt=2**31)


class Accuracy(Schema):
    people: int
    mean_length: float = Field(description="Scored questions.")
    bias: float
    rmse: float
    mean_standard_error: float
    interval_coverage: Probability
    decision_accuracy: Probability | None = Field(description="With a pass mark.")


class AbilityBand(Accuracy):
    ability: float = Field(description="Its people's mean.")


class QuestionUse(Schema):
    id: str
    label: str = Field(description="Its code, or the start of its text.")
    exposure: Probability = Field(description="The share of sessions that asked it.")


class DesignFigures(Accuracy):
    model: ItemModel
    by_ability: list[AbilityBand]
    questions: list[QuestionUse] = Field(description=f"Up to {MAX_LISTED}, the most asked first.")
    never_asked: int
    uncalibrated: int = Field(description="Questions taken to be exactly as hard as their level.")


class SimulationResult(Schema):
    crowd: Crowd
    designs: list[DesignFigures] = Field(description="The bank's settings, then any others.")


class Shift(Schema):
    """How much harder a question is, in logits."""

    value: float
    standard_error: float
    size: Literal["negligible", "moderate", "large"]


class GroupShift(Shift):
    group: str


class WatchedQuestion(QuestionUse):
    answers: int
    drift: Shift | None = Field(description="Than its parameters say. None with too few answers.")
    differences: list[GroupShift] = Field(description="Than for the reference group.")


class GroupSize(Schema):
    name: str
    people: int


class MonitorResult(Schema):
    people: int
    groups: list[GroupSize] = Field(description="Those large enough. The first is the reference.")
    questions: list[WatchedQuestion] = Field(description=f"Up to {MAX_LISTED}, flagged ones first.")
    never_asked: int
