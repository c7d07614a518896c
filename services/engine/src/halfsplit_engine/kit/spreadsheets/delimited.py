"""The rows of a CSV file, whichever sign separates its cells."""

import csv
import io
from collections.abc import Iterator
from itertools import chain, islice

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kit.archives import MAX_UNPACKED_BYTES
from halfsplit_engine.kit.spreadsheets.rows import (
    HEADER_WITHIN_ROWS,
    MAX_EMPTY_ROWS,
    HeaderTest,
    Row,
    header_index,
    too_many_empty_rows,
)

_SEPARATORS = ",;\t|"
_SAMPLE = 1_000_000  # characters
_PIECE = 2**18

csv.field_size_limit(MAX_UNPACKED_BYTES)


def rows(text: str, is_header: HeaderTest | None, max_rows: int) -> Iterator[Row]:
    """None at all unless some separator gives a header."""
    sample = text[:_SAMPLE]
    fits = {separator: _fit(sample, separator, is_header) for separator in _SEPARATORS}
    separator = max(fits, key=fits.__getitem__)
    if not fits[separator][0]:
        return
    # A spreadsheet saves every row that was ever formatted, up to a million of them.
    text = text.rstrip(f"{separator} \n").removesuffix("\n```")  # as copied from a chat
    lines = chain.from_iterable(_pieces(text, separator))
    for number, cells in _records(lines, separator, strict=True):
        if number > max_rows + MAX_EMPTY_ROWS:
            raise too_many_empty_rows(max_rows)
        if any(cells):
            yield Row(number, [cell.strip() for cell in cells])


def _fit(sample: str, separator: str, is_header: HeaderTest | None) -> tuple[bool, int, int]:
    """Whether it gives a header, how many rows are as wide as that, and how wide."""
    records = islice(_records(io.StringIO(sample), separator, strict=False), 4 * HEADER_WITHIN_ROWS)
    read = (Row(number, [cell.strip() for cell in cells]) for number, cells in records)
    top = [row for row in read if any(row.cells)]
    if (at := header_index(top, is_header)) is None:
        return False, 0, 0
    width = len(top[at].cells)
    return True, sum(len(row.cells) == width > 1 for row in top[at:]), width


def _pieces(text: str, separator: str) -> Iterator[io.StringIO]:
    """Whole lines, a few at a time: one buffer for all would take four bytes a character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE) + 1 or len(text)
        if text.count(separator, start, end) > 2 * _PIECE:
            raise Refused("file_too_large", f"A row has more than {_PIECE:,} cells.")
        yield io.StringIO(text[start:end])
        start = end


def _records(lines: Iterator[str], separator: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            is_excel_hint = number == 1 and cells[:1] == ["sep="]
            if not is_excel_hint:
                yield number, cells
    except csv.Error as error:
        raise Refused(
            "bad_quotes",
            f"Row {number + 1}: a cell that opens with a quotation mark must end with one. "
            'Put the whole cell in quotation marks and double those inside it ("").',
        ) from error
