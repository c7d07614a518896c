"""What the pupil's device sees and sends."""

from typing import Annotated, Self

from pydantic import Field, StrictBool

from halfsplit_engine.contract.base import Schema, optional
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
        "and when it runs out to end the quiz."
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
    "choices": Annotated[
        list[Annotated[int, Field(strict=True, ge=0, lt=MAX_OPTIONS)]],
        Field(max_length=MAX_OPTIONS),
    ],
    "text": Typed,
    "parts": Annotated[list[PartAnswer], Field(max_length=MAX_PARTS)],
    "dont_know": StrictBool,
    "check_time": StrictBool,
}
