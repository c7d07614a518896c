"""Formatted text: blocks of runs, and no deeper. Nothing in it is markup or an address."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from halfsplit_engine.contract.base import Schema, optional

MAX_TEXT = 20_000
MAX_OPTION_TEXT = 4_000
MAX_RUNS = 3_000
MAX_INDENT = 8
MAX_SPAN = 50

Colour = Literal["red", "orange", "green", "blue", "purple"]
Style = Literal[
    "bold",
    "italic",
    "underline",
    "strike",
    "overline",
    "raised",
    "lowered",
    "code",
    "highlight",
    Colour,
]


class QuestionPicture(Schema):
    id: str = Field(min_length=1, max_length=128, description="The API keeps the bytes.")
    alt: str = Field(default="", max_length=MAX_OPTION_TEXT)


class TextRun(Schema):
    """A text, a picture or a recording. Outside `code`, a text may hold TeX."""

    text: str = Field(default="", max_length=MAX_TEXT)
    styles: Annotated[list[Style], Field(max_length=10)] | None = optional()
    picture: QuestionPicture | None = optional()
    audio: QuestionPicture | None = optional("Uploaded and fetched as a picture is.")


Runs = Annotated[list[TextRun], Field(max_length=MAX_RUNS)]


class RichCell(Schema):
    runs: Runs = []
    is_heading: bool | None = optional()
    columns: Annotated[int, Field(ge=2, le=MAX_SPAN)] | None = optional("That it spans.")
    rows: Annotated[int, Field(ge=2, le=MAX_SPAN)] | None = optional()


class RichBlock(Schema):
    kind: Literal["paragraph", "code", "table"] = "paragraph"
    runs: Runs = []
    marker: Annotated[str, Field(min_length=1, max_length=12)] | None = optional(
        "Makes a paragraph an item of a list: `•`, `2.` or `b.`."
    )
    indent: Annotated[int, Field(ge=1, le=MAX_INDENT)] | None = optional()
    rows: list[list[RichCell]] | None = optional("Of a table.")


def runs_in(blocks: list[RichBlock] | None) -> Iterator[TextRun]:
    for block in blocks or ():
        yield from block.runs
        yield from (run for row in block.rows or () for cell in row for run in cell.runs)


def _small(blocks: list[RichBlock]) -> list[RichBlock]:
    runs, rows = list(runs_in(blocks)), [row for block in blocks for row in block.rows or ()]
    if len(runs) > MAX_RUNS or len(rows) + sum(map(len, rows)) > MAX_RUNS:
        raise ValueError(f"a text has at most {MAX_RUNS:,} runs, and as many cells")
    if sum(len(run.text) for run in runs) > MAX_TEXT:
        raise ValueError(f"a text has at most {MAX_TEXT:,} characters")
    return blocks


Rich = Annotated[list[RichBlock], Field(max_length=MAX_RUNS), AfterValidator(_small)]
RICH = "The same text with its formatting. Send it with an empty text, which is then filled in."


class Formatted(Schema):
    text: str = Field(max_length=MAX_TEXT)
    picture: QuestionPicture | None = optional("Shown under the text, unless `rich` shows it.")
    rich: Rich | None = optional(RICH)


def media_in(value: object) -> Iterator[QuestionPicture]:
    """Each picture and recording, once for each place that holds it."""
    if isinstance(value, QuestionPicture):
        yield value
    elif isinstance(value, list | Schema):
        for inner in value if isinstance(value, list) else vars(value).values():
            if inner and not isinstance(inner, str):
                yield from media_in(inner)
