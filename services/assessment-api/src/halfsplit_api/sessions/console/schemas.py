from datetime import datetime
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import BaseModel, Field, StringConstraints, model_validator

from halfsplit_api.base.fields import Paragraphs
from halfsplit_api.sessions.schemas import Status
from halfsplit_engine.contract.base import JsonObject, Schema
from halfsplit_engine.contract.results import Counts
from halfsplit_engine.contract.steps import Item, SkipReason
from halfsplit_reporting.schemas import Behaviour, ObservationFacts

ItemId = Annotated[str, StringConstraints(min_length=1, max_length=200)]
NoteText = Annotated[str, StringConstraints(max_length=1000), Paragraphs]


class Screen(Schema):
    """What the test-taker sees, which can be an item behind the server."""

    item_id: ItemId | None = Field(default=None, description="The last that appeared.")
    stage: Literal["open", "feedback", "between", "hidden"]


class Command(Schema):
    """The device takes it as a step of its own, so that its times stay true."""

    action: Literal["pause", "resume", "skip", "proceed"]
    item_id: ItemId | None = Field(default=None, description="`skip` and `proceed` need it open.")
    reason: SkipReason | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.action in ("skip", "proceed") and self.item_id is None:
            raise ValueError(f"`{self.action}` needs `item_id`")
        if self.action == "skip" and self.reason is None:
            raise ValueError("`skip` needs `reason`")
        return self


class SentCommand(Command):
    id: UUID


class ScreenReply(Schema):
    status: Status
    watched: bool = Field(description="A console is open, so report again within half a second.")
    command: SentCommand | None = Field(description="Repeated for some seconds. Take it once.")


class ConsoleQuery(BaseModel):
    known_seq: int = Field(
        default=0, ge=0, description="With today's `seq`, `progress` is left out."
    )


class TestProgress(Schema):
    item: Item | None = Field(description="The one that the server has open.")
    counts: Counts
    records: list[JsonObject] = Field(description="The latest of the result's own, oldest first.")
    earlier_records: int


class Console(Schema):
    seq: int
    status: Status
    paused: bool
    screen: Screen | None = Field(description="None if the device has not reported lately.")
    progress: TestProgress | None


class NewObservation(Schema):
    behaviour: Behaviour | None = None
    text: NoteText = Field(default="", description="Write no names.")
    item_id: ItemId | None = Field(default=None, description="The item that was on screen.")

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.behaviour or self.text):
            raise ValueError("an observation needs `behaviour` or `text`")
        return self


class AddedObservation(Schema):
    id: UUID


class ObservationChange(Schema):
    text: NoteText


class Observation(ObservationFacts):
    id: UUID
    created_at: datetime
    author: str | None = Field(description="None if it was made on the test-taker's device.")
