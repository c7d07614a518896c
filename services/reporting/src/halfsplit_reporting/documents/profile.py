"""All of a person's scores in one picture."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, floor
from statistics import NormalDist
from textwrap import wrap
from xml.etree.ElementTree import Element

from halfsplit_engine.contract.norms import Standing
from halfsplit_engine.contract.scores import MainScore
from halfsplit_reporting.charts.svg import (
    GREY,
    PALE_TEAL,
    RULE,
    TEAL,
    WHITE,
    label,
    line,
    picture,
    shape,
)
from halfsplit_reporting.comparison import figures as shown
from halfsplit_reporting.documents.case import Case
from halfsplit_reporting.schemas import Picture
from halfsplit_reporting.wording import Wording

_WIDTH, _LEFT, _RIGHT, _ROW = 760, 290, 640, 25
_ONE_LINE, _SMALL_LINE = 32, 42  # characters of a name
_REACH = 3  # SDs, to each side
_PERCENTILES, _USUAL = (1, 5, 16, 50, 84, 95, 99), (16, 84)
# Where nearly all of an open scale's scores lie. A row widens to hold its own interval.
_USUAL_RANGES = {"d_prime": (0, 5), "probit": (-1, 3), "logit": (-3, 3), "t_score": (20, 80)}


@dataclass(frozen=True)
class _Row:
    name: str
    score: MainScore
    standing: Standing | None
    say: Wording


def _rows(case: Case) -> Iterator[_Row]:
    domains = [test.domain for test in case.tests]
    for test in case.tests:
        name, say = test.domain if domains.count(test.domain) == 1 else test.title, test.context.say
        name = ": ".join(filter(None, [name, test.brief.scale]))
        if test.score:
            yield _Row(name, test.score, test.standing, say)
        if test.speed and test.speed_standing:
            yield _Row(case.say("profile.speed", test=name), test.speed, test.speed_standing, say)


def _small(x: float, y: float, text: str, anchor: str) -> Element:
    return label(x, y, text, anchor, font_size=12, fill=GREY)


def _x(value: float, low: float, high: float) -> float:
    return _LEFT + (_RIGHT - _LEFT) * min(max((value - low) / (high - low), 0), 1)


def _x_of_percentile(percentile: float) -> float:
    return _x(NormalDist().inv_cdf(min(max(percentile / 100, 1e-6), 1 - 1e-6)), -_REACH, _REACH)


def _name(name: str, y: float) -> list[Element]:
    """A long one loses its middle, since its end may be all that tells it from the next."""
    if len(name) <= _ONE_LINE:
        return [label(0, y, name)]
    lines = wrap(name, _SMALL_LINE)
    if len(lines) > 2:
        lines = [lines[0], "…" + name[1 - _SMALL_LINE :]]
    top = y - 5.5 * (len(lines) - 1)
    return [label(0, top + 11 * at, words, font_size=11) for at, words in enumerate(lines)]


def _marks(row: _Row, y: float, places: list[float], colour: str, figure: str) -> list[Element]:
    value, low, high = places
    return [
        *_name(row.name, y),
        line([(low, y), (high, y)], colour, 4),
        shape("circle", cx=value, cy=y, r=6.5, fill=colour, stroke=WHITE, stroke_width=1.5),
        label(_WIDTH - 2, y, figure, "end", font_weight="bold"),
    ]


def _against_norms(rows: list[_Row], top: float, say: Wording) -> list[Element]:
    start, height = top + _ROW, _ROW * len(rows)
    left, right = map(_x_of_percentile, _USUAL)
    parts = [
        label(0, top + _ROW / 2, say("profile.percentile"), font_weight="bold"),
        shape("rect", x=left, y=start, width=right - left, height=height, fill=PALE_TEAL),
    ]
    for percentile in _PERCENTILES:
        x = _x_of_percentile(percentile)
        parts.append(line([(x, start), (x, start + height)], RULE))
        parts.append(_small(x, top + _ROW / 2, say.number(percentile), "middle"))
    for at, row in enumerate(rows):
        assert row.standing
        places = [_x_of_percentile(value) for _, value in row.standing.percentile]
        figure = shown.percentile_of(say, row.standing)
        parts += _marks(row, start + (at + 0.5) * _ROW, places, TEAL, figure)
    return parts


def _on_own_scales(rows: list[_Row], top: float, say: Wording) -> list[Element]:
    parts = [label(0, top + _ROW / 2, say("profile.own_scales"), font_weight="bold")]
    for at, row in enumerate(rows):
        score, y = row.score, top + (at + 1.5) * _ROW
        assert score.interval
        low, high = score.limits or _USUAL_RANGES.get(score.measure, score.interval)
        low, high = floor(min(low, score.interval[0])), ceil(max(high, score.interval[1]))
        places = [_x(value, low, high) for value in (score.value, *score.interval)]
        parts += [
            line([(_LEFT, y), (_RIGHT, y)], RULE, 2),
            _small(_LEFT - 12, y, shown.figure(say, low, 0), "end"),
            _small(_RIGHT + 12, y, shown.figure(say, high, 0), "start"),
            *_marks(row, y, places, GREY, shown.score_and_interval(row.say, score)[0]),
        ]
    return parts


def profile_chart(case: Case) -> Picture | None:
    """Only percentiles share an axis. Without norms, no test can be set beside another."""
    rows, parts, top = list(_rows(case)), list[Element](), 0.0
    for draw, has_norms in ((_against_norms, True), (_on_own_scales, False)):
        if own := [row for row in rows if bool(row.standing) == has_norms]:
            parts += draw(own, top, case.say)
            top += _ROW * (len(own) + 1) + 8
    return picture(_WIDTH, top, parts, case.say("profile.alt")) if rows else None
