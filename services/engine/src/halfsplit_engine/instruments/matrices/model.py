"""The knowledge structure, error rates and policies of one matrices definition."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from halfsplit_engine.adaptive import Indices
from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.contract.errors import Refused, check_choice
from halfsplit_engine.contract.instruments.matrices import MatricesOptions
from halfsplit_engine.instruments.matrices.content import MatricesContent
from halfsplit_engine.instruments.matrices.structure import SkillStructure
from halfsplit_engine.instruments.shared.knowledge import MixturePolicy
from halfsplit_engine.instruments.shared.mixture_model import (
    STRUCTURED,
    answers,
    start_mixture,
)
from halfsplit_engine.kst import policies
from halfsplit_engine.kst.blim import Blim
from halfsplit_engine.kst.dense import DenseLikelihood
from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.mixture import Mixture
from halfsplit_engine.kst.prerequisites import Prerequisites
from halfsplit_engine.kst.priors import population_prior
from halfsplit_engine.kst.structure import Floats
from halfsplit_engine.kst.telling import MostTelling


def _opening_with(policy: MixturePolicy, opening: Sequence[Sequence[int]]) -> MixturePolicy:
    def pool(belief: Mixture, asked: Sequence[int], /) -> Indices:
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
        self.prior = DenseLikelihood(self.structure, self._prior_weights())
        responses = answers(self.blim)
        self._start = start_mixture(content.mixture, self.ids, self.prior, responses)
        self._paper_start = start_mixture(STRUCTURED, self.ids, self.uniform, responses)
        self._most_telling = MostTelling(self._start)

    def _prior_weights(self) -> Floats:
        total = np.zeros(self.structure.state_count)
        for part in self.content.prior:
            weights = self.uniform.probabilities
            if part.levels is not None:
                prior = population_prior(self.diagram, self.difficulty, **part.levels.model_dump())
                weights = self.structure.weights(prior)
            total += part.share * weights
        return total

    def skill_mastery(self, belief: Mixture) -> Floats:
        """An all-or-none person has a skill if they master some item that needs it.

        A graded person has it as often as they master one of the easiest such items.
        """
        by_part = []
        for likelihood in belief.sharp:
            assert isinstance(likelihood, DenseLikelihood)
            by_part.append(self.structure.skill_probabilities(likelihood.probabilities))
        by_part += [person.mastery @ self._easiest_items for person in belief.graded]
        return np.clip(belief.weights @ np.array(by_part), 0.0, 1.0)

    @cached_property
    def _easiest_items(self) -> Floats:
        """[item, skill]: equal weights on the easiest items that need the skill."""
        needs = self.structure.needs
        hardest = np.where(needs, self.difficulty, -np.inf).max(axis=1)
        needing = np.where(needs, hardest[:, None], np.inf)
        easiest = needing == needing.min(axis=0)
        return np.asarray(easiest / easiest.sum(axis=0))

    def policy(self, name: str, options: MatricesOptions) -> MixturePolicy:
        check_choice("policy", name, policies.POLICY_NAMES)
        if name == "paper":
            probability = options.stop_probability or policies.JUST_OVER_HALF
            return policies.paper_policy(self._paper_start, probability)
        if options.stop_probability is not None:
            raise Refused("bad_option", "options.stop_probability: only `paper` stops by it.")
        start, content = self._start, self.content
        if name == "fixed":
            return policies.fixed_policy(start)
        policy = policies.default_policy(start, content.error_limit, content.limits.least_doubt)
        policy = replace(policy, select=self._most_telling)
        policy = policies.of_length(policy, content.fewest_items, content.most_items)
        opening = [[self.ids.index(name) for name in names] for names in self.content.opening]
        return _opening_with(policy, opening)
