import re
from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import AfterValidator, BaseModel, Field, StringConstraints

from halfsplit_api.base.fields import Name, OneLine
from halfsplit_api.base.handshakes import Secret
from halfsplit_api.base.outbound import WebAddress, origin_of
from halfsplit_api.delivery.classes.assignment_schemas import MAX_ATTEMPTS
from halfsplit_engine.contract.base import Language, Schema
from halfsplit_engine.contract.instruments.quiz.bank import QuizMode


def _site(address: str) -> str:
    """It goes into a header."""
    if not re.fullmatch(r"https?://[a-z0-9.:-]{1,100}", origin := origin_of(address)):
        raise ValueError("must be one site, such as https://moodle.example.org")
    return origin


Site = Annotated[WebAddress, AfterValidator(_site)]
TheirId = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=255), OneLine
]
Hint = Annotated[str, Field(max_length=8000)]


class Registration(Schema):
    issuer: TheirId
    client_id: TheirId
    deployment_ids: list[TheirId] = Field(max_length=500, description="No other may launch.")
    authorization_url: WebAddress
    token_url: WebAddress
    keys_url: WebAddress
    sites: list[Site] = Field(
        min_length=1, max_length=5, description="Where its pages are. Only these may frame a quiz."
    )


class NewPlatform(Schema):
    name: Name


class PlatformChange(Schema):
    name: Name | None = None
    owner_id: UUID | None = Field(default=None, description="The user who owns its new classes.")
    registration: Registration | None = None


class ToolAddresses(Schema):
    login_url: str
    launch_url: str = Field(description="Also the redirect and the deep linking address.")
    keys_url: str
    registration_url: str | None = Field(description="It works once, within 7 days.")


class Platform(NewPlatform):
    id: UUID
    created_at: datetime
    owner_id: UUID
    registration: Registration | None
    tool: ToolAddresses = Field(description="What the platform is to be told.")
    marks_waiting: int
    marks_failed: dict[str, int] = Field(description="By cause, such as `http_422`.")


class Login(BaseModel):
    """A platform's other parameters are ignored."""

    iss: Hint
    login_hint: Hint
    lti_message_hint: Hint | None = None
    client_id: Hint | None = None


class LaunchForm(BaseModel):
    id_token: str = Field(default="", max_length=60_000, repr=False)
    state: Secret = ""
    error: Hint | None = None


class RegistrationQuery(BaseModel):
    openid_configuration: WebAddress
    registration_token: Annotated[str, Field(max_length=8000, pattern=r"^[!-~]*$", repr=False)] = ""


class LaunchTicket(Schema):
    state: Secret
    proof: Secret


class QuizTerms(Schema):
    quiz: UUID = Field(description="Its bank's id.")
    mode: QuizMode = "exam"
    attempts: Annotated[int, Field(ge=1, le=MAX_ATTEMPTS)] | None = None


class QuizChoice(LaunchTicket, QuizTerms):
    pass


class OfferedQuiz(Schema):
    id: UUID
    title: str


class Landing(Schema):
    role: Literal["pupil", "teacher", "chooser"]
    language: Language
    token: str | None = Field(default=None, description="A pupil's, for this one assignment.")
    results_link: str | None = Field(default=None, description="A teacher's. It needs a sign-in.")
    marks_failed: int = Field(default=0, description="A teacher's launch sends them again.")
    quizzes: list[OfferedQuiz] = []


class ChosenLink(Schema):
    return_url: str
    jwt: str = Field(description="To post to `return_url` in a form, as `JWT`.")


class KeySet(Schema):
    keys: list[dict[str, str]]
