"""The tower's rules, and the problems that follow from them."""

from collections.abc import Sequence
from functools import cache

from halfsplit_engine.contract.instruments.tower import Move, Violation
from halfsplit_engine.kst.goal_space import GoalSpace

Position = tuple[str, ...]  # tall peg first, beads from bottom to top

CAPACITY = (3, 2, 1)
GOAL: Position = ("BGY", "", "")
# Walking out from the goal in this order of moves numbers the problems as PsycAssist's Table 1.
_MOVE_ORDER = ((0, 1), (1, 0), (2, 0), (2, 1), (0, 2), (1, 2))


def position_id(position: Sequence[str]) -> str:
    return "|".join(position)


def parse_position(text: str) -> Position:
    return tuple(text.split("|"))


def hierarchy(position: Position) -> int:
    return max(map(len, position))


@cache
def moved(position: Position, from_peg: int, to_peg: int) -> Position:
    pegs = list(position)
    pegs[to_peg] += pegs[from_peg][-1]
    pegs[from_peg] = pegs[from_peg][:-1]
    return tuple(pegs)


def legal_moves(position: Position) -> dict[tuple[int, int], Position]:
    return {
        (from_peg, to_peg): moved(position, from_peg, to_peg)
        for from_peg, to_peg in _MOVE_ORDER
        if position[from_peg] and len(position[to_peg]) < CAPACITY[to_peg]
    }


def touched_bead(position: Position, move: Move) -> str | None:
    beads = position[move.from_peg]
    return (beads[-1:] if move.height is None else beads[move.height : move.height + 1]) or None


def broken_rule(position: Position, move: Move) -> Violation | None:
    if (bead := touched_bead(position, move)) is None:
        return "no_bead"
    if bead != position[move.from_peg][-1]:
        return "bead_covered"
    to_peg = move.to_peg
    if to_peg not in (None, move.from_peg) and len(position[to_peg]) == CAPACITY[to_peg]:
        return "peg_full"
    return None


@cache
def goal_space(goal: Position) -> GoalSpace[Position]:
    """Every position that the beads can take. `moves` lists them breadth first from the goal."""
    moves: dict[Position, list[Position]] = {}
    found = [goal]
    for position in found:
        moves[position] = list(legal_moves(position).values())
        found += [after for after in moves[position] if after not in found]
    return GoalSpace(moves, goal)


def problems_within(most_moves: int) -> list[Position]:
    space = goal_space(GOAL)
    return [start for start in space.moves if 0 < space.distance[start] <= most_moves]
