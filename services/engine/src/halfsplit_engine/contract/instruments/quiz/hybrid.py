"""Training the hybrid's network: the job `train-hybrid`, TrainingRequest -> TrainingResult."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from halfsplit_engine.contract.base import Schema
from halfsplit_engine.contract.instruments.quiz.questions import QuestionId

MAX_TRAINING_PEOPLE = 50_000
MAX_TRAINING_ANSWERS = 1_000_000

TrainingVerdict = Literal["beats_rasch", "no_clear_gain", "too_few_people"]


class HybridNetwork(Schema):
    """Questions that it does not name are left to Rasch."""

    question_ids: list[QuestionId]
    difficulties: list[float] = Field(description="Of the Rasch model that the network corrects.")
    prior_sd: float = Field(gt=0)
    weights: dict[str, list[list[float]]]


class TrainingRequest(Schema):
    people: list[dict[QuestionId, Annotated[bool, Field(strict=True)]]] = Field(
        max_length=MAX_TRAINING_PEOPLE,
        description="One entry a person, not a session: question id to whether it was right, "
        "in the order asked. The comparison is fair on adaptive answers only in that order.",
    )
    seed: int = Field(default=0, ge=0, lt=2**63)

    @model_validator(mode="after")
    def _is_within_limits(self) -> Self:
        if (count := sum(map(len, self.people))) > MAX_TRAINING_ANSWERS:
            raise ValueError(f"{count:,} answers are over the limit of {MAX_TRAINING_ANSWERS:,}")
        return self


class HeldOutComparison(Schema):
    """Log-loss on held-out people, after a few adaptive answers. Less is better."""

    predicted: Literal["other_answers", "next_answers"] = Field(
        description="From adaptive tests, each later answer is predicted from those before it."
    )
    answers_seen: int
    people: int
    rasch: float
    two_pl: float
    hybrid: float = Field(description="After the questions that Rasch chose.")
    gain: float = Field(description="Rasch's loss less the hybrid's.")
    gain_standard_error: float
    choice_gain: float | None = Field(
        description="What the hybrid gains by choosing its own questions, on answers that neither "
        "choice used. None from adaptive tests, which lack those answers."
    )
    choice_gain_standard_error: float | None


class TrainingResult(Schema):
    enabled: bool
    verdict: TrainingVerdict
    people: int
    people_needed: int = Field(description="The fewest, each with `answers_needed` answers.")
    answers_needed: int
    questions: int = Field(description="Those with enough answers to train on.")
    answers_a_question: int | None = Field(default=None, description="How many are enough.")
    comparison: HeldOutComparison | None = Field(description="None with too few people.")
    network: HybridNetwork | None = Field(description="None unless enabled.")
