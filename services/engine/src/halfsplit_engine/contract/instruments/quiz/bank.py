"""A published quiz, and what one session of it may choose."""

from collections import Counter
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from halfsplit_engine.contract.base import Schema, absent_if_blank, optional
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.instruments.quiz.hybrid import HybridNetwork
from halfsplit_engine.contract.instruments.quiz.knowledge import KnowledgeCalibration
from halfsplit_engine.contract.instruments.quiz.questions import (
    MAX_QUESTIONS,
    Level,
    Logit,
    Question,
    Topic,
    rise,
)
from halfsplit_engine.contract.instruments.quiz.rules import QuizRules
from halfsplit_engine.contract.instruments.quiz.unkeyed import QuestionnaireSettings

QUIZ_VERSION = "1"
MAX_LENGTH = 500
MAX_BLUEPRINT = 200
USUAL_SEEDS = 2
NO_TIME_LIMIT = 10**9  # seconds, for a limit that has been lifted

QuizPolicy = Literal["default", "stradaptive", "hybrid", "knowledge"]
QuizMode = Literal["practice", "exam"]
ItemModel = Literal["rasch", "2pl", "3pl", "4pl", "graded", "gpcm"]
Estimator = Literal["eap", "map", "ml", "wle"]
SelectionRule = Literal["information", "posterior_information", "expected_variance"]
ExposureControl = Literal["randomesque", "progressive", "none"]
BankKind = Literal["quiz", "questionnaire"]
GivenPolicy = Literal[QuizPolicy, "fixed"]  # `fixed` needs a paper, which a class's exam has
BankPolicy = Literal[GivenPolicy, "adaptive"]  # a questionnaire is `fixed` or `adaptive`

# As PROMIS is given.
_OF_RATING_SCALES = {
    "min_length": 4,
    "max_length": 12,
    "precision": 0.3,
    "exposure": "none",
    "balance_topics": False,
}


class BlueprintRule(Schema):
    """How many of a session's scored questions have this topic or tag."""

    of: Literal["topic", "tag"]
    name: Topic
    least: int = Field(default=0, ge=0, le=MAX_LENGTH)
    most: int | None = Field(default=None, ge=0, le=MAX_LENGTH)

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.most is not None and self.most < self.least:
            raise ValueError("`most` is below `least`")
        return self


class QuizSettings(Schema):
    """`stradaptive` and `knowledge` choose and stop by their own rules, within length and time."""

    policy: QuizPolicy = Field(default="default", description="For sessions that name none.")
    mode: QuizMode = Field(default="practice", description="Only practice gives keys and feedback.")
    min_length: int = Field(
        default=5, ge=1, le=MAX_LENGTH, description="Before precision or a decision may stop it."
    )
    max_length: int = Field(default=25, ge=1, le=MAX_LENGTH)
    precision: float | None = Field(
        default=0.45, gt=0, le=2, description="Stop at this standard error. None never does."
    )
    time_limit_seconds: int | None = Field(
        default=None, ge=10, le=86_400, description="From the start of the session."
    )
    pass_mark: float | None = Field(
        default=None,
        gt=0,
        lt=1,
        description="The share of the whole bank that a pupil must be expected to get right. The "
        "quiz stops once the 95% interval lies on one side of it.",
    )
    estimator: Estimator = Field(
        default="eap", description="Under `wle`, an early wrong answer can raise the estimate."
    )
    selection: SelectionRule = "information"
    balance_topics: bool = True
    topic_shares: dict[Topic, Annotated[float, Field(ge=0, le=1e6)]] = Field(
        default={}, description="Relative weights; 1 unless named. A topic at 0 is never asked."
    )
    exposure: ExposureControl = "randomesque"
    exposure_pool: int = Field(
        default=5, ge=1, le=100, description="`randomesque` draws among this many best questions."
    )
    model: ItemModel | None = optional("Left out, the simplest that uses all the parameters.")
    max_exposure: Annotated[float, Field(ge=0.01, le=1)] | None = optional(
        "No scored question is asked in more than this share of sessions, in the long run."
    )
    blueprint: Annotated[list[BlueprintRule], Field(max_length=MAX_BLUEPRINT)] | None = optional()
    seeds: Annotated[int, Field(ge=0, le=20)] | None = optional(
        f"How many `unscored` questions a session gets. {USUAL_SEEDS} unless given."
    )

    questionnaire: QuestionnaireSettings | None = optional(
        "Makes the bank a questionnaire. An adaptive one then asks 4 to 12 items, down to a "
        "standard error of 0.3 and with no exposure control, unless these settings say otherwise."
    )

    _blank_is_absent = field_validator("blueprint", mode="before")(absent_if_blank)

    @model_validator(mode="before")
    @classmethod
    def _with_a_questionnaires_defaults(cls, given: Any) -> Any:
        is_one = isinstance(given, dict) and given.get("questionnaire") is not None
        return _OF_RATING_SCALES | given if is_one else given

    @model_validator(mode="after")
    def _has_a_use_for_each(self) -> Self:
        unused = (self.policy != "default", self.time_limit_seconds, self.pass_mark)
        if self.questionnaire and any(unused):
            raise ValueError("a questionnaire takes no `policy`, time limit or `pass_mark`")
        return self

    @property
    def kind(self) -> BankKind:
        return "questionnaire" if self.questionnaire else "quiz"


class QuizDesign(Schema):
    """All of a quiz but its questions."""

    title: str = Field(default="", max_length=300)
    model: ItemModel = "rasch"
    prior_sd: float = Field(default=1, ge=0.2, le=4, description="Of ability, whose mean is 0.")
    settings: QuizSettings = QuizSettings()
    rules: QuizRules = QuizRules()
    network: HybridNetwork | None = optional("Only from a training that was `enabled`.")
    knowledge: KnowledgeCalibration | None = optional("For the policy `knowledge`.")
    is_paper: bool | None = optional("Everyone gets all its questions, in order, and may go back.")
    dropped: list[str] | None = optional(
        "Questions that are no longer asked, and count for nobody."
    )

    def policies(self, has_enemies: bool = False) -> list[BankPolicy]:
        """Those that a session may name, the default first."""
        if own := self.settings.questionnaire:
            return ["adaptive", "fixed"] if own.adaptive else ["fixed"]
        if self.is_paper:
            return ["fixed"]
        offered: list[BankPolicy] = [self.settings.policy, "default"]
        if not (has_enemies or self.settings.blueprint or self.settings.max_exposure):
            offered.append("stradaptive")  # which chooses by rules of its own
        if self.network is not None:
            offered.append("hybrid")
        return list(dict.fromkeys(offered))


class QuizContent(QuizDesign):
    questions: list[Question] = Field(min_length=1, max_length=MAX_QUESTIONS)

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        [(commonest, count)] = Counter(question.id for question in self.questions).most_common(1)
        if count > 1:
            raise ValueError(f"{count} questions have the id {commonest!r}")
        if any(it.is_item != bool(self.settings.questionnaire) for it in self.questions):
            raise ValueError("a quiz's questions and a questionnaire's items cannot be mixed")
        if all(question.unscored for question in self.questions):
            raise ValueError("every question is unscored")
        topics = {question.topic for question in self.questions}
        shares = self.settings.topic_shares
        if unknown := shares.keys() - topics:
            raise ValueError(f"no question has the topic {min(unknown)!r}, which has a share")
        if all(topic and shares.get(topic) == 0 for topic in topics):
            raise ValueError("every topic has a share of 0")
        if self.settings.policy == "hybrid" and self.network is None:
            raise ValueError("the hybrid policy needs a trained network")
        if self.model == "graded":
            for question in self.questions:
                steps = question.parameters and question.parameters.thresholds
                if steps and not rise(steps):
                    raise ValueError(f"the thresholds of question {question.id!r} must rise")
        return self

    def definition(self, form: str) -> Definition:
        """`form` names this published version."""
        content = self.model_dump(mode="json")
        return Definition(
            instrument=self.settings.kind, version=QUIZ_VERSION, form=form, content=content
        )


class QuizStart(Schema):
    """Where a session starts. None of these enters the score, so a pupil may set them."""

    start_level: Level | None = optional("The pupil's choice. It overrides `earlier_estimate`.")
    start_topic: Topic | None = optional("The topic of the first question.")
    earlier_estimate: Logit | None = optional("The `estimate` of the pupil's last result.")


class QuizOptions(QuizStart):
    """A session's options. Those added here override the settings, and are never the pupil's."""

    mode: QuizMode | None = optional()
    max_length: Annotated[int, Field(ge=1, le=MAX_LENGTH)] | None = optional()
    time_limit_seconds: Annotated[int, Field(ge=10, le=NO_TIME_LIMIT)] | None = optional()
