"""The fixed, adaptive and top-up designs, each as the five parts of a policy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from halfsplit_engine.adaptive import Indices, Policy
from halfsplit_engine.conditions.model import ConditionModel
from halfsplit_engine.conditions.posterior import Observation, Posterior
from halfsplit_engine.conditions.selection import Conditions
from halfsplit_engine.contract.errors import check_choice

POLICY_NAMES = ("fixed", "adaptive", "top-up")

Reason = Literal["fixed", "opening", "informative", "guessing_check"]


@dataclass(frozen=True)
class Safeguards:
    """The model finds most information where a person is at chance, which nobody can keep up and
    which looks just like not trying. These keep an adaptive test away from there.
    """

    least_accuracy: float
    # While the log odds against guessing are under this, blocks late in the test are the easiest,
    # and a top-up goes on.
    check_below: float
    check_after: float = 0.5  # of the fixed form's length
    # The hardest level allowed in each of an adaptive test's first blocks.
    opening: tuple[float, ...] = ()
    # The estimates, in SDs of the calibration, from which the harder half of the range is given,
    # and from which its hardest level is.
    harder_from: float | None = None
    hardest_from: float | None = None
    longest_top_up: int = 2  # times the length of the fixed form


@dataclass(frozen=True)
class Design:
    name: str
    seed: int  # shuffles each round of the fixed form
    model: ConditionModel
    conditions: Conditions
    fixed: Sequence[int]  # one round of the fixed form
    rounds: int
    adaptive: Sequence[int]
    safeguards: Safeguards
    target_standard_error: float

    def __post_init__(self) -> None:
        check_choice("policy", self.name, POLICY_NAMES)

    @property
    def fixed_length(self) -> int:
        return self.rounds * self.length_of(self.fixed)

    @property
    def longest(self) -> int:
        return self.fixed_length * (self.safeguards.longest_top_up if self.name == "top-up" else 1)

    def length_of(self, blocks: Sequence[int]) -> int:
        return int(self.conditions.lengths[list(blocks)].sum())

    def reason(self, posterior: Posterior, asked: Sequence[int]) -> Reason:
        given = self.length_of(asked)
        if self.name != "adaptive" and given < self.fixed_length:
            return "fixed"
        if len(asked) < len(self.safeguards.opening):
            return "opening"
        late = given >= self.safeguards.check_after * self.fixed_length
        in_doubt = late and posterior.log_odds_against_guessing < self.safeguards.check_below
        return "guessing_check" if in_doubt else "informative"

    def pool(self, posterior: Posterior, asked: Sequence[int], /) -> Indices:
        reason = self.reason(posterior, asked)
        if reason == "fixed":
            round_, place = divmod(len(asked), len(self.fixed))
            return np.random.default_rng([self.seed, 0, round_, 1]).permutation(self.fixed)[[place]]
        offered = self._fitting(self.longest - self.length_of(asked))
        accuracy = self.conditions.accuracy(posterior.effects)[offered]
        ease, least_ease = self.conditions.ease[offered], self._least_ease(posterior, len(asked))
        manageable = offered[(accuracy >= self.safeguards.least_accuracy) & (ease >= least_ease)]
        if reason != "guessing_check" and len(manageable):
            return manageable
        return offered[np.flatnonzero(ease >= ease.max() - 1e-9)]

    def _least_ease(self, posterior: Posterior, blocks_given: int) -> float:
        rules, calibration, limits = self.safeguards, self.model.calibration, [-np.inf]
        if blocks_given < len(rules.opening):
            limits.append(calibration.ability(rules.opening[blocks_given]) - 1e-9)
        standing = posterior.effects[0] / calibration.ability_sd
        ease = self.conditions.ease[list(self.adaptive)]
        if rules.harder_from is not None and standing < rules.harder_from:
            limits.append((ease.min() + ease.max()) / 2)
        if rules.hardest_from is not None and standing < rules.hardest_from:
            limits.append(ease.min() + 1e-9)
        return max(limits)

    def _fitting(self, room: int) -> Indices:
        """Blocks that fill the room or leave enough for another, so that the total is exact."""
        offered = np.array(self.adaptive)
        left = room - self.conditions.lengths[offered]
        fits = (left == 0) | (left >= self.conditions.lengths[offered].min())
        # A study's own levels may have lengths that cannot add up to it.
        return np.asarray(offered[fits if fits.any() else left == left.max()])

    def stop(self, posterior: Posterior, asked: Sequence[int], /) -> str | None:
        given = self.length_of(asked)
        if self.name != "top-up":
            return "planned_length" if given >= self.fixed_length else None
        if given < self.fixed_length:
            return None
        precise = posterior.standard_error <= self.target_standard_error
        if given >= self.longest:
            return "target_reached" if precise else "longest_top_up"
        in_doubt = posterior.log_odds_against_guessing < self.safeguards.check_below
        return "target_reached" if precise and not in_doubt else None

    def policy(self) -> Policy[Posterior, Observation]:
        return Policy(
            pool=self.pool,
            start=lambda: Posterior.prior(self.model),
            select=self.conditions.d_optimal,
            score=Posterior.updated,
            stop=self.stop,
        )
