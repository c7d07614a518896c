"""The quiz as a plug-in. Its definitions come from teachers' banks, so it has no form to start."""

from collections.abc import Mapping, Sequence
from typing import get_args

import numpy as np

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.definitions import Definition, Setup
from halfsplit_engine.contract.instruments.quiz.bank import (
    QUIZ_VERSION,
    ItemModel,
    QuizPolicy,
    QuizSettings,
)
from halfsplit_engine.contract.instruments.quiz.models import model_for
from halfsplit_engine.contract.instruments.quiz.results import QuestionRecord, QuizResult
from halfsplit_engine.contract.instruments.quiz.rules import KnowledgeRules
from halfsplit_engine.instruments.plugin import Findings, Form, Instrument, Run
from halfsplit_engine.instruments.quiz.bank import QuizBank
from halfsplit_engine.instruments.quiz.plan import Plan
from halfsplit_engine.instruments.quiz.sheet import SheetQuestions
from halfsplit_engine.instruments.quiz.simulated import GENERATED_FORMS, POPULATIONS, Pupil
from halfsplit_engine.instruments.quiz.stage import AdaptiveQuestions
from halfsplit_engine.irt.items import Floats


class QuizRun(Run):
    has_tutorial = False

    def __init__(self, bank: QuizBank, setup: Setup) -> None:
        self._plan = Plan(bank, setup)
        stage = SheetQuestions if bank.design.is_paper else AdaptiveQuestions
        self._questions = stage(self._plan, setup)
        self.stages = [self._questions]

    def findings(self) -> Findings:
        return self._questions.findings(self.log_has_ended)

    def size_in_bytes(self) -> int:
        # With a step's working arrays, so that a large bank's steps run off the event loop.
        per_question = 64 if self._plan.settings.selection == "information" else 2048
        if self._plan.settings.blueprint:  # The solver's, which takes milliseconds.
            per_question = 2**20
        if knowledge := self._plan.knowledge:
            per_question = knowledge.size_in_bytes // len(self._plan.bank)
        held = self._questions.size_in_bytes()
        return super().size_in_bytes() + held + min(per_question * len(self._plan.bank), 2**20)


class QuizForm(Form):
    def __init__(self, bank: QuizBank) -> None:
        self.bank = bank

    def begin(self, setup: Setup) -> QuizRun:
        return QuizRun(self.bank, setup)

    def simulate_taker(self, population: str, rng: np.random.Generator) -> Pupil:
        return Pupil(self.bank, population, rng)

    def size_in_bytes(self) -> int:
        return self.bank.size_in_bytes()


class Quiz(Instrument):
    name = "quiz"
    version = QUIZ_VERSION
    family = "quiz"
    forms = ()
    # The generated banks have no prerequisites.
    policies = tuple(name for name in get_args(QuizPolicy) if name != "knowledge")
    populations = tuple(POPULATIONS)
    record = QuestionRecord
    result = QuizResult
    circumstances = (
        "mode",
        "model",
        "estimator",
        "calibrated",
        "bank_size",
        "pass_mark",
        "answered",
        "ending",
        "interval_coverage",
    )
    breakdowns = ("topics",)
    unexported = ("title", "policy", "knowledge", "level_edges", "shown")

    @property
    def simulated_forms(self) -> Sequence[str]:
        return GENERATED_FORMS

    def content(self, form: str) -> JsonObject:
        # Imported here, since it fits a network, which giving a quiz never does.
        from halfsplit_engine.instruments.quiz.generated import generated_content

        return generated_content(form).model_dump(mode="json")

    def compile(self, definition: Definition) -> QuizForm:
        return QuizForm(QuizBank(definition.content))

    def renewed(self, definition: Definition) -> Definition | None:
        content = definition.content
        rules, model = dict(content["rules"]), content["model"]
        if any(question["accepted"] for question in content["questions"]):
            rules["powers_count"] = True
        if not _is_knowledge_space(content):
            model = _its_model(definition)
        elif not rules["knowledge"]["mixture"]["graded"]:
            rules["knowledge"] = KnowledgeRules().model_dump(mode="json")
        if (rules, model) == (content["rules"], content["model"]):
            return None
        return definition.model_copy(update={"content": content | {"rules": rules, "model": model}})

    def scored_content(self, definition: Definition) -> JsonObject:
        content = _without(definition.content, "title")
        content["rules"] = _without(content["rules"], "powers_count")  # on, wherever it matters
        if not any("passage" in question for question in content["questions"]):
            content["rules"] = _without(content["rules"], "passage_sd")
        if not _is_knowledge_space(content):
            content["rules"] = _without(content["rules"], "knowledge")
        return content | {"questions": list(map(_unworded, content["questions"]))}

    def summarise(self, measures: Mapping[str, Floats]) -> dict[str, float]:
        return {
            "mean_asked": float(measures["asked"].mean()),
            "bias": float(measures["error"].mean()),
            "rmse": float(np.sqrt((measures["error"] ** 2).mean())),
            "mean_standard_error": float(measures["standard_error"].mean()),
            "interval_coverage": float(measures["covered"].mean()),
        }


def _its_model(definition: Definition) -> ItemModel:
    """Release 0.1 scored every bank as Rasch, whatever parameters its author had given."""
    content = definition.content
    stored: ItemModel = content["model"]
    if definition.calibration or stored != "rasch":
        return stored
    given = filter(None, (question.get("parameters") for question in content["questions"]))
    return model_for(QuizSettings.model_validate(content["settings"]), given) or stored


def _is_knowledge_space(content: JsonObject) -> bool:
    return bool(content["settings"]["policy"] == "knowledge")


def _without(fields: JsonObject, *names: str) -> JsonObject:
    return {name: value for name, value in fields.items() if name not in names}


def _unworded(question: JsonObject) -> JsonObject:
    """An accepted text stays, since marking uses it."""
    told = ("feedback", "feedback_rich", "if_right", "if_wrong")
    shown = ("text", "picture", "rich", *told)
    kept = _without(question, *shown)
    for name in kept.keys() & {"options", "prompts", "accepted", "numbers"}:
        left_out = shown if name in ("options", "prompts") else told
        kept[name] = [_without(each, *left_out) for each in kept[name]]
    if "passage" in kept:
        kept["passage"] = kept["passage"]["id"]
    return kept | ({"gaps": list(map(_unworded, kept["gaps"]))} if "gaps" in kept else {})


INSTRUMENT = Quiz()
