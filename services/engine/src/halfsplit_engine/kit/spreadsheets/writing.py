"""Rows as a CSV or XLSX file in which text stays text."""

import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest
from zipfile import ZIP_DEFLATED, ZipFile

from halfsplit_engine.kit.spreadsheets.workbook_parts import Sheets, cell_xml, finish

_BATCH = 2000  # rows
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_PLAIN_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")


def guard_formula(text: str) -> str:
    """Text that a spreadsheet will not run. `unguard_formula` gives the original back."""
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def unguard_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def csv_cell(value: str | float | None) -> str:
    """Text is quoted, so no other separator splits it."""
    if isinstance(value, str):
        return '"' + guard_formula(value).replace('"', '""') + '"'
    return '""' if value is None else str(value)


def write_csv(rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """UTF-8 with the mark that Excel needs."""
    cell, written = lru_cache(4096, typed=True)(csv_cell), io.BytesIO()
    written.write(BOM_UTF8)
    # Row by row, since one call for a large file would hold up every other thread.
    written.writelines(f"{','.join(map(cell, row))}\r\n".encode() for row in rows)
    return written.getvalue()


def write_xlsx(rows: Sequence[Sequence[str | float | None]]) -> bytes:
    """The first row is the header. What is later typed in a column without numbers stays text."""
    columns = [
        (
            min(60, 3 + max(len(str(value or "")) for value in values)),
            not any(isinstance(value, int | float) for value in values),
        )
        for values in map(set, zip_longest(*rows))
    ]
    names: list[str] = []
    with ZipFile(out := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        sheets = Sheets(archive, names, "1", [str(title or "") for title in rows[0]], columns)
        for start in range(1, len(rows), _BATCH):
            cell = lru_cache(None, typed=True)(cell_xml)
            sheets.add("".join(map(cell, row)) for row in rows[start : start + _BATCH])
        sheets.close()
        finish(archive, names)
    return out.getvalue()
