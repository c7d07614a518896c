"""What a quiz found, in full for the teacher and in short for the pupil."""

from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field

from halfsplit_engine.contract.base import Probability, Schema, Span, optional
from halfsplit_engine.contract.instruments.quiz.bank import (
    Estimator,
    GivenPolicy,
    ItemModel,
    QuizMode,
)
from halfsplit_engine.contract.instruments.quiz.knowledge import KnowledgeSummary, MappedQuestion
from halfsplit_engine.contract.instruments.quiz.questions import Level, QuestionKind
from halfsplit_engine.contract.instruments.quiz.rich import Formatted
from halfsplit_engine.contract.knowledge import PersonKind
from halfsplit_engine.contract.rounding import whole_percent

if TYPE_CHECKING:  # It imports the steps, which import every instrument's schemas.
    from halfsplit_engine.contract.results import SessionResult

Accuracy = Literal["correct", "incorrect", "unanswered"]
QuizEnding = Literal[
    "precision",
    "decision",
    "length",
    "time",
    "pool_exhausted",
    "three_on_each",
    "three_wrong",
    "rescored",
    "handed_in",
]
WhyAsked = Literal[
    "start_default",
    "start_chosen",
    "start_earlier",
    "informative",
    "topic_due",
    "level_up",
    "level_down",
    "level_same",
    "level_gap",
    "network",
    "in_doubt",
    "seed",
    "same_passage",
    "on_paper",
]


class QuestionRecord(Schema):
    id: str = Field(description="The question's id in its bank.")
    number: int = Field(description="Its place in the quiz, from 1.")
    kind: QuestionKind = Field(description="The kind of question.")
    text: str = Field(description="The question as asked.")
    topic: str | None = Field(description="Its topic.")
    level: Level = Field(description="Its level; from its difficulty when it has no label.")
    difficulty: float = Field(description="In logits, as used for scoring.")
    why: WhyAsked = Field(description="Why this question was asked.")
    answer: list[str] = Field(description="The options picked, or the text typed.")
    chosen: list[int] = Field(description="The options picked, in the bank's order, from 0.")
    verdict: Accuracy = Field(description="Accuracy.")
    score: int | None = Field(description="The category scored, from 0; none if not scored.")
    points: int = Field(description="1, 2 or 3 for a right answer, by level.")
    elapsed_ms: float = Field(description="From appearance to the answer, leaving out pauses.")
    interrupted: bool = Field(description="Paused or reloaded, so its time is less reliable.")
    estimate: float = Field(description="The ability estimate after this question, in logits.")
    standard_error: float = Field(description="Its standard error.")
    mastery_before: Probability | None = Field(
        default=None, description="Under `knowledge`: probability of mastery when it was chosen."
    )
    mastery_after: Probability | None = Field(default=None, description="The same, afterwards.")
    expected_mastered: float | None = Field(
        default=None, description="Under `knowledge`: estimated questions mastered, afterwards."
    )
    credit: float | None = optional("The share of the mark that a partly right answer earned.")
    passage: str | None = optional("The id of the passage that it is about.")
    dropped: bool | None = optional("The teacher has taken it out of the mark.")
    shown: Formatted | None = optional("A short question's formatting and picture, for reports.")


class TopicResult(Schema):
    topic: str = Field(description="As named in the bank.")
    asked: int = Field(description="Questions on it.")
    right: int = Field(description="Those answered correctly.")
    expected_right: float = Field(description="For someone of the pupil's overall ability.")


class EstimateAfter(Schema):
    number: int
    estimate: float
    standard_error: float


class QuizStanding(Schema):
    """What a result comes to."""

    title: str
    answered: int = Field(description="Scored questions. At 0 the estimate is only the prior.")
    unreached: int | None = optional(
        "Of an exam that was cut short or handed in with blanks: the questions with no answer, "
        "which count as wrong."
    )
    right: int = Field(description="Questions answered correctly.")
    points: int = Field(description="Right answers weigh 1, 2 or 3, by level.")
    points_possible: int = Field(description="For the questions asked or `unreached`.")
    estimate: float = Field(description="Ability, in logits. Levels divide at -0.5 and 0.5.")
    standard_error: float = Field(description="Of the estimate.")
    interval_low: float = Field(description="Of the 95% interval.")
    interval_high: float = Field(description="Of the 95% interval.")
    level: Level | None = Field(description="None before any answer.")
    level_low: Level = Field(description="The level at the interval's low end.")
    level_high: Level = Field(description="The level at the interval's high end.")
    expected_score: Probability = Field(
        description="The share of the whole bank right: as answered where asked, and as predicted "
        "elsewhere. Unlike points, it compares pupils who had different questions."
    )
    passed: bool | None = Field(description="None without a pass mark, or with too few answers.")
    pass_is_clear: bool | None = Field(description="More questions are unlikely to change it.")
    topics: list[TopicResult]
    topics_to_study: list[str] = Field(description="Up to three, weakest first.")
    ending: QuizEnding | None = Field(
        description="None while running, or if stopped early. `rescored`: other rules ended it."
    )
    knowledge: KnowledgeSummary | None = optional(
        "Under the policy `knowledge`, once there is an answer. Show it in place of the level."
    )


class QuizSummary(QuizStanding):
    """What the pupil may see at the end. It holds no question and no key."""

    estimates: list[EstimateAfter]
    expected_percent: int | None = optional("`expected_score`, rounded as everywhere else.")
    detail_is_held: bool | None = optional(
        "Topics, skills and `estimates` are empty until the teacher releases the answers."
    )

    def without_detail(self) -> Self:
        """Whatever tells which questions were right gives away true-or-false keys."""
        known = self.knowledge and self.knowledge.model_copy(
            update={"skills_mastered": [], "skills_to_learn": []}
        )
        emptied: dict[str, list[str]] = {"topics": [], "topics_to_study": [], "estimates": []}
        return self.model_copy(update={**emptied, "knowledge": known, "detail_is_held": True})


class QuizResult(QuizStanding):
    policy: GivenPolicy
    mode: QuizMode = Field(description="Practice or exam.")
    model: ItemModel = Field(description="The item response model.")
    estimator: Estimator = Field(description="How ability was estimated.")
    calibrated: bool = Field(description="Every question asked had calibrated parameters.")
    bank_size: int = Field(description="Questions that could be asked.")
    pass_mark: float | None = Field(description="The expected score needed to pass.")
    pass_ability: float | None = Field(description="The pass mark, in logits.")
    level_edges: Span = Field(description="Where the levels divide, in logits.")
    records: list[QuestionRecord]
    # Under the policy `knowledge`: the fields of a `KnowledgeResult`, and the map that they are on.
    mastery: dict[str, Probability] | None = optional("The probability for each question.")
    mastered: list[str] | None = optional("The estimated knowledge state.")
    ready_to_learn: list[str] | None = optional("Its outer fringe.")
    secure: list[str] | None = optional("What in `mastered` is known well enough to build on.")
    surely_ready: list[str] | None = optional("What in `ready_to_learn` is known as well.")
    profile: dict[PersonKind, Probability] | None = optional("Of this kind of pupil.")
    expected_wrong: float | None = optional("Questions expected to be misjudged.")
    state_probability: Probability | None = optional("That `mastered` is exactly right.")
    mastered_interval: tuple[int, int] | None = optional("For the number mastered.")
    interval_coverage: Probability | None = optional("Of `mastered_interval`.")
    stop_reason: str | None = optional("Why the policy asked no more.")
    questions: list[MappedQuestion] | None = optional()

    @classmethod
    def of(cls, ended: "SessionResult") -> Self:
        result = cls.model_validate(ended.result)
        # Whoever stops at a lucky moment has not passed. An exam whose time is up is marked whole.
        is_whole = ended.stopped_because == "out_of_time" and result.unreached is not None
        undecided = {"passed": None, "pass_is_clear": None}
        return result if ended.complete or is_whole else result.model_copy(update=undecided)

    def summary(self) -> QuizSummary:
        estimates = [
            EstimateAfter(number=r.number, estimate=r.estimate, standard_error=r.standard_error)
            for r in self.records
            if r.score is not None
        ]
        shared = {name: getattr(self, name) for name in QuizStanding.model_fields}
        return QuizSummary(
            **shared, estimates=estimates, expected_percent=whole_percent(self.expected_score)
        )
