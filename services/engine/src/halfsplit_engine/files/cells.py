"""Headings and scores, as people and their programs spell them."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kit.spreadsheets import Row

PERSON = ("person", "participant", "subject", "pupil", "student", "testtaker", "code", "id")
SCORE = ("score", "correct", "response", "resp")
NOT_GIVEN = -1

_WORDS = {
    **dict.fromkeys(["true", "yes", "y", "vero", "sì", "так", "істина"], 1),
    **dict.fromkeys(["false", "no", "n", "falso", "ні", "хибність"], 0),
    **dict.fromkeys(["", "na", "n/a", "#n/a", "nan", "null", "none", ".", "-"], NOT_GIVEN),
}
_NUMBER = re.compile(r"\+?[0-9]{1,9}([.,][0-9]*)?([eE][+-]?0?[0-9])?")


def heading(cell: str) -> str:
    """`Person ID`, `person_id` and `person` are one heading."""
    return re.sub(r"(?<=\w)id$", "", re.sub(r"[\s_.-]", "", cell.casefold()))


def find_column(cells: Sequence[str], names: Collection[str]) -> int | None:
    """The column under the earliest of `names` that the header has."""
    headings = [heading(cell) for cell in cells]
    return next((headings.index(name) for name in names if name in headings), None)


def number(cell: str) -> float | None:
    """One that is not negative, with a decimal point or comma."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


@lru_cache(1024)
def whole_number(cell: str) -> int | None:
    """NOT_GIVEN for an empty cell, and None for one that holds anything else."""
    if (value := number(cell)) is None:
        return _WORDS.get(cell.casefold())
    return int(value) if value.is_integer() else None


def check_width(row: Row, header: Row) -> None:
    if len(row.cells) > len(header.cells):
        raise Refused("bad_score", f"Row {row.number} has more cells than the header.")


def bad_score(row: int, place: str, cell: object, top_score: int) -> Refused:
    allowed = "1 (right), 0 (wrong)" if top_score == 1 else f"a whole score from 0 to {top_score}"
    return Refused(
        "bad_score",
        f"Row {row}, {place}: {str(cell)[:40]!r} is not {allowed} or empty (not given).",
    )
