"""Tower problems in other colours, with hints from a shortest solution."""

from itertools import permutations
from typing import Any

from halfsplit_engine.contract.base import JsonObject, Language
from halfsplit_engine.contract.instruments.tower import Move, TowerItem
from halfsplit_engine.contract.instruments.training import HintedMove, TowerHelp
from halfsplit_engine.contract.service import Shown
from halfsplit_engine.contract.steps import Outcome, Step
from halfsplit_engine.instruments.tower import board
from halfsplit_engine.instruments.tower.attempt import Attempt
from halfsplit_engine.instruments.tower.board import Position
from halfsplit_engine.instruments.tower.content import TowerContent
from halfsplit_engine.instruments.tower.model import TowerModel
from halfsplit_engine.instruments.training.subject import Exercise, Subject
from halfsplit_engine.kst.structure import State

_BEADS = "BGY"
# The first permutation changes nothing, and would give the test's own problems.
_RECOLOURINGS = [str.maketrans(_BEADS, "".join(order)) for order in permutations(_BEADS)][1:]


def _solution(start: Position, goal: Position) -> list[HintedMove]:
    moves, position = [], start
    while position != goal:
        after = board.goal_space(goal).optimal_moves(position)[0]
        [to_peg] = (peg for peg, beads in enumerate(after) if len(beads) > len(position[peg]))
        moves.append(HintedMove(bead=after[to_peg][-1], to_peg=to_peg, position=list(after)))
        position = after
    return moves


class TowerExercise(Exercise):
    def __init__(self, start: Position, goal: Position, violation_limit: int) -> None:
        self._start, self._goal, self._violation_limit = start, goal, violation_limit
        self._moves = _solution(start, goal)
        # No move, the first, the first half, all: a short problem has fewer different hints.
        self._revealed = sorted({0, 1, (len(self._moves) + 1) // 2, len(self._moves)})
        self.hint_count = len(self._revealed) - 1
        self.secret: JsonObject = {}
        self.restart()

    def restart(self) -> None:
        self._attempt = Attempt(self._start, self._goal, self._violation_limit)

    def view(self, level: int) -> TowerItem:
        return self._attempt.view()

    def help(self, level: int) -> TowerHelp:
        stack = self._goal[0]
        placed = max(at for at in range(len(stack)) if self._start[0].startswith(stack[:at]))
        return TowerHelp(
            bead=stack[placed],
            subgoal=[stack[: placed + 1], "", ""],
            moves=self._moves[: self._revealed[level - 1]],
        )

    def answer(self, step: Step, level: int) -> Outcome:
        return self._attempt.play(step)


class TowerSubject(Subject):
    name = "tower"

    def __init__(self, content: JsonObject) -> None:
        self._model = TowerModel(TowerContent.model_validate(content))
        self.ids = self._model.ids

    def ready(self, state: State) -> list[int]:
        return sorted(self._model.diagram.outer_fringe(state))

    def describe(self, item: int) -> dict[str, Any]:
        start = self._model.starts[item]
        return {"start": list(start), "moves": self._model.space.distance[start]}

    def draw(self, item: int, turn: int, seed: str, language: Language) -> TowerExercise:
        colours = _RECOLOURINGS[(item + turn) % len(_RECOLOURINGS)]
        start, goal = (
            tuple(beads.translate(colours) for beads in position)
            for position in (self._model.starts[item], self._model.space.goal)
        )
        return TowerExercise(start, goal, self._model.content.violation_limit)

    def resume(self, shown: Shown, language: Language) -> TowerExercise:
        first = shown.item.body(TowerItem)
        return TowerExercise(tuple(first.current), tuple(first.goal), first.violations_left)

    def simulated_answer(self, shown: Shown, right: bool) -> dict[str, Any]:
        item = shown.item.body(TowerItem)
        legal = board.legal_moves(tuple(item.current))
        distance = board.goal_space(tuple(item.goal)).distance
        from_peg, to_peg = (min if right else max)(legal, key=lambda move: distance[legal[move]])
        return {"move": Move(from_peg=from_peg, to_peg=to_peg)}
