"""The rules that a quiz's verdicts rest on. A published quiz holds its own copy of them."""

from pydantic import Field

from halfsplit_engine.contract.base import Probability, Schema, Span
from halfsplit_engine.contract.instruments.quiz.questions import Level
from halfsplit_engine.contract.knowledge import (
    GradedPart,
    KnowledgeLimits,
    KnowledgeMixture,
    Levels,
    PriorPart,
    SharpPart,
)


class KnowledgeRules(Schema):
    """For questions that were never calibrated. Means are counted from the bank's middle level."""

    slip: Probability = 0.1
    guess_range: Span = Field(default=(0.05, 0.8), description="Bounds on a blind pick's chance.")
    depth_span: float = Field(default=7, description="The most that prerequisites add to a level.")
    difficulty_uncertainty: float = 1.1
    prior: list[PriorPart] = [
        PriorPart(share=0.45, levels=Levels(mean=0, deviation=2.5, spread=0.8)),
        PriorPart(share=0.35, levels=Levels(mean=0, deviation=3.0, spread=2.0)),
        PriorPart(share=0.2, levels=None),
    ]
    mixture: KnowledgeMixture = KnowledgeMixture(
        sharp=[
            SharpPart(kind="structured", share=0.25),
            SharpPart(kind="careless", share=0.1, lapse=0.13),
        ],
        graded=[
            GradedPart(share=0.5, mean=-0.5, deviation=2.7, slope=0.9, unevenness=0.7, lapse=0.02),
            GradedPart(share=0.15, mean=-0.5, deviation=2.7, slope=0.7, unevenness=0.7, lapse=0.2),
        ],
    )
    error_limit: float = Field(default=0.8, description="It stops below so many expected errors,")
    error_share: Probability = Field(default=0.08, description="or below this share of the bank.")
    limits: KnowledgeLimits = KnowledgeLimits(
        least_doubt=0.03,
        interval_coverage=0.95,
        secure_probability=0.8,
        imprecise_errors=2.5,
        imprecise_share=0.27,
        contradictions=4,
        contradicted_share=0.25,
    )


class QuizRules(Schema):
    """The limits are our own rules of thumb, not norms."""

    level_difficulty: dict[Level, float] = {"low": -1.0, "medium": 0.0, "high": 1.0}
    level_points: dict[Level, int] = {"low": 1, "medium": 2, "high": 3}
    powers_count: bool = Field(default=True, description="The short answer `102` is not `10²`.")
    passage_sd: float = Field(
        default=0.7, description="Of ability from one passage to the next, in logits. Assumed."
    )
    grace_ms: float = Field(default=3000, description="For an answer to cross a slow network.")
    rapid_ms: float = Field(default=1000, description="Too short to have read the question.")
    rapid_answers: int = Field(default=3, description="`rapid_answers` needs so many,")
    rapid_one_in: float = Field(default=3, gt=0, description="and one in so many of all answers.")
    topics_to_study: int = 3
    weak_topic_share: Probability = Field(default=0.5, description="A topic with less right,")
    weak_topic_shortfall: float = Field(default=0.5, description="or so many fewer than expected.")
    knowledge: KnowledgeRules = KnowledgeRules()

    @property
    def level_edges(self) -> tuple[float, float]:
        """Halfway between the levels' difficulties."""
        at = self.level_difficulty
        return (at["low"] + at["medium"]) / 2, (at["medium"] + at["high"]) / 2
