"""A questionnaire in a spreadsheet, a row an item, and back."""

import re
from collections.abc import Sequence
from typing import Any

from halfsplit_api.catalogue.question_files.choices import (
    Option,
    read_choices,
    without_points,
    write_points,
    write_sheet_choices,
)
from halfsplit_api.catalogue.question_files.collecting import ImportedBank
from halfsplit_api.catalogue.question_files.entry import Entry
from halfsplit_api.catalogue.question_files.notices import Place, Skip, notice
from halfsplit_api.catalogue.question_files.parameter_columns import ParameterColumns
from halfsplit_api.catalogue.question_files.parameter_table import parameter_cells
from halfsplit_api.catalogue.question_files.spreadsheet import skip_if_retyped
from halfsplit_api.catalogue.question_files.words import meaning, spellings
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.bank import ItemModel
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.contract.instruments.quiz.unkeyed import MAX_ITEMS, Asking
from halfsplit_engine.kit import logic
from halfsplit_engine.kit.cell_types import BadCell, as_written, decimal, name_key
from halfsplit_engine.kit.columns import Column, Columns, Record
from halfsplit_engine.kit.spreadsheets import read_tables, write_csv

_NAMED = spellings("item_columns")
_COLUMNS = Columns(
    *(
        Column(name, headings, as_written, required=name == "question")
        for name, headings in _NAMED.items()
    ),
    code="invalid_question",
)
_AS_TYPED = ("heading", "note", "matrix", "form", "show_if")
_WORDINGS = ("parent", "teacher", "other")


def _listed(cell: str) -> list[str]:
    return [name.strip() for name in re.split(r"[,;]", cell) if name.strip()]


def _word(record: Record, column: str, group: str) -> str | None:
    cell = record.text(column).removesuffix(".")
    if (group, cell.lower()) == ("switch", "x"):
        return "yes"
    if (found := meaning(group, cell)) is None and cell:
        raise Skip("unknown_value", cell)
    return found


def _figure(record: Record, column: str) -> float | None:
    try:
        return decimal(record.text(column)) if record.text(column) else None
    except BadCell:
        raise Skip("not_a_number", record.text(column)) from None


def _options(entry: Entry, record: Record, cell: str, kind: str) -> list[Option]:
    options = read_choices(cell, may_lack_codes=True)
    if kind == "rating" and all(option.get("value") is None for option in options):
        entry.warn("points_assumed")
        options = [option | {"value": points} for points, option in enumerate(options)]
    if kind == "choice" or (kind == "checklist" and not record.text("scale")):
        options = without_points(options)
    elif kind == "checklist" and "{" not in cell:  # Its codes only number the boxes.
        options = [option | {"value": 1} for option in options]
    _flag(options, record.text("flag"))
    return options


def _flag(options: list[Option], cell: str) -> None:
    """By code, or else by text, which may have a comma of its own."""
    known = {
        name_key(option[name]): option
        for name in ("text", "code")
        for option in reversed(options)
        if option.get(name)
    }
    for part in cell.split(";"):
        for named in [part] if name_key(part) in known else _listed(part):
            if name_key(named) not in known:
                raise Skip("answer_not_found", named)
            known[name_key(named)]["flagged"] = True


def _read_row(entry: Entry, record: Record, options_above: str, scales: dict[str, str]) -> None:
    """`scales` gathers each name's first spelling, since another would split its sum."""
    if record.has_extra_cells:
        raise Skip("extra_cells")
    skip_if_retyped(record)
    if not record.text("question"):
        raise Skip("no_text")
    if _word(record, "identifier", "switch") == "yes":
        raise Skip("identifier")
    kind, cell = _word(record, "kind", "item_kinds") or "rating", record.text("options")
    wordings = {name: record.text(name) for name in _WORDINGS if record.text(name)}
    asking: dict[str, Any] = {name: record.text(name) or None for name in _AS_TYPED}
    asking |= {name: _figure(record, name) for name in ("low", "high", "step")}
    asking |= {
        "is_optional": _word(record, "optional", "switch") == "yes",
        "is_reversed": _word(record, "reversed", "switch") == "yes",
        "scales": [scales.setdefault(name_key(it), it) for it in _listed(record.text("scale"))],
        "wordings": wordings or None,
    }
    try:
        logic.parse(asking["show_if"] or "true")
    except logic.BadLogic as error:
        raise Skip("bad_logic", error.at) from None
    entry.fields.update(kind=kind, text=record.text("question"), asking=asking)
    entry.fields.update({name: record.text(name) for name in ("code", "topic")})
    entry.fields.update({name: _listed(record.text(name)) for name in ("tags", "enemies")})
    if kind == "slider":
        asking["labels"] = [label.strip() for label in cell.split("|") if label.strip()]
    elif cell or kind in ("rating", "choice", "checklist"):
        entry.fields["options"] = _options(entry, record, cell or options_above, kind)


def read_items(data: bytes, bank: ImportedBank) -> None:
    """A table with answers is a quiz's, and has been tried before this."""

    def is_header(cells: list[str]) -> bool:
        found = _COLUMNS.among(cells)
        return "question" in found and (
            "options" in found or (bank.is_questionnaire and "kind" in found)
        )

    table, *others = read_tables(data, bank.noting_titles(is_header), MAX_ITEMS)
    if others:
        raise Refused("several_tables", "Several sheets hold a questionnaire. Keep only one.")
    bank.is_questionnaire, options_above, scales = True, "", dict[str, str]()
    reading = bank.reading.model_copy(update={"letters": "parameters"})
    parameters = ParameterColumns.of(table, reading, _COLUMNS.meaning)
    sheet = _COLUMNS.match(parameters.without_them() if parameters else table)
    top = Place(unit="row", number=table.header.number, part=table.sheet)
    bank.warnings += [notice("column_ignored", top, "", it) for it in sheet.unread().values()]
    for record in sheet.records():
        place = top.model_copy(update={"number": record.number})
        with bank.entry(place, record.text("question"), lambda _: None) as entry:
            _read_row(entry, record, options_above, scales)
            if parameters:
                entry.fields["parameters"] = parameters.read(parameters.rows[record.number])
        if meaning("item_kinds", record.text("kind")) != "slider":
            options_above = record.text("options") or options_above
    if parameters:
        bank.note_parameters(parameters)


def _cells(item: Question, model: ItemModel | None) -> dict[str, str | float | None]:
    asking = item.asking or Asking()
    flagged = (code for code, it in zip(item.option_codes, item.options, strict=True) if it.flagged)
    options = write_sheet_choices(item)
    if item.kind == "checklist" and item.points_range and "{" not in options:
        options += write_points(item.options[-1].value)  # so that its codes count as points
    return {
        "code": item.code,
        "question": item.text,
        "kind": item.kind,
        "options": options or " | ".join(asking.labels or ()),
        "scale": "; ".join(asking.scales or ()),
        "reversed": "yes" if asking.is_reversed else None,
        "optional": "yes" if asking.is_optional else None,
        "flag": "; ".join(flagged),
        **asking.model_dump(include={*_AS_TYPED, "low", "high", "step"}),
        **(asking.wordings.model_dump() if asking.wordings else {}),
        "topic": item.topic,
        "tags": "; ".join(item.tags or ()),
        "enemies": "; ".join(item.enemies or ()),
        **parameter_cells(item, model, "irt_"),
    }


def write_items(items: Sequence[Question], model: ItemModel | None) -> bytes:
    rows = [_cells(item, model) for item in items]
    used = (name for row in rows for name, cell in row.items() if cell not in ("", None))
    header = list(dict.fromkeys(["code", "question", "kind", "options", *used]))
    return write_csv([header, *([row.get(name) for name in header] for row in rows)])
