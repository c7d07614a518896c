from datetime import date, datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import AfterValidator, BaseModel, Field, StrictBool, StringConstraints

from halfsplit_api.base.fields import Name, Page, Paging, Paragraphs
from halfsplit_api.sessions.batteries import MAX_TASKS, BatteryTask
from halfsplit_api.sessions.schemas import Accommodations, Presentation, Session
from halfsplit_engine.contract.base import Language, Schema
from halfsplit_reporting.schemas import Circumstance, Hand

MAX_BATTERIES = 200
MAX_TESTS = 30  # in a sitting, with those that were skipped, added or taken before

Tests = Annotated[list[BatteryTask], Field(max_length=MAX_TASKS)]
Rest = Annotated[
    int, Field(strict=True, ge=0, le=1800, description="The least rest between two tests.")
]
Day = Annotated[date, Field(ge=date(2000, 1, 1), le=date(2999, 12, 31))]
Brief = Annotated[str, StringConstraints(max_length=600), Paragraphs]
Prose = Annotated[str, StringConstraints(max_length=3000), Paragraphs]
Circumstances = Annotated[
    list[Circumstance], Field(max_length=10), AfterValidator(lambda given: [*dict.fromkeys(given)])
]
SittingState = Literal["planned", "under_way", "to_sign", "closed"]


class NewBattery(Schema):
    name: Name
    tests: Tests = Field(min_length=1)
    rest_seconds: Rest = 0


class BatteryChange(Schema):
    """Fields that are left out stay as they are."""

    name: Name | None = None
    tests: Tests | None = Field(default=None, min_length=1)
    rest_seconds: Rest | None = None


class SavedBattery(NewBattery):
    id: UUID


class SittingDetails(Schema):
    """All of it is encrypted, and none of it is in research exports. Write no names."""

    accommodations: Accommodations = []
    rest_seconds: Rest = 0
    question: Brief = Field(default="", description="Why the person was referred.")
    hand: Hand | None = Field(default=None, description="That the person answered with.")
    circumstances: Circumstances = []
    remarks: Brief = Field(default="", description="On the sitting as a whole.")
    conclusion: Prose = Field(default="", description="For the referrer, and the technical report.")
    family_words: Prose = Field(default="", description="For the family's report.")


class NewSitting(SittingDetails):
    test_taker_id: UUID
    tests: Tests = Field(default=[], description="To give. A follow-up may have none yet.")
    session_ids: list[UUID] = Field(
        default=[], max_length=MAX_TESTS, description="Ended sessions, to report on together."
    )
    language: Language | None = Field(default=None, description="The examiner's own, unless given.")
    due_on: Day | None = None


class SittingChange(SittingDetails):
    """Fields that are left out stay as they are. Tests that have begun keep their settings."""

    language: Language | None = None
    due_on: Day | None = None
    closed: StrictBool | None = Field(
        default=None, description="True takes it off Today, and its links start nothing."
    )


class PlannedTest(BatteryTask):
    key: int = Field(description="Stays the same when tests are moved.")
    skipped: bool = False


class TestChange(Schema):
    skipped: StrictBool | None = None
    place: int | None = Field(
        default=None, strict=True, ge=0, le=MAX_TESTS, description="Among `waiting`, from 0."
    )


class SittingSummary(Schema):
    id: UUID
    test_taker_id: UUID
    test_taker_code: str
    examiner: str
    state: SittingState = Field(description="`to_sign`: no test is running or left.")
    created_at: datetime
    due_on: date | None
    tests_given: int
    tests_left: int


class Sitting(SittingSummary, SittingDetails):
    language: Language
    at_home: bool = Field(description="Its latest link is for use without an examiner.")
    given: list[Session] = Field(description="In the order taken.")
    waiting: list[PlannedTest]


class SittingPage(Page[SittingSummary]):
    pass


class SittingQuery(Paging):
    test_taker_id: UUID | None = None
    session_id: UUID | None = Field(default=None, description="The sitting that holds it.")


class TodayQuery(BaseModel):
    day: Day | None = Field(default=None, description="The reader's own date. UTC's, unless given.")


class Today(Schema):
    """Each list holds up to 50, those that have waited longest first."""

    flagged: list[Session] = Field(description="With an `alerted_at`: up to 200, newest first.")
    due: SittingPage = Field(description="Not begun, and due by this day or with no date.")
    under_way: SittingPage
    single_tests: list[Session] = Field(description="Running, and in no sitting. Newest first.")
    to_sign: SittingPage
    upcoming: SittingPage


class SittingLinkRequest(Schema):
    at_home: StrictBool = Field(
        default=False, description="No examiner will be there. Changing this ends earlier links."
    )
    revoke_earlier: StrictBool = False


class SittingLink(Schema):
    token: str = Field(description="Good for taking this sitting's tests only.")
    link: str
    expires_at: datetime


class DoorTest(Schema):
    key: int
    instrument: str
    title: str | None = Field(description="A quiz's own.")
    skipped: bool


class SittingDoor(Schema):
    """What the test-taker's device shows before, between and after the tests."""

    id: UUID
    language: Language
    presentation: Presentation
    at_home: bool
    tests_ended: int
    tests_left: int = Field(description="With one that is unfinished.")
    resuming: bool
    rest_seconds: float = Field(description="That are left of the least rest.")
    waiting: list[DoorTest] = Field(description="For the examiner's menu, so empty at home.")
