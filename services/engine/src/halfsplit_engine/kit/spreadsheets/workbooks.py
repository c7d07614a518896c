"""The rows of an XLSX workbook, as its author sees them."""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kit.archives import open_archive
from halfsplit_engine.kit.scripts import in_script
from halfsplit_engine.kit.spreadsheets.rows import MAX_EMPTY_ROWS, Row, too_many_empty_rows

_LAST_ROW, _LAST_COLUMN = 2**20, 2**14  # of any spreadsheet program
_ROW_TAG = re.compile(rb"<(?:\w+:)?row\b")
_CELL_TAG = re.compile(rb"<(?:\w+:)?c\b")
_DIGITS_FORMAT = re.compile(r"(?:#,##)?(0+)(?:\.(0*)#*)?(%?)")


def sheets(data: bytes, max_rows: int) -> Iterator[tuple[str, Iterator[Row]]]:
    """The name and rows of each visible sheet."""
    # openpyxl streams rows, so a stray cell in a far corner costs nothing, and it gives number
    # formats, without which a typed "50%" would read as 0.5.
    from openpyxl import load_workbook

    if "xl/workbook.xml" not in open_archive(data).namelist():
        raise Refused("unknown_format", "This is not an XLSX workbook. Save it as XLSX or CSV.")
    # A workbook and its sheets refer to each other, so only closing this lets go of the file.
    with io.BytesIO(data) as file:
        try:
            with warnings.catch_warnings(action="ignore"):
                book = load_workbook(file, read_only=True, data_only=True, rich_text=True)
        except Exception as error:  # openpyxl has no error class of its own
            raise Refused("damaged_file", "This workbook is damaged. Save it again.") from error
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                yield sheet.title, _rows(sheet, max_rows)


def _rows(sheet: Any, max_rows: int) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state them wrongly
    try:
        _check_stored(sheet, max_rows)
        for number, cells in enumerate(sheet.iter_rows(), 1):
            if number > _LAST_ROW:
                raise ValueError("a row past the end of the sheet")
            if cells:
                yield _row(number, cells)
    except Refused:
        raise
    except Exception as error:
        raise Refused("damaged_file", f"Sheet {sheet.title} is damaged. Save it again.") from error


def _check_stored(sheet: Any, max_rows: int) -> None:
    """Counting tags is a hundred times quicker than reading rows that are only formatted."""
    room = max_rows + MAX_EMPTY_ROWS
    with sheet._get_source() as source:
        while piece := source.read(2**18):
            rows = len(_ROW_TAG.findall(piece))
            if (room := room - rows) < 0:
                raise too_many_empty_rows(max_rows)
            if not rows and len(_CELL_TAG.findall(piece)) > _LAST_COLUMN:
                raise ValueError("a row wider than the sheet")


def _row(number: int, cells: tuple[Any, ...]) -> Row:
    texts, retyped = [""] * len(cells), set()
    for at, cell in enumerate(cells):
        if cell.value is not None:
            texts[at], as_typed = _cell_text(cell)
            if not as_typed:
                retyped.add(at)
    return Row(number, texts, frozenset(retyped))


def _cell_text(cell: Any) -> tuple[str, bool]:
    """A cell's text, and whether that is what its author sees."""
    match value := cell.value:
        case bool():
            return str(value).upper(), True
        case int() | float():
            return _number_text(value, cell.number_format)
        case datetime() if value.time() == time():
            return value.date().isoformat(), False
        case date() | time() | timedelta():
            return str(value), False
        case list():
            runs = [_run_text(run) for run in value]
            if None in runs:
                return str(value), False
            value = "".join(map(str, runs))
    return str(value).replace("_x000D_", "").strip(), cell.data_type != "e"


def _run_text(run: Any) -> str | None:
    position = None if isinstance(run, str) else run.font.vertAlign
    if position in ("superscript", "subscript"):
        return in_script(run.text, raised=position == "superscript")
    return str(run)


def _number_text(value: float, number_format: str) -> tuple[str, bool]:
    number = Decimal(f"{value:.15g}")  # all the digits that a spreadsheet keeps
    if not (digits := _DIGITS_FORMAT.fullmatch(number_format)):
        return f"{number:f}", number_format.lower() in ("general", "@") and abs(value) < 1e15
    whole, decimals, percent = digits.groups("")
    number = (number * 100 if percent else number).normalize()
    before, _, after = f"{number:f}".partition(".")
    after = after.ljust(len(decimals), "0")
    return before.zfill(len(whole)) + (f".{after}" if after else "") + percent, True
