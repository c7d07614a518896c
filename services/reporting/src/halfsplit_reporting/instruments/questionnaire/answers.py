"""Each answer, and what other respondents said of the same person."""

from typing import get_args

from halfsplit_engine.contract.base import Respondent
from halfsplit_engine.contract.instruments.questionnaire.results import (
    ItemRecord,
    QuestionnaireResult,
)
from halfsplit_reporting.blocks import figures, table, text
from halfsplit_reporting.comparison.figures import trimmed
from halfsplit_reporting.context import Context
from halfsplit_reporting.heading import time_zone
from halfsplit_reporting.instruments.questionnaire.scores import scores_of
from halfsplit_reporting.schemas import Section
from halfsplit_reporting.wording import Wording

_LONGEST_ITEM = 300


def _item(context: Context, record: ItemRecord) -> str:
    """Its words may be licensed, so a file names it by its code."""
    words = record.text if len(record.text) <= _LONGEST_ITEM else record.text[:_LONGEST_ITEM] + "…"
    return words if context.request.shows_items else record.variable


def _answer(say: Wording, record: ItemRecord | None) -> str:
    if record is None:
        return "–"
    if record.status == "hidden" and record.answer:
        return say("answers.set_aside", answer=record.answer)
    return record.answer or say(f"answers.{record.status}")


def answers_section(context: Context, result: QuestionnaireResult) -> Section | None:
    say = context.say
    rows = [
        [
            # An item that was given no code has a made-up one, which tells a reader nothing.
            _item(context, it) if context.request.shows_items else f"{place}. {it.variable}",
            _answer(say, it),
            "–" if it.points is None else trimmed(say, it.points),
        ]
        for place, it in enumerate(result.records, 1)
    ]
    columns = [say("answers.item"), say("answers.answer")]
    block = table(say("answers.table"), [*columns, figures(say("answers.points"))], rows)
    return Section(id="answers", title=say("answers.title"), blocks=[block]) if rows else None


def side_by_side(context: Context, own: QuestionnaireResult) -> Section | None:
    say, request = context.say, context.request
    others = [
        (other.taken_at, QuestionnaireResult.model_validate(other.outcome.result))
        for other in request.others
        if all(flag.severity != "invalid" for flag in other.outcome.flags)
    ]
    if not others or not context.is_finding:
        return None
    forms = [(request.session.started_at, own), *others]
    forms.sort(key=lambda form: get_args(Respondent).index(form[1].respondent))
    zone = time_zone(request.time_zone)
    titles = [
        f"{say(f'respondent.{result.respondent}')}\n{say.day(taken_at.astimezone(zone).date())}"
        for taken_at, result in forms
    ]
    scores = [{it.name: it.in_a_cell(say) for it in scores_of(say, result)} for _, result in forms]
    by_scale = [
        [name, *(each.get(name, "–") for each in scores)]
        for name in dict.fromkeys(name for each in scores for name in each)
    ]
    records = [{record.id: record for record in result.records} for _, result in forms]
    items = {name: it for each in reversed(records) for name, it in each.items()}
    by_item = [
        [_item(context, item), *(_answer(say, each.get(name)) for each in records)]
        for name, item in items.items()
    ]
    flagged = [
        say(f"respondent.{it.respondent}") for _, it in forms if it.flagged and it is not own
    ]
    blocks = [
        text(
            say("beside.about"), *[say("beside.flagged", forms=say.listed(flagged))] * bool(flagged)
        ),
        *[table(say("beside.scores"), [say("beside.scale"), *titles], by_scale)] * bool(by_scale),
        table(say("beside.answers"), [say("answers.item"), *titles], by_item),
    ]
    return Section(id="respondents", title=say("beside.title"), blocks=blocks)
