"""Sums and means of items' points, with a rule for missing answers, and their bands."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from halfsplit_engine.contract.instruments.questionnaire.results import ScaleResult
from halfsplit_engine.contract.instruments.quiz.unkeyed import ScaleRule, ScoreBand
from halfsplit_engine.numerics import ndtri, stdtrit

_UPPER = 0.975
# Answers that are all alike don't make a score certain. So the variance of the items, as shares
# of their ranges, is pooled with a usual one that counts as so many items, if that raises it.
_USUAL_VARIANCE, _USUAL_ITEMS = 0.25**2, 4
DECIMALS = {"sum": 1, "mean": 2}


class Points(NamedTuple):
    value: float | None
    low: float
    high: float


def band_of(bands: Sequence[ScoreBand], value: float) -> str | None:
    reached = [band for band in bands if band.start <= value]
    return max(reached, key=lambda band: band.start).label if reached else None


def total(rule: ScaleRule, items: Sequence[Points]) -> float | None:
    """Missing items get the share of their range that the answered ones have."""
    given = [(value - low, high - low) for value, low, high in items if value is not None]
    if not given or len(items) - len(given) > rule.most_missing:
        return None
    share = sum(above for above, _ in given) / sum(span for _, span in given)
    missing = sum(low + share * (high - low) for value, low, high in items if value is None)
    whole = sum(each.value or 0 for each in items) + missing
    return whole / len(items) if rule.method == "mean" else whole


def _margin(rule: ScaleRule, items: Sequence[Points], span: float) -> float:
    """Half a 95% interval. Without a stated error, items are taken as a sample of all that could
    be asked, which is the absolute error of generalisability theory (Brennan, 1998).
    """
    given = [(value - low, high - low) for value, low, high in items if value is not None]
    if rule.standard_error:
        return ndtri(_UPPER) * rule.standard_error * sqrt(len(items) / len(given))
    shares, answered = [above / width for above, width in given], sum(it for _, it in given)
    mean, freedom = sum(shares) / len(shares), len(shares) - 1 + _USUAL_ITEMS
    squares = sum((share - mean) ** 2 for share in shares)
    pooled = (squares + _USUAL_ITEMS * _USUAL_VARIANCE) / freedom
    variance = max(pooled, squares / max(len(shares) - 1, 1))
    weights = sum((width / answered) ** 2 for _, width in given)
    return stdtrit(freedom, _UPPER) * span * sqrt(variance * weights)


def score_scale(rule: ScaleRule, items: Sequence[Points]) -> ScaleResult:
    """The band is that of the value as it is printed."""
    divisor = len(items) if rule.method == "mean" else 1
    low, high = sum(it.low for it in items) / divisor, sum(it.high for it in items) / divisor
    value, error, interval = total(rule, items), None, None
    if value is not None:
        value, margin = round(value, DECIMALS[rule.method]), _margin(rule, items, high - low)
        error = margin / ndtri(_UPPER)
        interval = min(max(value - margin, low), value), max(min(value + margin, high), value)
    return ScaleResult(
        name=rule.name,
        method=rule.method,
        value=value,
        standard_error=error,
        interval=interval,
        limits=(low, high),
        band=None if value is None else band_of(rule.bands, value),
        answered=sum(each.value is not None for each in items),
        items=len(items),
    )
