"""The knowledge space and move model of one tower definition."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from halfsplit_engine.contract.errors import Refused, check_choice
from halfsplit_engine.contract.instruments.tower import TowerOptions
from halfsplit_engine.contract.knowledge import SharpKind
from halfsplit_engine.instruments.shared.knowledge import MixturePolicy
from halfsplit_engine.instruments.shared.mixture_model import STRUCTURED, start_mixture, state_prior
from halfsplit_engine.instruments.tower.board import Position, goal_space, parse_position
from halfsplit_engine.instruments.tower.content import TowerContent
from halfsplit_engine.kst import policies
from halfsplit_engine.kst.dense import DenseLikelihood
from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.factored import DiagramLikelihood
from halfsplit_engine.kst.likelihood import Evidence
from halfsplit_engine.kst.mixture import Mixture
from halfsplit_engine.kst.priors import uniform_prior
from halfsplit_engine.kst.solution_process import Planning, SolutionProcess
from halfsplit_engine.kst.trials import Trial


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
        self.prior = state_prior(self.diagram, self.difficulty, content.prior)
        self._starts: dict[tuple[bool, Planning], Mixture] = {}

    def trial(self, start: Position, current: Position, after: Position | None) -> Trial:
        """A move that was made while on a shortest path. None is giving up."""
        item, distance = self.process.item, self.space.distance
        success = after is not None and distance[after] < distance[current]
        made = distance[start] - distance[current]
        return Trial(item[start], success, item[current], made, distance[start])

    def policy(self, name: str, options: TowerOptions) -> MixturePolicy:
        check_choice("policy", name, policies.POLICY_NAMES)
        if name != "paper" and options.stop_probability is not None:
            raise Refused("bad_option", "options.stop_probability: only `paper` stops by it.")
        if (key := (name == "paper", options.planning)) not in self._starts:
            self._starts[key] = self._start(*key)
        start, content = self._starts[key], self.content
        if name == "paper":
            return policies.paper_policy(start, options.stop_probability or policies.JUST_OVER_HALF)
        if name == "fixed":
            return policies.fixed_policy(start)
        policy = policies.default_policy(start, content.error_limit, content.limits.least_doubt)
        return policies.of_length(policy, 0, content.most_items)

    def _start(self, is_paper: bool, planning: Planning) -> Mixture:
        prior = self.uniform if is_paper else self.prior
        # The evidence of mixed planning does not factor by item.
        likelihood = (
            DenseLikelihood(*self.diagram.list_states(prior.edge_weights))
            if planning == "mixed"
            else DiagramLikelihood(prior)
        )

        def responses(kind: SharpKind) -> Callable[[Trial], Evidence]:
            # A form has a few hundred different trials.
            return cache(partial(self._evidence, "interim" if kind == "replanning" else planning))

        mixture = STRUCTURED if is_paper else self.content.mixture
        return start_mixture(mixture, self.ids, likelihood, responses)

    def _evidence(self, planning: Planning, trial: Trial) -> Evidence:
        """Which of several optimal moves was made tells nothing, so they count as one."""
        here = self.starts[trial.item if trial.position is None else trial.position]
        ways = self.space.optimal_moves(here) if trial.success else [None]
        one = self.process.evidence(planning, self.starts[trial.item], here, ways[0])
        return Evidence(one.items, one.if_mastered * len(ways), one.if_not * len(ways))
