"""Items that share a passage: the testlet model of Bradlow, Wainer and Wang (1999).

On each passage a person is better or worse than usual, by a normal amount that is integrated out.
So its answers together say less than as many separate ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from halfsplit_engine.adaptive import Indices, Pool, Stop
from halfsplit_engine.irt.estimation import Ability, Answer, Scoring
from halfsplit_engine.irt.items import Floats, ItemBank
from halfsplit_engine.irt.selection import Rule
from halfsplit_engine.numerics import gaussian_blur

ALONE = -1
LONGEST_RUN = 10


@dataclass(frozen=True, eq=False)
class Testlets:
    of_item: Indices  # its passage, or ALONE
    sd: float

    def discounted(self, information: Floats) -> Floats:
        """What a passage's summed information is worth."""
        return information / (1 + self.sd**2 * information)

    def draw(self, rng: np.random.Generator) -> Floats:
        """How much better than usual a simulated person is on each item."""
        return np.append(rng.normal(0, self.sd, self.of_item.max() + 1), 0)[self.of_item]

    def left(self, asked: Sequence[int], allowed: Indices) -> Indices:
        """What remains of the passage that is under way."""
        passage = self.of_item[asked[-1]] if asked else ALONE
        if passage == ALONE or (self.of_item[list(asked)] == passage).sum() % LONGEST_RUN == 0:
            return allowed[:0]
        own: Indices = allowed[self.of_item[allowed] == passage]
        return own

    def pool(self, pool: Pool[Ability], allowed: Pool[Ability]) -> Pool[Ability]:
        """A passage is offered as its first item, and then goes on in the bank's order."""

        def offer(ability: Ability, asked: Sequence[int]) -> Indices:
            if asked and len(left := self.left(asked, allowed(ability, asked))):
                return left[:1]
            candidates = pool(ability, asked)
            passages = self.of_item[candidates]
            is_offered = passages == ALONE
            is_offered[np.unique(passages, return_index=True)[1]] = True
            offered: Indices = candidates[is_offered]
            return offered

        return offer

    def between(self, stop: Stop[Ability], allowed: Pool[Ability]) -> Stop[Ability]:
        """The same rule, which waits for the end of a passage."""

        def reason(ability: Ability, asked: Sequence[int]) -> str | None:
            found = stop(ability, asked)
            return None if found and len(self.left(asked, allowed(ability, asked))) else found

        return reason

    def rule(self, rule: Rule) -> Rule:
        """An item of a passage has the merit that the passage has for each item asked."""
        members = np.flatnonzero(self.of_item != ALONE)
        passages = self.of_item[members]
        sizes = np.bincount(passages)

        def merit(bank: ItemBank, ability: Ability, candidates: Indices) -> Floats:
            mean = np.bincount(passages, rule(bank, ability, members)) / sizes
            information = np.bincount(passages, bank.information(members, ability.estimate)) / sizes
            of_passage = mean / (
                1 + self.sd**2 * information * (np.minimum(sizes, LONGEST_RUN) - 1)
            )
            own = self.of_item[candidates]
            return np.where(own == ALONE, rule(bank, ability, candidates), of_passage[own])

        return merit


class TestletScoring(Scoring):
    def __init__(self, plain: Scoring, testlets: Testlets) -> None:
        super().__init__(plain.bank, plain.method, plain.prior, plain.bounds)
        self.testlets = testlets

    def _added(self, ability: Ability, answer: Answer) -> Floats:
        added, of_item = super()._added(ability, answer), self.testlets.of_item
        if (passage := of_item[answer.item]) == ALONE:
            return added
        parts, before = {it.item: it.part for it in ability.partial}, np.zeros_like(added[0])
        for item, score in zip(ability.items, ability.scores, strict=True):
            if of_item[item] == passage:
                before += super()._added(ability, Answer(item, score, parts.get(item, 0)))[0]
        return np.vstack([self._marginal(before + added[0]) - self._marginal(before), added[1:]])

    def _marginal(self, log_likelihood: Floats) -> Floats:
        top = log_likelihood.max()
        spread = gaussian_blur(np.exp(log_likelihood - top), self.testlets.sd / self.prior.step)
        marginal: Floats = np.log(np.maximum(spread, 1e-300)) + top
        return marginal

    def _information(self, items: Indices, theta: Floats) -> Floats:
        each, passages = self.bank.information(items, theta[:, None]), self.testlets.of_item[items]
        people = zip(passages, each, strict=True)
        sums = np.array([np.bincount(1 + own, it) for own, it in people], np.float64)
        information: Floats = sums[:, 0] + self.testlets.discounted(sums[:, 1:]).sum(axis=1)
        return information
