"""Statements in a CSV or XLSX file: a column of item numbers and a column of text."""

import re

from pydantic import TypeAdapter, ValidationError

from halfsplit_api.delivery.questionnaires.schemas import (
    CurrentWording,
    StatementText,
    WordingDraft,
)
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kit.spreadsheets import Row, Table, read_table, unguard_formula, write_csv

_ITEM_TITLES = {"item", "number", "no", "#", "numero", "пункт", "номер", "№"}
_TEXT_TITLES = {"text", "statement", "wording", "testo", "affermazione", "текст", "твердження"}
_ITEM_NUMBER = re.compile(r"[^\d-]*(\d{1,3})(?:[.,]0+)?\D*")  # also "2.", "2*" and "Item 2"
_MAX_ROWS = 1000
_STATEMENT = TypeAdapter[str](StatementText)


def write(current: CurrentWording) -> bytes:
    pairs = zip(current.key.items, current.wording.statements, strict=True)
    rows: list[list[str | float]] = [
        [number, item.topic, "negative" if item.negative else "positive", statement]
        for number, (item, statement) in enumerate(pairs, start=1)
    ]
    return write_csv([["item", "topic", "direction", "text"], *rows])


def read(data: bytes, item_count: int) -> WordingDraft:
    table = _table(data)
    [item_column], [text_column] = _columns(table.header.cells)
    statements: dict[int, str] = {}
    for row in table.rows:
        if len(row.cells) > len(table.header.cells):
            raise _fault(row, "there are more cells than titles. Put the text in quotation marks")
        found = _ITEM_NUMBER.fullmatch(row.cells[item_column])
        number = int(found[1]) if found else 0
        if not 1 <= number <= item_count:
            raise _fault(row, f"the item must be a number from 1 to {item_count}")
        if number in statements:
            raise _fault(row, f"item {number} is given twice")
        statements[number] = _statement(row, text_column)
    numbers = range(1, item_count + 1)
    if missing := [str(number) for number in numbers if number not in statements]:
        raise Refused("bad_wording", f"These items have no row: {', '.join(missing)}.")
    return WordingDraft(statements=[statements[number] for number in numbers])


def _columns(cells: list[str]) -> list[list[int]]:
    titles = [cell.casefold().rstrip(".:") for cell in cells]
    return [
        [place for place, title in enumerate(titles) if title in known]
        for known in (_ITEM_TITLES, _TEXT_TITLES)
    ]


def _table(data: bytes) -> Table:
    try:
        return read_table(data, lambda cells: [*map(len, _columns(cells))] == [1, 1], _MAX_ROWS)
    except Refused as error:
        if error.code != "no_header":
            raise
        detail = "The file needs one column titled “item” and one titled “text”."
        raise Refused(error.code, detail) from error


def _statement(row: Row, column: int) -> str:
    try:
        return _STATEMENT.validate_python(" ".join(unguard_formula(row.cells[column]).split()))
    except ValidationError as error:
        raise _fault(row, f"the text cannot be used ({error.errors()[0]['msg']})") from error


def _fault(row: Row, cause: str) -> Refused:
    return Refused("bad_wording", f"Row {row.number}: {cause}.")
