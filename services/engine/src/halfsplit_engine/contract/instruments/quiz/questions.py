"""A question, with its key.

Every text is plain, never HTML. Mathematics is TeX between \\( \\) or \\[ \\].
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from halfsplit_engine.contract.base import Schema, absent_if_blank, optional

MAX_QUESTIONS = 50_000
MAX_TEXT = 20_000
MAX_OPTION_TEXT = 4_000
MAX_OPTIONS = 26
MAX_ACCEPTED = 100
MAX_TYPED_ANSWER = 500
MAX_TOPIC = 300
MAX_ID = 64
MAX_LINKS = 50
MAX_STEPS = 9

QuestionKind = Literal["single", "multiple", "true_false", "short_answer", "numerical"]
Level = Literal["low", "medium", "high"]
QuestionId = Annotated[str, Field(min_length=1, max_length=MAX_ID)]
Topic = Annotated[str, Field(min_length=1, max_length=MAX_TOPIC)]
# Lists of these are typed with commas or semicolons between them.
Code = Annotated[str, Field(min_length=1, max_length=MAX_ID, pattern=r"^[^,;]*$")]
Skill = Annotated[str, Field(min_length=1, max_length=MAX_TOPIC, pattern=r"^[^,;]*$")]
Feedback = Annotated[str, Field(max_length=MAX_TEXT)]
Logit = Annotated[float, Field(ge=-20, le=20)]


def rise(thresholds: Iterable[float]) -> bool:
    return all(lower < upper for lower, upper in pairwise(thresholds))


class QuestionPicture(Schema):
    id: str = Field(min_length=1, max_length=128, description="The API keeps the bytes.")
    alt: str = Field(default="", max_length=MAX_OPTION_TEXT)


class AnswerOption(Schema):
    text: str = Field(max_length=MAX_OPTION_TEXT)
    correct: bool = False
    feedback: Feedback | None = optional("Shown to whoever picks this option.")
    picture: QuestionPicture | None = optional()
    score: Annotated[int, Field(ge=1, lt=MAX_STEPS)] | None = optional(
        "Partial credit for a wrong option of a `single` question. A right one scores 1 more than "
        "the highest of these, and the rest 0."
    )

    @model_validator(mode="after")
    def _shows_something(self) -> Self:
        if not self.text.strip() and self.picture is None:
            raise ValueError("an option needs a text or a picture")
        return self


class AcceptedText(Schema):
    text: str = Field(min_length=1, max_length=MAX_TYPED_ANSWER, pattern=r"\S")
    feedback: Feedback | None = optional()


class AcceptedNumber(Schema):
    """Either `value` with its `tolerance`, or the range from `low` to `high`, ends included."""

    value: float | None = optional()
    tolerance: float = Field(default=0, ge=0)
    low: float | None = optional()
    high: float | None = optional()
    feedback: Feedback | None = optional()

    @model_validator(mode="after")
    def _is_a_value_or_a_range(self) -> Self:
        if self.value is not None:
            if self.low is not None or self.high is not None:
                raise ValueError("give a value or a range, not both")
        elif self.low is None or self.high is None or self.tolerance:
            raise ValueError("give a value with its tolerance, or both ends of a range")
        elif self.low > self.high:
            raise ValueError("the range's low end is above its high end")
        return self


class QuestionParameters(Schema):
    """Calibrated values, on the logistic scale (D = 1). The bank's model follows them."""

    difficulty: Logit
    discrimination: float = Field(default=1, gt=0, le=10)
    guess: float = Field(default=0, ge=0, lt=0.6)
    slip: float = Field(default=0, ge=0, lt=0.4)
    thresholds: Annotated[list[Logit], Field(min_length=1, max_length=MAX_STEPS)] | None = optional(
        "Steps of partial credit, for `graded` and `gpcm`: on a `multiple` question, or a `single` "
        "one whose options have scores."
    )

    _blank_is_absent = field_validator("thresholds", mode="before")(absent_if_blank)


class Question(Schema):
    """A `single` question may mark several options correct: any one of them is right."""

    id: QuestionId = Field(description="Stays the same from one version of a bank to the next.")
    kind: QuestionKind
    text: str = Field(max_length=MAX_TEXT)
    picture: QuestionPicture | None = optional()
    options: list[AnswerOption] = Field(
        default=[],
        max_length=MAX_OPTIONS,
        description="For the three choice kinds. `true_false` has two, true first, in the bank's "
        "language.",
    )
    shuffle: bool = Field(default=True, description="`true_false` is never shuffled.")
    accepted: list[AcceptedText] = Field(
        default=[], max_length=MAX_ACCEPTED, description="For `short_answer`."
    )
    case_sensitive: bool = False
    numbers: list[AcceptedNumber] = Field(
        default=[], max_length=MAX_ACCEPTED, description="For `numerical`."
    )
    topic: Topic | None = optional()
    level: Level | None = optional("Medium if left out.")
    feedback: Feedback | None = optional("Shown after any answer, in practice mode.")
    parameters: QuestionParameters | None = optional("Left out, the level sets the difficulty.")
    code: Code | None = optional("What other questions' `prerequisites` call it, in any case.")
    prerequisites: Annotated[list[Code], Field(max_length=MAX_LINKS)] | None = optional(
        "Whoever has mastered this question has mastered all of these."
    )
    skills: Annotated[list[Skill], Field(max_length=MAX_LINKS)] | None = optional(
        "Whoever has all of these skills has mastered it."
    )
    tags: Annotated[list[Skill], Field(max_length=MAX_LINKS)] | None = optional(
        "For the rules of a blueprint."
    )
    enemies: Annotated[list[Code], Field(max_length=MAX_LINKS)] | None = optional(
        "The codes of questions that are never in a session with this one."
    )
    unscored: bool | None = optional("A seed: asked now and then to collect answers.")

    _blank_is_absent = field_validator("tags", "enemies", "unscored", mode="before")(
        absent_if_blank
    )

    @property
    def label(self) -> str:
        """Its code, or the start of its text."""
        return self.code or " ".join(self.text[:80].split())

    @property
    def top_score(self) -> int:
        """Of a `single` question."""
        return 1 + max((option.score or 0 for option in self.options), default=0)

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if not self.text.strip() and self.picture is None:
            raise ValueError("a question needs a text or a picture")
        needed = {"short_answer": "accepted", "numerical": "numbers"}.get(self.kind, "options")
        for field in ("options", "accepted", "numbers"):
            if bool(getattr(self, field)) != (field == needed):
                verb = "needs" if field == needed else "takes no"
                raise ValueError(f"a {self.kind} question {verb} `{field}`")
        if self.options:
            self._check_options()
        steps = len(self.parameters.thresholds or ()) if self.parameters else 0
        if steps and self.kind != "multiple" and not steps == self.top_score > 1:
            raise ValueError(
                f"{steps} thresholds need a multiple question, or a single one whose options "
                f"score up to {steps}"
            )
        return self

    def _check_options(self) -> None:
        keys = sum(option.correct for option in self.options)
        if len(self.options) < 2:
            raise ValueError("a choice question needs two options or more")
        if self.kind == "true_false" and len(self.options) != 2:
            raise ValueError("a true_false question has exactly two options")
        if any(it.score and (it.correct or self.kind != "single") for it in self.options):
            raise ValueError("only a wrong option of a single question takes a `score`")
        if keys == 0:
            raise ValueError("no option is marked correct")
        if keys > 1 and self.kind == "true_false":
            raise ValueError("a true_false question has one correct option")
