"""The report of a quiz."""

from halfsplit_engine.contract.instruments.quiz.results import QuizResult
from halfsplit_reporting.blocks import text
from halfsplit_reporting.brief import Brief
from halfsplit_reporting.context import Context
from halfsplit_reporting.flags import validity_section
from halfsplit_reporting.instruments.quiz.findings import (
    certainty_section,
    in_brief,
    summary_section,
    topics_section,
)
from halfsplit_reporting.instruments.quiz.knowledge import KnowledgeSections
from halfsplit_reporting.instruments.quiz.questions import questions_section, selection_section
from halfsplit_reporting.schemas import Section
from halfsplit_reporting.sections import answers_section, method_section

CATALOGUES = ("halfsplit_reporting.knowledge", __name__)


def _method(context: Context, result: QuizResult) -> Section:
    say = context.say
    model = say(
        "method.model",
        model=say(f"model.{result.model}"),
        estimator=say(f"estimator.{result.estimator}"),
    )
    network = [say("method.network")] if result.policy == "hybrid" else []
    explanation = [model, *network, say("method.scale")]
    if result.policy == "knowledge":
        explanation = [say("knowledge.method")]
    return method_section(
        context,
        text(say("method.bank", size=result.bank_size), say(f"mode.{result.mode}")),
        text(*explanation),
    )


def _answers(context: Context, result: QuizResult) -> Section:
    key = "answers.unreached" if result.unreached else "answers.unanswered"
    return answers_section(context, key)


def _knowledge_sections(context: Context, result: QuizResult) -> list[Section]:
    found = KnowledgeSections(context, result)
    return [
        found.summary(),
        found.certainty(),
        validity_section(context),
        found.map(),
        _answers(context, result),
        questions_section(context, result),
        found.selection(),
        _method(context, result),
    ]


def brief(context: Context) -> Brief:
    return in_brief(context, context.result(QuizResult))


def sections(context: Context) -> list[Section]:
    result = context.result(QuizResult)
    valid = context.valid and result.answered > 0
    if valid and result.policy == "knowledge":
        return _knowledge_sections(context, result)
    parts = [
        summary_section(context, result, valid),
        certainty_section(context.say, result) if valid else None,
        validity_section(context),
        topics_section(context.say, result) if valid and result.topics else None,
        _answers(context, result),
        questions_section(context, result) if result.records else None,
        selection_section(context, result) if valid else None,
        _method(context, result),
    ]
    return [part for part in parts if part]
