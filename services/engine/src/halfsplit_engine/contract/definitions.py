"""What an instrument offers, and what a session pins."""

import datetime
import hashlib
from typing import Literal

from pydantic import Field

from halfsplit_engine.contract import large_json
from halfsplit_engine.contract.base import JsonObject, Language, Respondent, Schema, optional
from halfsplit_engine.contract.formats import FORMAT, STAMP

Family = Literal["test", "task", "quiz", "questionnaire", "training"]


class FormInfo(Schema):
    name: str
    min_age: int = 0
    max_age: int | None = None
    item_count: int

    def suits(self, age_years: int) -> bool:
        return self.min_age <= age_years and (self.max_age is None or age_years <= self.max_age)


class Column(Schema):
    name: str
    description: str


class InstrumentInfo(Schema):
    name: str
    title: str | None = optional("A published quiz's own.")
    family: Family
    forms: list[FormInfo]
    policies: list[str] = Field(description="The first is the default.")
    respondents: list[Respondent] | None = optional(
        "For its option `respondent`, the default first."
    )
    columns: list[Column] = Field(description="The fields of each of a result's `records`.")


class CalibrationNote(Schema):
    """Where a definition's parameters came from."""

    people: int = Field(ge=1)
    date: datetime.date
    method: str = Field(description="The model that was fitted, such as `2pl` or `blim`.")


class Definition(Schema):
    """Items and parameters of one form. Immutable: any change has another hash."""

    instrument: str
    version: str
    form: str
    content: JsonObject
    calibration: CalibrationNote | None = optional("Left out of one that was never fitted here.")

    def stored(self) -> bytes:
        fields = self.model_dump(mode="json", exclude={"content"})
        return large_json.canonical_bytes({STAMP: FORMAT, **fields, "content": self.content})

    def content_hash(self) -> str:
        """What it would be stored under. One that was read keeps the hash that it was read by."""
        return hash_of(self.stored())


def hash_of(stored: bytes) -> str:
    return hashlib.sha256(stored).hexdigest()


class Setup(Schema):
    """What one session fixes beside its definition. The seed is secret."""

    seed: int = Field(ge=0, lt=2**128)
    policy: str
    tutorial: bool = True
    language: Language = "en"
    options: JsonObject = Field(default={}, description="Checked by the instrument.")
    shares_practice: bool = Field(
        default=True, description="Its practice items may look like other sessions'."
    )
    unreached_are_wrong: bool = Field(default=True, description="In an exam that is cut short.")
