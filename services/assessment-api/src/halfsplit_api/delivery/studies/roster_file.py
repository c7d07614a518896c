"""A roster's rows as people. No cell is ever quoted in a message, as it might hold a name."""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, cast

from pydantic import ValidationError

from halfsplit_api.delivery.studies.schemas import NewParticipant, RosterFault, RosterProblem
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kit.cell_types import BadCell, Words, one_line
from halfsplit_engine.kit.columns import CellRefused, Column, Columns, Record

MAX_ROWS = 5000
MAX_FILE_BYTES = 5 * 2**20

_YEARS = ("age_years", "years_of_schooling")
_NUMBER_OF_YEARS = re.compile(r"\+?([0-9]{1,3})(?:[.,][0-9]{1,2}|[.,]0+)?\s*([^\W\d]*)\.?")
_EMAIL_ADDRESS = re.compile(r"\S@\S+\.\w")

_MESSAGES: dict[RosterFault, str] = {
    "missing": "It is empty.",
    "not_years": "Give years as a number: an age from 1 to 120, or schooling from 0 to 40.",
    "unknown_gender": "Write female, male or other, or leave it empty.",
    "bad_text": "Use one line of at most 64 characters.",
    "retyped": "The spreadsheet holds a date or another special value here. Format it as text.",
    "email_address": "This looks like an email address. Use nothing that names the person.",
    "extra_cells": "It has more cells than the header. Head every column, and quote commas.",
    "repeated_code": "An earlier row has the same code.",
    "code_taken": "A test-taker outside this study has this code. Give codes a study's own prefix.",
    "enrolled_differently": "This code is enrolled already, with another age or group.",
    "no_form_for_age": "A test in the battery has no form for this age.",
    "too_many_groups": "A study has at most 20 groups.",
}


def problem(row: int, column: str, code: RosterFault) -> RosterProblem:
    return RosterProblem(row=row, column=column, code=code, message=_MESSAGES[code])


@dataclass
class Roster:
    people: dict[int, NewParticipant] = field(default_factory=dict)  # by row
    ignored_columns: list[str] = field(default_factory=list)
    problems: list[RosterProblem] = field(default_factory=list)


def _spellings(kind: str) -> dict[str, list[str]]:
    """Of each meaning, in every language."""
    spellings: dict[str, list[str]] = defaultdict(list)
    for locale in sorted((files(__package__) / "locales").iterdir(), key=str):
        for meaning, each in json.loads(locale.read_bytes())[kind].items():
            spellings[meaning] += each
    return spellings


_HEADINGS = _spellings("columns")
_VALUES = Words(_spellings("values"), asides=r"\W")


def _code(text: str) -> str | None:
    if _EMAIL_ADDRESS.search(text):
        raise BadCell("free of anything that names the person", "email_address")
    return one_line(text) or None


def _label(text: str) -> str | None:
    says_nothing = _VALUES.meaning(text) == "none" or set(text) <= set("-–—.?")
    return None if says_nothing else _code(text)


def _gender(text: str) -> str | None:
    return (label := _label(text)) and (_VALUES.meaning(label) or label)


def _completed_years(text: str) -> int | None:
    if (label := _label(text)) is None:
        return None
    found = _NUMBER_OF_YEARS.fullmatch(label)
    if not found or (found[2] and _VALUES.meaning(found[2]) != "years"):
        raise BadCell("a number of years", "not_years")
    return int(found[1])


def _column(name: str, cell: Callable[[str], object], required: bool = False) -> Column[object]:
    return Column(name, _HEADINGS[name], cell, required, as_typed=True)


_FIELDS = [
    _column("code", _code, required=True),
    _column("age_years", _completed_years, required=True),
    _column("gender", _gender),
    _column("nationality", _label),
    _column("years_of_schooling", _completed_years),
    _column("group", _label),
]
_COLUMNS = Columns(*_FIELDS, code="bad_roster", asides=r"\W")


def read_roster(data: bytes) -> Roster:
    sheets = _COLUMNS.read(data, MAX_ROWS)
    [sheet, *others] = [each for each in sheets if each.table.rows] or sheets[:1]
    if others:
        raise Refused("several_sheets", "More than one sheet holds a roster. Put them into one.")
    roster = Roster(ignored_columns=[*sheet.unread().values()])
    for record in sheet.without_total().records():
        if record.has_extra_cells:  # A name may have slipped into a column that is stored.
            roster.problems.append(problem(record.number, "", "extra_cells"))
        else:
            _read_person(record, roster)
    return roster


def _read_person(record: Record, roster: Roster) -> None:
    values: dict[str, Any] = {}
    faults: dict[str, RosterFault] = {}
    for column in _FIELDS:
        try:
            if (value := record[column]) is not None:
                values[column.name] = value
        except CellRefused as refused:
            faults[column.name] = cast(RosterFault, refused.fault)
    try:
        person = NewParticipant(**values)
    except ValidationError as error:
        for each in error.errors():
            name = str(each["loc"][0])
            faults.setdefault(name, _fault(name, each["type"]))
    if faults:
        roster.problems += [problem(record.number, name, code) for name, code in faults.items()]
    else:
        roster.people[record.number] = person


def _fault(name: str, error_type: str) -> RosterFault:
    if error_type == "missing":
        return "missing"
    return "not_years" if name in _YEARS else "unknown_gender" if name == "gender" else "bad_text"
