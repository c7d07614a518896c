"""Single figures: one pattern with a square cut out of it.

A pattern draws whatever lies in a window, so the figure and its options come from the same code.
Its foils only rearrange the figure's own colours and elements.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from halfsplit_engine.contract.instruments.matrices import DrawnPath, Gap
from halfsplit_engine.instruments.matrices.generator.geometry import (
    Outline,
    circle,
    rectangle,
    turn,
)
from halfsplit_engine.instruments.matrices.generator.paint import CELL, WHITE, filled, painted
from halfsplit_engine.instruments.matrices.generator.shapes import SHAPES

GAP = Gap(x=220, y=220, size=CELL)
SIDE = 340
_MIDDLE = complex(SIDE, SIDE) / 2
_GAP_MIDDLE = complex(GAP.x + CELL / 2, GAP.y + CELL / 2)

Palette = tuple[str, str, str]


@dataclass(frozen=True)
class Window:
    corner: complex
    side: int

    def ground(self, colour: str) -> DrawnPath:
        return filled([rectangle(self.side, self.side, self.side * (0.5 + 0.5j))], colour)

    def view(self, outlines: Iterable[Outline]) -> list[Outline]:
        """Those that may show in the window, in its own coordinates."""
        moved = (outline.placed(at=-self.corner) for outline in outlines)
        return [outline for outline in moved if self._touches(outline)]

    def _touches(self, outline: Outline) -> bool:
        points = outline.points()
        x, y = points.real, points.imag
        return bool(min(x.max(), y.max()) > 0 and max(x.min(), y.min()) < self.side)


WHOLE = Window(0, SIDE)
PIECE = Window(complex(GAP.x, GAP.y), CELL)


def _ground_and_motif(palette: Palette, swapped: bool) -> tuple[str, str]:
    return (palette[2], palette[0]) if swapped else (palette[0], palette[2])


def stripes(
    window: Window, palette: Palette, swapped: bool, rotation: float, spacing: float
) -> list[DrawnPath]:
    # The two lighter colours: stripes of high contrast are hard on some eyes.
    ground, colour = palette[swapped], palette[not swapped]
    reach = round(1.2 * SIDE / spacing)
    bands = (rectangle(0.3 * spacing, 3 * SIDE, spacing * (n + 0.5)) for n in range(-reach, reach))
    placed = (band.placed(turn(rotation), _GAP_MIDDLE) for band in bands)
    return [window.ground(ground), filled(window.view(placed), colour)]


def _lattice(spacing: float) -> list[tuple[int, int, complex]]:
    """Columns, rows and their points, set so that the gap's edges fall between them."""
    first = (GAP.x % CELL + spacing / 2) * (1 + 1j)
    steps = range(round(3 * CELL / spacing))
    return [(x, y, first + spacing * complex(x, y)) for y in steps for x in steps]


def spots(
    window: Window, palette: Palette, swapped: bool, shape: str, size: float, per_side: int
) -> list[DrawnPath]:
    ground, colour = _ground_and_motif(palette, swapped)
    motifs = (SHAPES[shape].placed(14 * size, at) for _, _, at in _lattice(CELL / per_side))
    return [window.ground(ground), *painted(window.view(motifs), colour, 1.4)]


def shoal(
    window: Window, palette: Palette, swapped: bool, shape: str, size: float, rotation: float
) -> list[DrawnPath]:
    ground, colour = _ground_and_motif(palette, swapped)
    factor = 21 * size * turn(rotation)
    motifs = (SHAPES[shape].placed(factor, at) for _, _, at in _lattice(CELL / 2))
    return [window.ground(ground), *painted(window.view(motifs), colour, 1.4)]


def ranks(
    window: Window,
    palette: Palette,
    shapes: tuple[str, ...],
    swapped: bool,
    shapes_swapped: bool,
    upright: bool,
) -> list[DrawnPath]:
    """Two motifs that take turns, row by row or column by column."""
    paths = [window.ground(palette[0])]
    for rank in (0, 1):
        shape = SHAPES[shapes[rank ^ shapes_swapped]]
        places = (at for x, y, at in _lattice(CELL / 2) if (x if upright else y) % 2 == rank)
        motifs = window.view(shape.placed(18, at) for at in places)
        paths += painted(motifs, palette[1 + (rank ^ swapped)], 1.5)
    return paths


def tartan(
    window: Window, palette: Palette, swapped: bool, across: int, down: int
) -> list[DrawnPath]:
    """Bundles of ribbons that cross in the gap."""

    def ribbons(count: int, band: Outline, step: complex) -> list[Outline]:
        crossings = (_GAP_MIDDLE, 2 * _MIDDLE - _GAP_MIDDLE)
        offsets = [step * (index - (count - 1) / 2) for index in range(count)]
        return window.view(band.placed(at=at + offset) for at in crossings for offset in offsets)

    return [
        window.ground(palette[0]),
        filled(ribbons(across, rectangle(2 * SIDE, 11), 22j), palette[1 + swapped]),
        filled(ribbons(down, rectangle(11, 2 * SIDE), 22), palette[2 - swapped]),
    ]


def medallion(
    window: Window, palette: Palette, swapped: bool, round_outside: bool, dotted_outside: bool
) -> list[DrawnPath]:
    """A round and a square frame, one inside the other, with a corner missing."""
    if round_outside:
        outer, inner, dots = circle(160), rectangle(184, 184), (117 + 67j, 70 + 70j)
    else:
        outer, inner, dots = rectangle(270, 270), circle(124), (113 + 113j, 69 + 69j)
    dot = dots[0] if dotted_outside else dots[1]
    marks = (circle(10, at) for at in (dot, -dot, dot.conjugate(), -dot.conjugate()))
    return [
        window.ground(palette[0]),
        *painted(window.view([outer.placed(at=_MIDDLE)]), palette[1 + swapped]),
        *painted(window.view([inner.placed(at=_MIDDLE)]), palette[2 - swapped]),
        *painted(window.view(mark.placed(at=_MIDDLE) for mark in marks), WHITE),
    ]
