from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from halfsplit_api.delivery.classes.result_schemas import Mark, PastAttempt
from halfsplit_api.delivery.classes.schemas import ReturnCode
from halfsplit_api.sessions.schemas import SessionToken
from halfsplit_engine.contract.base import Language, Schema
from halfsplit_engine.contract.instruments.quiz.bank import GivenPolicy, QuizMode
from halfsplit_engine.contract.instruments.quiz.questions import Level, Topic
from halfsplit_engine.contract.instruments.quiz.results import Accuracy

Obstacle = Literal[
    "assignment_closed",
    "no_attempts_left",
    "exam_in_progress",
    "exam_open",
    "not_open_yet",
    "not_admitted",
]


class PupilAssignment(Schema):
    id: UUID
    title: str
    mode: QuizMode
    policy: GivenPolicy
    topics: list[str]
    max_length: int
    time_limit_seconds: int | None = Field(description="From the start, with any extra time.")
    next_action: Literal["start", "resume", "none"]
    obstacle: Obstacle | None = Field(default=None, description="Why `next_action` is `none`.")
    attempts: list[PastAttempt]
    attempts_left: int | None = Field(description="None for practice with no number set.")
    opens_at: datetime | None
    closes_at: datetime | None
    extra_seconds: int
    mark: Mark | None = Field(description="Once it is released.")
    is_regraded: bool = Field(description="The teacher has corrected the attempt that counts.")
    marks_released: bool
    answers_released: bool


class PupilHome(ReturnCode):
    class_name: str
    language: Language
    time_zone: str
    number: int
    nickname: str
    assignments: list[PupilAssignment] = Field(description="Newest first.")


class AttemptRequest(Schema):
    start_level: Level | None = Field(
        default=None, description="Unless given, the last result sets it, or else medium."
    )
    start_topic: Topic | None = None
    language: Language | None = Field(default=None, description="The class's, unless given.")


class OpenAttempt(SessionToken):
    session_id: UUID
    resumed: bool


class ReviewedAnswer(Schema):
    text: str
    answer: list[str]
    verdict: Accuracy
    credit: float | None = Field(description="The share of the mark, if it is partly right.")
    counts: bool = Field(description="False if the question is on trial, or was dropped.")
    key: list[str]
    feedback: str | None
