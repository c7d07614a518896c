"""A tower definition, and the defaults that stand in it until a calibration replaces them."""

from halfsplit_engine.contract.base import Probability, Schema, optional
from halfsplit_engine.contract.knowledge import Levels, PriorPart
from halfsplit_engine.instruments.tower.board import GOAL, goal_space, position_id, problems_within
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


class TowerContent(Schema):
    goal: str
    problems: list[Problem]
    practice: list[PracticeProblem]
    prior: list[PriorPart]
    error_limit: float
    violation_limit: int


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
    )
