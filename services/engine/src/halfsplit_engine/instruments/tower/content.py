"""A tower definition, and the defaults that stand in it until a calibration replaces them."""

from collections.abc import Sequence

from halfsplit_engine.contract.base import JsonObject, Probability, Schema, optional
from halfsplit_engine.contract.knowledge import (
    GradedItem,
    GradedPart,
    KnowledgeLimits,
    KnowledgeMixture,
    Levels,
    PriorPart,
    SharpPart,
)
from halfsplit_engine.instruments.tower.board import (
    GOAL,
    Position,
    goal_space,
    parse_position,
    position_id,
    problems_within,
)
from halfsplit_engine.kst.solution_process import uncalibrated_process


class Problem(Schema):
    id: str
    first_slip: Probability
    later_slip: Probability
    guess: Probability
    difficulty: float | None = optional("In the prior. Until calibrated, its moves less one.")


class PracticeProblem(Schema):
    start: str
    goal: str


class TowerLimits(KnowledgeLimits):
    rushed_ms: float  # too short to have looked at a problem
    rushed_moves: int  # of at least so many moves
    rushed_problems: int
    many_violations: int
    practice_error_share: Probability  # beyond it, the examiner is asked whether to go on


class TowerContent(Schema):
    goal: str
    problems: list[Problem]
    practice: list[PracticeProblem]
    prior: list[PriorPart]
    mixture: KnowledgeMixture
    error_limit: float
    most_items: int
    violation_limit: int
    limits: TowerLimits


# Every position is a test problem for a one-stack goal, so practice has goals of other shapes.
_PRACTICE = [
    PracticeProblem(start="GY|B|", goal="G|B|Y"),
    PracticeProblem(start="Y|G|B", goal="Y|GB|"),
    PracticeProblem(start="YG||B", goal="Y|GB|"),
    PracticeProblem(start="G|YB|", goal="GY||B"),
]

# One narrow prior would be overconfident about uneven profiles, which are the clinical ones.
_PRIOR = [
    PriorPart(share=0.35, levels=Levels(mean=4.5, deviation=2.2, spread=0.8)),
    PriorPart(share=0.35, levels=Levels(mean=5.5, deviation=2.2, spread=2.0)),
    PriorPart(share=0.30, levels=None),
]

# Consistent answers soon outweigh a small share, so the sharp parts lose little by it.
_SHARP = [
    SharpPart(kind="structured", share=0.12),
    SharpPart(kind="replanning", share=0.03),
    SharpPart(kind="careless", share=0.06, lapse=0.16),
]
_LEVELS = {"mean": 4, "deviation": 2.2, "lapse": 0.01}
_GRADED = [
    # As real adults do, then noisier people, then uneven ones who often go wrong late.
    GradedPart(share=0.3, slope=1, unevenness=0.6, first_move_share=0.87, **_LEVELS),
    GradedPart(share=0.25, slope=0.6, unevenness=1.0, first_move_share=0.87, **_LEVELS),
    GradedPart(share=0.24, slope=1, unevenness=1.6, first_move_share=0.5, **_LEVELS),
]
_DIFFICULTY_UNCERTAINTY = 0.8
_LENGTH_SHARE = 18 / 35
_LIMITS = TowerLimits(
    least_doubt=0.03,
    interval_coverage=0.95,
    secure_probability=0.8,
    imprecise_errors=2,
    imprecise_share=0.18,
    contradictions=4,
    contradicted_share=0.2,
    rushed_ms=500,
    rushed_moves=3,
    rushed_problems=3,
    many_violations=6,
    practice_error_share=0.75,
)


def default_rules(goal: str, problems: Sequence[Problem]) -> JsonObject:
    """The fields of a definition that don't come from its problems' rates."""
    space = goal_space(parse_position(goal))

    def by_luck(position: Position) -> float:
        onward = sum(map(by_luck, space.optimal_moves(position))) / len(space.moves[position])
        return 1.0 if position == space.goal else onward

    items = {
        problem.id: GradedItem(
            difficulty=space.distance[start := parse_position(problem.id)] - 1,
            guess=round(by_luck(start), 10),
            uncertainty=_DIFFICULTY_UNCERTAINTY,
        )
        for problem in problems
    }
    return {
        "mixture": KnowledgeMixture(sharp=_SHARP, graded=_GRADED, items=items),
        "most_items": int(_LENGTH_SHARE * len(problems)),
        "limits": _LIMITS,
    }


def default_content(most_moves: int) -> TowerContent:
    process = uncalibrated_process(goal_space(GOAL), problems_within(most_moves))
    problems = [
        # Rounded, so that the definition has one hash on every processor.
        Problem(
            id=position_id(start),
            first_slip=round(process.first_slip[item], 10),
            later_slip=round(process.later_slip[item], 10),
            guess=round(process.guess[item], 10),
        )
        for item, start in enumerate(process.problems)
    ]
    return TowerContent(
        goal=position_id(GOAL),
        problems=problems,
        practice=_PRACTICE,
        prior=_PRIOR,
        error_limit=0.8,
        violation_limit=10,
        **default_rules(position_id(GOAL), problems),
    )
