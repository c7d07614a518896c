from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field, StringConstraints

from halfsplit_api.access.test_takers.schemas import Age, Label
from halfsplit_api.base.fields import Moment, Name, Page
from halfsplit_api.delivery.batteries.schemas import DoorTest, Rest, Tests
from halfsplit_api.sessions.console.observations import MAX_OBSERVATIONS
from halfsplit_api.sessions.console.schemas import NewObservation
from halfsplit_api.sessions.schemas import LateSteps, NextItem, Presentation, Status
from halfsplit_api.sessions.steps import MAX_STEPS
from halfsplit_engine.contract.base import Language, Schema
from halfsplit_engine.contract.scores import Device

MAX_PLACES = 500  # on one tablet
MAX_SEALED_BYTES = 16 * 2**20

Days = Annotated[int, Field(strict=True, ge=1, le=30, description="From now until it expires.")]
Hashes = Annotated[
    list[Annotated[str, StringConstraints(max_length=64)]],
    Field(max_length=MAX_PLACES, description="Definitions that the tablet has already."),
]
TabletState = Literal["ready", "expired", "revoked"]


class NewTablet(Schema):
    name: Name = Field(description="To tell it from others, such as `Ward 3`.")
    days: Days = 7


class TabletRenewal(Schema):
    days: Days


class Tablet(Schema):
    id: UUID
    name: str
    examiner: str
    state: TabletState
    created_at: datetime
    expires_at: datetime
    heard_at: datetime = Field(description="When it last reached the server.")


class TabletPage(Page[Tablet]):
    pass


class CreatedTablet(Tablet):
    token: str = Field(description="For the routes under `/tablet`. It reads no result.")
    public_key: str = Field(description="That its logs are sealed to: P-256, raw, in Base64.")


class KitRequest(Schema):
    known: Hashes = []


class BlankRequest(KitRequest):
    tests: Tests = Field(min_length=1)
    rest_seconds: Rest = 0
    language: Language | None = Field(default=None, description="The examiner's own, unless given.")


class StandbyRequest(KitRequest):
    token: str = Field(max_length=2000, description="Of the link that is open on the tablet.")


class OfflineDefinition(Schema):
    stored: str
    pictures: dict[str, str] = Field(description="As `data:` addresses, by id.")


class OfflineTest(Schema):
    """All that the tablet's engine needs. Its texts are documents that only the engine reads."""

    key: int | None = Field(description="In its sitting.")
    session_id: UUID
    min_age: int = Field(description="A blank place has a test for each form's ages.")
    max_age: int | None
    title: str | None
    voucher: str = Field(description="Comes back with the log.")
    definition_hash: str
    setup: str
    history: list[str]
    shown: str | None
    next: NextItem
    server_ms: float


class OfflineKit(Schema):
    sitting_id: UUID | None
    test_taker_id: UUID
    code: str | None = Field(description="None if blank, or not for the tablet's examiner to see.")
    age_years: int | None
    tests: list[OfflineTest]
    definitions: dict[str, OfflineDefinition] = Field(description="By hash.")


class OfflinePlace(OfflineKit):
    """One person's sitting, or a blank one."""

    sitting_id: UUID
    language: Language
    presentation: Presentation
    adult_guide_from: int = Field(description="The age for `guide: person`, in a blank place.")
    rest_seconds: int
    tests_ended: int
    waiting: list[DoorTest]
    online_only: list[DoorTest] = Field(description="Quizzes, and tests with a blueprint.")


class HeldPlace(Schema):
    sitting_id: UUID | None
    test_taker_id: UUID


class CheckIn(Schema):
    places: list[HeldPlace] = Field(default=[], max_length=MAX_PLACES)


class TabletStanding(Schema):
    state: TabletState
    expires_at: datetime
    now: datetime
    people_gone: list[UUID] = Field(description="Erased, or no longer its examiner's to test.")
    waiting: dict[UUID, list[int]] = Field(description="The keys that each sitting has left.")


class SealedLog(Schema):
    tablet_id: UUID
    sealed: str = Field(max_length=MAX_SEALED_BYTES, description="In Base64.")


class LogReceipt(Schema):
    fate: Literal["stored", "apart", "dropped"] = Field(
        description="`apart`: as a second session, since the first went another way. `dropped`: "
        "the person has been erased."
    )
    status: Status | None = Field(description="Of the session that the log was meant for.")


class Newcomer(Schema):
    code: Label | None = None
    age_years: Age


class Note(Schema):
    key: str = Field(max_length=64)
    made_at: Moment
    body: NewObservation


class Log(Schema):
    """What a sealed log holds. A later release must go on reading this version."""

    version: Literal[1]
    voucher: str
    began_at: Moment
    newcomer: Newcomer | None = None
    device: Device | None = None
    seq: int = Field(default=1, ge=1)
    entries: list[str] = Field(default=[], max_length=MAX_STEPS + 1)
    has_ended: bool = False
    notes: list[Note] = Field(default=[], max_length=MAX_OBSERVATIONS)
    late: list[LateSteps] = []
    skipped: bool | None = None
