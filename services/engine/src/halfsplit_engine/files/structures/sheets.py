"""Structures in CSV or XLSX. The header says which kind of table it is."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.files.headings import NOTES
from halfsplit_engine.files.structures.named import NamedStructure, check_item_count, naming
from halfsplit_engine.kit.cell_types import BadCell, flag, name_key, tidy_name
from halfsplit_engine.kit.columns import Column, Columns, Record, Sheet
from halfsplit_engine.kit.spreadsheets import read_table, unguard_formula
from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.goal_space import GoalSpace
from halfsplit_engine.kst.prerequisites import Prerequisites
from halfsplit_engine.kst.skill_maps import skill_structure
from halfsplit_engine.kst.structure import Booleans, StateList

_MOST_ALTERNATIVES = 32
_NOTHING = ("", "-", "–", "none", "na", "n/a")

# For each item, its alternatives, each with the row that gave each name.
_Lists = dict[str, list[dict[str, int]]]


def _name(text: str) -> str:
    if not text:
        raise BadCell("a name")
    return tidy_name(text)


def _alternatives(text: str) -> Iterator[list[str]]:
    for alternative in " ".join(text.split()).split(" | "):
        names = map(tidy_name, re.split(r"[,;]", alternative))
        yield [name for name in names if name.lower() not in _NOTHING]


_ITEM = Column(
    "item",
    [
        *("item", "items", "question", "questions", "problem", "problems"),
        *("domanda", "quesito", "завдання", "питання"),
    ],
    _name,
    as_typed=True,
)
# R leaves the heading of its row names empty.
_LABEL = Column(
    "label", ["id", "code", "state", "codice", "stato", "код", "стан", ""], _name, as_typed=True
)
_PREREQUISITES = Column(
    "prerequisites",
    [
        *("prerequisites", "prerequisite", "requires", "needs"),
        *("prerequisiti", "prerequisito", "передумови", "передумова"),
    ],
    _alternatives,
)
_SKILLS = Column(
    "skills",
    ["skills", "skill", "abilità", "competenze", "competenza", "навички", "навичка", "вміння"],
    _alternatives,
)
_COLUMNS = Columns(
    _ITEM, _LABEL, _PREREQUISITES, _SKILLS, NOTES, code="bad_structure", repeats="leftmost"
)

_FROM = Column("from", ["from", "start"], _name, required=True, as_typed=True)
_TO = Column("to", ["to", "next"], _name, required=True, as_typed=True)
_MOVES = Columns(_FROM, _TO, code="bad_structure", repeats="leftmost")


def _names_lists(cells: Sequence[str]) -> bool:
    found = _COLUMNS.among(cells)
    return bool(found & {"item", "label"} and found & {"prerequisites", "skills"})


def _records(sheet: Sheet) -> list[Record]:
    if not (records := list(sheet.records())):
        raise Refused("bad_structure", "The file needs a header and at least one row below it.")
    return records


def read_sheet(data: bytes) -> NamedStructure:
    try:  # A list's header is known by its words, since its rows may be fuller than it is.
        table = read_table(data, _names_lists)
    except Refused as refusal:
        if refusal.code != "no_header":
            raise
        table = read_table(data)
    sheet = _COLUMNS.match(table)
    records, names = _records(sheet), _ITEM if _ITEM in sheet else _LABEL
    if _PREREQUISITES in sheet and _SKILLS in sheet:
        raise Refused("bad_structure", "Give a column of prerequisites or of skills, not both.")
    if names in sheet and _PREREQUISITES in sheet:
        return _prerequisites(_lists(records, names, _PREREQUISITES))
    if names in sheet and _SKILLS in sheet:
        return _skill_lists(_lists(records, names, _SKILLS))
    headings, matrix = _bits(sheet, records)
    if _ITEM in sheet:
        return _skill_map([record[_ITEM] for record in records], matrix)
    check_item_count(len(headings))
    return NamedStructure(headings, StateList.distinct(matrix), "states")


@lru_cache(64)
def _bit(text: str) -> bool | None:
    try:
        return text in ("x", "X") or flag(text)
    except BadCell:
        return None


def _bits(sheet: Sheet, records: Sequence[Record]) -> tuple[list[str], Booleans]:
    header = sheet.table.header
    if all(cell in ("", "0", "1") for cell in header.cells):
        raise Refused("no_header", f"Row {header.number} holds a state. Put item names above it.")
    # A skill or an item may well be called `id`.
    labels = {
        at
        for at, cell in enumerate(header.cells)
        if _COLUMNS.meaning(cell) in (_LABEL.name, NOTES.name) and not _holds_bits(records, at)
    }
    columns = sheet.own_columns(labels | {sheet.places.get(_ITEM.name, -1)})
    # Skill maps are often ticked, with the other cells left empty.
    empty = False if _ITEM in sheet else None
    rows = []
    for record in records:
        record.check_width()
        cells = record.row.cells
        rows.append([_bit(cells[at]) if cells[at] else empty for at in columns])
        if None in rows[-1]:
            at = list(columns)[rows[-1].index(None)]
            place = f"Row {record.number}, column {columns[at]}"
            raise Refused("bad_structure", f"{place}: {cells[at][:40]!r} is not 1 or 0.")
    return [*map(tidy_name, columns.values())], np.array(rows, dtype=bool)


def _holds_bits(records: Sequence[Record], at: int) -> bool:
    cells = (record.row.cells[at] for record in records)
    return all(_bit(cell) is not None for cell in cells if cell)


def _lists(
    records: Sequence[Record], names: Column[str], listed: Column[Iterator[list[str]]]
) -> _Lists:
    """A further row for an item adds to what it needs."""
    lists: _Lists = {}
    spelling: dict[str, str] = {}
    sheet = records[0].sheet
    at = sheet.places[listed.name]
    is_last = at == len(sheet.table.header.cells) - 1
    for record in records:
        if record.is_retyped(listed.name) or (record.has_extra_cells and not is_last):
            advice = "Put the list in quotation marks, in a column formatted as text."
            raise Refused("bad_structure", f"Row {record.number} cannot be read as typed. {advice}")
        name = record[names]
        name = spelling.setdefault(name_key(name), name)
        # A list typed with commas and no quotation marks spills into further cells.
        cell = unguard_formula(",".join(record.row.cells[at : None if is_last else at + 1]))
        lists[name] = [
            earlier | dict.fromkeys(each, record.number)
            for earlier in lists.get(name, [{}])
            for each in listed.cell(cell)
        ]
        if len(lists[name]) > _MOST_ALTERNATIVES:
            raise Refused("bad_structure", f"{name} has over {_MOST_ALTERNATIVES} alternatives.")
    return lists


def _prerequisites(lists: _Lists) -> NamedStructure:
    items = list(lists)
    index = {name_key(name): item for item, name in enumerate(items)}

    def find(name: str, row: int) -> int:
        if name_key(name) not in index:
            raise Refused(
                "unknown_item",
                f"Row {row}: the prerequisite {name[:40]!r} has no row of its own. Give every "
                "item a row, and put commas or semicolons between prerequisites.",
            )
        return index[name_key(name)]

    needs = [[[find(*pair) for pair in each.items()] for each in lists[name]] for name in items]
    with naming(items):
        return NamedStructure(items, Diagram(Prerequisites(needs)), "prerequisites")


def _skill_lists(lists: _Lists) -> NamedStructure:
    check_item_count(len(lists))
    rows = [(name, [*map(name_key, each)]) for name in lists for each in lists[name]]
    skills = list(dict.fromkeys(skill for _, each in rows for skill in each))
    needs = np.array([[skill in each for skill in skills] for _, each in rows], dtype=bool)
    return _skill_map([name for name, _ in rows], needs)


def _skill_map(names: Sequence[str], needs: Booleans) -> NamedStructure:
    spelling = {name_key(name): name for name in reversed(names)}
    keys = list(dict.fromkeys(map(name_key, names)))
    items = [spelling[key] for key in keys]
    with naming(items):
        for row in np.flatnonzero(~needs.any(axis=1)).tolist():
            raise Refused("bad_structure", f"Item {names[row]} needs no skill. Give it one.")
        rows = [keys.index(name_key(name)) for name in names]
        return NamedStructure(items, skill_structure(needs, rows), "skill map")


def read_goal_space(data: bytes, goal: str) -> NamedStructure:
    """A row is one legal move. Every position from which the goal can be reached is a problem."""
    records = _records(_MOVES.read(data)[0])
    moves: dict[str, list[str]] = {}
    goal = tidy_name(goal)
    spelling = {name_key(goal): goal}
    for record in records:
        names = record[_FROM], record[_TO]
        before, after = (spelling.setdefault(name_key(name), name) for name in names)
        moves.setdefault(before, []).append(after)
    space = GoalSpace({start: list(dict.fromkeys(onward)) for start, onward in moves.items()}, goal)
    if not space.problems:
        raise Refused("unknown_goal", f"No move leads to the goal {goal!r}.")
    with naming(space.problems):
        diagram = Diagram(space.prerequisites(space.problems))
    return NamedStructure(space.problems, diagram, "goal space")
