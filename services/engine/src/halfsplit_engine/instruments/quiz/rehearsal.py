"""A quiz's own settings on simulated people, through the agents that real sessions use."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from halfsplit_engine.adaptive import Indices
from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.design import (
    MAX_LISTED,
    AbilityBand,
    Accuracy,
    Crowd,
    DesignFigures,
    QuestionUse,
    SimulationResult,
)
from halfsplit_engine.instruments.quiz.bank import QuizBank
from halfsplit_engine.instruments.quiz.findings import expected_score_of, pass_or_fail
from halfsplit_engine.instruments.quiz.plan import Plan
from halfsplit_engine.instruments.quiz.ratings import as_quiz
from halfsplit_engine.irt.policies import administer
from halfsplit_engine.irt.simulation import draw_scores

_BAND = 0.5  # logits
_FEWEST_IN_A_BAND = 10
_MOST_WITH_A_BLUEPRINT = 2000


class Rehearsed(NamedTuple):
    ability: float
    setup: Setup
    items: tuple[int, ...]
    scores: tuple[int, ...]
    estimate: float
    standard_error: float
    is_covered: bool
    is_judged_rightly: bool | None


def rehearse(bank: QuizBank, crowd: Crowd) -> Iterator[Rehearsed]:
    """Every design of one bank meets the same people, with the same luck on each question."""
    policy, rng = bank.design.settings.policy, np.random.default_rng(crowd.seed)
    if policy == "knowledge":
        raise Refused("bad_option", "A knowledge-space quiz has no ability to simulate.")
    if bank.design.settings.blueprint and crowd.people > _MOST_WITH_A_BLUEPRINT:
        raise Refused("bad_option", f"A blueprint takes up to {_MOST_WITH_A_BLUEPRINT:,} people.")
    truth = bank.hybrid_scale if policy == "hybrid" and bank.hybrid_scale else bank.scale
    for person, theta in enumerate(rng.normal(crowd.mean, crowd.sd, crowd.people).tolist()):
        on_each = theta + bank.testlets.draw(rng) if bank.testlets else theta
        scores: Indices = draw_scores(truth.scoring.bank, np.arange(len(bank)), on_each, rng)
        setup = Setup(seed=crowd.seed << 20 | person, policy=policy)
        plan = Plan(bank, setup)
        found = administer(plan.policy(), scores.item, setup.seed).belief
        (low, high), rightly = found.interval(), None
        if (cut := plan.scale.pass_ability) is not None:
            rightly = pass_or_fail(plan, found, expected_score_of(plan, found))[0] == (theta >= cut)
        estimated = found.estimate, found.standard_error, low <= theta <= high
        yield Rehearsed(theta, setup, found.items, found.scores, *estimated, rightly)


def _accuracy(people: Sequence[Rehearsed]) -> Accuracy:
    errors = np.array([it.estimate - it.ability for it in people])
    decisions = [it.is_judged_rightly for it in people if it.is_judged_rightly is not None]
    return Accuracy(
        people=len(people),
        mean_length=np.mean([len(it.items) for it in people]),
        bias=errors.mean(),
        rmse=np.sqrt((errors**2).mean()),
        mean_standard_error=np.mean([it.standard_error for it in people]),
        interval_coverage=np.mean([it.is_covered for it in people]),
        decision_accuracy=np.mean(decisions) if decisions else None,
    )


def _figures(bank: QuizBank, people: Sequence[Rehearsed]) -> DesignFigures:
    bands: dict[int, list[Rehearsed]] = {}
    for person in sorted(people, key=lambda it: it.ability):
        bands.setdefault(round(person.ability / _BAND), []).append(person)
    asked = Counter(item for person in people for item in person.items)
    listed = ((bank.question(item), count) for item, count in asked.most_common(MAX_LISTED))
    return DesignFigures(
        **dict(_accuracy(people)),
        model=bank.design.model,
        by_ability=[
            AbilityBand(**dict(_accuracy(own)), ability=np.mean([it.ability for it in own]))
            for own in bands.values()
            if len(own) >= _FEWEST_IN_A_BAND
        ],
        questions=[
            QuestionUse(id=q.id, label=q.label, exposure=n / len(people)) for q, n in listed
        ],
        never_asked=len(bank) - len(asked),
        uncalibrated=int((~bank.calibrated).sum()),
    )


def simulate_designs(
    contents: Sequence[JsonObject], crowd: Crowd, on_share: Callable[[float], None]
) -> SimulationResult:
    designs = []
    for done, bank in enumerate(QuizBank(as_quiz(content)) for content in contents):
        people = []
        for person in rehearse(bank, crowd):
            people.append(person)
            on_share((done + len(people) / crowd.people) / len(contents))
        designs.append(_figures(bank, people))
    return SimulationResult(crowd=crowd, designs=designs)
