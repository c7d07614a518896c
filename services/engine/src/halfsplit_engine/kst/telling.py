"""Choosing the answer that is expected to tell most, on a structure whose states are listed."""

import numpy as np

from halfsplit_engine.adaptive import Indices, best_of
from halfsplit_engine.kst.dense import DenseLikelihood
from halfsplit_engine.kst.mixture import Mixture
from halfsplit_engine.kst.structure import Floats


class MostTelling:
    """The item whose answer is expected to take most variance out of all items' mastery.

    Unlike half-split, it knows that an easy guess tells less, and that some skills settle many
    items.
    """

    def __init__(self, start: Mixture) -> None:
        self._states = start.structure.matrix().astype(np.float64)
        guess, master = start.answer_rates.transpose(1, 0, 2)
        # [sharp part, item, state]
        self._right = guess[..., None] + (master - guess)[..., None] * self._states.T

    def __call__(self, belief: Mixture, candidates: Indices, rng: np.random.Generator, /) -> int:
        return best_of(candidates, self.merit(belief, candidates), rng)

    def merit(self, belief: Mixture, candidates: Indices) -> Floats:
        """The sum over items of Cov(right answer, mastery)^2 / Var(right answer)."""
        sharp, graded = np.split(belief.weights, [len(belief.sharp)])
        by_state = np.zeros((len(candidates), len(self._states)))
        for weight, likelihood, chances in zip(sharp, belief.sharp, self._right, strict=True):
            assert isinstance(likelihood, DenseLikelihood)
            by_state += chances[candidates] * (weight * likelihood.probabilities)
        right, right_and_mastered = by_state.sum(axis=1), by_state @ self._states

        for weight, person in zip(graded, belief.graded, strict=True):
            model, levels = person.model, weight * person.weights
            by_level = model.success[candidates] * levels
            both = by_level @ person.by_level().T
            # An answer depends on its own item's mastery even at a known level.
            as_master = model.mastery[candidates] * (1 - model.failure[candidates, 1])
            both[np.arange(len(candidates)), candidates] = as_master @ levels
            right += by_level.sum(axis=1)
            right_and_mastered += both

        covariance = right_and_mastered - np.outer(right, belief.mastery)
        return np.asarray((covariance**2).sum(axis=1) / (right * (1 - right)))
