from datetime import datetime
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import BaseModel, Field, StrictBool, model_validator

from halfsplit_api.catalogue.banks.schemas import VersionNumber
from halfsplit_api.catalogue.question_files.writing import TableFormat
from halfsplit_api.delivery.classes.assignment_schemas import Allowance, Assignment, CountedAttempt
from halfsplit_api.delivery.classes.schemas import Pupil
from halfsplit_api.sessions.schemas import Note, Status
from halfsplit_engine.contract.base import Language, Schema, optional
from halfsplit_engine.contract.instruments.quiz.answers import (
    MAX_ACCEPTED,
    MAX_OPTIONS,
    MAX_TYPED_ANSWER,
)
from halfsplit_engine.contract.instruments.quiz.bank import MAX_LENGTH
from halfsplit_engine.contract.instruments.quiz.questions import Level, QuestionId, QuestionKind
from halfsplit_engine.contract.instruments.quiz.results import QuizSummary

Standing = Literal["not_started", "running", "completed", "time_ran_out", "stopped"]
TypedKeys = Annotated[
    list[
        Annotated[str, Field(pattern=r"^[^\x00]*[^\x00\s][^\x00]*$", max_length=MAX_TYPED_ANSWER)]
    ],
    Field(max_length=MAX_ACCEPTED),
]


class PastAttempt(Schema):
    number: int
    session_id: UUID
    status: Status
    started_at: datetime


class ResultsQuery(BaseModel):
    attempt: CountedAttempt | None = Field(
        default=None, description="Which of a pupil's counts. The assignment's rule, unless given."
    )


class GradebookQuery(ResultsQuery):
    format: TableFormat = "csv"
    layout: Literal["long", "wide"] = Field(
        default="long",
        description="`long` has a row for each pupil and quiz. `wide` has a row for each pupil, "
        "and a column of marks for each quiz.",
    )
    assignment_id: UUID | None = Field(default=None, description="All, unless given.")
    language: Language | None = None


class Mark(Schema):
    """What counts: the teacher's override, or else the counted attempt's expected score."""

    percent: int
    passed: bool | None = optional()
    pass_is_clear: bool | None = optional()
    reason: str | None = optional("Of an override.")


class NewOverride(Schema):
    percent: Annotated[int, Field(strict=True, ge=0, le=100)] | None = Field(
        description="Null goes back to the attempt's own mark."
    )
    passed: StrictBool | None = Field(default=None, description="By the pass mark, unless given.")
    reason: Note = Field(description="The pupil sees it.")

    @model_validator(mode="after")
    def _has_a_mark_to_pass(self) -> Self:
        if self.percent is None and self.passed is not None:
            raise ValueError("`passed` needs a `percent`")
        return self


class Override(NewOverride):
    author: str
    made_at: datetime


class PupilResult(Schema):
    pupil: Pupil
    attempts: int
    in_progress: bool
    retake_allowed: bool
    counted: PastAttempt | None = Field(description="The attempt that `result` is of.")
    result: QuizSummary | None = Field(description="None until an attempt ends with an answer.")
    expected_percent: int | None = Field(description="Its expected score, as the gradebook has it.")
    credited_seconds: float = Field(
        description="How long the server was down during that attempt. Its limit left this out."
    )
    standing: Standing = Field(description="Of that attempt.")
    mark: Mark | None
    overrides: list[Override] = Field(description="Oldest first.")
    allowance: Allowance
    extra_seconds: int = Field(description="From the allowance, or the pupil's own percentage.")
    read_aloud: bool
    is_admitted: bool = Field(description="False for a pupil who joined after the exam opened.")


class ClassTopic(Schema):
    topic: str
    pupils: int
    asked: int
    right: int
    expected_right: float = Field(description="From the same pupils' overall levels.")
    pupils_to_study: int


class GivenAnswer(Schema):
    answer: list[str]
    pupils: int


class KeyedOption(Schema):
    text: str
    correct: bool


class ClassQuestion(Schema):
    id: str
    text: str
    topic: str | None
    level: Level
    asked: int
    right: int
    mean_seconds: float
    wrong_answers: list[GivenAnswer] = Field(description="The commonest. Empty is “don't know”.")
    kind: QuestionKind
    key: list[str]
    options: list[KeyedOption] = Field(description="In the bank's order.")
    dropped: bool
    likelier_key: list[str] | None = Field(
        description="A wrong answer that more pupils gave, and no weaker ones. Check the key."
    )


class KeyCorrection(Schema):
    id: QuestionId
    text: str | None = Field(default=None, description="If versions word the question differently.")
    correct_options: list[Annotated[int, Field(strict=True, ge=0, lt=MAX_OPTIONS)]] = Field(
        default=[], max_length=MAX_OPTIONS, description="Places in the results' `options`, from 0."
    )
    key: TypedKeys = Field(default=[], description="Typed answers, in place of the present ones.")
    accept: TypedKeys = Field(default=[], description="Typed answers, beside the present ones.")
    dropped: StrictBool | None = Field(default=None, description="False takes it back in.")


class RegradeRequest(Schema):
    version: VersionNumber | None = Field(
        default=None,
        description="Take the keys and the pass mark of this version of the bank, and drop the "
        "questions that it does not score. Without it or `corrections`, the latest.",
    )
    corrections: list[KeyCorrection] = Field(default=[], max_length=MAX_LENGTH)
    note: Note | None = Field(default=None, description="Why. Reports print it, so write no names.")
    dry_run: StrictBool = Field(default=False, description="Only say what would change.")

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.version and self.corrections:
            raise ValueError("give `version` or `corrections`, not both")
        return self


class RegradedQuestion(Schema):
    id: str
    text: str
    change: Literal["key", "dropped", "restored", "reworded"] = Field(
        description="A question that is `reworded` in that version keeps its key."
    )
    key_before: list[str]
    key: list[str]


class RegradeChanges(Schema):
    version: int | None
    note: str | None
    questions: list[RegradedQuestion]
    pass_mark_changed: bool


class PastRegrade(RegradeChanges):
    author: str
    made_at: datetime


class MarkChange(Schema):
    pupil: Pupil
    before: Mark | None
    after: Mark | None
    is_overridden: bool = Field(description="Then the override still counts, and not `after`.")


class Regrade(RegradeChanges):
    applied: bool
    pupils: list[MarkChange] = Field(description="Those whose mark or pass changes.")
    under_way: int = Field(description="Attempts that are regraded as they end.")
    unfit: int = Field(description="Attempts that could not be scored again, and keep their marks.")
    bank: Literal["published", "draft", "unchanged"] = Field(
        description="Corrected keys also go into the bank's draft, which is published unless it "
        "has other changes."
    )


class ClassResults(Schema):
    assignment: Assignment
    pupils: list[PupilResult]
    topics: list[ClassTopic] = Field(description="Those that most pupils should study come first.")
    questions: list[ClassQuestion] = Field(description="The most missed come first.")
    unreadable: int = Field(default=0, description="Damaged records, which are left out.")
    regrades: list[PastRegrade] = Field(description="Oldest first.")


class LivePupil(Schema):
    pupil: Pupil
    standing: Standing = Field(description="Of their latest attempt.")
    is_admitted: bool
    extra_seconds: int
    answered: int | None = optional("While it runs.")
    length: int | None = optional("An adaptive quiz may end sooner.")
    seconds_left: float | None = optional()
    silent_seconds: float | None = optional("Since an exam's device was heard, once that is long.")


class Live(Schema):
    pupils: list[LivePupil]


class TermCell(Schema):
    standing: Standing
    mark: Mark | None = optional()


class TermPupil(Schema):
    pupil: Pupil
    results: list[TermCell] = Field(description="One for each of the assignments.")


class TermTopic(Schema):
    topic: str
    results: list[ClassTopic | None] = Field(description="One for each of the assignments.")


class Term(Schema):
    assignments: list[Assignment] = Field(description="In the order of their opening.")
    pupils: list[TermPupil]
    topics: list[TermTopic]
    unreadable: int = Field(description="Damaged records, which are left out.")
