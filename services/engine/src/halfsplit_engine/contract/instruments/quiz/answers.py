"""What a question takes as an answer, and what each earns."""

import re
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from halfsplit_engine.contract.base import Schema, absent_if_blank, optional
from halfsplit_engine.contract.instruments.quiz.rich import (
    MAX_OPTION_TEXT,
    MAX_TEXT,
    RICH,
    Formatted,
    QuestionPicture,
    Rich,
)
from halfsplit_engine.contract.instruments.quiz.unkeyed import Figure

MAX_OPTIONS = 26
MAX_ACCEPTED = 100
MAX_PARTS = 50
MAX_TYPED_ANSWER = 500
MAX_ID = 64

GAP = re.compile(r"\[\[([1-9][0-9]?)\]\]")

Feedback = Annotated[str, Field(max_length=MAX_TEXT)]
Share = Annotated[float, Field(gt=0, lt=1)]
_IN_PART = "The share of the mark that it earns, if not all."


class AnswerOption(Schema):
    text: str = Field(max_length=MAX_OPTION_TEXT)
    correct: bool = False
    feedback: Feedback | None = optional("Shown to whoever picks this option.")
    picture: QuestionPicture | None = optional()
    credit: Annotated[float, Field(ge=-1, le=1)] | None = optional(
        "In a `single` question or a gap, the share of the mark that a wrong option earns. In a "
        "`multiple` one with `partial_credit`, what picking it adds."
    )
    value: Figure | None = optional("Points in a questionnaire. Without any it counts as missing.")
    code: Annotated[str, Field(min_length=1, max_length=MAX_ID)] | None = optional(
        "What branching and exports call it. Left out, its points, or else its place from 1."
    )
    flagged: bool | None = optional("In a questionnaire: choosing it alerts the examiner.")
    rich: Rich | None = optional(RICH)
    feedback_rich: Rich | None = optional()

    _blank_is_absent = field_validator("flagged", mode="before")(absent_if_blank)

    @model_validator(mode="after")
    def _shows_something(self) -> Self:
        if not self.text.strip() and not (self.picture or self.rich):
            raise ValueError("an option needs a text or a picture")
        return self


class AcceptedText(Schema):
    text: str = Field(min_length=1, max_length=MAX_TYPED_ANSWER, pattern=r"\S")
    feedback: Feedback | None = optional()
    feedback_rich: Rich | None = optional()
    credit: Share | None = optional(_IN_PART)


class AcceptedNumber(Schema):
    """Either `value` with its `tolerance`, or the range from `low` to `high`, ends included."""

    value: float | None = optional()
    tolerance: float = Field(default=0, ge=0)
    low: float | None = optional()
    high: float | None = optional()
    feedback: Feedback | None = optional()
    feedback_rich: Rich | None = optional()
    credit: Share | None = optional(_IN_PART)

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


class Prompt(Formatted):
    """What is to be matched."""

    option: int = Field(ge=0, lt=MAX_OPTIONS, description="The right one, from 0.")


class TextGap(Schema):
    """It has options, accepted texts or numbers."""

    options: list[AnswerOption] = Field(default=[], max_length=MAX_OPTIONS)
    accepted: list[AcceptedText] = Field(default=[], max_length=MAX_ACCEPTED)
    numbers: list[AcceptedNumber] = Field(default=[], max_length=MAX_ACCEPTED)
    case_sensitive: bool = False
    weight: float = Field(default=1, gt=0, le=1000, description="Among the question's gaps.")

    @model_validator(mode="after")
    def _has_a_key(self) -> Self:
        if sum(map(bool, (self.options, self.accepted, self.numbers))) != 1:
            raise ValueError("a gap takes one of `options`, `accepted` and `numbers`")
        if len(self.options) == 1 or any(it.picture or it.rich for it in self.options):
            raise ValueError("a gap needs two options or more, of plain text")
        if not has_key(self.options, self.accepted, self.numbers):
            raise ValueError("no answer to a gap earns the whole mark")
        return self


def has_key(
    options: list[AnswerOption], accepted: list[AcceptedText], numbers: list[AcceptedNumber]
) -> bool:
    return any(it.correct for it in options) or any(not it.credit for it in accepted or numbers)
