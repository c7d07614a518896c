"""Many people's scored trials of one task."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from halfsplit_engine.adaptive import Indices
from halfsplit_engine.conditions.model import Trial
from halfsplit_engine.contract.caching import cached_property

Run = Sequence[tuple[Trial, bool]]  # one person's trials in order, and whether each was right


class Trials:
    """One entry a trial. Trials with the same level, target and guess are of one kind."""

    def __init__(self, runs: Sequence[Run], kinds: list[Trial] | None = None) -> None:
        self.runs = runs
        self.kinds = kinds or sorted({trial for run in runs for trial, _ in run})
        self.levels = sorted({kind.level for kind in self.kinds})
        index = {kind: at for at, kind in enumerate(self.kinds)}
        self.person = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
        self.kind = np.array([index[trial] for run in runs for trial, _ in run])
        self.right = np.array([right for run in runs for _, right in run], bool)
        self.level_of_kind = np.searchsorted(self.levels, [kind.level for kind in self.kinds])
        self.guesses = np.array([kind.guess for kind in self.kinds])
        self.has_targets = self.kinds[0].target is not None

    def __len__(self) -> int:
        return len(self.kind)

    def counts(self, right: NDArray[np.bool_] | None = None) -> "csr_array[np.float64]":
        """People by cells: column `2 * kind + right`. Other answers may replace the real ones."""
        cells = 2 * self.kind + (self.right if right is None else right)
        shape = len(self.runs), 2 * len(self.kinds)
        return csr_array((np.ones(len(self)), (self.person, cells)), shape=shape)

    def of_people(self, people: Indices) -> "Trials":
        """With the same kinds, so that a fit's tables apply to them."""
        return Trials([self.runs[person] for person in people.tolist()], self.kinds)

    def per_level(self) -> Indices:
        return np.bincount(self.level_of_kind[self.kind])

    @cached_property
    def slots(self) -> Indices:
        """Numbers that trials share across people, such as everybody's third target at load 4."""
        numbers: dict[tuple[float, bool | None, int], int] = {}
        slots = []
        for run in self.runs:
            seen: Counter[tuple[float, bool | None]] = Counter()
            for (level, target, _), _ in run:
                seen[level, target] += 1
                slots.append(numbers.setdefault((level, target, seen[level, target]), len(numbers)))
        return np.array(slots)
