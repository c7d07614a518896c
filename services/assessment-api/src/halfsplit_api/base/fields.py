"""Field types and paging that every subject shares."""

import unicodedata
from datetime import MAXYEAR, MINYEAR, datetime
from functools import cache
from typing import Annotated, Generic, TypeVar
from zoneinfo import available_timezones

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, StringConstraints

from halfsplit_engine.contract.base import Schema

Entry = TypeVar("Entry")

# Overrides and isolates would reorder the text that follows them on a screen or in a PDF.
_DIRECTION_MARKS = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def _one_line(text: str) -> str:
    for character in text:
        if unicodedata.category(character) in ("Cc", "Zl", "Zp") or character in _DIRECTION_MARKS:
            raise ValueError(f"must not hold the control character U+{ord(character):04X}")
    return unicodedata.normalize("NFC", text)


def _paragraphs(text: str) -> str:
    return "\n".join(_one_line(line.expandtabs(1)).rstrip() for line in text.strip().splitlines())


_time_zones = cache(available_timezones)


def _known_time_zone(name: str) -> str:
    if name not in _time_zones():
        raise ValueError("must be an IANA time zone, such as Europe/Rome")
    return name


def _convertible(moment: datetime) -> datetime:
    if moment.year in (MINYEAR, MAXYEAR):  # its time in UTC might not exist
        raise ValueError("is too far from today")
    return moment


Moment = Annotated[AwareDatetime, AfterValidator(_convertible)]
TimeZone = Annotated[str, AfterValidator(_known_time_zone)]
OneLine = AfterValidator(_one_line)
Paragraphs = AfterValidator(_paragraphs)
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=120), OneLine
]


class Paging(BaseModel):
    limit: int = Field(default=50, ge=1, le=200)
    offset: int = Field(default=0, ge=0, le=2**31 - 1)


class Page(Schema, Generic[Entry]):
    items: list[Entry]
    total: int = Field(description="Matching entries on all pages.")
    unreadable: int = Field(default=0, description="Damaged entries left out of this page.")
