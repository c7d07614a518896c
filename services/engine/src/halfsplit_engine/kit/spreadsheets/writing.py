"""Rows as a CSV or XLSX file in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_PLAIN_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")


def guard_formula(text: str) -> str:
    """Text that a spreadsheet will not run. `unguard_formula` gives the original back."""
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def unguard_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write_csv(rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """UTF-8 with the mark that Excel needs. Text is quoted, so no other separator splits it."""
    # Encoded row by row, since one call for a large file would hold up every other thread.
    out = io.TextIOWrapper(written := io.BytesIO(), "utf-8-sig", newline="", write_through=True)
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [guard_formula(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return written.getvalue()


def write_xlsx(rows: Sequence[Sequence[str | float | None]]) -> bytes:
    """Columns without numbers are formatted as Text, so that what is typed there stays so."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("1")
    for number, column in enumerate(zip_longest(*rows), 1):
        dimension = sheet.column_dimensions[get_column_letter(number)]
        dimension.width = min(60, 3 + max(len(str(value or "")) for value in column))
        if not any(isinstance(value, int | float) for value in column):
            dimension.number_format = "@"
    for row in rows:
        cells = [WriteOnlyCell(sheet, value) for value in row]
        for cell, value in zip(cells, row, strict=True):
            if isinstance(value, str):
                cell.data_type, cell.number_format = "s", "@"  # or "=1+1" would be a formula
        sheet.append(cells)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
