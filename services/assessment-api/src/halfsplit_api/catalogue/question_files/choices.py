"""An item's options in one cell, as REDCap writes them: `0, Never | 1, Now and then`."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from halfsplit_engine.contract.instruments.quiz.questions import Question

_CODED = re.compile(r"\s*([+-]?[\w.]{1,64})\s*[,=](.*)", re.DOTALL)
_NUMBER = re.compile(r"[+-]?[0-9]{1,9}(\.[0-9]+)?")
_POINTS = re.compile(r"(.*)\{\s*([+-]?[0-9.]{1,40}|)\s*\}\s*", re.DOTALL)
_BAR = re.compile(r"(?<!\\)\|")

Option = dict[str, Any]


def _commas_are_text(parts: Sequence[str]) -> bool:
    """As in `Yes, often | No, never` or `1,000 or less | 2,000 or more`, which have no codes."""
    if all(re.match(r"\s*\d+,\d", part) for part in parts):
        return True
    halves = [[half.strip() for half in part.partition(",")[::2]] for part in parts]
    are_words = all(first.isalpha() and first[1:] and first.istitle() for first, _ in halves)
    return are_words and any(rest[:1].islower() for _, rest in halves)


def read_choices(
    cell: str, plain: Callable[[str], str] = str.strip, may_lack_codes: bool = False
) -> list[Option]:
    """Each has a `code` only if all have one. If all codes are numbers, they are the points.

    Other points follow the label, as `{2}`, or as `{}` for none.
    """
    parts = [it.replace("\\|", "|") for it in _BAR.split(cell) if it.strip()]
    if len(parts) == 1:
        parts = [line for line in parts[0].splitlines() if line.strip()]
    found = [match for part in parts if (match := _CODED.fullmatch(part))]
    lacks_codes = len({match[1] for match in found}) < len(parts)
    if lacks_codes or (may_lack_codes and _commas_are_text(parts)):
        return [_option(part, "", plain) for part in parts]
    are_numbers = all(_NUMBER.fullmatch(match[1]) for match in found)
    options = []
    for code, label in (match.groups() for match in found):
        option = _option(label, code if are_numbers else "", plain)
        options.append(option | {"code": code, "text": option["text"] or code})
    return options


def _option(label: str, points: str, plain: Callable[[str], str]) -> Option:
    if (own := _POINTS.fullmatch(label)) and (not own[2] or _NUMBER.fullmatch(own[2])):
        label, points = own.groups()
    return {"text": plain(label), "value": float(points) if points else None}


def without_points(options: list[Option]) -> list[Option]:
    return [option | {"value": None} for option in options]


def write_points(value: float | None) -> str:
    """With every digit, and no exponent."""
    return " {}" if value is None else f" {{{Decimal(repr(value)).normalize():f}}}"


def own_points(item: Question) -> list[str]:
    """What follows each label. Nothing where the code gives its points."""
    codes, is_scored = item.option_codes, item.points_range is not None
    are_numbers = all(map(_NUMBER.fullmatch, codes))
    return [
        write_points(option.value)
        if is_scored and option.value != (float(code) if are_numbers else None)
        else ""
        for code, option in zip(codes, item.options, strict=True)
    ]


def _coded_labels(item: Question, bar: str) -> list[tuple[str, str]]:
    labels = (" ".join(option.text.split()).replace("|", bar) for option in item.options)
    return list(zip(item.option_codes, labels, strict=True))


def write_redcap_choices(item: Question) -> str:
    return " | ".join(map(", ".join, _coded_labels(item, "/")))


def write_sheet_choices(item: Question) -> str:
    pairs = _coded_labels(item, "\\|")
    sign = " = " if _commas_are_text([*map(", ".join, pairs)]) else ", "
    labelled = zip(pairs, own_points(item), strict=True)
    return " | ".join(sign.join(pair) + points for pair, points in labelled)
