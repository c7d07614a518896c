"""Structures in CSV or XLSX. The header says which kind of table it is."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.files.structures.named import (
    NamedStructure,
    check_item_count,
    naming,
    tidy_name,
)
from halfsplit_engine.kit.spreadsheets import HeaderTest, Row, Table, read_table, unguard_formula
from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.goal_space import GoalSpace
from halfsplit_engine.kst.prerequisites import Prerequisites
from halfsplit_engine.kst.skill_maps import skill_structure
from halfsplit_engine.kst.structure import Booleans, StateList

_MOST_ALTERNATIVES = 32
_HEADINGS = {
    "item": r"items?|questions?|problems?|domanda|quesito|завдання|питання",
    "label": r"|id|code|state|codice|stato|код|стан",
    "prerequisites": r"prerequisit(es?|i|o)|requires|needs|передумов[иа]",
    "skills": r"skills?|abilità|competenz[ae]|навич(ки|ка)|вміння",
    "from": r"from|start",
    "to": r"to|next",
}
_NOTHING = ("", "-", "–", "none", "na", "n/a")
_BITS = {
    **dict.fromkeys(["1", "1.0", "1,0", "1.00", "1,00", "true", "yes", "x"], True),
    **dict.fromkeys(["0", "0.0", "0,0", "0.00", "0,00", "false", "no"], False),
}

# For each item, its alternatives, each with the row that gave each name.
_Lists = dict[str, list[dict[str, int]]]


def _column(header: Sequence[str], *meanings: str) -> int | None:
    for meaning in meanings:
        for at, cell in enumerate(header):
            if re.fullmatch(_HEADINGS[meaning], cell[:40].casefold()):
                return at
    return None


def _names_lists(header: Sequence[str]) -> bool:
    has_names = _column(header, "item", "label") is not None
    return has_names and _column(header, "prerequisites", "skills") is not None


def _table(data: bytes, is_header: HeaderTest) -> Table:
    """A list's header is known by its words, since its rows may be fuller than it is."""
    try:
        table = read_table(data, is_header)
    except Refused as refusal:
        if refusal.code != "no_header":
            raise
        table = read_table(data)
    rows = [row for row in table.rows if row.cells != table.header.cells]
    if not rows:
        raise Refused("bad_structure", "The file needs a header and at least one row below it.")
    return Table(table.header, rows)


def read_sheet(data: bytes) -> NamedStructure:
    table = _table(data, _names_lists)
    header = table.header.cells
    name_at = _column(header, "item", "label")
    needs_at, skills_at = _column(header, "prerequisites"), _column(header, "skills")
    if needs_at is not None and skills_at is not None:
        raise Refused("bad_structure", "Give a column of prerequisites or of skills, not both.")
    if name_at is not None and needs_at is not None:
        return _prerequisites(_lists(table, name_at, needs_at))
    if name_at is not None and skills_at is not None:
        return _skill_lists(_lists(table, name_at, skills_at))
    names, matrix = _bits(table)
    if (item_at := _column(header, "item")) is not None:
        return _skill_map([_name(row, item_at) for row in table.rows], matrix)
    check_item_count(len(names))
    return NamedStructure(names, StateList.distinct(matrix), "states")


def _name(row: Row, at: int) -> str:
    if not row.cells[at] or at in row.retyped:
        fault = "was changed by the spreadsheet" if row.cells[at] else "is missing"
        raise Refused("bad_structure", f"Row {row.number}: the name {fault}.")
    return tidy_name(row.cells[at])


def _bits(table: Table) -> tuple[list[str], Booleans]:
    header = table.header
    if all(cell in ("", "0", "1") for cell in header.cells):
        raise Refused("no_header", f"Row {header.number} holds a state. Put item names above it.")
    item_at = _column(header.cells, "item")
    columns: dict[str, int] = {}
    for at, cell in enumerate(header.cells):
        if not cell and at and any(row.cells[at] for row in table.rows):
            raise Refused("no_header", f"Column {at + 1} has values but no name.")
        # A skill or an item may well be called `id`.
        is_label = _column([cell], "label") is not None and not (cell and _holds_bits(table, at))
        if at != item_at and not is_label and columns.setdefault(cell.casefold(), at) != at:
            raise Refused("duplicate_item", f"{cell} has two columns.")
    # Skill maps are often ticked, with the other cells left empty.
    known = _BITS | ({"": False} if item_at is not None else {})
    rows = []
    for row in table.rows:
        if len(row.cells) > len(header.cells):
            raise Refused("bad_structure", f"Row {row.number} has more cells than the header.")
        rows.append([known.get(row.cells[at].casefold()) for at in columns.values()])
        if None in rows[-1]:
            at = list(columns.values())[rows[-1].index(None)]
            place = f"Row {row.number}, column {header.cells[at]}"
            raise Refused("bad_structure", f"{place}: {row.cells[at][:40]!r} is not 1 or 0.")
    return [tidy_name(header.cells[at]) for at in columns.values()], np.array(rows, dtype=bool)


def _holds_bits(table: Table, at: int) -> bool:
    return all(row.cells[at].casefold() in _BITS for row in table.rows if row.cells[at])


def _lists(table: Table, name_at: int, list_at: int) -> _Lists:
    """A further row for an item adds to what it needs."""
    lists: _Lists = {}
    spelling: dict[str, str] = {}
    is_last = list_at == len(table.header.cells) - 1
    for row in table.rows:
        if list_at in row.retyped or (len(row.cells) > len(table.header.cells) and not is_last):
            advice = "Put the list in quotation marks, in a column formatted as text."
            raise Refused("bad_structure", f"Row {row.number} cannot be read as typed. {advice}")
        name = _name(row, name_at)
        name = spelling.setdefault(name.casefold(), name)
        # A list typed with commas and no quotation marks spills into further cells.
        cell = ",".join(row.cells[list_at : None if is_last else list_at + 1])
        lists[name] = [
            earlier | dict.fromkeys(names, row.number)
            for earlier in lists.get(name, [{}])
            for names in _alternatives(unguard_formula(cell))
        ]
        if len(lists[name]) > _MOST_ALTERNATIVES:
            raise Refused("bad_structure", f"{name} has over {_MOST_ALTERNATIVES} alternatives.")
    return lists


def _alternatives(cell: str) -> Iterator[list[str]]:
    for alternative in " ".join(cell.split()).split(" | "):
        names = map(tidy_name, re.split(r"[,;]", alternative))
        yield [name for name in names if name.casefold() not in _NOTHING]


def _prerequisites(lists: _Lists) -> NamedStructure:
    items = list(lists)
    index = {name.casefold(): item for item, name in enumerate(items)}

    def find(name: str, row: int) -> int:
        if name.casefold() not in index:
            raise Refused(
                "unknown_item",
                f"Row {row}: the prerequisite {name[:40]!r} has no row of its own. Give every "
                "item a row, and put commas or semicolons between prerequisites.",
            )
        return index[name.casefold()]

    needs = [[[find(*pair) for pair in each.items()] for each in lists[name]] for name in items]
    with naming(items):
        return NamedStructure(items, Diagram(Prerequisites(needs)), "prerequisites")


def _skill_lists(lists: _Lists) -> NamedStructure:
    check_item_count(len(lists))
    rows = [(name, [*map(str.casefold, each)]) for name in lists for each in lists[name]]
    skills = list(dict.fromkeys(skill for _, each in rows for skill in each))
    needs = np.array([[skill in each for skill in skills] for _, each in rows], dtype=bool)
    return _skill_map([name for name, _ in rows], needs)


def _skill_map(names: Sequence[str], needs: Booleans) -> NamedStructure:
    spelling = {name.casefold(): name for name in reversed(names)}
    keys = list(dict.fromkeys(map(str.casefold, names)))
    items = [spelling[key] for key in keys]
    with naming(items):
        for row in np.flatnonzero(~needs.any(axis=1)).tolist():
            raise Refused("bad_structure", f"Item {names[row]} needs no skill. Give it one.")
        rows = [keys.index(name.casefold()) for name in names]
        return NamedStructure(items, skill_structure(needs, rows), "skill map")


def read_goal_space(data: bytes, goal: str) -> NamedStructure:
    """A row is one legal move. Every position from which the goal can be reached is a problem."""

    def ends(header: Sequence[str]) -> list[int]:
        found = (_column(header, end) for end in ("from", "to"))
        return [at for at in found if at is not None]

    table = _table(data, lambda header: len(ends(header)) == 2)
    if len(columns := ends(table.header.cells)) < 2:
        raise Refused("no_header", "The moves need the columns `from` and `to`.")
    moves: dict[str, list[str]] = {}
    goal = tidy_name(goal)
    spelling = {goal.casefold(): goal}
    for row in table.rows:
        names = (_name(row, at) for at in columns)
        before, after = (spelling.setdefault(name.casefold(), name) for name in names)
        moves.setdefault(before, []).append(after)
    space = GoalSpace({start: list(dict.fromkeys(onward)) for start, onward in moves.items()}, goal)
    if not space.problems:
        raise Refused("unknown_goal", f"No move leads to the goal {goal!r}.")
    with naming(space.problems):
        diagram = Diagram(space.prerequisites(space.problems))
    return NamedStructure(space.problems, diagram, "goal space")
