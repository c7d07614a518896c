"""The Markov solution process model: each move towards a goal is an observation.

From each position a person makes one of its optimal moves or falls into a failure state, which
they never leave. A master and a non-master do so at different rates. The planning assumption says
who counts as a master at that moment:

    pre      the start is in the knowledge state
    interim  the current position is
    mixed    both are
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Literal

import numpy as np

from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.kst.goal_space import GoalSpace, Position
from halfsplit_engine.kst.likelihood import Evidence
from halfsplit_engine.kst.structure import Floats

Planning = Literal["pre", "interim", "mixed"]


@dataclass(frozen=True)
class SolutionProcess(Generic[Position]):
    """Optimal moves from one position are equally likely. Arrays follow `problems`."""

    space: GoalSpace[Position]
    problems: Sequence[Position]
    first_slip: Floats  # a master leaves the shortest paths on this problem's first move
    later_slip: Floats  # ... on each later move of this problem
    guess: Floats  # a non-master makes an optimal move from this position

    @cached_property
    def item(self) -> dict[Position, int]:
        return {problem: index for index, problem in enumerate(self.problems)}

    def evidence(
        self, planning: Planning, start: Position, current: Position, after: Position | None
    ) -> Evidence:
        """The move to `after`, while on a shortest path. None is giving up."""
        first, here = self.item[start], self.item[current]
        items = {"pre": (first,), "interim": (here,), "mixed": tuple({first, here})}[planning]
        slip = float((self.first_slip if current == start else self.later_slip)[first])
        guess = float(self.guess[here])
        optimal = self.space.optimal_moves(current)
        if after in optimal:
            return Evidence(items, (1 - slip) / len(optimal), guess / len(optimal))
        return Evidence(items, slip, 1 - guess)


def uncalibrated_process(
    space: GoalSpace[Position],
    problems: Sequence[Position],
    problem_slip: float = 0.05,
    first_move_share: float = 0.8,
) -> SolutionProcess[Position]:
    """A master fails every problem equally often; a non-master picks legal moves at random.

    Most slips fall on the first move, since people seldom leave a shortest path once on it.
    """
    later_moves = np.array([space.distance[problem] - 1 for problem in problems])
    first_slip = np.where(later_moves > 0, first_move_share * problem_slip, problem_slip)
    later_success = ((1 - problem_slip) / (1 - first_slip)) ** (1 / np.maximum(later_moves, 1))
    guess = [len(space.optimal_moves(problem)) / len(space.moves[problem]) for problem in problems]
    return SolutionProcess(space, problems, first_slip, 1 - later_success, np.array(guess))
