"""The cells of a norm table, as people write them."""

import re

from halfsplit_api.analysis.norms.table_checks import SCHOOLING
from halfsplit_engine.contract.norms import FEWEST_PEOPLE, MOST_PEOPLE
from halfsplit_engine.kit.cell_types import BadCell, decimal, one_line

_WHOLE = r"([0-9]{1,3})(?:[.,]0{1,2})?"
_YEARS = re.compile(rf"{_WHOLE}(?: ?(?:[-‐-―−]|to) ?{_WHOLE})?")
_OPEN_YEARS = re.compile(rf"(<=?|>=?|≤|≥) ?{_WHOLE}|{_WHOLE} ?\+")
# Or a time, as `read_tables` writes them.
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-|[0-9]+:[0-9]{2}:|[0-9]+ days?,")
# "120.000" could as well be 120, so only other groups of three count as thousands.
_COUNT = re.compile(r"([0-9]{1,9})(?:[.,]0{1,2})?|([0-9]{1,3})(?: |[.,'](?!000))([0-9]{3})")
_AGE = r"([0-9]{1,3}) ?(?:[:;]|y|a|р) ?(0?[0-9]|1[01]) ?[mм]?"
_AGES = re.compile(rf"{_AGE}(?: ?(?:[-‐-―−]|to) ?{_AGE})?")
# What a spreadsheet makes of 8:6. No other way of typing an age gives it.
_AGE_AS_TIME = re.compile(r"([0-9]{1,2}:(?:0[0-9]|1[01])):00")
_PERCENTILE = re.compile(
    r"(?:p|pr|c|pct|percentile|процентиль)?[ _.]?([0-9]{1,3}(?:[.,][0-9]{1,2})?) ?"
    r"(?:st|nd|rd|th|%|°|º|-й)?[ _]?(?:percentile|процентиль)?"
)
_MEDIAN = ("median", "mediana", "медіана")

Years = tuple[int, int]


def typed(text: str) -> str:
    if _DATE.match(text):
        raise BadCell("what was typed", "became_a_date")
    return one_line(text.casefold().replace("−", "-"))


def figure(text: str) -> float:
    return decimal(typed(text))


def sample_size(text: str) -> int:
    found = _COUNT.fullmatch(typed(text))
    if not found or not FEWEST_PEOPLE <= (n := int("".join(found.groups("")))) <= MOST_PEOPLE:
        raise BadCell("a number of people", "bad_n")
    return n


def schooling(text: str) -> Years:
    if closed := _YEARS.fullmatch(text := typed(text)):
        return int(closed[1]), int(closed[2] or closed[1])
    if not (opened := _OPEN_YEARS.fullmatch(text)):
        raise BadCell("whole years", "not_years")
    sign, years = opened[1] or "≥", int(opened[2] or opened[3])
    if sign[0] in "<≤":
        return SCHOOLING[0], years - (sign == "<")
    return years + (sign == ">"), SCHOOLING[1]


def months(text: str) -> Years:
    if _OPEN_YEARS.fullmatch(typed(text)):
        raise BadCell("a span with both its ends", "open_age")
    return schooling(text)


def ages(text: str) -> Years:
    """In months, from whole years or from years and months such as 8:6."""
    as_time = _AGE_AS_TIME.fullmatch(text)
    if found := _AGES.fullmatch(as_time[1] if as_time else typed(text)):
        first = 12 * int(found[1]) + int(found[2])
        return first, 12 * int(found[3]) + int(found[4]) if found[3] else first
    youngest, oldest = months(text)
    return 12 * youngest, 12 * oldest + 11


def percentile_named(heading: str) -> float | None:
    """Of a column such as P5, 95th or 2.5%."""
    name = one_line(heading.casefold())
    found = _PERCENTILE.fullmatch("50" if name in _MEDIAN else name)
    value = float(found[1].replace(",", ".")) if found else 0
    return value if 0 < value < 100 else None


def percentile(text: str) -> float | None:
    """None for an end such as <1 or 100, which says only that a score lies beyond the others."""
    if re.fullmatch(r"[<>≤≥] ?[0-9.,]+ ?%?|(0|100)([.,]0+)? ?%?", typed(text)):
        return None
    if (value := percentile_named(text)) is None:
        raise BadCell("a percentile", "bad_percentile")
    return value
