from datetime import datetime
from typing import Literal, Self
from uuid import UUID

from pydantic import AwareDatetime, Field, StrictBool, model_validator

from halfsplit_api.access.test_takers.schemas import Label, NewTestTaker
from halfsplit_api.base.fields import Name, Page, Paging
from halfsplit_api.delivery.studies.online_schemas import Ending
from halfsplit_api.delivery.studies.protocol import MAX_VISITS, Consent, Protocol
from halfsplit_api.sessions.schemas import Status
from halfsplit_engine.contract.base import Language, Respondent, Schema
from halfsplit_engine.contract.scores import Device
from halfsplit_engine.contract.studies import Association, TaskStatistics

VisitState = Literal["upcoming", "due", "partial", "done", "missed", "withdrawn"]
VisitObstacle = Literal["visit_done", "visit_not_open", "earlier_visit_open", "consent_needed"]
RosterFault = Literal[
    "missing",
    "not_years",
    "unknown_gender",
    "bad_text",
    "retyped",
    "email_address",
    "extra_cells",
    "repeated_code",
    "code_taken",
    "enrolled_differently",
    "no_form_for_age",
    "too_many_groups",
]


class NewStudy(Schema):
    title: Name = Field(description="Participants see it.")
    protocol: Protocol | None = Field(default=None, description="The template, unless given.")


class StudyChange(Schema):
    title: Name | None = None
    protocol: Protocol | None = None
    archived: StrictBool | None = Field(default=None, description="While true, no link works.")


class StudyOutline(Schema):
    id: UUID
    title: str
    archived: bool
    created_at: datetime
    frozen_at: datetime | None = Field(
        description="When the first participant was enrolled, or its link made."
    )
    enrolled: int = Field(description="With those who have withdrawn.")


class ScheduledTask(Schema):
    instrument: str
    policy: str | None


class Study(StudyOutline):
    protocol: Protocol
    groups: list[str]
    schedules: list[list[list[ScheduledTask]]] = Field(description="By schedule, then visit.")


class StudyPage(Page[StudyOutline]):
    pass


class StudyQuery(Paging):
    archived: bool = False


class NewParticipant(NewTestTaker):
    code: Label = Field(description="Unique in the organisation, in any letter case.")
    group: Label | None = None


class GroupChange(Schema):
    group: Label | None


class RosterProblem(Schema):
    row: int
    column: str = Field(description="A field of `NewParticipant`. Empty for the whole row.")
    code: RosterFault
    message: str


class RosterPreview(Schema):
    added: int
    already_enrolled: int
    ignored_columns: list[str] = Field(description="Nothing in them is stored.")
    groups: dict[str, int] = Field(description="How many would be added to each.")
    sample: list[NewParticipant]
    problem_count: int = Field(description="The roster is refused unless this is 0.")
    problems: list[RosterProblem] = Field(description="The first 100.")


class Window(Schema):
    """An end that is left out stays as it is."""

    opens_at: AwareDatetime | None = None
    closes_at: AwareDatetime | None = None

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if not all(2000 <= end.year < 2200 for end in (self.opens_at, self.closes_at) if end):
            raise ValueError("the years must lie between 2000 and 2199")
        if self.opens_at and self.closes_at and self.closes_at <= self.opens_at:
            raise ValueError("closes_at must come after opens_at")
        return self


class VisitProgress(Schema):
    visit: int
    state: VisitState = Field(description="`done`: each task was completed or stopped.")
    opens_at: datetime | None = Field(
        description="None until the first visit has begun or been missed."
    )
    closes_at: datetime = Field(description="The link expires then.")
    tasks_ended: int
    task_count: int


class StudyParticipant(Schema):
    id: UUID = Field(description="Also the test-taker's.")
    number: int
    code: str
    group: str | None
    schedule: int
    consent_version: str | None
    consented_at: datetime | None
    withdrawn_at: datetime | None
    visits: list[VisitProgress]


class VisitCounts(Schema):
    visit: int
    states: dict[VisitState, int]


class Grid(Page[StudyParticipant]):
    counts: list[VisitCounts] = Field(description="Of the whole study, whatever the filter.")


class GridQuery(Paging):
    search: str = Field(default="", max_length=200, description="Any part of a code.")
    state: VisitState | None = None
    visit: int | None = Field(default=None, ge=1, le=MAX_VISITS, description="For `state`.")


class VisitLink(Schema):
    visit: int
    link: str
    entry_code: str = Field(description="To type at `/visit`, in place of the link.")


class EntryCode(Schema):
    code: str = Field(max_length=64)


class VisitToken(Schema):
    token: str = Field(description="The same as in the visit's link.")


class SlotSession(Schema):
    visit: int
    position: int
    instrument: str
    session_id: UUID
    status: Status


class ParticipantRecord(StudyParticipant):
    links: list[VisitLink] = Field(description="None once they have withdrawn.")
    sessions: list[SlotSession]


class Slip(Schema):
    code: str
    links: list[VisitLink]


class SlipPage(Page[Slip]):
    pass


class VisitHome(VisitProgress):
    """All that a participant is told. It holds no score, group or form."""

    title: str
    code: str
    language: Language
    visit_count: int
    consent: Consent
    consented_at: datetime | None
    instruments: list[str]
    titles: dict[str, str] = Field(default={}, description="Of its quizzes and questionnaires.")
    resuming: bool
    obstacle: VisitObstacle | None = Field(description="Why no task can be opened now.")
    devices: list[Device] = Field(default=[], description="That it may be taken on. Empty is any.")
    by_open_link: bool = Field(default=False, description="It leads to their later visits too.")
    ending: Ending | None = Field(default=None, description="Only once the last step is stored.")


class GivenConsent(Schema):
    version: Label = Field(description="Of the text that was shown.")


class RunCounts(Schema):
    used: int = 0
    partial: int = Field(default=0, description="Stopped, or still running.")
    invalid: int = 0
    at_chance: int = Field(default=0, description="Those of `invalid` that have no other fault.")
    repeated: int = Field(default=0, description="After a person's first valid run in that form.")


class TaskSummary(TaskStatistics):
    instrument: str
    scoring: str = Field(description="Another scoring is another scale, and has its own entry.")
    runs: RunCounts
    with_chance: TaskStatistics | None = Field(
        default=None,
        description="From each person's first run that is valid or at chance, at its estimate. "
        "None if no run is at chance.",
    )


class StudyScore(Schema):
    """One measure, from each person's first valid session that has it."""

    instrument: str
    title: str | None
    form: str | None = Field(description="Of a test with forms for different ages.")
    policy: str | None = Field(description="Of a task, whose forms are kept apart.")
    scale: str | None = Field(description="A questionnaire's. None is its T-score.")
    informant: Respondent | None = None


class ScoreCorrelation(Association):
    performance: StudyScore
    rating: StudyScore


class StudySummary(Schema):
    participants: int
    withdrawn: int = Field(description="Their runs are counted nowhere.")
    tasks: list[TaskSummary]
    correlations: list[ScoreCorrelation] = Field(
        default=[], description="Of each task, test and quiz with each questionnaire's score."
    )
    unreadable: int = Field(default=0, description="Damaged records, which are left out.")
