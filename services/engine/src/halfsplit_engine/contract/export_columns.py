"""How an instrument's results become tables."""

from typing import Literal

from pydantic import Field

from halfsplit_engine.contract.base import Schema

Kind = Literal["text", "integer", "number", "boolean", "json"]
# A key, an index, or the list's entry whose field has a value.
PathStep = str | int | tuple[str, str]


class Variable(Schema):
    name: str
    kind: Kind
    description: str
    values: list[str] = Field(default=[], description="All that it can take, if they are few.")
    path: list[PathStep] = Field(default=[], description="From the object that a row stands for.")


class Layout(Schema):
    instrument: str
    prefix: str = Field(description="Equal for instruments whose results have the same fields.")
    findings: list[Variable] = Field(description="Of the result. True only of a valid session.")
    circumstances: list[Variable] = Field(description="Of the result. True of any session.")
    records: list[Variable]
    record_parts: dict[str, list[Variable]] = Field(description="Lists in a record, by field.")
    breakdowns: dict[str, list[Variable]] = Field(description="Lists in the result, by field.")
