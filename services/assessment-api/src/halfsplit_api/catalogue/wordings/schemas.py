from typing import Annotated

from pydantic import Field, StringConstraints

from halfsplit_api.base.fields import Name, OneLine
from halfsplit_engine.contract.base import Schema
from halfsplit_engine.contract.instruments.opinions import (
    ScoringKey,
    Wording,
)

StatementText = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300), OneLine
]
LabelText = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40), OneLine
]


class WordingDraft(Schema):
    statements: list[StatementText] = Field(max_length=100, description="One an item, in order.")


class NewWording(WordingDraft):
    name: Name = Field(description="Shown in reports and summaries.")
    labels: list[LabelText] = Field(max_length=100, description="From least agreement to most.")


class CurrentWording(Schema):
    key: ScoringKey
    wording: Wording
