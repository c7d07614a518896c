"""Numerical answers as text."""

import math
import re
from decimal import Decimal

from halfsplit_api.catalogue.question_files.notices import Skip
from halfsplit_engine.contract.instruments.quiz.answers import AcceptedNumber

_NUMBER = re.compile(r"[+-]?([0-9]+([.,][0-9]+)?|\.[0-9]+)([eE][+-]?[0-9]{1,3})?")
_COULD_BE_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")
_SURELY_GROUPED = re.compile(
    r"[+-]?[1-9]\d{0,2}(([ \xa0\u202f\u2009'’]\d{3})+([.,]\d\d?)?|(,\d{3}){2,}|(\.\d{3}){2,})"
)
_TOLERANCE_SIGN = re.compile(r"±|\+/-")


def read_number(text: str) -> float:
    plain = text.strip().replace("−", "-")
    if _SURELY_GROUPED.fullmatch(plain):
        plain = re.sub(r"\D(?=\d{3}(?!\d))(?<=\d.)", "", plain)
    if _COULD_BE_THOUSANDS.fullmatch(plain):
        raise Skip("ambiguous_number", text)
    if not _NUMBER.fullmatch(plain) or math.isinf(number := float(plain.replace(",", "."))):
        raise Skip("not_a_number", text)
    return number


def read_accepted_number(text: str) -> AcceptedNumber:
    """`3`, `3 ± 0.5` or `2.5..3.5`."""
    if ".." in text:
        low, high = text.split("..", 1)
        return AcceptedNumber(low=read_number(low), high=read_number(high))
    value, *tolerance = _TOLERANCE_SIGN.split(text, 1)
    spread = read_number(tolerance[0]) if tolerance else 0
    return AcceptedNumber(value=read_number(value), tolerance=spread)


def write_number(number: float | None) -> str:
    return repr(number).removesuffix(".0")


def write_accepted_number(number: AcceptedNumber, sign: str = " ± ") -> str:
    if number.value is None:
        return f"{write_number(number.low)}..{write_number(number.high)}"
    tolerance = sign + write_number(number.tolerance) if number.tolerance else ""
    return write_number(number.value) + tolerance


def ends(number: AcceptedNumber) -> tuple[Decimal, Decimal]:
    """In decimal, where 0.1 + 0.2 is 0.3."""
    if number.value is None:
        return Decimal(repr(number.low)), Decimal(repr(number.high))
    value, tolerance = Decimal(repr(number.value)), Decimal(repr(number.tolerance))
    return value - tolerance, value + tolerance


def middle_and_tolerance(number: AcceptedNumber) -> tuple[float, float]:
    if number.value is not None:
        return number.value, number.tolerance
    low, high = ends(number)
    return float((low + high) / 2), float((high - low) / 2)
