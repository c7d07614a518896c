from pydantic import Field

from halfsplit_engine.contract.base import Schema
from halfsplit_reporting.schemas import Section, Series


class History(Schema):
    series: list[Series] = Field(description="One for each instrument that has a main score.")
    speed_series: list[Series] = Field(default=[], description="The same for each task's speed.")
    sections: list[Section] = Field(description="The same in words, where there is a comparison.")
    unreadable: int = Field(default=0, description="Damaged sessions that are left out.")
