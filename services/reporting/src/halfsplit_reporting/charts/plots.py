"""Bars, an estimate with its interval, and a course over time."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import NamedTuple
from xml.etree.ElementTree import Element

from halfsplit_reporting.charts.marks import legend
from halfsplit_reporting.charts.svg import (
    GREY,
    PALE_TEAL,
    RULE,
    TEAL,
    WIDTH,
    at,
    label,
    line,
    picture,
    shape,
)
from halfsplit_reporting.schemas import Picture


class Bar(NamedTuple):
    label: str
    value: float
    shown: str
    colour: str


def bars(rows: Sequence[Bar]) -> Picture:
    left, row_height = 130, 28
    unit = (WIDTH - left - 50) / (max(row.value for row in rows) or 1)
    height = len(rows) * row_height
    parts = [line([(left, 0), (left, height)], GREY)]
    for index, row in enumerate(rows):
        y, length = (index + 0.5) * row_height, row.value * unit
        parts += [
            label(left - 8, y, row.label, "end"),
            shape("rect", x=left, y=y - 9, width=length, height=18, fill=row.colour),
            label(left + length + 6, y, row.shown, font_weight="bold"),
        ]
    return picture(WIDTH, height, parts, "; ".join(f"{row.label}: {row.shown}" for row in rows))


def count_ticks(maximum: int) -> list[int]:
    """Round numbers from 0, and the maximum itself."""
    step = 1 if maximum <= 8 else 5 * ceil(maximum / 40)
    return [*(tick for tick in range(0, maximum, step) if maximum - tick > step * 0.7), maximum]


def estimate_on_axis(
    estimate: float | None,
    bounds: tuple[float, float],
    ticks: Sequence[float],
    show: Callable[[float], str],
    title: str,
    alt: str,
    overhang: float = 0,
) -> Picture:
    """`overhang` lengthens the interval's band at each end, in pixels."""

    def x(value: float) -> float:
        return 26 + (value - ticks[0]) / (ticks[-1] - ticks[0]) * (WIDTH - 52)

    left, width = x(bounds[0]) - overhang, x(bounds[1]) - x(bounds[0]) + 2 * overhang
    parts = [
        shape("rect", x=left, y=22, width=width, height=20, rx=4, fill=PALE_TEAL, stroke=TEAL),
        line([(x(ticks[0]), 48), (x(ticks[-1]), 48)], GREY),
        label(WIDTH / 2, 84, title, "middle"),
    ]
    if estimate is not None:
        parts.append(shape("circle", cx=x(estimate), cy=32, r=6, fill=TEAL))
        parts.append(label(x(estimate), 10, show(estimate), "middle", font_weight="bold"))
    for tick in ticks:
        parts.append(line([(x(tick), 48), (x(tick), 53)], GREY))
        parts.append(label(x(tick), 64, show(tick), "middle"))
    return picture(WIDTH, 96, parts, alt)


def interval(
    estimate: int | None, bounds: tuple[int, int], maximum: int, title: str, alt: str
) -> Picture:
    """Of a count. Its band shows even where the interval is a single number."""
    return estimate_on_axis(estimate, bounds, count_ticks(maximum), str, title, alt, overhang=8)


def course(
    points: Sequence[tuple[float, Element]],
    maximum: int,
    titles: tuple[str, str],
    key: Sequence[tuple[Element, str]],
    alt: str,
) -> Picture:
    """A value from 0 to `maximum` after each step, with a mark each. Titles are x, then y."""
    left, top, bottom = 34, 34, 190
    pitch = (WIDTH - left - 6) / len(points)

    def y(value: float) -> float:
        return bottom - value / maximum * (bottom - top)

    parts = [label(2, 10, titles[1]), label(WIDTH / 2, bottom + 40, titles[0], "middle")]
    for tick in count_ticks(maximum):
        parts.append(line([(left, y(tick)), (WIDTH - 6, y(tick))], RULE))
        parts.append(label(left - 8, y(tick), str(tick), "end"))
    places = [(left + (step + 0.5) * pitch, y(value)) for step, (value, _) in enumerate(points)]
    parts.append(line(places, GREY, 1.5))
    for step, (place, (_, mark)) in enumerate(zip(places, points, strict=True)):
        parts.append(at(*place, mark, scale=min(0.9, pitch / 17)))
        if step % ceil(24 / pitch) == 0:
            parts.append(label(place[0], bottom + 20, str(step + 1), "middle"))
    key_parts, height = legend(key, bottom + 54)
    return picture(WIDTH, height, parts + key_parts, alt)
