"""Round marks that differ in their sign as well as their colour, and a legend for them."""

from collections.abc import Sequence
from math import ceil
from xml.etree.ElementTree import Element

from halfsplit_reporting.charts.svg import (
    AMBER,
    GREY,
    INK,
    TEAL,
    WHITE,
    WIDTH,
    at,
    label,
    line,
    shape,
)

_LEGEND_ROW = 24


def _disc(fill: str, edge: str, *sign: Element) -> Element:
    return shape("g", shape("circle", r=8.5, fill=fill, stroke=edge, stroke_width=1.2), *sign)


def tick() -> Element:
    return _disc(TEAL, TEAL, line([(-4, 0.5), (-1, 3.5), (4, -3)], WHITE, 2))


def cross() -> Element:
    strokes = (line([(-3, -3 * side), (3, 3 * side)], AMBER, 2) for side in (1, -1))
    return _disc(WHITE, AMBER, *strokes)


def arrow() -> Element:
    head = line([(-3.5, -1), (0, -4.5), (3.5, -1)], WHITE, 2)
    return _disc(AMBER, AMBER, head, line([(0, -4), (0, 4.5)], WHITE, 2))


def dash() -> Element:
    return _disc(WHITE, GREY, line([(-3.5, 0), (3.5, 0)], GREY, 2))


def question() -> Element:
    return _disc(WHITE, INK, label(0, 0, "?", "middle", font_weight="bold"))


OF_VERDICT = {"correct": tick, "incorrect": cross, "unanswered": dash}


def legend(entries: Sequence[tuple[Element, str]], top: float) -> tuple[list[Element], float]:
    """Two entries a row. Gives the parts and the height at which they end."""
    parts = []
    for index, (mark, meaning) in enumerate(entries):
        row, column = divmod(index, 2)
        x, y = 14 + column * WIDTH / 2, top + (row + 0.5) * _LEGEND_ROW
        parts += [at(x, y, mark), label(x + 17, y, meaning)]
    return parts, top + ceil(len(entries) / 2) * _LEGEND_ROW
