"""How one attribute is laid out over a matrix.

A rule first offers the `variants` that the options will have, knowing nothing of the key. Once
one of them has been made the key's, it `spread`s values over the matrix so that they lead there.
"""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import permutations
from random import Random
from typing import Literal

from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.instruments.matrices.generator.scales import Scale, Value

Direction = Literal["row", "column", "falling", "rising"]
Operation = Literal["and", "or", "xor"]
Parts = frozenset[int]
Grid = list[list[Value]]

OPERATIONS: dict[Operation, Callable[[Parts, Parts], Parts]] = {
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}


class Rule(ABC):
    @property
    def axes(self) -> int:
        """In how many two-way choices the options differ on this attribute."""
        return 1

    @abstractmethod
    def variants(self, side: int, rng: Random) -> Sequence[Value]:
        """2 ** axes values. Each bit of an index is one axis."""

    def spread(self, key: Value, variants: Sequence[Value], side: int, rng: Random) -> Grid:
        """Values for a matrix of `side` rows and columns, with `key` in its last cell."""
        return [[key] * side] * side


@dataclass(frozen=True)
class Same(Rule):
    """One value in every cell and every option. A scale gives each clone its own."""

    value: Value

    @property
    def axes(self) -> int:
        return 0

    def variants(self, side: int, rng: Random) -> Sequence[Value]:
        if isinstance(self.value, Scale):
            return [rng.choice(rng.choice(self.value.runs))]
        return [self.value]


@dataclass(frozen=True)
class Foil(Rule):
    """One value in every cell, and another in some of the options."""

    scale: Scale

    def variants(self, side: int, rng: Random) -> Sequence[Value]:
        return rng.choice(self.scale.runs)[::2]


@dataclass(frozen=True)
class Change(Rule):
    """The same run of values along every row or every column, or one value on each diagonal."""

    scale: Scale
    direction: Direction

    @cached_property
    def _runs(self) -> Sequence[tuple[Value, ...]]:
        if self.direction in ("row", "column"):
            return self.scale.runs
        return list(dict.fromkeys(each for run in self.scale.runs for each in permutations(run)))

    @cached_property
    def _pairs(self) -> Sequence[tuple[Value, Value]]:
        """Two values of which either could end a run that holds the other."""
        pairs = dict.fromkeys((other, run[2]) for run in self._runs for other in run[:2])
        return [pair for pair in pairs if pair[::-1] in pairs]

    def variants(self, side: int, rng: Random) -> Sequence[Value]:
        return rng.choice(self.scale.runs)[::2] if side == 2 else rng.choice(self._pairs)

    def spread(self, key: Value, variants: Sequence[Value], side: int, rng: Random) -> Grid:
        [other] = set(variants) - {key}
        run: Sequence[Value] = (other, key)
        if side == 3:
            run = rng.choice([run for run in self._runs if run[2] == key and other in run])
        return [
            [run[self.place(row, column) % side] for column in range(side)] for row in range(side)
        ]

    def place(self, row: int, column: int) -> int:
        """In the run of values, which wraps round."""
        places = {
            "row": column,
            "column": row,
            "falling": column - row - 1,
            "rising": column + row + 1,
        }
        return places[self.direction]


@dataclass(frozen=True)
class Progression(Rule):
    """The same step along every row or column, each from a start of its own."""

    scale: Scale
    direction: Literal["row", "column"]

    def variants(self, side: int, rng: Random) -> Sequence[Value]:
        endings = [run[1:] for run in self.scale.runs]
        return rng.choice([ending for ending in endings if ending[::-1] in endings])

    def spread(self, key: Value, variants: Sequence[Value], side: int, rng: Random) -> Grid:
        [last] = [run for run in self.scale.runs if run[2] == key and run[1] in variants]
        alike = [run for run in self.scale.runs if run != last and _step(run) == _step(last)]
        return _directed([*rng.sample(alike, 2), last], self.direction)


def _step(run: tuple[Value, ...]) -> Value:
    return (run[1] - run[0]) % 360


@dataclass(frozen=True)
class Logic(Rule):
    """The third cell of every row or column combines the parts of the first two."""

    operation: Operation
    direction: Literal["row", "column"]
    part_count: int
    doubtful_parts: int

    @property
    def axes(self) -> int:
        return self.doubtful_parts

    def variants(self, side: int, rng: Random) -> Sequence[Value]:
        parts = rng.sample(range(self.part_count), self.part_count)
        doubtful, settled = parts[: self.axes], parts[self.axes :]
        # AND needs two parts to drop and one to keep; OR and XOR need two to keep.
        kept = max(1, len(settled) // 2 - 1) if self.operation == "and" else 2
        return [
            frozenset(settled[:kept] + [p for bit, p in enumerate(doubtful) if index >> bit & 1])
            for index in range(2**self.axes)
        ]

    def spread(self, key: Value, variants: Sequence[Value], side: int, rng: Random) -> Grid:
        while True:
            lines = [self._example(rng), self._example(rng), self._line_to(key, rng)]
            cells = [cell for line in lines for cell in line]
            crosswise = list(zip(*lines, strict=True))[:2]
            misleads = any(
                all(combine(a, b) == c for a, b, c in crosswise) for combine in OPERATIONS.values()
            )
            shows_every_part = frozenset().union(*variants) <= frozenset().union(*cells[:-1])
            if len(set(cells)) == len(cells) and shows_every_part and not misleads:
                return _directed(lines, self.direction)

    def _example(self, rng: Random) -> tuple[Parts, ...]:
        """A line with parts in the first cell only, the second only and both: no other fits it."""
        parts = rng.sample(range(self.part_count), rng.randint(4, self.part_count // 2 + 2))
        first, second, both = _deal(parts, 3, rng)
        return self._line(first | both, second | both)

    def _line_to(self, key: Parts, rng: Random) -> tuple[Parts, ...]:
        inside = rng.sample(sorted(key), len(key))
        outside = sorted(set(range(self.part_count)) - key)
        rng.shuffle(outside)
        if self.operation == "and":
            first, second = _deal(outside[: rng.randint(2, 3)], 2, rng)
            both = key
        elif self.operation == "xor":
            first, second = _deal(inside, 2, rng)
            both = frozenset(outside[: rng.randint(1, 2)])
        else:
            first, second, both = _deal(inside, 3, rng)
        return self._line(first | both, second | both)

    def _line(self, first: Parts, second: Parts) -> tuple[Parts, ...]:
        return first, second, OPERATIONS[self.operation](first, second)


def _deal(parts: Sequence[int], hands: int, rng: Random) -> list[Parts]:
    """Each hand gets one part, as far as they go, and the rest fall at random."""
    owners = [*range(hands), *rng.choices(range(hands), k=len(parts))]
    dealt = list(zip(parts, owners, strict=False))
    return [frozenset(part for part, owner in dealt if owner == hand) for hand in range(hands)]


def _directed(lines: Sequence[Sequence[Value]], direction: Direction) -> Grid:
    return [list(line) for line in (lines if direction == "row" else zip(*lines, strict=True))]
