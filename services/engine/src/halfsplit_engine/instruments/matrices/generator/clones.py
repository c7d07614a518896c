"""From a template to one item with its key.

The options are drawn first. Then one of them is made the key, by lot, and only then is a matrix
built that leads to it. So nothing about the options can point to the key.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from halfsplit_engine.contract.instruments.matrices import (
    Drawing,
    DrawnPath,
    ErrorType,
    Layout,
    MatricesItem,
)
from halfsplit_engine.instruments.matrices.generator import patterns
from halfsplit_engine.instruments.matrices.generator.layers import Layer
from halfsplit_engine.instruments.matrices.generator.oddities import ODDITIES
from halfsplit_engine.instruments.matrices.generator.paint import CELL
from halfsplit_engine.instruments.matrices.generator.rules import Rule
from halfsplit_engine.instruments.matrices.generator.scales import Value

# An option that stands out is never the key, so having one in every item would help a guesser.
ODDITY_SHARE = {5: 0.3, 8: 0.45}
_MATRIX_ATTEMPTS = 12

Cell = tuple[Value, ...]  # one value for each rule of the template


@dataclass(frozen=True)
class Template:
    id: str
    layout: Layout
    layers: Sequence[Layer]

    @property
    def side(self) -> int:
        return {"single": 1, "2x2": 2, "3x3": 3}[self.layout]

    @property
    def option_count(self) -> int:
        return 8 if self.layout == "3x3" else 5

    @property
    def rules(self) -> list[Rule]:
        return [rule for layer in self.layers for rule in layer.rules.values()]


@dataclass(frozen=True)
class Clone:
    item: MatricesItem
    key: int
    errors: list[ErrorType | None]  # for each option; None for the key


def draw_clone(template: Template, rng: Random) -> Clone:
    variants = [rule.variants(template.side, rng) for rule in template.rules]
    has_oddity = rng.random() < ODDITY_SHARE[template.option_count]
    axes = sum(rule.axes for rule in template.rules)
    corners = _choose_corners(axes, template.option_count - has_oddity, rng)
    options = [_cell_at(corner, template.rules, variants) for corner in corners]

    key = rng.randrange(len(options))
    cells = _build_matrix(template, options[key], options, variants, rng)

    errors = [
        _error_type(option, (corner ^ corners[key]).bit_count(), cells, template.side)
        for option, corner in zip(options, corners, strict=True)
    ]
    single = template.layout == "single"
    drawings = [_draw(template, option, patterns.PIECE if single else None) for option in options]
    if has_oddity:
        place = rng.randrange(template.option_count)
        drawings.insert(place, Drawing(width=CELL, height=CELL, paths=rng.choice(ODDITIES)))
        errors.insert(place, "difference")
    item = MatricesItem(
        layout=template.layout,
        cells=[_draw(template, options[key], patterns.WHOLE)]
        if single
        else [_draw(template, cell) for cell in cells],
        gap=patterns.GAP if single else None,
        options=drawings,
    )
    return Clone(item, errors.index(None), errors)


def _choose_corners(axes: int, count: int, rng: Random) -> list[int]:
    """Corners of a cube, one bit an axis.

    Each has a near twin, and each axis splits them about evenly, so no one attribute settles it.
    """
    while True:
        corners = rng.sample(range(2**axes), count)
        twinned = all(any((a ^ b).bit_count() == 1 for b in corners) for a in corners)
        splits = (sum(corner >> axis & 1 for corner in corners) for axis in range(axes))
        if twinned and all(abs(2 * split - count) <= 1 for split in splits):
            return corners


def _cell_at(corner: int, rules: Sequence[Rule], variants: Sequence[Sequence[Value]]) -> Cell:
    values = []
    for rule, offered in zip(rules, variants, strict=True):
        corner, index = divmod(corner, 2**rule.axes)
        values.append(offered[index])
    return tuple(values)


def _build_matrix(
    template: Template,
    key: Cell,
    options: Sequence[Cell],
    variants: Sequence[Sequence[Value]],
    rng: Random,
) -> list[Cell]:
    """The cells before the gap. If it can be had, one beside the gap repeats a wrong option."""
    side = template.side
    for _ in range(_MATRIX_ATTEMPTS):
        grids = [
            rule.spread(value, offered, side, rng)
            for rule, value, offered in zip(template.rules, key, variants, strict=True)
        ]
        places = (divmod(index, side) for index in range(side * side - 1))
        cells = [tuple(grid[row][column] for grid in grids) for row, column in places]
        if any(cell in options and cell != key for cell in _beside_gap(cells, side)):
            break
    return cells


def _beside_gap(cells: Sequence[Cell], side: int) -> list[Cell]:
    return [cells[-1], cells[-side]] if cells else []


def _error_type(
    option: Cell, deviations: int, cells: Sequence[Cell], side: int
) -> ErrorType | None:
    if deviations == 0:
        return None
    if option in _beside_gap(cells, side):
        return "repetition"
    return "incomplete_correlate" if deviations == 1 else "wrong_principle"


@lru_cache(4096)
def _paths(
    draw: Callable[..., list[DrawnPath]], *view: patterns.Window, **values: Value
) -> list[DrawnPath]:
    """A layer has few looks, and an item shows most of them several times."""
    return draw(*view, **values)


def _draw(template: Template, cell: Cell, window: patterns.Window | None = None) -> Drawing:
    values = iter(cell)
    view = [window] if window else []
    paths = [
        path
        for layer in template.layers
        for path in _paths(layer.draw, *view, **{name: next(values) for name in layer.rules})
    ]
    side = window.side if window else CELL
    return Drawing(width=side, height=side, paths=paths)
