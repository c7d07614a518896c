"""Which items make up each of a questionnaire's scales."""

from collections.abc import Sequence

from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.contract.instruments.quiz.unkeyed import QuestionnaireSettings, ScaleRule


def scales_of(
    questions: Sequence[Question], settings: QuestionnaireSettings
) -> list[tuple[ScaleRule, list[Question]]]:
    """Those of the settings first, whether or not they have items."""
    scales = {rule.name.casefold(): (rule, list[Question]()) for rule in settings.scales}
    for question in questions:
        named = {it.casefold(): it for it in (question.asking and question.asking.scales) or ()}
        for key, name in named.items():
            scales.setdefault(key, (ScaleRule(name=name), []))[1].append(question)
    return list(scales.values())
