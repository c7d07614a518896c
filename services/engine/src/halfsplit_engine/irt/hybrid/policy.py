"""The hybrid's start, score and select agents."""

from dataclasses import dataclass, field

import numpy as np

from halfsplit_engine.adaptive import Indices
from halfsplit_engine.irt.estimation import Ability, Answer, Prior, Scoring
from halfsplit_engine.irt.hybrid.network import Evidence, Network, Pass, adapted, unadapted
from halfsplit_engine.irt.items import Floats, ItemBank, Logistic
from halfsplit_engine.numerics import expit


@dataclass(frozen=True, eq=False)
class HybridAbility(Ability):
    """The adapted weights live here, so they belong to one session and replay with it."""

    evidence: Evidence = field(repr=False)
    adaptation: Floats = field(repr=False)
    forward: Pass = field(repr=False)


class Hybrid:
    """`covered` gives the bank's item for each question of the network.

    The other items keep their `difficulty` and are predicted by Rasch alone.
    """

    def __init__(self, network: Network, difficulty: Floats, covered: Indices) -> None:
        self.network, self.covered = network, covered
        difficulty = difficulty.copy()
        difficulty[covered] = network.difficulty
        self.rasch = Scoring(Logistic(difficulty), prior=Prior(sd=network.prior_sd))
        self._column = {int(item): column for column, item in enumerate(covered)}

    def start(self) -> HybridAbility:
        rasch = self.rasch.start()
        signs = np.zeros((1, len(self.covered)))
        return self._ability(rasch, signs, unadapted(1), rasch.estimate, rasch.estimate)

    def score(self, ability: Ability, answer: Answer, /) -> HybridAbility:
        assert isinstance(ability, HybridAbility)
        rasch = self.rasch(ability, answer)
        signs, adaptation = ability.evidence.signs.copy(), ability.adaptation
        if (column := self._column.get(answer.item)) is not None:
            signs[0, column] = 2 * answer.score - 1
            surprise = answer.score - expit(ability.forward.logits[:, column])
            adaptation = adapted(adaptation, ability.forward.hidden, surprise)
        # Whatever the network makes of it, a wrong answer never raises the estimate.
        limits = (ability.estimate, np.inf) if answer.score else (-np.inf, ability.estimate)
        return self._ability(rasch, signs, adaptation, *limits)

    def uncertainty(self, bank: ItemBank, ability: Ability, candidates: Indices) -> Floats:
        """A selection rule: P(1 - P), which is Rasch's information at the network's P."""
        assert isinstance(ability, HybridAbility)
        logits = ability.estimate - bank.difficulty
        logits[self.covered] = ability.forward.logits[0]
        merit: Floats = expit(logits[candidates]) * expit(-logits[candidates])
        return merit

    def _ability(
        self, rasch: Ability, signs: Floats, adaptation: Floats, lowest: float, highest: float
    ) -> HybridAbility:
        """The level is Rasch's, moved by the network's mean correction to the open questions.

        Each correction counts by its question's information. The error stays Rasch's.
        """
        evidence = Evidence(signs, np.array([rasch.estimate]), np.array([rasch.standard_error]))
        forward = self.network.forward(evidence, adaptation)
        information = expit(forward.rasch_logits) * expit(-forward.rasch_logits)
        correction = (forward.logits - forward.rasch_logits) * (signs == 0)
        level = rasch.estimate + float(
            (information * correction).sum() / (information.sum() + 1e-9)
        )
        return HybridAbility(
            min(max(level, lowest), highest),
            rasch.standard_error,
            rasch.items,
            rasch.scores,
            rasch.prior,
            rasch.curves,
            evidence,
            adaptation,
            forward,
            partial=rasch.partial,
        )
