"""The tower's items, steps and result."""

from typing import Annotated, Literal

from pydantic import Field

from halfsplit_engine.contract.base import Milliseconds, Probability, Schema, optional
from halfsplit_engine.contract.knowledge import KnowledgeResult

Peg = Annotated[int, Field(strict=True, ge=0, le=2, description="0 is the tall peg.")]
Pegs = Annotated[
    list[str],
    Field(min_length=3, max_length=3, description="Tall peg first; beads from bottom to top."),
]
Violation = Literal["peg_full", "bead_covered", "no_bead"]
Planning = Literal["pre", "interim", "mixed"]
Ending = Literal["solved", "out_of_moves", "too_many_violations", "skipped", "stopped"]


class TowerItem(Schema):
    current: Pegs
    goal: Pegs
    moves_allowed: int
    moves_made: int
    violations_left: int = Field(description="The attempt ends when this reaches 0.")


class Move(Schema):
    from_peg: Peg
    to_peg: Peg | None = optional("May be left out when the bead is covered.")
    height: Annotated[int, Field(strict=True, ge=0, le=2)] | None = optional(
        "Which bead was touched, from 0 at the bottom. The top one if left out."
    )
    first_touch_ms: Milliseconds | None = optional(
        "When a bead of this problem was first touched. Without it, planning time runs to the "
        "first move."
    )


class TowerOutcome(Schema):
    position: Pegs
    violation: Violation | None = Field(
        description="A broken rule moves nothing and costs no move."
    )
    ending: Ending | None


class TowerOptions(Schema):
    planning: Planning = "pre"
    stop_probability: float | None = Field(
        default=None, gt=0.5, lt=1, description="For the `paper` policy. Just over 0.5 unless set."
    )


class MoveRecord(Schema):
    from_peg: int = Field(description="From 0, the tall peg.")
    to_peg: int | None = Field(description="None if the bead was not put on a peg.")
    bead: str | None = Field(description="Its colour's letter.")
    elapsed_ms: float = Field(description="Since the problem appeared.")
    position: Pegs = Field(description="After the move.")
    violation: Violation | None = Field(description="The rule that it broke, if any.")
    optimal: bool = Field(description="A legal move along a shortest path from the start.")


class ProblemRecord(Schema):
    id: str = Field(description="The start position, pegs joined by bars.")
    number: int = Field(description="The problem's number, from 1 to 35.")
    moves_allowed: int = Field(description="The fewest moves that solve it.")
    verdict: Literal["correct", "incorrect", "unanswered"] = Field(description="Accuracy.")
    ending: Ending | None = Field(description="How the attempt ended; none while it is open.")
    skip_reason: Literal["unable", "disturbed"] | None = Field(description="Why it was skipped.")
    moves: list[MoveRecord] = Field(description="Moves and broken rules, in order.")
    moves_made: int = Field(description="Legal moves.")
    violations: dict[Violation, int] = Field(description="Broken rules by type.")
    planning_ms: float | None = Field(description="From appearance to the first touch of a bead.")
    execution_ms: float | None = Field(description="From the first touch to the end.")
    total_ms: float = Field(description="From appearance to the end, leaving out pauses.")
    interrupted: bool = Field(description="Paused or reloaded, so its times are less reliable.")
    mastery_before: Probability = Field(description="Probability of mastery when it was chosen.")
    mastery_after: Probability = Field(description="Probability of mastery after the attempt.")
    expected_mastered: float = Field(description="Estimated problems mastered, after the attempt.")
    expected_wrong: float = Field(description="Expected misjudged problems, after the attempt.")


class ProblemInfo(Schema):
    id: str
    number: int
    moves: int
    hierarchy: int = Field(description="Height of the tallest stack.")
    paths: int = Field(description="Number of shortest solutions.")
    leads_to: list[str] = Field(description="Problems one optimal move on; none next to the goal.")


class TowerResult(KnowledgeResult):
    planning: Planning = Field(description="When the test-taker is modelled as planning.")
    stop_probability: float | None = Field(description="Set under the `paper` policy.")
    goal: Pegs
    problems: list[ProblemInfo] = Field(description="Every problem of the form.")
    records: list[ProblemRecord] = Field(description="The test problems, in the order asked.")


ITEM_FIELDS = {"tower": TowerItem}
STEP_FIELDS = {"move": Move}
OUTCOME_FIELDS = {"tower": TowerOutcome}
