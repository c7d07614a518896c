"""The tables in a CSV or XLSX file."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kit.archives import ZIP_SIGNATURE, check_size
from halfsplit_engine.kit.encodings import decode_text
from halfsplit_engine.kit.spreadsheets import delimited, workbooks
from halfsplit_engine.kit.spreadsheets.rows import (
    HEADER_WITHIN_ROWS,
    HeaderTest,
    Row,
    Table,
    check_cells,
    header_index,
)

MAX_ROWS = 1_000_000

_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def read_table(data: bytes, is_header: HeaderTest | None = None, max_rows: int = MAX_ROWS) -> Table:
    """The first table of a file. See `read_tables`."""
    return next(read_tables(data, is_header, max_rows))


def read_tables(
    data: bytes,
    is_header: HeaderTest | None = None,
    max_rows: int = MAX_ROWS,
    on_passed_over: Callable[[str, Row], None] | None = None,
) -> Iterator[Table]:
    """The table of a CSV file, or that of each visible sheet that has one. At least one.

    The header is the first row that passes `is_header`, or else the first that is over half as
    full as the fullest. What stands above it is a title. `max_rows` counts all sheets together.
    `on_passed_over` gets the name and first row of each sheet that has rows but no header.
    """
    found, room = False, max_rows
    for name, rows in _sheets(data, is_header, max_rows):
        top = list(islice(rows, HEADER_WITHIN_ROWS))
        if (at := header_index(top, is_header)) is None:
            if on_passed_over and name and top:
                on_passed_over(name, top[0])
            continue
        body = top[at + 1 :] + list(islice(rows, room + 1))
        if (room := room - len(body)) < 0:
            raise Refused("too_many_rows", f"The file has more than {max_rows:,} rows. Split it.")
        width = len(top[at].cells)
        check_cells(width * len(body))
        for row in body:
            row.cells.extend([""] * (width - len(row.cells)))
        found = True
        yield Table(top[at], body, name)
    if not found:
        raise Refused("no_header", f"None of the first {HEADER_WITHIN_ROWS} rows is a header.")


def _sheets(
    data: bytes, is_header: HeaderTest | None, max_rows: int
) -> Iterator[tuple[str | None, Iterator[Row]]]:
    check_size(len(data))
    if data.startswith(_OLD_OFFICE_SIGNATURE):
        raise Refused("unknown_format", "Save this file as XLSX or CSV, without a password.")
    if data.startswith(ZIP_SIGNATURE):
        yield from ((name, _filled(rows)) for name, rows in workbooks.sheets(data, max_rows))
    else:
        yield None, _filled(delimited.rows(decode_text(data), is_header, max_rows))


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    cells = characters = 0
    for row in rows:
        # A workbook stores a repeated text once, so its size does not bound its content.
        check_size(characters := characters + sum(map(len, row.cells)))
        check_cells(cells := cells + len(row.cells) + 1)
        while row.cells and not row.cells[-1]:
            row.cells.pop()
        if row.cells:
            yield row
