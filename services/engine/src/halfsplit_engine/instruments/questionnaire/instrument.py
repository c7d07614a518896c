"""A user's questionnaire as a plug-in. Its definitions come from banks."""

import numpy as np

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.definitions import Definition, Setup
from halfsplit_engine.contract.errors import check_choice
from halfsplit_engine.contract.instruments.questionnaire.pages import QuestionnaireOptions
from halfsplit_engine.contract.instruments.questionnaire.results import (
    ItemRecord,
    QuestionnaireResult,
)
from halfsplit_engine.contract.instruments.quiz.bank import QUIZ_VERSION, QuizContent
from halfsplit_engine.instruments.plugin import Findings, Form, Instrument, Run, read_options
from halfsplit_engine.instruments.questionnaire.answers import Answers
from halfsplit_engine.instruments.questionnaire.findings import findings
from halfsplit_engine.instruments.questionnaire.form import Published
from halfsplit_engine.instruments.questionnaire.simulated import POPULATIONS, Rater
from halfsplit_engine.instruments.questionnaire.stages import Adaptive, InOrder
from halfsplit_engine.instruments.quiz.plan import Plan


class QuestionnaireRun(Run):
    has_tutorial = False

    def __init__(self, form: Published, setup: Setup) -> None:
        check_choice("policy", setup.policy, form.content.policies())
        offered = form.settings.respondents
        respondent = read_options(QuestionnaireOptions, setup).respondent or offered[0]
        check_choice("respondent", respondent, offered)
        self._form, self._answers = form, Answers(form.items, respondent)
        self._adaptive: Adaptive | None = None
        if setup.policy == "fixed" or form.bank is None:
            self.stages = [InOrder(form.items, self._answers)]
            return
        # The other items come before the adaptive ones or after them, as they stand.
        start = min(at for at, item in enumerate(form.items) if item.id in form.pool)
        self._before = form.items[:start]
        self._after = [item for item in form.items[start:] if item.id not in form.pool]
        plan = Plan(form.bank, Setup(seed=setup.seed, policy="default"))
        most = start + plan.length + len(self._after)
        begin, end = start / most, (start + plan.length) / most
        self._adaptive = Adaptive(form.pool, plan, setup.seed, self._answers, (begin, end))
        self.stages = [
            InOrder(self._before, self._answers, (0, begin)),
            self._adaptive,
            InOrder(self._after, self._answers, (end, 1)),
        ]

    @property
    def alerts(self) -> int:
        return self._answers.alerts

    def findings(self) -> Findings:
        if self._adaptive is None:
            return findings(self._form, self._answers, self._form.items)
        items = [*self._before, *self._adaptive.asked, *self._after]
        return findings(self._form, self._answers, items)


class QuestionnaireForm(Form):
    def __init__(self, published: Published) -> None:
        self._published = published

    def begin(self, setup: Setup) -> QuestionnaireRun:
        return QuestionnaireRun(self._published, setup)

    def simulate_taker(self, population: str, rng: np.random.Generator) -> Rater:
        return Rater(self._published, population, rng)


class Questionnaire(Instrument):
    name = "questionnaire"
    version = QUIZ_VERSION
    family = "questionnaire"
    export_prefix = "survey"  # The built-in three have the family's.
    forms = ()
    policies = ("fixed", "adaptive")
    populations = tuple(POPULATIONS)
    record = ItemRecord
    result = QuestionnaireResult
    circumstances = ("respondent",)
    breakdowns = ("scales",)
    unexported = ("t_score_bands", "rules", "flagged")

    def content(self, form: str) -> JsonObject:
        raise NotImplementedError("It has no form of its own.")

    def compile(self, definition: Definition) -> QuestionnaireForm:
        return QuestionnaireForm(Published(definition.content))

    def scored_content(self, definition: Definition) -> JsonObject:
        """Bands, alerts and wording change no score."""
        content = QuizContent.model_validate(definition.content)
        item = {
            **dict.fromkeys(("id", "kind", "parameters"), True),
            "options": {"__all__": {"value"}},
            "asking": {"show_if", "low", "high", "scales", "is_reversed"},
        }
        rules = {"scales": {"__all__": {"name", "method", "most_missing", "hidden_is_lowest"}}}
        settings = {"estimator": True, "questionnaire": rules}
        kept: JsonObject = {"model": True, "prior_sd": True, "settings": settings}
        kept["questions"] = {"__all__": item}
        return content.model_dump(mode="json", include=kept)


INSTRUMENT = Questionnaire()
