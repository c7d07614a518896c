from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

from pydantic import AfterValidator, BaseModel, Field

from halfsplit_engine.contract.base import Language

_time_zones = cache(available_timezones)


def _known_time_zone(name: str) -> str:
    if name not in _time_zones():
        raise ValueError("must be an IANA time zone, such as Europe/Rome")
    return name


TimeZone = Annotated[str, AfterValidator(_known_time_zone)]


class ReportQuery(BaseModel):
    language: Language | None = Field(default=None, description="The reader's own, unless given.")
    time_zone: TimeZone = Field(default="UTC", description="An IANA name, for the dates shown.")


class RevisionQuery(ReportQuery):
    revision: int | None = Field(
        default=None, ge=1, description="1 is the result as first stored. The latest, unless given."
    )
