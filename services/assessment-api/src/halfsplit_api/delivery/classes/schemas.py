from datetime import datetime
from typing import Annotated
from uuid import UUID

from pydantic import BaseModel, Field, StrictBool, StringConstraints

from halfsplit_api.base.fields import Name, OneLine, Page, Paging, TimeZone
from halfsplit_api.base.problems import Problem
from halfsplit_engine.contract.base import Language, Schema
from halfsplit_engine.kit.encodings import Encoding

Nickname = Annotated[str, StringConstraints(strip_whitespace=True, max_length=40), OneLine]
TypedCode = Annotated[
    str, Field(max_length=40, description="Letter case, spaces and dashes don't matter.")
]
MAX_LABEL = 80
Label = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_LABEL), OneLine]


class NewClass(Schema):
    name: Name
    language: Language | None = Field(default=None, description="The caller's, unless given.")
    time_zone: TimeZone = Field(default="UTC", description="An IANA name, for its quizzes' dates.")


class ClassChange(Schema):
    name: Name | None = None
    language: Language | None = None
    time_zone: TimeZone | None = Field(default=None, description="Dates keep their moments.")
    joining_open: StrictBool | None = Field(default=None, description="Pupils who joined stay.")
    archived: StrictBool | None = Field(default=None, description="Shuts out all its pupils.")


class SchoolClass(Schema):
    id: UUID
    name: str
    language: Language
    time_zone: str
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
    label: str = Field(description="The teacher's own, which no pupil's screen shows.")
    joined_at: datetime
    imported: bool = Field(default=False, description="From a class list.")
    extra_time_percent: int = Field(default=0, description="Of every quiz's time limit.")
    read_aloud: bool = Field(default=False, description="Every quiz's questions can be.")


class PupilChange(Schema):
    nickname: Nickname | None = None
    label: Label | None = None
    extra_time_percent: Annotated[int, Field(ge=0, le=300)] | None = None
    read_aloud: StrictBool | None = None


class ReturnCode(Schema):
    return_code: str = Field(description="Lets the pupil come back as themselves on any device.")
    return_link: str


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


class JoiningCard(ReturnCode):
    pupil: Pupil


class ClassListQuery(BaseModel):
    columns: list[Annotated[int, Field(ge=1, le=16_384)]] = Field(
        default=[],
        max_length=5,
        description="Joined into each label, from 1. Unless given, the names, or else an id.",
    )
    has_header: bool | None = Field(default=None, description="Unless given, if one is recognised.")
    encoding: Encoding | None = None


class ClassList(Schema):
    headings: list[str] = Field(description="Of every column. One without a heading is `#3`.")
    has_header: bool
    columns: list[int] = Field(description="Those that the labels are made of.")
    new: list[str] = Field(description="The labels of the pupils to add, in the file's order.")
    present: list[str] = Field(description="Labels that pupils of the class have already.")
    problem: Problem | None = Field(description="Why nobody can be added with these columns.")
