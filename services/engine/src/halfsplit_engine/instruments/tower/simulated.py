"""Simulated people for the tower."""

import numpy as np

from halfsplit_engine.contract.instruments.tower import Move, TowerItem, TowerResult
from halfsplit_engine.contract.service import Shown
from halfsplit_engine.contract.steps import Step, make_step
from halfsplit_engine.instruments.plugin import Findings, SimulatedTaker
from halfsplit_engine.instruments.shared.knowledge import state_errors
from halfsplit_engine.instruments.tower import board
from halfsplit_engine.instruments.tower.board import Position
from halfsplit_engine.instruments.tower.players import Player


class TowerTaker(SimulatedTaker):
    def __init__(self, player: Player, rng: np.random.Generator) -> None:
        self._player, self.mastered = player, player.mastered
        self._rng = rng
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
        """Empty once the shortest paths are left."""
        space, current = board.goal_space(tuple(item.goal)), tuple(item.current)
        optimal = space.optimal_moves(current)
        if shown.item.phase == "practice":
            return optimal
        if space.distance[current] != item.moves_allowed - item.moves_made:
            return []
        return self._player.options(board.parse_position(shown.item.id), current)

    def _pause_ms(self, median: float) -> float:
        return round(median * self._rng.lognormal(0, 0.3))

    def measure(self, findings: Findings) -> dict[str, float]:
        result = findings.result
        assert isinstance(result, TowerResult)
        return {"items_asked": len(result.records), **state_errors(result, self.mastered)}
