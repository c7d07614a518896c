from datetime import datetime
from uuid import UUID

from pydantic import Field

from halfsplit_api.analysis.calibrations.schemas import SubjectName
from halfsplit_api.base.fields import Moment
from halfsplit_api.base.jobs.queue import JobStatus
from halfsplit_api.sessions.schemas import NewRevision
from halfsplit_engine.contract.base import Probability, Schema
from halfsplit_engine.contract.jobs import JobRefusal


class NewRescoring(SubjectName, NewRevision):
    """Every ended session of this instrument that the caller sees."""

    since: Moment | None = Field(default=None, description="Created at this time or later.")
    before: Moment | None = Field(default=None, description="Created before this time.")


class RescoringTally(Schema):
    rescored: int = 0
    already: int = Field(default=0, description="Their latest result is under that version.")
    unfit: int = Field(default=0, description="Other questions or time limit, or a damaged record.")


class Rescoring(Schema):
    id: UUID
    request: NewRescoring
    created_at: datetime
    ended_at: datetime | None
    status: JobStatus
    progress: Probability
    tally: RescoringTally
    error: JobRefusal | None
