"""A bank as a knowledge space: its error rates, prior and policy."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from halfsplit_engine.adaptive import POOL_EXHAUSTED, Indices, Policy, Unasked
from halfsplit_engine.contract.instruments.quiz.knowledge import KnowledgeCalibration
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.instruments.shared.mixtures import level_mixture
from halfsplit_engine.irt.estimation import Ability, Scoring
from halfsplit_engine.irt.policies import AbilityPolicy
from halfsplit_engine.kst.blim import Blim
from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.factored import DiagramLikelihood
from halfsplit_engine.kst.fitting.levels import broad_mixture
from halfsplit_engine.kst.likelihood import Likelihood
from halfsplit_engine.kst.policies import default_policy

_SLIP = 0.1
_GUESS_RANGE = (0.05, 0.8)
_MISJUDGED_SHARE = 0.08  # of the bank: the quiz stops when it expects fewer
_LEAST_ERROR_LIMIT = 0.8
_LEVEL_SHIFT = {"low": -1.0, "high": 1.0}


class KnowledgeModel:
    def __init__(
        self, questions: Sequence[Question], diagram: Diagram, fitted: KnowledgeCalibration | None
    ) -> None:
        self.questions, self.diagram = questions, diagram
        self.ids = [question.id for question in questions]
        mixture = broad_mixture(diagram)
        difficulty = mixture.difficulty + [_LEVEL_SHIFT.get(q.level or "", 0) for q in questions]
        slip = np.full(len(questions), _SLIP)
        guess = np.clip([_chance(question) for question in questions], *_GUESS_RANGE)
        self.calibrated = np.array([bool(fitted and q in fitted.questions) for q in self.ids])
        self.mixture = replace(mixture, difficulty=difficulty)
        if fitted:
            for item in np.flatnonzero(self.calibrated):
                own = fitted.questions[self.ids[item]]
                slip[item], guess[item], difficulty[item] = own.slip, own.guess, own.difficulty
            self.mixture = level_mixture(diagram, difficulty, fitted.prior)
        self.rates = Blim(slip, guess)
        self.error_limit = max(_LEAST_ERROR_LIMIT, _MISJUDGED_SHARE * len(questions))
        self.policy = default_policy(DiagramLikelihood(self.mixture.prior()), self.error_limit)

    def belief(self, answers: Sequence[tuple[int, bool]]) -> Likelihood:
        belief = self.policy.start()
        for item, correct in answers:
            belief = belief.updated(self.rates.evidence(item, correct))
        return belief

    def quiz_policy(self, scoring: Scoring, fewest: int, most: int) -> AbilityPolicy:
        """The quiz's stage keeps the answers in an `Ability`, from which the belief follows."""
        belief_from = lru_cache(maxsize=1)(self.belief)

        def belief(ability: Ability) -> Likelihood:
            right = np.array(ability.scores) == scoring.bank.top_score[list(ability.items)]
            return belief_from(tuple(zip(ability.items, right.tolist(), strict=True)))

        def pool(ability: Ability, asked: Sequence[int], /) -> Indices:
            offered = Unasked(len(self.ids)) if len(ability.items) < fewest else self.policy.pool
            return offered(belief(ability), asked)

        def stop(ability: Ability, asked: Sequence[int], /) -> str | None:
            enough = len(ability.items) >= min(fewest, len(self.ids))
            if enough and self.policy.stop(belief(ability), asked):
                return "precision"
            if len(pool(ability, asked)) == 0:
                return POOL_EXHAUSTED
            return "length" if len(asked) >= most else None

        def select(ability: Ability, candidates: Indices, rng: np.random.Generator, /) -> int:
            return self.policy.select(belief(ability), candidates, rng)

        return Policy(pool=pool, start=scoring.start, select=select, score=scoring, stop=stop)


def _chance(question: Question) -> float:
    """Of a right answer by someone who picks at random."""
    options = question.options
    if question.kind == "multiple":
        return 1 / ((1 << len(options)) - 1)
    return sum(option.correct for option in options) / len(options) if options else 0.0
