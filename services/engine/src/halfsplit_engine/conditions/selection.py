"""Which level to give next."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from halfsplit_engine.adaptive import Indices, best_of
from halfsplit_engine.conditions.curves import Floats
from halfsplit_engine.conditions.model import ConditionModel, Trial
from halfsplit_engine.conditions.posterior import Posterior


class Condition(NamedTuple):
    """A block that could be given: its length, and each kind of trial with its share of it."""

    level: float
    length: int
    shares: Sequence[tuple[Trial, float]]


class Conditions:
    """The blocks on offer. Policies know them by their place in this list."""

    def __init__(self, model: ConditionModel, conditions: Sequence[Condition]) -> None:
        self.levels = [condition.level for condition in conditions]
        self.lengths = np.array([condition.length for condition in conditions])
        self.ease = np.array([model.calibration.ability(level) for level in self.levels])
        trials = list(dict.fromkeys(trial for each in conditions for trial, _ in each.shares))
        self._predictor = model.predictor(trials)
        self._shares = np.zeros((len(conditions), len(trials)))
        for row, condition in enumerate(conditions):
            for trial, share in condition.shares:
                self._shares[row, trials.index(trial)] += share
        self._trials_of_each_kind = self.lengths.mean() * self._shares

    def accuracy(self, effects: Floats) -> Floats:
        """The expected share of scored trials that are right, in each block."""
        return np.asarray(self._shares @ self._predictor.probability(effects) / self._shares.sum(1))

    def merit(self, posterior: Posterior) -> Floats:
        """D-optimality: minus the log determinant of the covariance that a block would leave.

        The precision is the posterior's, which holds the prior and the answers so far, plus the
        block's information at the estimate. Bias is a nuisance, so it is left out of the
        determinant. Blocks are compared at one length, or the longest would always win.
        """
        by_trial = self._predictor.information(posterior.effects)
        information = np.einsum("bt,tij->bij", self._trials_of_each_kind, by_trial)
        precision = np.linalg.inv(posterior.covariance) + information
        wanted = posterior.model.of_interest
        return np.asarray(-np.linalg.slogdet(np.linalg.inv(precision)[:, wanted][:, :, wanted])[1])

    def d_optimal(
        self, posterior: Posterior, candidates: Indices, rng: np.random.Generator, /
    ) -> int:
        return best_of(candidates, self.merit(posterior)[candidates], rng)
