"""Simulated pupils."""

import numpy as np

from halfsplit_engine.contract.base import JsonObject, Span
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.instruments.quiz.answers import TextGap
from halfsplit_engine.contract.instruments.quiz.items import QuizItem, SheetMove
from halfsplit_engine.contract.instruments.quiz.questions import WITH_PARTS, Question
from halfsplit_engine.contract.instruments.quiz.results import QuizResult
from halfsplit_engine.contract.service import Shown
from halfsplit_engine.contract.steps import Step, make_step
from halfsplit_engine.instruments.plugin import Findings, SimulatedTaker
from halfsplit_engine.instruments.quiz.bank import QuizBank
from halfsplit_engine.instruments.quiz.plan import Plan
from halfsplit_engine.instruments.quiz.showing import Layout
from halfsplit_engine.irt.items import Floats
from halfsplit_engine.irt.policies import administer
from halfsplit_engine.irt.simulation import draw_scores
from halfsplit_engine.numerics import expit

# The mean and SD of ability, and the SD of a pupil's topics around it.
POPULATIONS = {
    "typical": (0.0, 1.0, 0.0),
    "weak": (-1.5, 0.7, 0.0),
    "strong": (1.5, 0.7, 0.0),
    "uneven": (0.0, 1.0, 1.0),
}
GENERATED_FORMS = ("labelled", "calibrated")

_LABEL_ERROR_SD = 0.6  # how far an uncalibrated question really is from its level's difficulty


class Pupil(SimulatedTaker):
    def __init__(self, bank: QuizBank, population: str, rng: np.random.Generator) -> None:
        mean, sd, topic_sd = POPULATIONS[population]
        general = rng.normal(mean, sd)
        by_topic = general + rng.normal(0, topic_sd, len(bank.shares))
        self.ability = float(by_topic.mean())
        self._bank, self._rng = bank, rng
        self._theta = by_topic[bank.topics] - _label_errors(bank)
        if bank.testlets:
            self._theta += bank.testlets.draw(rng)
        self.draw_answers()

    def draw_answers(self) -> None:
        """For the whole bank at once, so that every policy meets the same pupil."""
        bank = self._bank
        self.scores = draw_scores(bank.items, np.arange(len(bank)), self._theta, self._rng)

    def respond(self, shown: Shown) -> Step:
        if (sheet := shown.item.body(QuizItem).sheet) and all(sheet.answered):
            return make_step(1000, sheet=SheetMove(hand_in=True))
        item = self._bank.index[shown.item.id]
        if item in self._bank.seeds:
            credit = float(self._rng.random() < expit(self.ability - self._bank.difficulty[item]))
        else:
            credit = self.scores[item] / self._bank.items.top_score[item]
        answer = self._answer(self._bank.question(item), Layout.of(shown.secret), credit)
        return make_step(round(self._rng.lognormal(9.2, 0.4)), input="touch", **answer)

    def measure(self, findings: Findings) -> dict[str, float]:
        result = findings.result
        assert isinstance(result, QuizResult)
        interval = result.interval_low, result.interval_high
        return self._figures(len(result.records), result.estimate, result.standard_error, interval)

    def measure_quickly(self, setup: Setup) -> dict[str, float] | None:
        """Where only the scores decide, no question need be shown or marked."""
        bank, plan = self._bank, Plan(self._bank, setup)
        has_more = bank.seeds or bank.knowledge or bank.design.is_paper
        if has_more or plan.settings.time_limit_seconds or bank.items.top_score.max() > 1:
            return None
        found = administer(plan.policy(), self.scores.item, plan.seed).belief
        asked = len(found.items)
        return self._figures(asked, found.estimate, found.standard_error, found.interval())

    def _figures(self, asked: int, estimate: float, error: float, span: Span) -> dict[str, float]:
        return {
            "asked": asked,
            "error": estimate - self.ability,
            "standard_error": error,
            "covered": span[0] <= self.ability <= span[1],
        }

    def _answer(self, question: Question, layout: Layout, credit: float) -> dict[str, object]:
        if question.kind in WITH_PARTS:
            return {"parts": right_parts(question, layout)} if credit == 1 else {"dont_know": True}
        if question.accepted or question.numbers:
            return {"text": _typed_key(question)} if credit == 1 else {"dont_know": True}
        order = layout.order
        keys = [place for place, option in enumerate(order) if question.options[option].correct]
        others = [place for place in range(len(order)) if place not in keys]
        if question.top_score > 1 and credit < 1:
            earned = [None, *question.credits][round(credit * question.top_score)]
            fitting = [at for at in others if question.options[order[at]].credit == earned]
            return {"choice": fitting[0]} if fitting else {"dont_know": True}
        picks = keys[: round(credit * len(keys))] or self._rng.permutation(others)[:1].tolist()
        if not picks:
            return {"dont_know": True}
        return {"choices": picks} if question.kind == "multiple" else {"choice": picks[0]}


def _typed_key(keyed: Question | TextGap) -> str:
    texts = [key.text for key in keyed.accepted if not key.credit]
    numbers = (it.low if it.value is None else it.value for it in keyed.numbers if not it.credit)
    return texts[0] if texts else f"{next(numbers):.14e}"


def right_parts(question: Question, layout: Layout) -> list[JsonObject]:
    if not question.gaps:
        keys = [it.option for it in question.prompts] if question.prompts else sorted(layout.order)
        return [{"choice": layout.order.index(key)} for key in keys]
    return [
        {"choice": [gap.options[at].correct for at in order].index(True)}
        if gap.options
        else {"text": _typed_key(gap)}
        for gap, order in zip(question.gaps, layout.of_gaps, strict=True)
    ]


def _label_errors(bank: QuizBank) -> Floats:
    errors = np.random.default_rng(0).normal(0, _LABEL_ERROR_SD, len(bank))
    return np.where(bank.calibrated, 0.0, errors)
