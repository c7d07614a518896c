"""An adaptive policy is five small parts: pool, start, select, score and stop.

Every model family uses the same five. `Belief` is what is known about the person so far, such as
a likelihood over knowledge states or a posterior over ability. `Response` is one scored
observation. Items are indices into the family's own item list.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

Belief = TypeVar("Belief")
Response = TypeVar("Response")
_Belief_co = TypeVar("_Belief_co", covariant=True)
_Belief_contra = TypeVar("_Belief_contra", contravariant=True)
_Response_contra = TypeVar("_Response_contra", contravariant=True)

Indices = NDArray[np.intp]

POOL_EXHAUSTED = "pool_exhausted"


class Pool(Protocol[_Belief_contra]):
    """Which items may be asked now."""

    def __call__(self, belief: _Belief_contra, asked: Sequence[int], /) -> Indices: ...


class Start(Protocol[_Belief_co]):
    """What is believed before any answer."""

    def __call__(self) -> _Belief_co: ...


class Select(Protocol[_Belief_contra]):
    """Which of the candidates, never empty, to ask."""

    def __call__(
        self, belief: _Belief_contra, candidates: Indices, rng: np.random.Generator, /
    ) -> int: ...


class Score(Protocol[Belief, _Response_contra]):
    """The belief after one more observation. The old belief is left as it was."""

    def __call__(self, belief: Belief, response: _Response_contra, /) -> Belief: ...


class Stop(Protocol[_Belief_contra]):
    """The reason to stop, or None to go on."""

    def __call__(self, belief: _Belief_contra, asked: Sequence[int], /) -> str | None: ...


@dataclass(frozen=True)
class Policy(Generic[Belief, Response]):
    """Swap a part with `dataclasses.replace`."""

    pool: Pool[Belief]
    start: Start[Belief]
    select: Select[Belief]
    score: Score[Belief, Response]
    stop: Stop[Belief]


class Assessment(Generic[Belief, Response]):
    """One person's way through a policy.

    Choosing an item changes nothing, so a log of asked items and responses rebuilds the same
    assessment without repeating any choice.
    """

    def __init__(self, policy: Policy[Belief, Response], seed: int) -> None:
        self.policy = policy
        self.seed = seed
        self.belief = policy.start()
        self.asked: list[int] = []

    def choose(self) -> int | None:
        """The next item, or None when the assessment is over."""
        if self.policy.stop(self.belief, self.asked) is not None:
            return None
        candidates = self.policy.pool(self.belief, self.asked)
        if len(candidates) == 0:
            return None
        # A generator for each choice keeps a rebuilt session on the same random numbers.
        rng = np.random.default_rng([self.seed, len(self.asked)])
        return self.policy.select(self.belief, candidates, rng)

    def ask(self, item: int) -> None:
        self.asked.append(item)

    def observe(self, response: Response) -> None:
        self.belief = self.policy.score(self.belief, response)

    def stop_reason(self) -> str | None:
        reason = self.policy.stop(self.belief, self.asked)
        if reason is None and len(self.policy.pool(self.belief, self.asked)) == 0:
            return POOL_EXHAUSTED
        return reason


@dataclass(frozen=True)
class Unasked:
    """The pool that offers each of `size` items once."""

    size: int

    def __call__(self, belief: object, asked: Sequence[int], /) -> Indices:
        taken = np.zeros(self.size, dtype=bool)
        taken.put(asked, True)
        return (~taken).nonzero()[0]


def in_order(belief: object, candidates: Indices, rng: np.random.Generator, /) -> int:
    return int(candidates[0])


def never(belief: object, asked: Sequence[int], /) -> None:
    """The stop rule of a fixed test, which ends when its pool does."""


def best_of(candidates: Indices, merit: NDArray[np.float64], rng: np.random.Generator) -> int:
    """The candidate of most merit. Ties, up to rounding error, are drawn by lot."""
    return int(rng.choice(candidates[merit >= merit.max() - 1e-9]))
