"""The knowledge structure, error rates and policies of one matrices definition."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from halfsplit_engine.adaptive import Indices, Unasked, best_of
from halfsplit_engine.contract.errors import Refused, check_choice
from halfsplit_engine.contract.instruments.matrices import MatricesOptions
from halfsplit_engine.instruments.matrices.content import MatricesContent
from halfsplit_engine.instruments.matrices.structure import SkillStructure
from halfsplit_engine.kst import policies
from halfsplit_engine.kst.blim import Blim
from halfsplit_engine.kst.dense import DenseLikelihood
from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.likelihood import Likelihood
from halfsplit_engine.kst.prerequisites import Prerequisites
from halfsplit_engine.kst.priors import population_prior
from halfsplit_engine.kst.structure import Floats


def _of_length(
    policy: policies.KnowledgePolicy, fewest: int, most: int
) -> policies.KnowledgePolicy:
    """The policy's own pool and stopping rule apply only between these numbers of items."""

    def pool(belief: Likelihood, asked: Sequence[int], /) -> Indices:
        if len(asked) < fewest:
            return Unasked(belief.structure.item_count)(belief, asked)
        return policy.pool(belief, asked) if len(asked) < most else np.empty(0, dtype=np.intp)

    def stop(belief: Likelihood, asked: Sequence[int], /) -> str | None:
        return policy.stop(belief, asked) if len(asked) >= fewest else None

    return replace(policy, pool=pool, stop=stop)


def _opening_with(
    policy: policies.KnowledgePolicy, opening: Sequence[Sequence[int]]
) -> policies.KnowledgePolicy:
    def pool(belief: Likelihood, asked: Sequence[int], /) -> Indices:
        if len(asked) < len(opening):
            return np.array(opening[len(asked)], dtype=np.intp)
        return policy.pool(belief, asked)

    return replace(policy, pool=pool)


class MatricesModel:
    def __init__(self, content: MatricesContent) -> None:
        self.content = content
        self.ids = [item.id for item in content.items]
        self.skills = [skill.name for skill in content.skills]
        self.difficulty = np.array([skill.difficulty for skill in content.skills])
        self.diagram = Diagram(
            Prerequisites([[map(self.skills.index, skill.needs)] for skill in content.skills])
        )
        needs = np.array([np.isin(self.skills, item.skills) for item in content.items])
        self.structure = SkillStructure(self.diagram, needs)
        self.blim = Blim(
            slip=np.array([item.slip for item in content.items]),
            guess=np.array([item.guess for item in content.items]),
        )
        self.uniform = DenseLikelihood(self.structure)
        self.mixture = DenseLikelihood(self.structure, self._prior_weights())
        self._states = self.structure.states.astype(np.float64)

    def _prior_weights(self) -> Floats:
        total = np.zeros(self.structure.state_count)
        for part in self.content.prior:
            weights = self.uniform.probabilities
            if part.levels is not None:
                prior = population_prior(self.diagram, self.difficulty, **part.levels.model_dump())
                weights = self.structure.weights(prior)
            total += part.share * weights
        return total

    def most_telling(
        self, belief: Likelihood, candidates: Indices, rng: np.random.Generator, /
    ) -> int:
        """The item whose answer is expected to take most variance out of all items' mastery.

        Unlike half-split, it knows that an easy guess tells less, and that some skills settle
        many items.
        """
        assert isinstance(belief, DenseLikelihood)
        mastery = belief.mastery
        weighted = self._states[:, candidates].T * belief.probabilities
        covariance = weighted @ self._states - np.outer(mastery[candidates], mastery)
        guess = self.blim.guess[candidates]
        gain = 1 - self.blim.slip[candidates] - guess
        right = guess + gain * mastery[candidates]
        merit = gain**2 * (covariance**2).sum(axis=1) / (right * (1 - right))
        return best_of(candidates, merit, rng)

    def policy(self, name: str, options: MatricesOptions) -> policies.KnowledgePolicy:
        check_choice("policy", name, policies.POLICY_NAMES)
        if name == "paper":
            probability = options.stop_probability or policies.JUST_OVER_HALF
            return policies.paper_policy(self.uniform, probability)
        if options.stop_probability is not None:
            raise Refused("bad_option", "options.stop_probability: only `paper` stops by it.")
        if name == "fixed":
            return policies.fixed_policy(self.mixture)
        policy = policies.default_policy(self.mixture, self.content.error_limit)
        policy = replace(policy, select=self.most_telling)
        policy = _of_length(policy, self.content.fewest_items, self.content.most_items)
        opening = [[self.ids.index(name) for name in names] for names in self.content.opening]
        return _opening_with(policy, opening)
