"""The knowledge space and move model of one tower definition."""

from functools import cached_property

import numpy as np

from halfsplit_engine.contract.errors import Refused, check_choice
from halfsplit_engine.contract.instruments.tower import TowerOptions
from halfsplit_engine.instruments.shared.mixtures import mixture
from halfsplit_engine.instruments.tower.board import goal_space, parse_position
from halfsplit_engine.instruments.tower.content import TowerContent
from halfsplit_engine.kst import policies
from halfsplit_engine.kst.dense import DenseLikelihood
from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.factored import DiagramLikelihood
from halfsplit_engine.kst.likelihood import Likelihood
from halfsplit_engine.kst.priors import uniform_prior
from halfsplit_engine.kst.solution_process import SolutionProcess


class TowerModel:
    def __init__(self, content: TowerContent) -> None:
        self.content = content
        self.ids = [problem.id for problem in content.problems]
        self.starts = [parse_position(problem_id) for problem_id in self.ids]
        self.space = goal_space(parse_position(content.goal))
        self.diagram = Diagram(self.space.prerequisites(self.starts))
        self.process = SolutionProcess(
            self.space,
            self.starts,
            first_slip=np.array([problem.first_slip for problem in content.problems]),
            later_slip=np.array([problem.later_slip for problem in content.problems]),
            guess=np.array([problem.guess for problem in content.problems]),
        )
        # A one-move problem is at level 0: a person of level t tends to master t + 1 moves.
        self.difficulty = np.array(
            [
                self.space.distance[start] - 1.0 if each.difficulty is None else each.difficulty
                for start, each in zip(self.starts, content.problems, strict=True)
            ]
        )
        self.uniform = uniform_prior(self.diagram)
        self.mixture = mixture(self.diagram, self.difficulty, content.prior)

    @cached_property
    def _dense_mixture(self) -> DenseLikelihood:
        return DenseLikelihood(*self.diagram.list_states(self.mixture.edge_weights))

    @cached_property
    def _dense_uniform(self) -> DenseLikelihood:
        return DenseLikelihood(*self.diagram.list_states(self.uniform.edge_weights))

    def policy(self, name: str, options: TowerOptions) -> policies.KnowledgePolicy:
        check_choice("policy", name, policies.POLICY_NAMES)
        coupled = options.planning == "mixed"  # its evidence does not factor by item
        start: Likelihood
        if name == "paper":
            start = self._dense_uniform if coupled else DiagramLikelihood(self.uniform)
            return policies.paper_policy(start, options.stop_probability or policies.JUST_OVER_HALF)
        if options.stop_probability is not None:
            raise Refused("bad_option", "options.stop_probability: only `paper` stops by it.")
        start = self._dense_mixture if coupled else DiagramLikelihood(self.mixture)
        if name == "fixed":
            return policies.fixed_policy(start)
        return policies.default_policy(start, self.content.error_limit)
