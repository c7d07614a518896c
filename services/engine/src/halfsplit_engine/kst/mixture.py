"""An average over kinds of people, each weighted by how well it explains this person's trials.

Sharp parts are all-or-none people, whose states are those of the structure. Graded parts are the
people of `graded`. Nothing is approximated but the grid of levels in each part's prior.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.kst.graded import GradedLikelihood, GradedModel
from halfsplit_engine.kst.likelihood import Belief, Evidence, Likelihood, Pooled, normalised
from halfsplit_engine.kst.structure import Floats, State, Structure
from halfsplit_engine.kst.trials import Trial, hazard

GRADED = "graded"


@dataclass(frozen=True)
class Sharp:
    """`attentive` is a trial's evidence but for lapses, by which masters fail `lapse` of items."""

    kind: str
    share: float
    attentive: Callable[[Trial], Evidence]
    lapse: float = 0.0
    first_move_share: float = 1.0

    def evidence(self, trial: Trial) -> Evidence:
        items, if_mastered, if_not = self.attentive(trial)
        lapse = hazard(self.lapse, trial.made, trial.needed, self.first_move_share)
        return Evidence(items, (1 - lapse) * if_mastered + lapse * (not trial.success), if_not)


class Mixture(Belief[Trial]):
    """Arrays over parts hold the sharp ones, and then the graded."""

    def __init__(
        self,
        parts: Sequence[Sharp],
        log_shares: Floats,
        sharp: Sequence[Likelihood],
        graded: Sequence[GradedLikelihood],
    ) -> None:
        self.parts, self._log_shares, self.sharp, self.graded = parts, log_shares, sharp, graded

    @classmethod
    def start(
        cls,
        prior: Likelihood,
        sharp: Sequence[Sharp],
        graded: Sequence[tuple[float, GradedModel]] = (),
    ) -> Self:
        """Every sharp part begins as `prior`. Each graded model comes after its share."""
        shares = np.array([part.share for part in sharp] + [share for share, _ in graded])
        people = [GradedLikelihood(model, model.weights) for _, model in graded]
        return cls(sharp, np.log(shares / shares.sum()), [prior] * len(sharp), people)

    @property
    def structure(self) -> Structure:
        return self.sharp[0].structure

    @property
    def size_in_bytes(self) -> int:
        return sum(each.size_in_bytes for each in self._each)

    @property
    def _each(self) -> list[Likelihood | GradedLikelihood]:
        return [*self.sharp, *self.graded]

    def updated(self, trial: Trial, /) -> Self:
        sharp = [
            likelihood.updated(part.evidence(trial))
            for part, likelihood in zip(self.parts, self.sharp, strict=True)
        ]
        graded = [likelihood.updated(trial) for likelihood in self.graded]
        return type(self)(self.parts, self._log_shares, sharp, graded)

    @cached_property
    def _pooled_sharp(self) -> Pooled:
        return self.sharp[0].pooled(self.sharp, self._log_shares[: len(self.sharp)])

    @cached_property
    def _log_weights(self) -> Floats:
        graded = self._log_shares[len(self.sharp) :] + [each.log_evidence for each in self.graded]
        return np.concatenate([self._pooled_sharp.log_weights, graded])

    @cached_property
    def weights(self) -> Floats:
        """The probability that the person belongs to each part."""
        return normalised(self._log_weights)

    @property
    def log_evidence(self) -> float:
        """The log-probability of all trials so far."""
        return float(np.logaddexp.reduce(self._log_weights))

    @property
    def profile(self) -> dict[str, float]:
        """`weights`, added up by kind."""
        kinds = [part.kind for part in self.parts] + [GRADED] * len(self.graded)
        totals = dict.fromkeys(kinds, 0.0)
        for kind, weight in zip(kinds, self.weights.tolist(), strict=True):
            totals[kind] = min(totals[kind] + weight, 1.0)
        return totals

    def _marginals(self) -> Floats:
        sharp, graded = self.weights[: len(self.sharp)], self.weights[len(self.sharp) :]
        mastery = sharp.sum() * self._pooled_sharp.mastery
        for weight, likelihood in zip(graded, self.graded, strict=True):
            mastery += weight * likelihood.mastery
        return np.asarray(mastery)

    def probability_of(self, state: State) -> float:
        return min(1.0, float(self.weights @ [each.probability_of(state) for each in self._each]))

    def likeliest_state(self) -> State:
        if len(self._each) > 1:
            raise ValueError("Only a mixture of one part finds its likeliest state.")
        return self.sharp[0].likeliest_state()

    def size_distribution(self) -> Floats:
        return self._sizes

    @cached_property
    def _sizes(self) -> Floats:
        return np.asarray(self.weights @ [each.size_distribution() for each in self._each])

    @cached_property
    def answer_rates(self) -> Floats:
        """[sharp part, mastered, item]: the chance of a right answer."""
        answers = [Trial(item, True) for item in range(self.structure.item_count)]
        rates = [[part.evidence(answer)[:0:-1] for answer in answers] for part in self.parts]
        return np.array(rates).transpose(0, 2, 1)

    def success_chances(self) -> Floats:
        """Of a right answer to each item that was not yet asked. Not for items made of moves."""
        sharp = [
            guess + (master - guess) * likelihood.mastery
            for (guess, master), likelihood in zip(self.answer_rates, self.sharp, strict=True)
        ]
        return np.asarray(self.weights @ [*sharp, *(it.success_chances() for it in self.graded)])
