"""A roster's rows as people. No cell is ever quoted in a message, as it might hold a name."""

import json
import re
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic import ValidationError

from halfsplit_api.delivery.studies.schemas import NewParticipant, RosterFault, RosterProblem
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kit.spreadsheets import Row, Table, read_tables, unguard_formula

MAX_ROWS = 5000
MAX_FILE_BYTES = 5 * 2**20

_REQUIRED = ("code", "age_years")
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


def _plain(spelling: str) -> str:
    return "".join(filter(str.isalnum, spelling.casefold()))


@cache
def _meanings(kind: str) -> dict[str, str]:
    """Each spelling in any language, and what it stands for."""
    locales = (files("halfsplit_api.delivery.studies") / "locales").iterdir()
    return {
        _plain(spelling): meaning
        for locale in locales
        for meaning, spellings in json.loads(locale.read_bytes())[kind].items()
        for spelling in spellings
    }


def _field_of(heading: str) -> str | None:
    return _meanings("columns").get(_plain(heading))


def _is_header(cells: list[str]) -> bool:
    return set(_REQUIRED) <= set(map(_field_of, cells))


def _only_table(data: bytes) -> Table:
    try:
        tables = list(read_tables(data, _is_header, MAX_ROWS))
    except Refused as error:
        if error.code != "no_header":
            raise
        raise Refused("no_header", "No row has both the headings code and age.") from error
    filled = [table for table in tables if table.rows]
    if len(filled) > 1:
        raise Refused("several_sheets", "More than one sheet holds a roster. Put them into one.")
    return (filled or tables)[0]


def read_roster(data: bytes) -> Roster:
    table, roster = _only_table(data), Roster()
    places: dict[str, int] = {}
    for place, heading in enumerate(table.header.cells):
        if (name := _field_of(heading)) is None:
            if heading or any(row.cells[place] for row in table.rows):
                roster.ignored_columns.append(heading or f"#{place + 1}")
        elif places.setdefault(name, place) != place:
            both = f"Columns {places[name] + 1} and {place + 1}"
            raise Refused("repeated_column", f"{both} both give {name}. Rename or remove one.")
    for row in table.rows:
        if len(row.cells) > len(table.header.cells):
            # Its cells may have slipped sideways, and a name into a column that is stored.
            roster.problems.append(problem(row.number, "", "extra_cells"))
        elif row.cells != table.header.cells:
            _read_row(row, places, roster)
    return roster


def _read_row(row: Row, places: dict[str, int], roster: Roster) -> None:
    values: dict[str, Any] = {}
    faults: dict[str, RosterFault] = {}
    for name, place in places.items():
        text = " ".join(unguard_formula(row.cells[place]).split())
        meaning = _meanings("values").get(_plain(text))
        if not text or (name != "code" and (meaning == "none" or set(text) <= set("-–—.?"))):
            continue
        if place in row.retyped:
            faults[name] = "retyped"
        elif _EMAIL_ADDRESS.search(text):
            faults[name] = "email_address"
        elif name in _YEARS:
            values[name] = _completed_years(text)
        else:
            values[name] = meaning or text if name == "gender" else text
    try:
        person = NewParticipant(**values)
    except ValidationError as error:
        for each in error.errors():
            name = str(each["loc"][0])
            faults.setdefault(name, _fault(name, each["type"]))
    if faults:
        roster.problems += [problem(row.number, name, code) for name, code in faults.items()]
    else:
        roster.people[row.number] = person


def _completed_years(text: str) -> int | str:
    """The text itself if it is no number of years, for the schema to refuse."""
    found = _NUMBER_OF_YEARS.fullmatch(text)
    is_years = found and (not found[2] or _meanings("values").get(_plain(found[2])) == "years")
    return int(found[1]) if found and is_years else text


def _fault(name: str, error_type: str) -> RosterFault:
    if error_type == "missing":
        return "missing"
    return "not_years" if name in _YEARS else "unknown_gender" if name == "gender" else "bad_text"
