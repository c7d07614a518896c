"""A cell is drawn in layers. Each has its own attributes, and a rule for each attribute."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal

from halfsplit_engine.contract.instruments.matrices import DrawnPath
from halfsplit_engine.instruments.matrices.generator.geometry import bearing, circle, turn
from halfsplit_engine.instruments.matrices.generator.paint import (
    CENTRE,
    INK,
    MIST,
    OUTLINE_WIDTH,
    WHITE,
    filled,
    painted,
    stroked,
)
from halfsplit_engine.instruments.matrices.generator.rules import Logic, Operation, Rule, Same
from halfsplit_engine.instruments.matrices.generator.scales import Value
from halfsplit_engine.instruments.matrices.generator.shapes import KITS, SHAPES


@dataclass(frozen=True)
class Layer:
    draw: Callable[..., list[DrawnPath]]  # takes one keyword for each rule
    rules: Mapping[str, Rule]


def layer(draw: Callable[..., list[DrawnPath]], **attributes: Value) -> Layer:
    """An attribute that is given no rule stays the same throughout."""
    return Layer(
        draw, {name: it if isinstance(it, Rule) else Same(it) for name, it in attributes.items()}
    )


# Where copies stand, as on a die, in units of their own radius.
_PLACES: dict[int, list[complex]] = {
    1: [0],
    2: [-1.15, 1.15],
    3: [bearing(angle, 1.36) + 0.3j for angle in (0, 120, 240)],
    4: [-1.15 - 1.15j, 1.15 - 1.15j, -1.15 + 1.15j, 1.15 + 1.15j],
    5: [-1.8 - 1.8j, 1.8 - 1.8j, 0, -1.8 + 1.8j, 1.8 + 1.8j],
    6: [x + y for y in (-1.15j, 1.15j) for x in (-2.4, 0, 2.4)],
}


def _draw_figure(
    shape: str,
    radius: float = 42,
    shade: str = WHITE,
    size: float = 1,
    rotation: float = 0,
    line_width: float = OUTLINE_WIDTH,
    line_type: str = "solid",
    number: int = 1,
) -> list[DrawnPath]:
    factor = radius * size * turn(rotation)
    copies = [SHAPES[shape].placed(factor, CENTRE + radius * place) for place in _PLACES[number]]
    return painted(copies, shade, line_width, line_type)


def _draw_parts(kit: str, radius: float, parts: frozenset[int], shade: str) -> list[DrawnPath]:
    """The parts over a faint guide to every place: empty outlines, or pegs for lines."""
    places = [part.placed(radius, CENTRE) for part in KITS[kit]]
    outlines = [places[index] for index in sorted(parts)]
    if places[0].closed:
        return [stroked(places, 1.2, MIST), *painted(outlines, shade, 1.6)]
    ends = (end for place in places for end in (place.start, place.segments[-1][-1]))
    pegs = dict.fromkeys(complex(round(end.real, 1), round(end.imag, 1)) for end in ends)
    return [filled((circle(3.3, peg) for peg in pegs), INK), stroked(outlines, 2.8)]


figure = partial(layer, _draw_figure)
frame = partial(figure, radius=45)
emblem = partial(figure, radius=20)
hand = partial(figure, radius=27, shade=INK, line_width=1.6)
few = partial(figure, radius=19)
many = partial(figure, radius=12.5, line_width=1.3)
pips = partial(figure, radius=10, line_width=1.6)


def logic(
    operation: Operation,
    direction: Literal["row", "column"],
    kit: str,
    doubtful_parts: int = 3,
    radius: float = 39,
    shade: Value = INK,
) -> Layer:
    rule = Logic(operation, direction, len(KITS[kit]), doubtful_parts)
    return layer(partial(_draw_parts, kit, radius), parts=rule, shade=shade)
