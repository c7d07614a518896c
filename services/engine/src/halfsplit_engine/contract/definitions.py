"""What an instrument offers, and what a session pins."""

import datetime
import hashlib
from typing import Literal

from pydantic import Field

from halfsplit_engine.contract import large_json
from halfsplit_engine.contract.base import JsonObject, Language, Schema, optional

# Raised whenever the same definition, set-up and log would give another result.
ENGINE_VERSION = 1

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

    def canonical_json(self) -> str:
        fields = self.model_dump(mode="json", exclude={"content"})
        return large_json.canonical({**fields, "content": self.content})

    def content_hash(self) -> str:
        return hashlib.sha256(self.canonical_json().encode()).hexdigest()


class Setup(Schema):
    """What one session fixes beside its definition. The seed is secret."""

    seed: int = Field(ge=0, lt=2**128)
    policy: str
    tutorial: bool = True
    language: Language = "en"
    options: JsonObject = Field(default={}, description="Checked by the instrument.")
    engine_version: int = ENGINE_VERSION
