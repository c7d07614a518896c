"""The headings of a table of questions: our own, and those of other tools' templates."""

import re
from dataclasses import replace

from halfsplit_api.catalogue.question_files.words import meaning, spellings
from halfsplit_engine.kit.cell_types import as_written
from halfsplit_engine.kit.columns import Column, Columns
from halfsplit_engine.kit.spreadsheets import Table

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
NUMBERED = re.compile(r"([^\W\d_]+(?: [^\W\d_]+)?)[ _-]?([1-9])")  # such as "Option 1"

# "3. Question:", "Answer 1 - max 75 characters", "Answer 3 (Optional)"
_ADVICE = re.compile(r"^\d\. |(?<=\w)(\(s\))?\s+[-–(].*|\(s\)$|:$", re.DOTALL)
_SERIES = ("feedback", "picture", "partial", "wrong")


def _lettered(heading: str) -> str | None:
    """An option's column is its letter, and its feedback's is `feedback A`."""
    if numbered := NUMBERED.fullmatch(heading):
        heading = f"{numbered[1]} {LETTERS[int(numbered[2]) - 1]}"
    lettered = re.fullmatch(r"(?:(.+)[ _-])?\(?([^\W\d_])[).]?", heading)
    if not lettered:
        return None
    name = meaning("columns", lettered[1]) if lettered[1] else "option"
    if name in ("option", "answer"):
        return lettered[2].upper()
    return f"{name} {lettered[2].upper()}" if name in _SERIES else None


def _declared(*left_out: str) -> Columns:
    columns = [
        Column(name, headings, as_written, required=name in ("question", "answer"))
        for name, headings in spellings("columns").items()
        if name not in ("option", "partial", "wrong", *left_out)
    ]
    return Columns(*columns, code="invalid_question", family=_lettered)


COLUMNS = _declared()
WITHOUT_STRUCTURE = _declared("code")  # which may well hold a program


def _bare(heading: str) -> str:
    if len(heading) > 300 or COLUMNS.meaning(heading):
        return heading
    bare = _ADVICE.sub("", heading)
    return bare if COLUMNS.meaning(bare) or meaning("columns", bare) == "wrong" else heading


def _is_socrative(cells: list[str]) -> bool:
    return [it.casefold() for it in cells[:3]] == ["2. question type:", "3. question:", "answer a:"]


def is_header(cells: list[str]) -> bool:
    if COLUMNS.is_header(cells) or _is_socrative(cells):
        return True
    return any("uestion" in it for it in cells[:5]) and COLUMNS.is_header([*map(_bare, cells)])


def in_our_words(table: Table) -> Table:
    if _is_socrative(table.header.cells):
        return _from_socrative(table)
    headings, wrong = list(map(_bare, table.header.cells)), iter(LETTERS)
    for at, heading in enumerate(headings):
        if meaning("columns", heading) == "wrong":
            headings[at] = f"wrong {next(wrong, 'Z')}"
    return replace(table, header=replace(table.header, cells=headings))


def _from_socrative(table: Table) -> Table:
    """Five unheaded columns hold the key's letters, and those further on feed its lists."""
    rows = []
    for row in table.rows:
        cells = [*row.cells, *[""] * 13][:13]
        key = ", ".join(filter(None, cells[7:12]))
        retyped = frozenset(at for at in row.retyped if at < 7)
        rows += [replace(row, cells=[*cells[:7], key, cells[12]], retyped=retyped)] * any(cells[1:])
    headings = ["type", "question", *"ABCDE", "answer", "feedback"]
    return replace(table, header=replace(table.header, cells=headings), rows=rows)
