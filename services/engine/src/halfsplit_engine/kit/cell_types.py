"""What a cell may hold. A type is a function from its text to its value, or raises `BadCell`."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Generic, TypeVar
from unicodedata import normalize

Meaning = TypeVar("Meaning")

_LONGEST_WORD = 200
_SEPARATORS = re.compile(r"[\s_\-:*\u200b\ufeff]")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_DECIMAL = re.compile(r"[+-]?([0-9]{1,9}([.,][0-9]*)?|[.,][0-9]+)([eE][+-]?[0-9]{1,2})?")

_NOT_GIVEN = {"", "na", "n/a", "#n/a", "nan", "null", "none", ".", "-"}
_RIGHT_OR_WRONG = {
    **dict.fromkeys(["true", "yes", "y", "vero", "sì", "так", "істина"], 1),
    **dict.fromkeys(["false", "no", "n", "falso", "ні", "хибність"], 0),
}


class BadCell(Exception):
    """`expected` ends the sentence "… is not". `fault` lets a preview word it in any language."""

    def __init__(self, expected: str, fault: str = "bad_value") -> None:
        self.expected, self.fault = expected, fault


class Words(Generic[Meaning]):
    """Spellings and what they stand for, whatever their case, spaces and hyphens.

    `asides` is a pattern for anything else that may stand in a spelling without changing it.
    """

    def __init__(self, spellings: Mapping[Meaning, Iterable[str]], asides: str = "") -> None:
        self._asides = re.compile(asides)
        self._meanings = {
            self._plain(spelling): (meaning, rank)
            for meaning, each in spellings.items()
            for rank, spelling in reversed([*enumerate(each)])
        }

    def _plain(self, text: str) -> str:
        folded = normalize("NFC", text.translate(_FULL_WIDTH).casefold())
        return self._asides.sub("", _SEPARATORS.sub("", folded))

    def meaning(self, text: str) -> Meaning | None:
        found = self._meanings.get(self._plain(text)) if len(text) <= _LONGEST_WORD else None
        return found[0] if found else None

    def rank(self, text: str) -> int:
        """Its place among the spellings of its meaning."""
        return self._meanings[self._plain(text)][1]


def as_written(text: str) -> str:
    return text


def one_line(text: str) -> str:
    return " ".join(text.split())


def tidy_name(text: str) -> str:
    """Names that look the same are the same."""
    line = one_line(normalize("NFC", text))
    return line if line.isprintable() else "".join(filter(str.isprintable, line))


def name_key(text: str) -> str:
    """Under which to look a name up, whatever its case or a stray full stop after it."""
    key = tidy_name(text).translate(_FULL_WIDTH).casefold()
    return key.removesuffix(".") or key


def decimal(text: str) -> float:
    """With a point or a comma, so only for figures that never reach a thousand."""
    if not _DECIMAL.fullmatch(plain := text.replace("−", "-")):
        raise BadCell("a number", "not_a_number")
    return float(plain.replace(",", "."))


def amount(text: str) -> float:
    if (value := decimal(text)) < 0:
        raise BadCell("a number of 0 or more", "not_a_number")
    return value


@lru_cache(1024)
def whole_number(text: str) -> int | None:
    """From 0, with yes and no as 1 and 0. None if the cell says that it was not given."""
    if (word := text.casefold()) in _NOT_GIVEN:
        return None
    if word in _RIGHT_OR_WRONG:
        return _RIGHT_OR_WRONG[word]
    if not _DECIMAL.fullmatch(text) or (value := decimal(text)) < 0 or not value.is_integer():
        raise BadCell("a whole number")
    return int(value)


def flag(text: str) -> bool:
    try:
        value = whole_number(text)
    except BadCell:
        value = None
    if value not in (0, 1):
        raise BadCell("1 or 0")
    return value == 1


def flag_if_given(text: str) -> bool | None:
    return None if text.casefold() in _NOT_GIVEN else flag(text)
