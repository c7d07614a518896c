"""Reading what a pupil typed."""

import re
import unicodedata
from fractions import Fraction

from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.instruments.quiz.powers import spellings

_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("’‘ʼʹ`´′", "'") | dict.fromkeys("“”„«»", '"') | dict.fromkeys("‐‑–—−", "-")
)
_SPACE_BY_A_MARK = re.compile(r"(?<!\w) | (?!\w)")

_NUMBER = re.compile(
    r"""(?P<sign>[+-]?)\ ?(?=[.,]?\d)
    (?P<whole>\d*|[1-9]\d{0,2}(?P<group>[.,\ '])\d{3}(?:(?P=group)\d{3})*)
    (?:(?P<point>[.,])(?P<decimals>\d*))?
    (?P<exponent>[eE][+-]?\d{1,3})?""",
    re.VERBOSE,
)
_FRACTION = re.compile(r"([+-]?\d+) ?/ ?(0*[1-9]\d*)")
_THOUSANDS_MARK = {"en": ",", "it": "."}  # Ukrainian groups with spaces


def comparable(text: str, case_sensitive: bool = False) -> str:
    """Without the differences that a keyboard makes. Accents count, as they change words."""
    plain = unicodedata.normalize("NFKC", _tidy(text))
    plain = _SPACE_BY_A_MARK.sub("", plain).removesuffix(".") or plain
    return plain if case_sensitive else unicodedata.normalize("NFKC", plain.casefold())


def readings(text: str, case_sensitive: bool, powers_count: bool) -> list[str]:
    """The exact one first. Two answers match if either's exact reading is among the other's."""
    written = spellings(_tidy(text)) if powers_count else [text]
    return [comparable(each, case_sensitive) for each in written]


def read_number(text: str, language: Language) -> Fraction:
    """A decimal with a point or a comma, grouped thousands and an exponent, or a fraction."""
    plain = _tidy(text)
    if fraction := _FRACTION.fullmatch(plain):
        return Fraction(int(fraction[1]), int(fraction[2]))
    number = _NUMBER.fullmatch(plain)
    if number is None or (number["point"] and number["point"] == number["group"]):
        raise Refused("not_a_number", "Type a number without units, such as 12, -0.5, 2,75 or 3/4.")
    whole, decimals = re.sub(r"\D", "", number["whole"]), number["decimals"] or ""
    may_be_thousands = re.fullmatch(r"[+-]? ?[1-9]\d{0,2}[.,]\d{3}", plain)
    if may_be_thousands and number["point"] == _THOUSANDS_MARK.get(language):
        raise Refused(
            "ambiguous_number",
            f"{plain} can be read in two ways. Type {whole}{decimals} for the whole number, or "
            f"{whole}{number['point']}{decimals}0 for the decimal.",
        )
    return Fraction(f"{number['sign']}0{whole}.{decimals}0{number['exponent'] or ''}")


def _tidy(text: str) -> str:
    visible = "".join(c for c in text.translate(_PLAIN_MARKS) if unicodedata.category(c) != "Cf")
    return " ".join(visible.split())
