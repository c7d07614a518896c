import json
from datetime import datetime
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import AfterValidator, BaseModel, Field, StrictBool, StringConstraints

from halfsplit_api.access.test_takers.schemas import Age, Months
from halfsplit_api.base.fields import Moment, Name, OneLine, Page, Paging
from halfsplit_engine.contract.base import JsonObject, Language, Schema, optional
from halfsplit_engine.contract.results import Counts, RevisionReason
from halfsplit_engine.contract.scores import Accommodation, Device, MainScore
from halfsplit_engine.contract.steps import Item, Outcome, Step, StopReason

Status = Literal["running", "completed", "stopped"]

MAX_OPTIONS_LENGTH = 8192
MAX_LATE_STEPS = 1000


def _small_and_finite(options: JsonObject) -> JsonObject:
    if len(json.dumps(options, allow_nan=False)) > MAX_OPTIONS_LENGTH:
        raise ValueError(f"must be at most {MAX_OPTIONS_LENGTH} characters of JSON")
    return options


Note = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300), OneLine
]
Options = Annotated[JsonObject, AfterValidator(_small_and_finite)]
Accommodations = Annotated[
    list[Accommodation],
    AfterValidator(lambda chosen: sorted(set(chosen))),
    Field(
        max_length=2,
        description="`centred` keeps everything in one column in the middle of the screen, and "
        "`larger` enlarges it. Reports name them.",
    ),
]

ADULT_GUIDE_FROM = 14  # years


class Presentation(Schema):
    """How a device should show this person's tests."""

    guide: Literal["owl", "person"] = "owl"
    accommodations: list[Accommodation] = []
    read_aloud: Language | None = optional(
        "Offer to read a quiz's questions out, in this language."
    )

    @classmethod
    def of(
        cls,
        age_years: int | None,
        accommodations: list[Accommodation],
        read_aloud: Language | None = None,
    ) -> Self:
        is_grown = age_years is not None and age_years >= ADULT_GUIDE_FROM
        return cls(
            guide="person" if is_grown else "owl",
            accommodations=accommodations,
            read_aloud=read_aloud,
        )


class SessionChoices(Schema):
    instrument: Name = Field(description="A `name` from `GET /instruments`.", examples=["tower"])
    form: Name | None = Field(default=None, description="The form for the age, unless given.")
    policy: Name | None = Field(default=None, description="The instrument's first, unless given.")
    tutorial: StrictBool = Field(default=True, description="False starts at the first test item.")
    language: Language | None = Field(
        default=None, description="The test-taker's. The examiner's own, unless given."
    )
    options: Options = Field(
        default={},
        description="A quiz: `mode` (`practice` or `exam`), `max_length`, `time_limit_seconds`, "
        "`start_level`, `start_topic`. The tower: `planning`. The tower or matrices under `paper`: "
        "`stop_probability`. A task: `pleasantness`, `harder_levels`, `target_standard_error`, "
        "`scoring`. `sus` or `tam`: `about`, `about_form`.",
    )


class NewSession(SessionChoices):
    test_taker_id: UUID | None = Field(
        default=None, description="Required, except for a `sus` or `tam` that the caller answers."
    )
    offer_questionnaire: StrictBool = Field(
        default=True, description="Lets the device offer the UAS once the test is completed."
    )
    age_years: Age | None = Field(
        default=None, description="The age today, for this session. The recorded age, unless given."
    )
    age_months: Months | None = None
    accommodations: Accommodations = []


class Session(Schema):
    id: UUID
    test_taker_id: UUID | None = Field(
        description="None for a questionnaire that examiners answer."
    )
    test_taker_code: str | None
    age_years: int | None = Field(description="When the session was created.")
    age_months: int | None = Field(default=None, description="On top of `age_years`.")
    accommodations: list[Accommodation] = []
    instrument: str
    title: str | None = Field(description="A quiz's own, when the session was created.")
    form: str
    policy: str
    options: JsonObject
    language: Language
    status: Status
    seq: int = Field(description="Of the next step. 1 means that nothing has been answered.")
    counts: Counts | None = Field(description="Once the session has ended.")
    revision: int = Field(default=1, description="Of its result. Above 1, it was rescored.")
    stopped_because: StopReason | None
    alerted_at: datetime | None = Field(
        default=None, description="Of a flagged answer that no examiner has taken up yet."
    )
    devices: list[Device] = Field(default=[], description="The kinds that sent its steps.")
    examiner: str | None
    created_at: datetime
    ended_at: datetime | None


class SessionPage(Page[Session]):
    pass


class SessionFilter(BaseModel):
    test_taker_id: UUID | None = None
    status: Status | None = None
    instrument: Name | None = Field(
        default=None,
        description="`training`, and sessions with no test-taker, are listed only by name.",
    )
    since: Moment | None = Field(default=None, description="Created at this time or later.")
    before: Moment | None = Field(default=None, description="Created before this time.")
    search: str = Field(default="", max_length=64, description="Part of a test-taker's code.")


class SessionQuery(SessionFilter, Paging):
    pass


class NewRevision(Schema):
    version: int | None = Field(
        default=None, ge=1, le=2**31 - 1, description="The version in use, unless given."
    )
    note: Note = Field(description="Why. Reports print it, so write no names.")


class Revision(Schema):
    number: int = Field(description="1 is the result as first stored, which never changes.")
    reason: RevisionReason = Field(
        description="`renewed`: an upgrade brought better rules. `rescored`: someone asked for it. "
        "`late_answers`: answers that were given in time arrived after the session had ended. "
        "`regraded`: a teacher corrected the keys of a class's quiz."
    )
    note: str | None
    author: str | None = Field(description="None if the server made it.")
    made_at: datetime | None
    version: int | None = Field(description="The organisation's number for the definition.")
    definition_hash: str
    counts: Counts | None
    score: MainScore | None


class Acknowledgement(Schema):
    alerted_at: Moment = Field(description="The session's, when its report was read.")


class TokenRequest(Schema):
    revoke_earlier: StrictBool = Field(
        default=False, description="Shuts out every device and link that has an earlier token."
    )


class SessionToken(Schema):
    token: str = Field(description="Good for this session's items and steps only.")
    link: str = Field(description="Opens the session on any device that reaches the server.")
    start_by: datetime = Field(description="After this the token cannot begin the test.")
    expires_at: datetime = Field(description="Until this it can continue a test that has begun.")


class CreatedSession(Session, SessionToken):
    pass


class SessionTicket(SessionToken):
    id: UUID
    language: Language


class StopRequest(Schema):
    reason: StopReason


class LateStep(Schema):
    step: Step
    age_ms: float | None = Field(
        default=None,
        ge=0,
        description="How long before this request it was made. Without it the step cannot count.",
    )


class LateSteps(Schema):
    seq: int = Field(ge=1, le=2**31 - 1, description="That the first of them would have had.")
    steps: list[LateStep] = Field(min_length=1, max_length=MAX_LATE_STEPS, description="In order.")


class LateReceipt(Schema):
    """Answers only. Pauses and the like are kept too, and are in neither number."""

    counted: int
    not_counted: int


class NextItem(Schema):
    seq: int = Field(description="Of the step to send, from 1.")
    status: Status = Field(
        description="`running` while there is an item. A task's closing rating is optional, so "
        "the session's own status is `completed` by then."
    )
    item: Item | None = Field(description="None once the session has ended.")
    instrument: str
    form: str
    language: Language
    paused: bool = Field(description="A pause has not yet been followed by a resume or an answer.")
    elapsed_ms: float = Field(description="Of the last step on the open item, or else 0.")
    offer_questionnaire: bool = Field(
        default=False, description="The device may now call `POST /sessions/{id}/questionnaire`."
    )
    presentation: Presentation = Presentation()


class StepReceipt(Schema):
    outcome: Outcome
    next: NextItem
