from pydantic import BaseModel, Field

from halfsplit_api.base.fields import TimeZone
from halfsplit_engine.contract.base import Language


class ReportQuery(BaseModel):
    language: Language | None = Field(default=None, description="The reader's own, unless given.")
    time_zone: TimeZone = Field(default="UTC", description="An IANA name, for the dates shown.")


class RevisionQuery(ReportQuery):
    revision: int | None = Field(
        default=None, ge=1, description="1 is the result as first stored. The latest, unless given."
    )
