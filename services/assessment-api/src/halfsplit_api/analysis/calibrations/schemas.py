from datetime import datetime
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import Field, StrictBool, model_validator

from halfsplit_api.base.fields import Moment, Page, Paging
from halfsplit_api.base.jobs.queue import JobStatus
from halfsplit_api.catalogue.banks.schemas import VersionNumber
from halfsplit_api.catalogue.instruments.schemas import InstrumentVersion
from halfsplit_engine.contract.base import Probability, Schema
from halfsplit_engine.contract.calibration import CalibrationPhase
from halfsplit_engine.contract.definitions import Family
from halfsplit_engine.contract.instruments.quiz.bank import ItemModel
from halfsplit_engine.contract.jobs import CalibrationOutcome, JobRefusal

Identifier = Annotated[str, Field(max_length=64, pattern=r"^[ -~]+$")]


class SubjectName(Schema):
    """What is calibrated: one form of a built-in instrument, or a published quiz."""

    instrument: Identifier
    form: Identifier | None = Field(
        default=None, description="Needed if a built-in instrument has several. Not for a quiz."
    )


class CalibrationSubject(Schema):
    instrument: str
    form: str | None
    title: str | None = Field(description="A quiz's own.")
    family: Family
    takes_files: bool
    takes_model: bool = Field(description="Whether a fit may name another `model`.")
    people: int = Field(description="Who have completed it, validly or not.")
    version: InstrumentVersion = Field(description="The one that new sessions use.")


class SessionSelection(Schema):
    """One valid session is taken from each person."""

    turn: Literal["first", "latest"] = "first"
    since: Moment | None = None
    before: Moment | None = None
    include_stopped: StrictBool = False
    include_practised: StrictBool = Field(
        default=False, description="People who had feedback on its items in an earlier session."
    )

    @model_validator(mode="after")
    def _spans_some_time(self) -> Self:
        if self.since and self.before and self.since >= self.before:
            raise ValueError("`since` must be earlier than `before`")
        return self


class FitRequest(SubjectName):
    model: ItemModel | None = Field(default=None, description="A quiz keeps its own unless given.")


class NewCalibration(FitRequest):
    sessions: SessionSelection = SessionSelection()


class PeopleTally(Schema):
    """What became of each person who had a session in the selection."""

    used: int = 0
    invalid: int = 0
    practised: int = 0
    over_limit: int = Field(default=0, description="The most recent are taken first.")


class Calibration(Schema):
    id: UUID
    instrument: str
    form: str | None
    title: str | None
    created_by: UUID | None
    created_at: datetime
    ended_at: datetime | None
    base_version: int = Field(description="The version whose parameters are the `old` ones.")
    model: ItemModel | None
    sessions: SessionSelection | None = Field(description="None for an uploaded file.")
    status: JobStatus
    phase: CalibrationPhase | None
    progress: Probability
    tally: PeopleTally | None
    outcome: CalibrationOutcome | None = Field(description="Once it is `done`.")
    error: JobRefusal | None = Field(description="Once it has `failed`.")
    published_version: int | None = Field(description="The version that it first became.")


class CalibrationPage(Page[Calibration]):
    pass


class CalibrationQuery(Paging):
    instrument: Identifier | None = None
    form: Identifier | None = None


class Publication(Schema):
    accept_concerns: StrictBool = False


class Restoration(SubjectName):
    parameters_of: VersionNumber = Field(description="An earlier version. 1 has the defaults.")
