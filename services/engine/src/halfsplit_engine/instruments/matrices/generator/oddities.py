"""Options that stand out from everything else in an item: the difference errors."""

from halfsplit_engine.contract.instruments.matrices import DrawnPath
from halfsplit_engine.instruments.matrices.generator.geometry import (
    Outline,
    arc,
    rectangle,
    star,
)
from halfsplit_engine.instruments.matrices.generator.paint import (
    CENTRE,
    INK,
    filled,
    painted,
    stroked,
)


def _spiral() -> Outline:
    # Half circles about two centres, each wider than the last.
    halves = [arc(-5j * (n % 2), 5 * (n + 1), 180 * n, 180 * (n + 1)) for n in range(7)]
    return Outline(-5j, [curve for half in halves for curve in half], closed=False)


def _wave(height: float) -> Outline:
    crests = [(x + 9 - 17j, x + 15 + 17j, x + 24 + 0j) for x in (-36, -12, 12)]
    return Outline(-36, crests, closed=False).placed(at=CENTRE + height * 1j)


_CHEQUERS = [complex(x, y) for x in range(-2, 3) for y in range(-2, 3) if (x + y) % 2 == 0]

ODDITIES: tuple[list[DrawnPath], ...] = (
    [],
    [stroked([_spiral().placed(at=CENTRE + 2j)], 3)],
    [stroked([_wave(height) for height in (-24, -8, 8, 24)], 3)],
    [filled([rectangle(14, 14, CENTRE + 14 * place) for place in _CHEQUERS], INK)],
    painted([star(16, 40, 17).placed(at=CENTRE)], INK, 1),
)
