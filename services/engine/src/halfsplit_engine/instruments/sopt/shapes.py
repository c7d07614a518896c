"""Abstract shapes: connected, mirror-symmetric figures on a 5 by 5 grid.

A shape is named by its five rows, top first. Each is an octal digit whose bits fill the outer,
inner and middle cells of the row, from the highest bit down.
"""

from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

_FILLED = range(11, 19)
_FEWEST_DIFFERENCES = 7  # of the 25 cells


@cache
def _catalogue() -> tuple[list[str], NDArray[np.bool_]]:
    """Every figure that is in one piece and touches all four sides."""
    digits = np.array(list(product(range(1, 8), repeat=5)))
    grids = digits[:, :, None] & np.array([4, 2, 1, 2, 4]) > 0
    # Each grid is one number, with an empty sixth column so that no row touches the next.
    cells = (grids << (6 * np.arange(5)[:, None] + np.arange(5))).sum(axis=(1, 2))
    reached = cells & -cells
    for _ in range(max(_FILLED)):
        reached |= cells & (reached << 1 | reached >> 1 | reached << 6 | reached >> 6)
    whole = reached == cells
    fit = whole & grids[:, :, 0].any(axis=1) & np.isin(grids.sum(axis=(1, 2)), _FILLED)
    return ["".join(map(str, rows)) for rows in digits[fit]], grids[fit].reshape(-1, 25)


def distinct_shapes(count: int, rng: np.random.Generator) -> list[str]:
    names, grids = _catalogue()
    unlike = np.ones(len(names), dtype=bool)
    chosen = []
    for _ in range(count):
        index = rng.choice(np.flatnonzero(unlike))
        chosen.append(names[index])
        unlike &= (grids != grids[index]).sum(axis=1) >= _FEWEST_DIFFERENCES
    return chosen
