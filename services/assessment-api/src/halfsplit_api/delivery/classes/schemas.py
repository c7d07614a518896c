from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import BaseModel, Field, StrictBool, StringConstraints

from halfsplit_api.base.fields import Name, OneLine, Page, Paging
from halfsplit_api.catalogue.banks.schemas import VersionNumber
from halfsplit_api.catalogue.question_files.writing import TableFormat
from halfsplit_api.sessions.schemas import SessionToken, Status
from halfsplit_engine.contract.base import Language, Schema
from halfsplit_engine.contract.instruments.quiz.bank import MAX_LENGTH, QuizMode, QuizPolicy
from halfsplit_engine.contract.instruments.quiz.questions import Level, Topic
from halfsplit_engine.contract.instruments.quiz.results import QuizSummary

Nickname = Annotated[str, StringConstraints(strip_whitespace=True, max_length=40), OneLine]
TypedCode = Annotated[
    str, Field(max_length=40, description="Letter case, spaces and dashes don't matter.")
]
CountedAttempt = Literal["latest", "first", "best"]


class NewClass(Schema):
    name: Name
    language: Language | None = Field(default=None, description="The caller's, unless given.")


class ClassChange(Schema):
    name: Name | None = None
    language: Language | None = None
    joining_open: StrictBool | None = Field(default=None, description="Pupils who joined stay.")
    archived: StrictBool | None = Field(default=None, description="Shuts out all its pupils.")


class SchoolClass(Schema):
    id: UUID
    name: str
    language: Language
    join_code: str
    join_link: str = Field(description="For a QR code.")
    joining_open: bool
    archived: bool
    pupil_count: int
    created_at: datetime


class ClassPage(Page[SchoolClass]):
    pass


class ClassQuery(Paging):
    archived: bool = False


class Pupil(Schema):
    id: UUID = Field(description="Also the id of the pupil's test-taker.")
    number: int = Field(description="In the order of joining. The pupil sees it too.")
    nickname: str = Field(description="The pupil's own choice. It may be empty.")
    label: str = Field(description="The teacher's note, which the pupil never sees.")
    joined_at: datetime


class PupilChange(Schema):
    nickname: Nickname | None = None
    label: Nickname | None = None


class ReturnCode(Schema):
    return_code: str = Field(description="Lets the pupil come back as themselves on any device.")
    return_link: str


class AssignmentTerms(Schema):
    mode: QuizMode = Field(description="An exam gives no feedback and is taken once.")
    version: VersionNumber | None = Field(
        default=None, description="Unless given, each new attempt takes the latest."
    )
    policy: QuizPolicy | None = Field(default=None, description="The quiz's own, unless given.")
    max_length: Annotated[int, Field(ge=1, le=MAX_LENGTH)] | None = None
    time_limit_seconds: Annotated[int, Field(ge=10, le=86_400)] | None = None
    open: StrictBool = Field(default=True, description="Pupils may start it.")


class NewAssignment(AssignmentTerms):
    bank_id: UUID


class AssignmentChange(Schema):
    open: StrictBool
    end_attempts: StrictBool = Field(default=False, description="Also stops those under way.")


class Assignment(NewAssignment):
    id: UUID
    title: str
    created_at: datetime
    pupils_started: int
    archived: bool = Field(description="Its bank or class is, so nobody can start it.")


class JoinCode(Schema):
    code: TypedCode


class ClassPreview(Schema):
    name: str
    language: Language


class JoinRequest(JoinCode):
    nickname: Nickname = Field(
        default="", description="Something the teacher will recognise, and no classmate has."
    )
    request_id: str | None = Field(
        default=None,
        min_length=32,
        max_length=64,
        repr=False,
        description="Random and secret, such as a new UUID. With it, the same request again "
        "gives the same pupil.",
    )


class ReturnRequest(Schema):
    return_code: TypedCode


class PupilToken(ReturnCode):
    token: str = Field(description="Good for the routes under `/pupil` only.")
    expires_at: datetime
    number: int


class PastAttempt(Schema):
    number: int
    session_id: UUID
    status: Status
    started_at: datetime


Obstacle = Literal["assignment_closed", "no_attempts_left", "exam_in_progress"]


class PupilAssignment(Schema):
    id: UUID
    title: str
    mode: QuizMode
    policy: QuizPolicy
    topics: list[str]
    max_length: int
    time_limit_seconds: int | None = Field(description="It runs from the start of an attempt.")
    next_action: Literal["start", "resume", "none"]
    obstacle: Obstacle | None = Field(default=None, description="Why `next_action` is `none`.")
    attempts: list[PastAttempt]


class PupilHome(ReturnCode):
    class_name: str
    language: Language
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


class ResultsQuery(BaseModel):
    attempt: CountedAttempt = Field(default="latest", description="Which of a pupil's counts.")


class GradebookQuery(ResultsQuery):
    format: TableFormat = "csv"
    assignment_id: UUID | None = Field(default=None, description="All, unless given.")
    language: Language | None = None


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


class ClassQuestion(Schema):
    id: str
    text: str
    topic: str | None
    level: Level
    asked: int
    right: int
    mean_seconds: float
    wrong_answers: list[GivenAnswer] = Field(description="The commonest. Empty is “don't know”.")


class ClassResults(Schema):
    assignment: Assignment
    pupils: list[PupilResult]
    topics: list[ClassTopic] = Field(description="Those that most pupils should study come first.")
    questions: list[ClassQuestion] = Field(description="The most missed come first.")
    unreadable: int = Field(default=0, description="Damaged records, which are left out.")
