"""CSV and XLSX files as numbered rows of text, the way people save them."""

import csv
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice, zip_longest
from typing import Any

from charset_normalizer import from_bytes

from halfsplit_engine.contract.errors import Refused

MAX_UNPACKED_BYTES = 50 * 2**20
MAX_ARCHIVE_MEMBERS = 110_000
MAX_CELLS = 20_000_000
HEADER_WITHIN_ROWS = 50
ZIP_SIGNATURE = b"PK\x03\x04"
DAMAGED_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)

_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_SEPARATORS = ",;\t|"
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_PLAIN_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")
_DIGITS_FORMAT = re.compile(r"(?:#,##)?(0+)(?:\.(0*)#*)?(%?)")
_RAISED = str.maketrans("0123456789+-−=()nisthrdo° ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱˢᵗʰʳᵈᵒ° ")
_LOWERED = str.maketrans("0123456789+-−=()nx ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₙₓ ")

csv.field_size_limit(MAX_UNPACKED_BYTES)

HeaderTest = Callable[[list[str]], bool]


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # as a spreadsheet shows it, from 1
    cells: list[str]  # stripped; at least as many as the header has
    # Columns whose text may differ from what was typed: a date (given in ISO form), a fraction,
    # money or an error value. A spreadsheet turns a typed "1/2" into the second of January.
    retyped: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Table:
    header: Row
    rows: list[Row]  # without empty ones
    sheet: str | None = None


def decode_text(data: bytes) -> str:
    """The text of a file, with every line ending as a line feed."""
    encodings = ["utf_8", "utf_16", "cp1252", "cp1251"]
    matches = from_bytes(data, cp_isolation=encodings, threshold=100, preemptive_behaviour=False)
    # Text full of mathematical signs is ranked as noise, below its own garbled cp1252 reading.
    unicode = [m for m in matches if m.bom or "utf_8" in m.could_be_from_charset]
    plausible = unicode or [match for match in matches if match.chaos < 0.2]
    if not plausible or "\0" in (text := str(plausible[0])):
        raise Refused("not_text", "This file is not readable text. Save it as UTF-8.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def open_archive(data: bytes) -> zipfile.ZipFile:
    """A ZIP file within the limits. `zipfile` never unpacks past a member's stated size."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except DAMAGED_ARCHIVE as error:
        raise Refused("damaged_file", "This file is damaged. Save or export it again.") from error
    members = archive.infolist()
    if len(members) > MAX_ARCHIVE_MEMBERS:
        raise Refused("file_too_large", f"The archive has over {MAX_ARCHIVE_MEMBERS:,} files.")
    check_size(sum(member.file_size for member in members))
    return archive


def check_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // 2**20
        raise Refused("file_too_large", f"The file holds more than {limit} MB unpacked. Split it.")


def read_table(data: bytes, is_header: HeaderTest | None = None, max_rows: int = 10**6) -> Table:
    """The first table of a file. See `read_tables`."""
    return next(read_tables(data, is_header, max_rows))


def read_tables(
    data: bytes,
    is_header: HeaderTest | None = None,
    max_rows: int = 10**6,
    on_passed_over: Callable[[str, Row], None] | None = None,
) -> Iterator[Table]:
    """The table of a CSV file, or that of each visible sheet that has one. At least one.

    The header is the first row that passes `is_header`, or else the first that is over half as
    full as the fullest. What stands above it is a title. `max_rows` counts all sheets together.
    `on_passed_over` gets the name and first row of each sheet that has rows but no header.
    """
    check_size(len(data))
    if data.startswith(_OLD_OFFICE_SIGNATURE):
        raise Refused("unknown_format", "Save this file as XLSX or CSV, without a password.")
    is_workbook = data.startswith(ZIP_SIGNATURE)
    sheets = _sheets(data) if is_workbook else [(None, _csv(decode_text(data), is_header))]
    found, room = False, max_rows
    for name, rows in sheets:
        top = list(islice(rows, HEADER_WITHIN_ROWS))
        if (at := _header_index(top, is_header)) is None:
            if on_passed_over and name and top:
                on_passed_over(name, top[0])
            continue
        body = top[at + 1 :] + list(islice(rows, room + 1))
        if (room := room - len(body)) < 0:
            raise Refused("too_many_rows", f"The file has more than {max_rows:,} rows. Split it.")
        width = len(top[at].cells)
        _check_cells(width * len(body))
        for row in body:
            row.cells.extend([""] * (width - len(row.cells)))
        found = True
        yield Table(top[at], body, name)
    if not found:
        raise Refused("no_header", f"None of the first {HEADER_WITHIN_ROWS} rows is a header.")


def _check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise Refused("file_too_large", f"The table has more than {MAX_CELLS:,} cells. Split it.")


def _header_index(top: list[Row], is_header: HeaderTest | None) -> int | None:
    if is_header:
        return next((at for at, row in enumerate(top) if is_header(row.cells)), None)
    filled = [sum(map(bool, row.cells)) for row in top]
    return next((at for at, count in enumerate(filled) if 2 * count > max(filled)), None)


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    cells = characters = 0
    for row in rows:
        # A workbook stores a repeated text once, so its size does not bound its content.
        check_size(characters := characters + sum(map(len, row.cells)))
        _check_cells(cells := cells + len(row.cells) + 1)
        while row.cells and not row.cells[-1]:
            row.cells.pop()
        if row.cells:
            yield row


def _csv(text: str, is_header: HeaderTest | None) -> Iterator[Row]:
    def fit(separator: str) -> tuple[bool, int, int]:
        rows = _csv_rows(text[:1_000_000], separator, strict=False)
        top = [row for row in islice(rows, 4 * HEADER_WITHIN_ROWS) if any(row.cells)]
        if (at := _header_index(top, is_header)) is None:
            return False, 0, 0
        width = len(top[at].cells)
        return True, sum(len(row.cells) == width > 1 for row in top[at:]), width

    (has_header, *_), separator = max(((fit(s), s) for s in _SEPARATORS), key=lambda pair: pair[0])
    return _filled(_csv_rows(text if has_header else "", separator, strict=True))


def _csv_rows(text: str, separator: str, strict: bool) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            is_excel_hint = number == 1 and cells[:1] == ["sep="]
            yield Row(number, [] if is_excel_hint else [cell.strip() for cell in cells])
    except csv.Error as error:
        raise Refused(
            "bad_quotes",
            f"Row {number + 1}: a cell that opens with a quotation mark must end with one. "
            'Put the whole cell in quotation marks and double those inside it ("").',
        ) from error


def _sheets(data: bytes) -> Iterator[tuple[str | None, Iterator[Row]]]:
    # openpyxl streams rows, so a stray cell in a far corner costs nothing, and it gives number
    # formats, without which a typed "50%" would read as 0.5.
    from openpyxl import load_workbook

    if "xl/workbook.xml" not in open_archive(data).namelist():
        raise Refused("unknown_format", "This is not an XLSX workbook. Save it as XLSX or CSV.")
    try:
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, rich_text=True)
    except Exception as error:  # openpyxl has no error class of its own
        raise Refused("damaged_file", "This workbook is damaged. Save it again.") from error
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _filled(_sheet_rows(sheet))


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state them wrongly
    try:
        for number, cells in enumerate(sheet.iter_rows(), 1):
            read = [_cell_text(cell) for cell in cells]
            retyped = frozenset(at for at, (_, as_typed) in enumerate(read) if not as_typed)
            yield Row(number, [text for text, _ in read], retyped)
    except Exception as error:
        raise Refused("damaged_file", f"Sheet {sheet.title} is damaged. Save it again.") from error


def _cell_text(cell: Any) -> tuple[str, bool]:
    """A cell's text, and whether that is what its author sees."""
    match value := cell.value:
        case None:
            return "", True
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


def in_script(text: str, raised: bool) -> str | None:
    """The text in Unicode's raised or lowered characters, if it has them all."""
    small = _RAISED if raised else _LOWERED
    return text.translate(small) if all(ord(character) in small for character in text) else None


def _number_text(value: float, number_format: str) -> tuple[str, bool]:
    number = Decimal(f"{value:.15g}")  # all the digits that a spreadsheet keeps
    if not (digits := _DIGITS_FORMAT.fullmatch(number_format)):
        return f"{number:f}", number_format.lower() in ("general", "@") and abs(value) < 1e15
    whole, decimals, percent = digits.groups("")
    number = (number * 100 if percent else number).normalize()
    before, _, after = f"{number:f}".partition(".")
    after = after.ljust(len(decimals), "0")
    return before.zfill(len(whole)) + (f".{after}" if after else "") + percent, True


def guard_formula(text: str) -> str:
    """Text that a spreadsheet will not run. `unguard_formula` gives the original back."""
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def unguard_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write_csv(rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """UTF-8 with the mark that Excel needs. Text is quoted, so no other separator splits it."""
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [guard_formula(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return out.getvalue().encode("utf-8-sig")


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
