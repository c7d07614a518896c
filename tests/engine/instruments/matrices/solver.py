"""Solves an item from its drawings alone.

It accepts every option that any regularity of the matrix would allow, including rules that the
generator never uses. So an item with two defensible answers gets two.
"""

import operator

import numpy as np

from tests.engine.instruments.matrices.pictures import pixels
from tests.engine.instruments.matrices.reading import Reader

STYLE = ("shade", "width", "line")
FORM = ("shape", "size", "direction", "number")
SET_OPERATIONS = (operator.and_, operator.or_, operator.xor, operator.sub, lambda a, b: b - a)


def solve(item):
    """The options that fit."""
    if item.layout == "single":
        return _solve_single(item)
    reader = Reader()
    cells = [reader.layers(cell) for cell in item.cells]
    options = [reader.layers(option) for option in item.options]
    return [
        index
        for index, option in enumerate(options)
        if len(option) == len(cells[0]) and all(map(_layer_fits, zip(*cells, option, strict=True)))
    ]


def _layer_fits(layer):
    def regular(name):
        return _is_regular([cell[name] for cell in layer], name)

    return all(map(regular, STYLE)) and (
        (is_figure(layer) and all(map(regular, FORM)))
        or _combines([cell["parts"] for cell in layer])
    )


def is_figure(layer):
    """Each cell holds copies of one shape, and equal numbers of them are laid out alike."""
    layouts = {cell["number"]: cell["places"] for cell in layer}
    return all(
        cell["shape"] is not None and np.abs(cell["places"] - layouts[cell["number"]]).max() < 1
        for cell in layer
    )


def _lines(values):
    side = 2 if len(values) == 4 else 3
    rows = [values[start : start + side] for start in range(0, len(values), side)]
    return rows, [list(column) for column in zip(*rows, strict=True)]


def _is_regular(values, name):
    if len(values) == 4 and values[0] == values[3] and values[1] == values[2]:
        return True
    return any(_lines_agree(lines, name) for lines in _lines(values))


def _lines_agree(lines, name):
    side = len(lines)
    if all(len(set(line)) == 1 for line in lines):
        return True
    if side == 3 and all(len(set(line)) == 3 and set(line) == set(lines[0]) for line in lines):
        return True
    if name not in ("number", "direction"):
        return False
    if len({tuple(np.diff(line) % 360) for line in lines}) == 1:
        return True
    sums = name == "number" and side == 3
    return sums and any(all(a + sign * b == c for a, b, c in lines) for sign in (1, -1))


def _combines(parts):
    if len(set(parts)) == 1:
        return True
    return len(parts) == 9 and any(
        all(combine(a, b) == c for a, b, c in lines)
        for lines in _lines(parts)
        for combine in SET_OPERATIONS
    )


def _solve_single(item):
    """Fills the gap by each shift or mirror under which the rest of the figure repeats itself."""
    [figure] = pixels(item.cells)
    border = figure.shape[0] - item.gap.x - item.gap.size
    figure = figure[border:-border, border:-border].astype(np.float32)
    gap = np.s_[item.gap.y - border :, item.gap.x - border :]
    figure[gap] = np.nan
    size = item.gap.size

    def copies():
        yield figure[:, ::-1]
        yield figure[::-1]
        for shift in range(size, 7 * size // 4):
            for down in (0, shift):
                moved = np.full_like(figure, np.nan)
                moved[down:, shift:] = figure[: len(figure) - down, :-shift]
                yield moved

    sample = np.s_[::5, ::3]
    fillings = [copy[gap] for copy in copies() if _mismatch(copy[sample], figure[sample]) < 0.004]
    return [
        index
        for index, option in enumerate(pixels(item.options))
        if any(_mismatch(option, filling) < 0.015 for filling in fillings)
    ]


def _mismatch(one, other):
    """The share of the pixels that both show which clearly differ."""
    gaps = np.abs(one - other).max(axis=-1)
    return (gaps > 70).sum() / np.isfinite(gaps).sum()
