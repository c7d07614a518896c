"""Numbered rows of text, and the header among them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from halfsplit_engine.contract.errors import Refused

MAX_CELLS = 20_000_000
MAX_EMPTY_ROWS = 100_000  # beyond a table's own limit on rows
HEADER_WITHIN_ROWS = 50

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


def header_index(top: Sequence[Row], is_header: HeaderTest | None) -> int | None:
    if is_header:
        return next((at for at, row in enumerate(top) if is_header(row.cells)), None)
    filled = [sum(map(bool, row.cells)) for row in top]
    return next((at for at, count in enumerate(filled) if 2 * count > max(filled)), None)


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise Refused("file_too_large", f"The table has more than {MAX_CELLS:,} cells. Split it.")


def too_many_empty_rows(max_rows: int) -> Refused:
    return Refused(
        "too_many_empty_rows",
        f"The file has more than {max_rows + MAX_EMPTY_ROWS:,} rows, counting the empty ones. "
        "Delete the empty rows, or split it.",
    )
