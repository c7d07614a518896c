"""Short ways to build the blocks of a report."""

from collections.abc import Iterable, Sequence
from typing import Literal

from halfsplit_engine.contract.results import Severity
from halfsplit_reporting.schemas import (
    Block,
    Cell,
    ChartBlock,
    FlagBlock,
    Picture,
    TableBlock,
    TableColumn,
    TextBlock,
)
from halfsplit_reporting.wording import Wording


def text(*sentences: str, style: Literal["lead", "body", "small"] = "body") -> Block:
    return Block(kind="text", text=TextBlock(text=" ".join(sentences), style=style))


def point(*sentences: str) -> Block:
    """One entry of a list."""
    return Block(kind="text", text=TextBlock(text=" ".join(sentences), style="point"))


def paragraphs(written: str) -> list[Block]:
    return [text(line) for line in written.splitlines() if line.strip()]


def chart(caption: str, picture: Picture, wide: bool = False) -> Block:
    return Block(kind="chart", chart=ChartBlock(caption=caption, picture=picture, wide=wide))


def notice(say: Wording, code: str, severity: Severity, sentence: str) -> Block:
    labelled = f"{say(f'severity.{severity}')}: {sentence}"
    return Block(kind="flag", flag=FlagBlock(code=code, severity=severity, text=labelled))


def figures(title: str) -> TableColumn:
    """A column of numbers."""
    return TableColumn(title=title, align="end")


def table(
    caption: str, columns: Sequence[str | TableColumn], rows: Iterable[Sequence[str | Cell]]
) -> Block:
    content = TableBlock(
        caption=caption,
        columns=[TableColumn(title=each) if isinstance(each, str) else each for each in columns],
        rows=[[Cell(text=each) if isinstance(each, str) else each for each in row] for row in rows],
    )
    return Block(kind="table", table=content)
