"""Statements in a CSV or XLSX file: a column of item numbers and a column of text."""

import re

from pydantic import TypeAdapter, ValidationError

from halfsplit_api.catalogue.wordings.schemas import (
    CurrentWording,
    StatementText,
    WordingDraft,
)
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kit.cell_types import BadCell, one_line
from halfsplit_engine.kit.columns import Column, Columns
from halfsplit_engine.kit.spreadsheets import write_csv

_ITEM_NUMBER = re.compile(r"[^\d-]*(\d{1,3})(?:[.,]0+)?\D*")  # also "2.", "2*" and "Item 2"
_MAX_ROWS = 1000
_STATEMENT = TypeAdapter[str](StatementText)


def _item_number(text: str) -> int:
    found = _ITEM_NUMBER.fullmatch(text)
    return int(found[1]) if found else 0


def _statement(text: str) -> str:
    try:
        return _STATEMENT.validate_python(one_line(text))
    except ValidationError as error:
        raise BadCell(f"a statement that can be used ({error.errors()[0]['msg']})") from None


_ITEM = Column(
    "item",
    ["item", "number", "no", "#", "numero", "пункт", "номер", "№"],
    _item_number,
    required=True,
)
_TEXT = Column(
    "text",
    ["text", "statement", "wording", "testo", "affermazione", "текст", "твердження"],
    _statement,
    required=True,
)
_COLUMNS = Columns(_ITEM, _TEXT, code="bad_wording")


def write(current: CurrentWording) -> bytes:
    pairs = zip(current.key.items, current.wording.statements, strict=True)
    rows: list[list[str | float]] = [
        [number, item.topic, "negative" if item.negative else "positive", statement]
        for number, (item, statement) in enumerate(pairs, start=1)
    ]
    return write_csv([["item", "topic", "direction", "text"], *rows])


def read(data: bytes, item_count: int) -> WordingDraft:
    statements: dict[int, str] = {}
    for record in _COLUMNS.read(data, _MAX_ROWS)[0].records():
        record.check_width()
        if not 1 <= (number := record[_ITEM]) <= item_count:
            raise record.refusal(_ITEM, f"a number from 1 to {item_count}")
        if number in statements:
            raise Refused("bad_wording", f"Row {record.number}: item {number} is given twice.")
        statements[number] = record[_TEXT]
    numbers = range(1, item_count + 1)
    if missing := [str(number) for number in numbers if number not in statements]:
        raise Refused("bad_wording", f"These items have no row: {', '.join(missing)}.")
    return WordingDraft(statements=[statements[number] for number in numbers])
