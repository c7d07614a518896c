"""What is amiss with a draft's parameters, or with the rules on what a session holds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_bulk
from halfsplit_api.catalogue.banks.schemas import ProblemCode
from halfsplit_engine.contract.instruments.quiz.bank import ItemModel, QuizSettings
from halfsplit_engine.contract.instruments.quiz.design import BlueprintRequest, Placement
from halfsplit_engine.contract.instruments.quiz.models import model_for, unused
from halfsplit_engine.contract.instruments.quiz.questions import Question, rise
from halfsplit_engine.kit.cell_types import name_key

BLOCKING: dict[ProblemCode, str] = {
    "model_unclear": "Questions have thresholds. Set the model to graded or gpcm.",
    "thresholds_must_rise": "Under the graded model, a question's thresholds must rise.",
    "all_unscored": "No question that can be asked is scored.",
    "unknown_enemy": "No question has the code “{}”, which is named as an enemy.",
    "unknown_blueprint_name": "The blueprint names “{}”, which no scored question has.",
    "blueprint_unmet": "The blueprint's rule for “{}” cannot be met within the quiz's length, its "
    "enemies and the rules before it.",
    "blueprint_unmet_at_exposure": "At this maximum exposure, too few questions are left for the "
    "blueprint's rule for “{}”.",
    "exposure_too_low": "A quiz of this length needs a maximum exposure of at least {}.",
    "rules_need_default_policy": "A blueprint, enemies and a maximum exposure need the adaptive or "
    "hybrid policy. So do unscored questions in a knowledge space.",
}
ADVICE: dict[ProblemCode, str] = {
    "parameters_unused": "The model in use ignores the parameter “{}”.",
    "parameters_missing": "Questions with no parameters, whose level is used instead: {}.",
    "parameters_replaced": "The calibration in use replaces your model, and the parameters of the "
    "questions that it fitted.",
}


class Fault(NamedTuple):
    code: ProblemCode
    value: str = ""
    question: Question | None = None


def model_of(questions: Sequence[Question], settings: QuizSettings) -> ItemModel | None:
    return model_for(settings, (dict(it.parameters) for it in questions if it.parameters))


def _scored(questions: Sequence[Question], settings: QuizSettings) -> list[Question]:
    shares = settings.topic_shares
    if settings.questionnaire:
        questions = [question for question in questions if question.parameters]
    return [it for it in questions if not it.unscored and shares.get(it.topic or "", 1) > 0]


def of_parameters(questions: Sequence[Question], settings: QuizSettings) -> Iterator[Fault]:
    if (model := model_of(questions, settings)) is None:
        yield Fault("model_unclear")
        return
    ignored: dict[str, None] = {}
    for question in questions:
        given = dict(question.parameters or {})
        ignored |= dict.fromkeys(unused(given, model))
        if model == "graded" and not rise(given.get("thresholds") or ()):
            yield Fault("thresholds_must_rise", question=question)
    yield from (Fault("parameters_unused", name) for name in ignored)
    given_for = Counter(bool(question.parameters) for question in _scored(questions, settings))
    if given_for[True] and given_for[False]:
        yield Fault("parameters_missing", str(given_for[False]))


def of_rules(questions: Sequence[Question], settings: QuizSettings) -> Iterator[Fault]:
    scored, codes = _scored(questions, settings), {name_key(it.code) for it in questions if it.code}
    if not scored and any(question.unscored for question in questions):
        yield Fault("all_unscored")
    for question in questions:
        unknown = (code for code in question.enemies or () if name_key(code) not in codes)
        yield from (Fault("unknown_enemy", code, question) for code in unknown)
    topics = {question.topic for question in scored}
    tags = {name_key(tag) for question in scored for tag in question.tags or ()}
    for rule in settings.blueprint or ():
        if not (name_key(rule.name) in tags if rule.of == "tag" else rule.name in topics):
            yield Fault("unknown_blueprint_name", rule.name)
    least = min(settings.max_length / len(scored), 1) if scored else 0
    if settings.max_exposure and settings.max_exposure < least:
        yield Fault("exposure_too_low", f"{ceil(round(100 * least, 6))}%")
    has_rules = settings.blueprint or settings.max_exposure or any(q.enemies for q in questions)
    if settings.policy == "knowledge" and any(question.unscored for question in questions):
        has_rules = True
    if has_rules and settings.policy in ("stradaptive", "knowledge"):
        yield Fault("rules_need_default_policy")


async def of_blueprint(
    context: Context, questions: Sequence[Question], settings: QuizSettings
) -> list[Fault]:
    def request() -> BlueprintRequest:
        fields, scored = set(Placement.model_fields), _scored(questions, settings)
        placed = [Placement(**question.model_dump(include=fields)) for question in scored]
        return BlueprintRequest(settings=settings, questions=placed)

    if not settings.blueprint or not (asked := await in_bulk(request)).questions:
        return []
    if (report := await context.engine.check_blueprint(asked)).unmet is None:
        return []
    name = settings.blueprint[report.unmet].name
    return [
        Fault("blueprint_unmet_at_exposure" if report.only_at_exposure else "blueprint_unmet", name)
    ]
