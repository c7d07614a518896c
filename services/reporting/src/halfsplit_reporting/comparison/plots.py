"""Scores over time, and a standing on the normal curve."""

from collections.abc import Sequence
from math import ceil, exp, floor
from typing import NamedTuple

from halfsplit_engine.contract.norms import Ranged
from halfsplit_engine.contract.scores import Measurement
from halfsplit_reporting.charts.plots import count_ticks
from halfsplit_reporting.charts.svg import (
    GREY,
    PALE_TEAL,
    RULE,
    TEAL,
    WIDTH,
    label,
    line,
    picture,
    shape,
)
from halfsplit_reporting.comparison.figures import figure
from halfsplit_reporting.schemas import Picture
from halfsplit_reporting.wording import Wording

_LEFT, _TOP, _BOTTOM = 44, 34, 180
_FIRST_X, _LAST_X = _LEFT + 24, WIDTH - 24
_NUMBER_WIDTH = 20
_REACH = 4  # z, to each side


class Visit(NamedTuple):
    number: int
    seconds: float
    score: Measurement


def _ticks(visits: Sequence[Visit]) -> Sequence[float]:
    """From 0 to the scale's top if it has one and no negative part, or else around the scores."""
    if (limits := visits[0].score.limits) and limits[0] >= 0:
        return count_ticks(ceil(limits[1]))
    ends = [end for visit in visits for end in visit.score.interval or ()]
    unit = 0.5 * max(1, ceil((max(ends) - min(ends)) / 2.5))
    return [unit * tick for tick in range(floor(min(ends) / unit), ceil(max(ends) / unit) + 1)]


def _places(visits: Sequence[Visit]) -> list[float]:
    """By date, after each has been given room enough not to hide its neighbour."""
    first, elapsed = visits[0].seconds, visits[-1].seconds - visits[0].seconds
    gaps = len(visits) - 1
    pitch = min(_NUMBER_WIDTH, (_LAST_X - _FIRST_X) / gaps)
    spare = (_LAST_X - _FIRST_X - pitch * gaps) / (elapsed or 1)
    return [
        _FIRST_X + at * pitch + (each.seconds - first) * spare for at, each in enumerate(visits)
    ]


def over_time(
    visits: Sequence[Visit], title: str, days: tuple[str, str], alt: str, say: Wording
) -> Picture:
    """Two or more scores on one scale. `days` names the first and the last date."""
    ticks, places = _ticks(visits), _places(visits)

    def y(value: float) -> float:
        return _BOTTOM - (value - ticks[0]) / (ticks[-1] - ticks[0]) * (_BOTTOM - _TOP)

    parts = [label(2, 10, title)]
    for tick in ticks:
        parts.append(line([(_LEFT, y(tick)), (WIDTH - 4, y(tick))], RULE))
        shown = figure(say, tick, 0 if isinstance(tick, int) else 1)
        parts.append(label(_LEFT - 8, y(tick), shown, "end"))
    points = [(x, y(visit.score.value)) for x, visit in zip(places, visits, strict=True)]
    parts.append(line(points, GREY, 1.5))
    labelled = -_NUMBER_WIDTH * 1.0
    for (x, middle), visit in zip(points, visits, strict=True):
        low, high = map(y, visit.score.interval or ())
        parts += [line([(x - 4, end), (x + 4, end)], TEAL, 2) for end in (low, high)]
        parts += [
            line([(x, low), (x, high)], TEAL, 2),
            shape("circle", cx=x, cy=middle, r=4, fill=TEAL),
        ]
        if x - labelled >= _NUMBER_WIDTH - 1:
            parts.append(label(x, _BOTTOM + 18, str(visit.number), "middle", font_weight="bold"))
            labelled = x
    parts += [label(_LEFT, _BOTTOM + 38, days[0]), label(WIDTH - 4, _BOTTOM + 38, days[1], "end")]
    return picture(WIDTH, _BOTTOM + 50, parts, alt)


def on_the_curve(z: Ranged, alt: str, say: Wording) -> Picture:
    base = 96

    def x(value: float) -> float:
        return WIDTH / 2 + max(-_REACH, min(_REACH, value)) * (WIDTH - 60) / (2 * _REACH)

    curve = [(x(step / 10), base - 84 * exp(-((step / 10) ** 2) / 2)) for step in range(-40, 41)]
    left, right = x(z.low), x(z.high)
    parts = [
        shape("rect", x=left, y=6, width=max(right - left, 1), height=base - 6, fill=PALE_TEAL),
        line(curve, GREY, 1.5),
        line([(x(-_REACH), base), (x(_REACH), base)], GREY),
        line([(x(z.value), 6), (x(z.value), base)], TEAL, 2.5),
        shape("circle", cx=x(z.value), cy=base, r=5, fill=TEAL),
        label(2, base + 18, "z", font_weight="bold"),
    ]
    for tick in range(-_REACH, _REACH + 1):
        beyond = {-_REACH: "≤", _REACH: "≥"}.get(tick, "")
        parts.append(
            label(x(tick), base + 18, beyond + figure(say, tick, 0, signed=True), "middle")
        )
    return picture(WIDTH, base + 30, parts, alt)
