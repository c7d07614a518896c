"""Raised and lowered signs and fractions in a short answer, as a keyboard can write them."""

import re
from itertools import groupby
from unicodedata import decomposition, is_normalized, normalize

_MARK_OF = {"<super>": "^", "<sub>": "_", "<fraction>": "/"}
_NOT_POWERS = "ºª™℠"
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th", "o")
_CHARGE = re.compile(r"\d*[+-]")
_BRACES = re.compile(r"(?<=[\^_])\{([^{}]*)\}")
_NEEDLESS_BRACKETS = re.compile(r"(?<=[\^_])\( ?([+-]?\d+|[+-]?[^\W\d]|\d*[+-]) ?\)")


def spellings(text: str) -> list[str]:
    """First the exact one, such as `SO_4^2-`. Then looser ones that still mean the same."""
    text = text.replace("ˆ", "^").replace("⁄", "/")
    if is_normalized("NFKC", text):
        return [_one_way(text)]
    return [_one_way(_on_the_line(text, unmarked)) for unmarked in ("", "_", "_^")]


def _one_way(text: str) -> str:
    return _NEEDLESS_BRACKETS.sub(r"\1", _BRACES.sub(r"(\1)", text))


def _mark(character: str) -> str:
    kind = decomposition(character).partition(" ")[0]
    return "" if character in _NOT_POWERS else _MARK_OF.get(kind, "")


def _on_the_line(text: str, unmarked: str) -> str:
    parts: list[str] = []
    before = ""
    for mark, characters in groupby(text, _mark):
        written = "".join(characters)
        run = normalize("NFKC", written).replace("−", "-").replace("⁄", "/")
        if mark == "/":
            run = f" {run}" if parts else run  # 1½ is not 11/2
        elif mark and not (mark in unmarked and _needs_no_mark(mark, before, run)):
            run = f"{mark}({run})"
        parts.append(run)
        before = written.rstrip()[-1:]
    return "".join(parts)


def _needs_no_mark(mark: str, before: str, run: str) -> bool:
    """People type m2, H2O, Ca2+ and 1st. But 102 is not 10², nor 1012 101₂, nor x-1 x⁻¹."""
    if before.isdecimal():
        return mark == "^" and run in _ORDINAL_ENDINGS
    if mark == "_" or _CHARGE.fullmatch(run):
        return True
    return run.isdecimal() and before not in (")", "]")
