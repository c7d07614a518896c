"""A description in a file is the passage of the questions after it."""

from dataclasses import dataclass, field

from pydantic import Field

from halfsplit_api.catalogue.banks.formatting import Json
from halfsplit_api.catalogue.banks.images import Raster
from halfsplit_api.catalogue.question_files.markup import Rich
from halfsplit_api.catalogue.question_files.notices import Place
from halfsplit_engine.contract.base import Schema

SHORTEST = 40  # characters. Less is a heading.


class PassageRead(Schema):
    number: int = Field(description="For `without_passages`.")
    place: Place
    text: str = Field(description="Its start.")
    questions: int = Field(default=0, description="That follow it.")
    is_used: bool


@dataclass
class OpenPassage:
    read: PassageRead
    rich: Rich
    fields: Json | None = None  # None if it could not be read
    pictures: dict[str, Raster] = field(default_factory=dict)
    followers: int = 0
