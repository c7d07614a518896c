"""How simulated people choose their moves on the tower."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache, partial
from typing import Protocol

import numpy as np

from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.instruments.shared.graded_people import GradedAbility, hidden_difficulty
from halfsplit_engine.instruments.tower.board import Position, goal_space, hierarchy
from halfsplit_engine.instruments.tower.model import TowerModel
from halfsplit_engine.kst.priors import level_prior
from halfsplit_engine.kst.solution_process import Planning, SolutionProcess, uncalibrated_process
from halfsplit_engine.kst.structure import State
from halfsplit_engine.numerics import expit

_LATER_MOVES_OPTIMAL = 0.97
_DEPTH_WOBBLE = {-1: 0.2, 0: 0.6, 1: 0.2}
_IDLE_MOVES = 0.03


class Player(Protocol):
    @property
    def mastered(self) -> State: ...

    def options(self, start: Position, current: Position) -> list[Position]:
        """From a shortest path, the positions among which the next is drawn."""


class Structured:
    """Follows a shortest path, but for slips, where a master; else moves at random."""

    def __init__(
        self,
        process: SolutionProcess[Position],
        mastered: State,
        rng: np.random.Generator,
        planning: Planning = "pre",
    ) -> None:
        self._process, self.mastered, self._rng, self._planning = process, mastered, rng, planning

    def options(self, start: Position, current: Position) -> list[Position]:
        space = self._process.space
        failure = self._process.evidence(self._planning, start, current, None)
        if not self.mastered[list(failure.items)].all():
            return list(space.moves[current])
        if self._rng.random() < failure.if_mastered:
            return _wrong_moves(space.goal, current)
        return space.optimal_moves(current)


class Graded:
    """Finds a plan, or not, before the first move, and then seldom leaves it."""

    def __init__(self, model: TowerModel, ability: GradedAbility, rng: np.random.Generator) -> None:
        self._model, self._ability, self._rng = model, ability, rng
        self.mastered = ability.mastered

    def options(self, start: Position, current: Position) -> list[Position]:
        space = self._model.space
        if current == start:
            keeps_on = self._ability.works_out(self._model.process.item[start])
        else:
            keeps_on = self._rng.random() < _LATER_MOVES_OPTIMAL
        return space.optimal_moves(current) if keeps_on else _wrong_moves(space.goal, current)


class Habitual(ABC):
    """Has the same habits in a position, wherever the problem began.

    Such a person solves some long problems and fails some short ones, often late in the attempt.
    """

    def __init__(self, model: TowerModel, rng: np.random.Generator) -> None:
        self._space, self._starts, self._rng = model.space, model.starts, rng

    @abstractmethod
    def _habits(self, current: Position) -> list[tuple[float, list[Position]]]:
        """The chance of each habit, and the positions among which it draws."""

    @cached_property
    def mastered(self) -> State:
        chances = {self._space.goal: 1.0}
        for position in self._space.problems:
            onward = self._space.optimal_moves(position)
            chances[position] = sum(self._chance(position, on) * chances[on] for on in onward)
        return np.array([chances[start] > 0.5 for start in self._starts])

    def _chance(self, current: Position, after: Position) -> float:
        return sum(share / len(moves) for share, moves in self._habits(current) if after in moves)

    def options(self, start: Position, current: Position) -> list[Position]:
        shares, moves = zip(*self._habits(current), strict=True)
        return list(moves[self._rng.choice(len(moves), p=shares)])


class Lookahead(Habitual):
    """Searches a few moves ahead for the position with most beads in their final places."""

    def __init__(self, model: TowerModel, rng: np.random.Generator) -> None:
        super().__init__(model, rng)
        self._depth = int(np.clip(round(rng.normal(3.2, 1.3)), 1, 7))

    def _habits(self, current: Position) -> list[tuple[float, list[Position]]]:
        goal, attentive = self._space.goal, 1 - _IDLE_MOVES
        return [(_IDLE_MOVES, list(self._space.moves[current]))] + [
            (attentive * share, _promising_moves(goal, current, max(1, self._depth + wobble)))
            for wobble, share in _DEPTH_WOBBLE.items()
        ]


class Horizon(Habitual):
    """Sees the way more often the nearer the goal is, and otherwise moves at random."""

    def __init__(self, model: TowerModel, rng: np.random.Generator) -> None:
        super().__init__(model, rng)
        self._reach = rng.normal(4, 1.3)

    def _habits(self, current: Position) -> list[tuple[float, list[Position]]]:
        space = self._space
        sees = 0.98 * float(expit(1.5 * (self._reach - space.distance[current])))
        return [(sees, space.optimal_moves(current)), (1 - sees, list(space.moves[current]))]


def _wrong_moves(goal: Position, current: Position) -> list[Position]:
    """Every move, where all of them are optimal."""
    space = goal_space(goal)
    optimal = space.optimal_moves(current)
    return [after for after in space.moves[current] if after not in optimal] or optimal


def _promising_moves(goal: Position, current: Position, depth: int) -> list[Position]:
    promise = {after: _promise(goal, after, depth - 1) for after in goal_space(goal).moves[current]}
    return [after for after in promise if promise[after] == max(promise.values())]


@cache
def _promise(goal: Position, position: Position, depth: int) -> tuple[int, int]:
    """The most beads that can be put in place, and how many moves that leaves to spare."""
    in_place = sum(position[0].startswith(goal[0][:beads]) for beads in (1, 2, 3))
    onward = goal_space(goal).moves[position] if depth else []
    return max([(in_place, depth), *(_promise(goal, after, depth - 1) for after in onward)])


def _structured(
    model: TowerModel,
    rng: np.random.Generator,
    mean: float = 4.8,
    deviation: float = 1.6,
    spread: float = 0.8,
    planning: Planning = "pre",
    slip: float | None = None,
) -> Player:
    level = rng.normal(mean, deviation)
    state = level_prior(model.diagram, model.difficulty, level, spread).draw(rng)
    process = uncalibrated_process(model.space, model.starts, slip) if slip else model.process
    return Structured(process, state, rng, planning)


def _uniform(model: TowerModel, rng: np.random.Generator) -> Player:
    return Structured(model.process, model.uniform.draw(rng), rng)


def _graded(model: TowerModel, rng: np.random.Generator, mean: float, deviation: float) -> Player:
    moves = np.array([model.space.distance[start] for start in model.starts])
    difficulty = moves - 1 + hidden_difficulty(len(moves), 0.8) + rng.normal(0, 0.4, len(moves))
    return Graded(model, GradedAbility(rng.normal(mean, deviation) - difficulty, 1, 0.3, rng), rng)


def _patchy(model: TowerModel, rng: np.random.Generator) -> Player:
    """Moves matter less than assumed, each shape of start is a strength or a weakness, and a
    few problems are far harder or easier than they look."""
    moves = np.array([model.space.distance[start] for start in model.starts])
    shapes = rng.normal(0, 1, 3)[[hierarchy(start) - 1 for start in model.starts]]
    difficulty = 0.7 * moves + shapes + 0.4 * rng.standard_t(3, len(moves))
    return Graded(model, GradedAbility(rng.normal(3.5, 1.5) - difficulty, 1.6, 0.3, rng), rng)


# The graded ones follow figures from real answers. The last three fit no part of the model.
POPULATIONS: dict[str, Callable[[TowerModel, np.random.Generator], Player]] = {
    "typical": _structured,
    "impaired": partial(_structured, mean=2.0, deviation=1.2),
    "uneven": partial(_structured, mean=5.5, spread=2.0),
    "uniform": _uniform,
    "replanning": partial(_structured, planning="interim"),
    "careless": partial(_structured, slip=0.2),
    "graded": partial(_graded, mean=4.0, deviation=1.5),
    "graded_healthy": partial(_graded, mean=3.5, deviation=0.75),
    "lookahead": Lookahead,
    "horizon": Horizon,
    "patchy": _patchy,
}
