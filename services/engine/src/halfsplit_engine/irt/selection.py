"""Select agents: a rule gives each candidate a merit, and exposure control draws one by it.

Exposure control uses only the session's own random numbers. It keeps no counts across people, so
any replica makes the same choice.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np

from halfsplit_engine.adaptive import Indices
from halfsplit_engine.irt.estimation import Ability
from halfsplit_engine.irt.items import Floats, ItemBank

Rule = Callable[[ItemBank, Ability, Indices], Floats]
Exposure = Callable[[Floats, int, np.random.Generator], int]
"""From the candidates' merits and the number of answers so far, to the place of the one drawn."""

_NODES = 48
_BLOCK = 1024  # candidates at a time, which bounds memory


def information(bank: ItemBank, ability: Ability, candidates: Indices) -> Floats:
    """Fisher information at the estimate."""
    return bank.information(candidates, ability.estimate)


def posterior_information(bank: ItemBank, ability: Ability, candidates: Indices) -> Floats:
    """Fisher information, averaged over the posterior."""
    nodes, weights = _quadrature(ability)
    return np.concatenate([bank.information(b, nodes) @ weights for b in _blocks(candidates)])


def variance_reduction(bank: ItemBank, ability: Ability, candidates: Indices) -> Floats:
    """How far the posterior variance is expected to fall: the variance of the next posterior mean.

    The greatest reduction leaves the least expected variance.
    """
    nodes, weights = _quadrature(ability)
    moment = weights * (nodes - weights @ nodes)
    reductions = []
    for block in _blocks(candidates):
        probabilities = bank.probabilities(block, nodes)
        predicted = np.maximum(weights @ probabilities, np.finfo(float).tiny)
        reductions.append(((moment @ probabilities) ** 2 / predicted).sum(axis=1))
    return np.concatenate(reductions)


def _quadrature(ability: Ability) -> tuple[Floats, Floats]:
    """The posterior on a few evenly spaced nodes that span its mass."""
    weights = ability.posterior()
    first, last = np.flatnonzero(weights > 1e-7 * weights.max())[[0, -1]]
    kept = slice(first, last + 1, ceil((last + 1 - first) / _NODES))
    return ability.prior.grid[kept], weights[kept] / weights[kept].sum()


def _blocks(candidates: Indices) -> Iterator[Indices]:
    for start in range(0, len(candidates), _BLOCK):
        yield candidates[start : start + _BLOCK, None]


def _one_with(merit: Floats, value: float, rng: np.random.Generator) -> int:
    """Ties are drawn by lot. The tolerance is relative, as information can be minute."""
    [tied] = (np.abs(merit - value) <= 1e-9 * abs(value)).nonzero()
    return int(tied[rng.integers(len(tied)) if len(tied) > 1 else 0])


def best(merit: Floats, answered: int, rng: np.random.Generator) -> int:
    """No exposure control."""
    return _one_with(merit, merit.item(merit.argmax()), rng)


@dataclass(frozen=True)
class Randomesque:
    """Any of the `size` best (Kingsbury and Zara, 1989).

    It keeps to the best third of the candidates, or a small topic would be asked at random.
    """

    size: int = 5

    def __call__(self, merit: Floats, answered: int, rng: np.random.Generator) -> int:
        rank = 1 + int(rng.integers(min(self.size, ceil(len(merit) / 3))))
        return _one_with(merit, float(np.partition(merit, -rank)[-rank]), rng)


@dataclass(frozen=True)
class Progressive:
    """Chance at first, and merit alone by `length` answers (Revuelta and Ponsoda, 1998)."""

    length: int

    def __call__(self, merit: Floats, answered: int, rng: np.random.Generator) -> int:
        progress = min(answered / self.length, 1)
        chance = rng.uniform(0, merit.max(), len(merit))
        return best(progress * merit + (1 - progress) * chance, answered, rng)


@dataclass(frozen=True)
class ByMerit:
    """With `first_at`, the first item is the one that suits that ability."""

    bank: ItemBank
    rule: Rule = information
    exposure: Exposure = best
    first_at: float | None = None

    def __call__(self, ability: Ability, candidates: Indices, rng: np.random.Generator, /) -> int:
        exposure = self.exposure
        if self.first_at is None or ability.items:
            merit = self.rule(self.bank, ability, candidates)
        else:
            merit = self.bank.information(candidates, self.first_at)
            if isinstance(exposure, Progressive):  # its first draw would ignore the start
                exposure = Randomesque()
        return int(candidates[exposure(merit, len(ability.items), rng)])
