"""An item's options in one cell, as REDCap writes them: `0, Never | 1, Now and then`."""

import re
from collections.abc import Callable
from typing import Any

from halfsplit_engine.contract.instruments.quiz.questions import Question

_CODED = re.compile(r"\s*([+-]?[\w.]{1,64})\s*[,=](.*)", re.DOTALL)
_NUMBER = re.compile(r"[+-]?[0-9]{1,9}(\.[0-9]+)?")
_POINTS = re.compile(r"(.*)\{\s*([+-]?[0-9.]{1,20}|)\s*\}\s*", re.DOTALL)
_BAR = re.compile(r"(?<!\\)\|")

Option = dict[str, Any]


def read_choices(cell: str, plain: Callable[[str], str] = str.strip) -> list[Option]:
    """Each has a `code` only if all have one, and a `value` only if all codes are numbers.

    Points that differ from the code follow the label, as `{2}`, or as `{}` for none.
    """
    parts = [it.replace("\\|", "|") for it in _BAR.split(cell) if it.strip()]
    parts = (
        parts
        if len(parts) > 1
        else [line for it in parts for line in it.splitlines() if line.strip()]
    )
    found = [match for part in parts if (match := _CODED.fullmatch(part))]
    if len(found) < len(parts) or len({match[1] for match in found}) < len(found):
        return [{"text": plain(part)} for part in parts]
    are_numbers = all(_NUMBER.fullmatch(match[1]) for match in found)
    options = []
    for code, label in (match.groups() for match in found):
        value = code if are_numbers else ""
        if (own := _POINTS.fullmatch(label)) and (not own[2] or _NUMBER.fullmatch(own[2])):
            label, value = own.groups()
        options.append(
            {"code": code, "text": plain(label) or code, "value": float(value) if value else None}
        )
    return options


def without_points(options: list[Option]) -> list[Option]:
    return [option | {"value": None} for option in options]


def write_choices(item: Question, with_points: bool) -> str:
    codes, parts = item.option_codes, []
    are_numbers = all(map(_NUMBER.fullmatch, codes))
    is_scored = item.points_range is not None
    for code, option in zip(codes, item.options, strict=True):
        label = " ".join(option.text.split()).replace("|", "\\|" if with_points else "/")
        if with_points and is_scored and option.value != (float(code) if are_numbers else None):
            label += " {}" if option.value is None else f" {{{option.value:g}}}"
        parts.append(f"{code}, {label}")
    return " | ".join(parts)
