"""The matrix, KST and SRBT formats: a row of digits for each state, and no item names."""

import re

import numpy as np

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.files.structures.named import NamedStructure, letter_names, naming
from halfsplit_engine.kst.relations import space_of, span
from halfsplit_engine.kst.structure import Booleans, StateList

_MOST_SPANNED = 200_000
_SRBT_KINDS = ("structure", "space", "basis", "relation")

_Line = tuple[int, str]


def is_digit_format(text: str) -> bool:
    """A header of item names always has a letter or a separator."""
    return bool(re.match(r"\s*#\s*SRBT", text, re.I) or re.match(r"\s*\d+[ \t]*(\n|$)", text))


def read_digits(text: str, is_basis: bool) -> NamedStructure:
    """A basis in the KST format is known by its 2s, or else only by its file's name."""
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
    kind = _srbt_kind(next(line for _, line in lines if line))
    lines = [(number, line) for number, line in lines if line and not line.startswith("#")]
    for number, line in lines:
        if not (line.isascii() and line.isdigit()):
            raise Refused("bad_structure", f"Line {number}: {line[:40]!r} is not a row of digits.")
    if kind or len({len(line) for _, line in lines[:3]}) > 1 or _counts_fit(lines):
        lines = _below_counts(lines, square=kind == "relation")
    is_basis = kind == "basis" or (not kind and (is_basis or any("2" in row for _, row in lines)))
    matrix = _matrix(lines, "012" if is_basis else "01")
    items = letter_names(matrix.shape[1])
    with naming(items):
        if kind == "relation":
            return NamedStructure(items, space_of(matrix), "relation", by_position=True)
        if is_basis:
            return NamedStructure(items, span(matrix, _MOST_SPANNED), "basis", by_position=True)
        return NamedStructure(items, StateList.distinct(matrix), "states", by_position=True)


def _srbt_kind(first_line: str) -> str | None:
    if not (header := re.match(r"#\s*srbt\s*\S*\s*(\S*)\s*(\S*)", first_line.lower())):
        return None
    if header[1] not in _SRBT_KINDS or header[2] == "binary":
        raise Refused(
            "bad_structure",
            f"{first_line[:60]!r} is not the header of an ASCII {', '.join(_SRBT_KINDS)} file.",
        )
    return header[1]


def _counts_fit(lines: list[_Line]) -> bool:
    return len(lines) > 2 and lines[0][1] == str(len(lines[2][1]))


def _below_counts(lines: list[_Line], square: bool) -> list[_Line]:
    head, rows = (lines[:1], lines[1:]) if square else (lines[:2], lines[2:])
    if not rows:
        raise Refused("bad_structure", "The file has no states below its header.")
    for (number, stated), what, found in (
        (head[0], "items", len(rows[0][1])),
        (head[-1], "rows", len(rows)),
    ):
        if stated.lstrip("0") != str(found):
            raise Refused(
                "bad_structure",
                f"Line {number} gives the number of {what} as {stated[:20]}, but there are "
                f"{found}. If it is a state, make every line the same length.",
            )
    return rows


def _matrix(lines: list[_Line], digits: str) -> Booleans:
    width = len(lines[0][1])
    for number, line in lines:
        if len(line) != width or line.strip(digits):
            allowed = " or ".join(digits)
            raise Refused("bad_structure", f"Line {number} must have {width} digits, {allowed}.")
    cells = np.frombuffer("".join(line for _, line in lines).encode(), dtype=np.uint8)
    return np.asarray(cells.reshape(-1, width) != ord("0"))


def write_digits(states: Booleans, file_format: str) -> bytes:
    count, items = states.shape
    header = {
        "matrix": "",
        "kst": f"{items}\n{count}\n",
        "srbt": f"#SRBT v2.0 structure ASCII\n{items}\n{count}\n",
    }[file_format]
    cells = np.pad(states + np.uint8(ord("0")), ((0, 0), (0, 1)), constant_values=ord("\n"))
    return header.encode() + cells.tobytes()
