"""One attempt at one problem: judging its moves and keeping its times."""

from typing import Literal, NamedTuple, get_args

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.tower import (
    Ending,
    Move,
    ProblemRecord,
    TowerItem,
    TowerOutcome,
    Violation,
)
from halfsplit_engine.contract.steps import Outcome, SkipReason, Step, make_outcome
from halfsplit_engine.instruments.tower import board
from halfsplit_engine.instruments.tower.board import Position


class Played(NamedTuple):
    """A `MoveRecord` in a tenth of the memory, since cached sessions hold hundreds."""

    from_peg: int
    to_peg: int | None
    bead: str | None
    elapsed_ms: float
    position: Position
    violation: Violation | None
    optimal: bool


class Attempt:
    def __init__(self, start: Position, goal: Position, violation_limit: int) -> None:
        self._space = board.goal_space(goal)
        self._violations_left = violation_limit
        self.start = self.current = start
        self.moves_allowed = self._space.distance[start]
        self.moves_made = 0
        self.moves: list[Played] = []
        self.ending: Ending | None = None
        self.skip_reason: SkipReason | None = None
        self.planning_ms: float | None = None
        self.total_ms = 0.0
        self.interrupted = False
        self.clock_ran_backwards = False

    @property
    def _on_shortest_path(self) -> bool:
        return self._space.distance[self.current] == self.moves_allowed - self.moves_made

    @property
    def verdict(self) -> Literal["correct", "incorrect", "unanswered"]:
        if self.ending in ("out_of_moves", "too_many_violations"):
            return "incorrect"
        return "correct" if self.ending == "solved" else "unanswered"

    @property
    def violations(self) -> dict[Violation, int]:
        broken = [move.violation for move in self.moves]
        return {rule: broken.count(rule) for rule in get_args(Violation)}

    def view(self) -> TowerItem:
        return TowerItem(
            current=list(self.current),
            goal=list(self._space.goal),
            moves_allowed=self.moves_allowed,
            moves_made=self.moves_made,
            violations_left=self._violations_left,
        )

    def play(self, step: Step) -> Outcome:
        move = step.answer("move", Move)
        bead = board.touched_bead(self.current, move)
        if (violation := board.broken_rule(self.current, move)) is not None:
            self._violations_left -= 1
        elif move.to_peg is None or move.to_peg == move.from_peg:
            raise Refused("no_move", "move.to_peg must name another peg than move.from_peg.")
        else:
            self.current = board.moved(self.current, move.from_peg, move.to_peg)
            self.moves_made += 1

        self._keep_time(step, move)
        self.moves.append(
            Played(
                from_peg=move.from_peg,
                to_peg=move.to_peg,
                bead=bead,
                elapsed_ms=step.elapsed_ms,
                position=self.current,
                violation=violation,
                optimal=violation is None and self._on_shortest_path,
            )
        )
        self.ending = self._ending()
        return make_outcome(
            self.verdict if self.ending else "in_progress",
            tower=TowerOutcome(
                position=list(self.current), violation=violation, ending=self.ending
            ),
        )

    def skip(self, step: Step) -> None:
        self.ending, self.skip_reason = "skipped", step.skip
        self.total_ms = max(self.total_ms, step.elapsed_ms)

    def interrupt(self, step: Step) -> None:
        if step.stop is None:
            self.interrupted = True
        else:
            self.ending = "stopped"
        self.total_ms = max(self.total_ms, step.elapsed_ms)

    def _keep_time(self, step: Step, move: Move) -> None:
        if self.planning_ms is None:
            touched = step.elapsed_ms if move.first_touch_ms is None else move.first_touch_ms
            self.planning_ms = min(touched, step.elapsed_ms)
        # A device with a faulty clock must not lose the answer, so its times are only flagged.
        self.clock_ran_backwards |= step.elapsed_ms < self.total_ms
        self.total_ms = max(self.total_ms, step.elapsed_ms)

    def _ending(self) -> Ending | None:
        if self.current == self._space.goal:
            return "solved"
        if self.moves_made == self.moves_allowed:
            return "out_of_moves"
        return None if self._violations_left else "too_many_violations"


def scored_moves(
    start: Position, attempt: Attempt | ProblemRecord
) -> list[tuple[Position, Position | None]]:
    """Each move up to the first that leaves the shortest paths. None is giving up."""
    if attempt.skip_reason == "disturbed":
        return []
    scored: list[tuple[Position, Position | None]] = []
    before = start
    for move in attempt.moves:
        if move.violation is None:
            scored.append((before, after := tuple(move.position)))
            if not move.optimal:
                return scored
            before = after
    if attempt.ending in ("skipped", "too_many_violations"):
        scored.append((before, None))
    return scored
