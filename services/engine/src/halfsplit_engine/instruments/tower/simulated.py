"""Simulated people for the tower."""

import numpy as np

from halfsplit_engine.contract.instruments.tower import Move, TowerItem, TowerResult
from halfsplit_engine.contract.knowledge import Levels
from halfsplit_engine.contract.service import Shown
from halfsplit_engine.contract.steps import Step, make_step
from halfsplit_engine.instruments.plugin import Findings, SimulatedTaker
from halfsplit_engine.instruments.shared.knowledge import state_errors
from halfsplit_engine.instruments.tower import board
from halfsplit_engine.instruments.tower.board import Position
from halfsplit_engine.instruments.tower.model import TowerModel
from halfsplit_engine.kst.priors import level_prior
from halfsplit_engine.kst.solution_process import Planning
from halfsplit_engine.kst.structure import State

POPULATIONS = {
    "typical": Levels(mean=4.8, deviation=1.6, spread=0.8),
    "impaired": Levels(mean=2.0, deviation=1.2, spread=0.8),
    "uneven": Levels(mean=5.5, deviation=1.6, spread=2.0),
    "uniform": None,
}


def draw_state(model: TowerModel, population: str, rng: np.random.Generator) -> State:
    if (levels := POPULATIONS[population]) is None:
        return model.uniform.draw(rng)
    level = rng.normal(levels.mean, levels.deviation)
    return level_prior(model.diagram, model.difficulty, level, levels.spread).draw(rng)


class TowerTaker(SimulatedTaker):
    """Follows a shortest path, but for slips, where a master; else moves at random."""

    def __init__(
        self, model: TowerModel, state: State, rng: np.random.Generator, planning: Planning = "pre"
    ) -> None:
        self._process = model.process
        self._state = state
        self._rng = rng
        self._planning = planning
        self._elapsed_ms = 0.0

    def respond(self, shown: Shown) -> Step:
        item = shown.item.body(TowerItem)
        current = tuple(item.current)
        legal = board.legal_moves(current)
        likely = self._likely_positions(shown, item) or list(legal.values())
        moves = [move for move, after in legal.items() if after in likely]
        from_peg, to_peg = moves[self._rng.integers(len(moves))]

        first_touch_ms = None
        if item.moves_made == 0:
            first_touch_ms = self._elapsed_ms = self._pause_ms(1200 + 700 * item.moves_allowed)
        self._elapsed_ms += self._pause_ms(1300)
        move = Move(from_peg=from_peg, to_peg=to_peg, first_touch_ms=first_touch_ms)
        return make_step(self._elapsed_ms, move=move, input="touch")

    def _likely_positions(self, shown: Shown, item: TowerItem) -> list[Position]:
        """Where a master goes next. Empty for someone who is lost."""
        space, current = board.goal_space(tuple(item.goal)), tuple(item.current)
        optimal = space.optimal_moves(current)
        if shown.item.phase == "practice":
            return optimal
        if space.distance[current] != item.moves_allowed - item.moves_made:
            return []
        start = board.parse_position(shown.item.id)
        failure = self._process.evidence(self._planning, start, current, None)
        if not self._state[list(failure.items)].all():
            return []
        if self._rng.random() < failure.if_mastered:
            return [after for after in space.moves[current] if after not in optimal]
        return optimal

    def _pause_ms(self, median: float) -> float:
        return round(median * self._rng.lognormal(0, 0.3))

    def measure(self, findings: Findings) -> dict[str, float]:
        result = findings.result
        assert isinstance(result, TowerResult)
        return {"items_asked": len(result.records), **state_errors(result, self._state)}
