from datetime import datetime
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import AfterValidator, Field, StrictBool, model_validator

from halfsplit_api.base.fields import Name
from halfsplit_api.catalogue.banks.schemas import VersionNumber
from halfsplit_engine.contract.base import Schema
from halfsplit_engine.contract.instruments.quiz.bank import MAX_LENGTH, GivenPolicy, QuizMode
from halfsplit_engine.contract.instruments.quiz.questions import QuestionId

MAX_ATTEMPTS = 200
MAX_PUPILS = 1000

CountedAttempt = Literal["latest", "first", "best"]
Release = Literal["at_once", "when_closed", "held"]
Phase = Literal["scheduled", "open", "closed"]


def _in_reach(moment: datetime) -> datetime:
    if not 2000 <= moment.year < 2100:
        raise ValueError("must be in this century")
    return moment


ClassTime = Annotated[
    datetime,
    AfterValidator(_in_reach),
    Field(description="Without an offset, it is in the class's time zone, as replies are."),
]


class Changeable(Schema):
    title: Name | None = Field(default=None, description="The bank's, unless given.")
    version: VersionNumber | None = Field(
        default=None, description="Unless given, each new attempt takes the latest."
    )
    open: StrictBool = Field(default=True, description="Pupils may start it, within its dates.")
    opens_at: ClassTime | None = None
    closes_at: ClassTime | None = Field(default=None, description="It ends an exam's attempts too.")
    time_limit_seconds: Annotated[int, Field(ge=10, le=86_400)] | None = None
    attempts: Annotated[int, Field(ge=1, le=MAX_ATTEMPTS)] | None = Field(
        default=None, description=f"Unless given, 1 for an exam and {MAX_ATTEMPTS} for practice."
    )
    counted: CountedAttempt = Field(default="latest", description="Which gives a pupil's mark.")
    release_marks: Release = Field(default="at_once", description="Of an exam, to its pupils.")
    release_answers: Release = Field(
        default="when_closed", description="An exam's keys, and whatever hints at them."
    )


class AssignmentChange(Changeable):
    """Only the fields that are sent change, and null clears one."""

    end_attempts: StrictBool = Field(default=False, description="Also ends those under way.")


class AssignmentTerms(Changeable):
    bank_id: UUID
    mode: QuizMode = Field(description="An exam gives no feedback.")
    policy: GivenPolicy | None = Field(
        default=None,
        description="The quiz's own, unless given. `fixed` is an exam with the same questions for "
        "all, in which pupils can go back.",
    )
    max_length: Annotated[int, Field(ge=1, le=MAX_LENGTH)] | None = None


class NewAssignment(AssignmentTerms):
    question_ids: list[QuestionId] = Field(
        default=[],
        max_length=MAX_LENGTH,
        description="Of a fixed exam, in order. Unless given, drawn across topics and levels.",
    )
    also_class_ids: list[UUID] = Field(
        default=[], max_length=50, description="Each gets the same assignment, or none does."
    )

    @model_validator(mode="after")
    def _has_a_use_for_each(self) -> Self:
        if self.policy == "fixed" and self.mode != "exam":
            raise ValueError("only an exam can be `fixed`")
        if self.question_ids and self.policy != "fixed":
            raise ValueError("`question_ids` needs the policy `fixed`")
        if self.question_ids and self.max_length not in (None, len(self.question_ids)):
            raise ValueError("`max_length` differs from the number of `question_ids`")
        return self


class Assignment(AssignmentTerms):
    id: UUID
    title: str
    created_at: datetime
    pupils_started: int
    archived: bool = Field(description="Its bank or class is, so nobody can start it.")
    phase: Phase = Field(description="Now, for pupils with no dates of their own.")
    limit_seconds: int | None = Field(description="Its own time limit, or else the quiz's.")
    latest_version: int = Field(description="Of its bank.")
    waits_for_exam: bool = Field(description="It is practice on the bank of an exam that is open.")
    marks_released: bool
    answers_released: bool


class Needs(Schema):
    """Stored encrypted, since they may tell of a disability."""

    extra_minutes: Annotated[int, Field(ge=0, le=1440)] | None = Field(
        default=None,
        description="Added to the time limit and the closing time. Unless given, the pupil's "
        "`extra_time_percent` of the limit is.",
    )
    read_aloud: StrictBool | None = Field(default=None, description="The pupil's, unless given.")


class Allowance(Needs):
    admitted: StrictBool = Field(default=False, description="To an exam that opened without them.")
    opens_at: ClassTime | None = None
    closes_at: ClassTime | None = Field(
        default=None, description="With it, the quiz is open for them even if it is switched off."
    )
    extra_attempts: int = Field(default=0, ge=0, le=MAX_ATTEMPTS)


class AllowanceChange(Allowance):
    """Only the fields that are sent change."""

    pupil_ids: list[UUID] = Field(min_length=1, max_length=MAX_PUPILS)
