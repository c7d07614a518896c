"""What the pupil's device sees and sends."""

from typing import Annotated, Self

from pydantic import Field, StrictBool, field_validator, model_validator

from halfsplit_engine.contract.base import Schema, absent_if_blank, optional
from halfsplit_engine.contract.instruments.quiz.answers import (
    MAX_OPTIONS,
    MAX_PARTS,
    MAX_TYPED_ANSWER,
    AnswerOption,
)
from halfsplit_engine.contract.instruments.quiz.bank import QuizMode
from halfsplit_engine.contract.instruments.quiz.questions import Passage, QuestionKind
from halfsplit_engine.contract.instruments.quiz.results import QuizSummary
from halfsplit_engine.contract.instruments.quiz.rich import Formatted, QuestionPicture, Rich

Typed = Annotated[str, Field(max_length=MAX_TYPED_ANSWER, pattern=r"^[^\x00]*$")]


class ShownOption(Schema):
    text: str
    picture: QuestionPicture | None = optional()
    rich: Rich | None = optional()

    @classmethod
    def of(cls, keyed: AnswerOption | Formatted) -> Self:
        return cls(text=keyed.text, picture=keyed.picture, rich=keyed.rich)


class ShownGap(Schema):
    options: list[str] = Field(description="None if its answer is typed.")
    is_number: bool


class PartAnswer(Schema):
    """With neither field, the part is left blank."""

    choice: Annotated[int, Field(strict=True, ge=0, lt=MAX_OPTIONS)] | None = optional()
    text: Typed | None = optional()


Choices = Annotated[
    list[Annotated[int, Field(strict=True, ge=0, lt=MAX_OPTIONS)]], Field(max_length=MAX_OPTIONS)
]
Parts = Annotated[list[PartAnswer], Field(max_length=MAX_PARTS)]


class SheetAnswer(PartAnswer):
    """One of a step's fields for an answer. With none, the question is left blank."""

    choices: Choices | None = optional()
    parts: Parts | None = optional()

    _blank_is_absent = field_validator("choices", "parts", mode="before")(absent_if_blank)

    @model_validator(mode="after")
    def _is_one_answer(self) -> Self:
        if len(self.model_dump()) > 1:
            raise ValueError("an answer has only one of `choice`, `choices`, `text` and `parts`")
        return self


class Sheet(Schema):
    answered: list[bool] = Field(description="For each question of the exam.")
    given: SheetAnswer | None = optional("To this question, so far.")


class SheetMove(Schema):
    """In a fixed exam: to another question, or to the end."""

    answer: SheetAnswer | None = optional("Replaces any earlier one to the question that is left.")
    go_to: Annotated[int, Field(strict=True, ge=1)] | None = optional("A question's `number`.")
    hand_in: StrictBool = False

    @model_validator(mode="after")
    def _leads_one_way(self) -> Self:
        if self.hand_in == (self.go_to is not None):
            raise ValueError("give either `go_to` or `hand_in`")
        return self


class QuizItem(Schema):
    """Texts are plain, with TeX between \\( \\) or \\[ \\]."""

    kind: QuestionKind = Field(
        description="Answer `single` and `true_false` with `choice`, `multiple` with `choices`, "
        "`matching`, `ordering` and `gaps` with `parts`, and the others with `text`. "
        "`dont_know` answers any, and is scored as wrong."
    )
    text: str
    picture: QuestionPicture | None = optional()
    options: list[ShownOption] = Field(description="Answers count from 0 in this order.")
    rich: Rich | None = optional("The text with its formatting.")
    passage: Passage | None = optional()
    prompts: list[ShownOption] | None = optional("Each is matched with one of `options`.")
    gaps: list[ShownGap] | None = optional("The text marks their places as `[[1]]` and so on.")
    topic: str | None = optional()
    mode: QuizMode
    number: int = Field(description="From 1.")
    max_length: int = Field(description="The quiz may end sooner.")
    time_left_ms: float | None = optional(
        "By the server's clock at the last step. Send `check_time` after a reload to refresh it, "
        "and when it runs out to end the quiz. Left out if it is more than a day."
    )
    sheet: Sheet | None = optional(
        "In a fixed exam, where an answer leads to the next question and only the step `sheet` "
        "goes back or hands in."
    )


class QuizFeedback(Schema):
    correct_choices: list[int] = Field(description="In the order shown.")
    correct_answers: list[str] = Field(description="For typed answers, or for each part.")
    general: str | None = optional()
    on_answer: list[str] = Field(description="Feedback on the options picked or the text typed.")
    points: int
    credit: float | None = optional("The share of the mark, if it is partly right.")
    parts_right: list[bool] | None = optional("Of each part.")
    formatted: list[Formatted] | None = optional("`on_answer` and `general`, if any has more.")


class QuizOutcome(Schema):
    feedback: QuizFeedback | None = optional("Only in practice mode.")
    late: bool = Field(default=False, description="Time had run out, so the answer was not scored.")
    summary: QuizSummary | None = optional("With the step that ends the quiz.")


STEP_FIELDS = {
    "choices": Choices,
    "text": Typed,
    "parts": Parts,
    "sheet": SheetMove,
    "dont_know": StrictBool,
    "check_time": StrictBool,
}
