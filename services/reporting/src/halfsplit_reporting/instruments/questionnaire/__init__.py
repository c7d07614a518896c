"""The report of a questionnaire that a user made."""

from halfsplit_engine.contract.instruments.questionnaire.results import QuestionnaireResult
from halfsplit_reporting.blocks import text
from halfsplit_reporting.brief import Brief
from halfsplit_reporting.context import Context
from halfsplit_reporting.flags import validity_section
from halfsplit_reporting.instruments.questionnaire import answers, scores
from halfsplit_reporting.schemas import Section
from halfsplit_reporting.sections import method_section

CATALOGUES = (__name__,)

_MOST_IN_BRIEF = 10  # scales


def alerts(context: Context) -> list[str]:
    """Whatever else a file leaves out, it prints these."""
    return [
        context.say(
            "flagged.stands" if it.stands else "flagged.changed",
            question=it.question,
            answer=it.answer,
        )
        for it in context.result(QuestionnaireResult).flagged
    ]


def brief(context: Context) -> Brief:
    """Nothing for a family: what a score means to them is the clinician's to say."""
    say, result = context.say, context.result(QuestionnaireResult)
    findings = list(scores.findings(say, result))
    if (left_out := len(findings) - _MOST_IN_BRIEF) > 0:
        findings[_MOST_IN_BRIEF:] = [say("finding.more", count=left_out)]
    return Brief(findings, scale=next((it.name for it in scores.scores_of(say, result)), ""))


def _method(context: Context, result: QuestionnaireResult) -> Section:
    say, sentences = context.say, []
    if found := result.t_score:
        adaptive = context.request.session.policy == "adaptive"
        sentences += [say("method.adaptive")] * adaptive
        sentences.append(
            say("method.t_score", count=found.answered, model=say(f"model.{found.model}"))
        )
    for rule in result.rules:
        sentences.append(say(f"method.{rule.method}", scale=rule.name))
        sentences += [say("method.missing", count=rule.most_missing)] * bool(rule.most_missing)
        sentences += [say("method.hidden")] * rule.hidden_is_lowest
    stated = dict.fromkeys(rule.standard_error is not None for rule in result.rules)
    sentences += [say("method.stated" if each else "method.estimated") for each in stated]
    return method_section(context, *([text(*sentences)] if sentences else []))


def sections(context: Context) -> list[Section]:
    result = context.result(QuestionnaireResult)
    parts = [
        scores.summary_section(context, result),
        answers.side_by_side(context, result),
        validity_section(context),
        answers.answers_section(context, result),
        _method(context, result),
    ]
    return [part for part in parts if part]
