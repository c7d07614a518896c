"""Someone with one trait, who answers each item near it."""

from datetime import date

import numpy as np

from halfsplit_engine.contract.instruments.questionnaire.pages import (
    ItemReply,
    PageReply,
    QuestionnairePage,
)
from halfsplit_engine.contract.instruments.questionnaire.results import QuestionnaireResult
from halfsplit_engine.contract.service import Shown
from halfsplit_engine.contract.steps import Step, make_step
from halfsplit_engine.instruments.plugin import Findings, SimulatedTaker
from halfsplit_engine.instruments.questionnaire.form import Published
from halfsplit_engine.instruments.questionnaire.items import FormItem
from halfsplit_engine.irt.simulation import draw_scores
from halfsplit_engine.numerics import ndtr

POPULATIONS = {"typical": 0.0, "high": 1.5}  # the mean trait, in SDs
_BETWEEN_ITEMS = 0.8


class Rater(SimulatedTaker):
    def __init__(self, form: Published, population: str, rng: np.random.Generator) -> None:
        self._form, self._rng = form, rng
        self._items = {item.id: item for item in form.items}
        self.trait = float(rng.normal(POPULATIONS[population]))

    def respond(self, shown: Shown) -> Step:
        page = shown.item.body(QuestionnairePage)
        replies = [self._reply(self._items[item.id]) for item in page.items]
        elapsed_ms = round(4000 * len(replies) * self._rng.lognormal(0, 0.3))
        return make_step(elapsed_ms, page=PageReply(replies=replies), input="touch")

    def _reply(self, item: FormItem) -> ItemReply:
        question, bank = item.question, self._form.bank
        share = float(ndtr(self._rng.normal(self.trait, _BETWEEN_ITEMS)))
        if question.kind == "rating":
            category = min(int(share * (question.top_score + 1)), question.top_score)
            if bank and item.id in bank.index:
                place = np.array([bank.index[item.id]])
                category = int(draw_scores(bank.items, place, self.trait, self._rng)[0])
            return ItemReply(id=item.id, choices=[question.categories.index(category)])
        if question.options:
            return ItemReply(id=item.id, choices=[int(self._rng.integers(len(question.options)))])
        if question.kind in ("number", "slider"):
            asking = item.asking
            lowest = min(0, asking.high or 0) if asking.low is None else asking.low
            reach, step = (asking.high or lowest) - lowest, asking.step or 1
            return ItemReply(id=item.id, number=lowest + step * int(share * reach / step))
        if question.kind == "date":
            return ItemReply(id=item.id, date=date(2020, 1, 1))
        return ItemReply(id=item.id, text="Simulated" if question.kind == "free_text" else None)

    def measure(self, findings: Findings) -> dict[str, float]:
        assert isinstance(findings.result, QuestionnaireResult)
        return {"asked": len(findings.result.records)}
