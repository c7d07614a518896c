"""A bank as a knowledge space: its error rates, prior and policy."""

from collections.abc import Sequence

import numpy as np

from halfsplit_engine.adaptive import POOL_EXHAUSTED, Indices, Policy, Unasked
from halfsplit_engine.contract.instruments.quiz.bank import QuizDesign
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.contract.knowledge import GradedItem, KnowledgeMixture, PriorPart
from halfsplit_engine.instruments.shared.knowledge import MixturePolicy
from halfsplit_engine.instruments.shared.mixture_model import (
    answers,
    start_mixture,
    state_prior,
)
from halfsplit_engine.irt.estimation import Ability, Scoring
from halfsplit_engine.irt.policies import AbilityPolicy
from halfsplit_engine.kst.blim import Blim
from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.factored import DiagramLikelihood
from halfsplit_engine.kst.mixture import Mixture
from halfsplit_engine.kst.policies import default_policy
from halfsplit_engine.kst.relations import depths
from halfsplit_engine.kst.structure import Floats
from halfsplit_engine.kst.trials import Trial


class KnowledgeModel:
    def __init__(self, questions: Sequence[Question], diagram: Diagram, design: QuizDesign) -> None:
        self.questions, self.diagram, self.rules = questions, diagram, design.rules
        self.ids = [question.id for question in questions]
        rules, fitted = design.rules.knowledge, design.knowledge

        # Until a calibration says otherwise, deeper questions are harder.
        depth = depths(diagram.required())
        depth = depth * rules.depth_span / max(depth.max(), rules.depth_span)
        middle = float(depth.max()) / 2 + 1
        labels = [design.rules.level_difficulty[each.level or "medium"] for each in questions]
        self.difficulty: Floats = depth + labels
        slip = np.full(len(questions), rules.slip)
        guess = np.clip([_chance(question) for question in questions], *rules.guess_range)
        self.mixture = self._mixture(design, middle, guess)
        self.prior_parts = [_centred(part, middle) for part in rules.prior]

        self.calibrated = np.array([bool(fitted and q in fitted.questions) for q in self.ids])
        if fitted:
            for item in np.flatnonzero(self.calibrated):
                own = fitted.questions[self.ids[item]]
                slip[item], guess[item], self.difficulty[item] = own.slip, own.guess, own.difficulty
            self.prior_parts = fitted.prior
        self.rates = Blim(slip, guess)
        self.prior = state_prior(diagram, self.difficulty, self.prior_parts)
        responses = answers(self.rates)
        start = start_mixture(self.mixture, self.ids, DiagramLikelihood(self.prior), responses)
        error_limit = max(rules.error_limit, rules.error_share * len(questions))
        self.policy: MixturePolicy = default_policy(start, error_limit, rules.limits.least_doubt)

    def _mixture(self, design: QuizDesign, middle: float, guess: Floats) -> KnowledgeMixture:
        rules, fitted = design.rules.knowledge, design.knowledge
        items = {
            name: GradedItem(difficulty=level, guess=luck, uncertainty=rules.difficulty_uncertainty)
            for name, level, luck in zip(self.ids, self.difficulty, guess, strict=True)
        }
        if fitted and (mixture := fitted.mixture):
            # A question that has changed since the fit is no longer among `questions`.
            carried = items.keys() & fitted.questions.keys() & mixture.items.keys()
            items |= {name: mixture.items[name] for name in carried}
            return mixture.model_copy(update={"items": items})
        graded = [it.model_copy(update={"mean": it.mean + middle}) for it in rules.mixture.graded]
        return rules.mixture.model_copy(update={"graded": graded, "items": items})

    @property
    def size_in_bytes(self) -> int:
        """Roughly, with a step's working arrays."""
        sharp = 1024 * self.diagram.node_count * len(self.mixture.sharp)
        return sharp + 2048 * len(self.ids) * len(self.mixture.graded)

    def quiz_policy(self, scoring: Scoring, fewest: int, most: int) -> AbilityPolicy:
        """The quiz's stage keeps the answers in an `Ability`, from which the belief follows."""
        known, answers_known = self.policy.start(), 0

        def belief(ability: Ability) -> Mixture:
            """A session's answers only ever grow."""
            nonlocal known, answers_known
            for at in range(answers_known, len(ability.items)):
                item = ability.items[at]
                known = known.updated(
                    Trial(item, ability.scores[at] == scoring.bank.top_score[item])
                )
            answers_known = len(ability.items)
            return known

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


def _centred(part: PriorPart, middle: float) -> PriorPart:
    levels = part.levels and part.levels.model_copy(update={"mean": part.levels.mean + middle})
    return PriorPart(share=part.share, levels=levels)


def _chance(question: Question) -> float:
    """Of a right answer by someone who picks at random."""
    options = question.options
    if question.kind == "multiple":
        return 1 / ((1 << len(options)) - 1)
    return sum(option.correct for option in options) / len(options) if options else 0.0
