"""The report of one person's answers to a questionnaire."""

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.opinions import (
    OpinionResult,
    ScaleScore,
    Subject,
)
from halfsplit_reporting import instruments
from halfsplit_reporting.blocks import chart, figures, table, text
from halfsplit_reporting.charts.svg import PALE_TEAL, TEAL, WIDTH, label, picture, shape
from halfsplit_reporting.context import Context
from halfsplit_reporting.flags import caution_reminder, opening_flags, validity_section
from halfsplit_reporting.schemas import Picture, Section
from halfsplit_reporting.sections import method_section
from halfsplit_reporting.wording import Wording

_ROW_HEIGHT = 50


def _subject(subject: Subject, context: Context) -> str:
    """In the words of that instrument's own report."""
    if subject.about is None:
        return context.say("about.unknown")
    try:
        packages = instruments.find(subject.about).CATALOGUES
    except Refused:  # one that a user made
        packages = ()
    theirs = Wording(context.request.language, packages)
    name = subject.about_title or (theirs("title") if "title" in theirs else subject.about)
    if subject.about_form is None:
        return context.say("about.instrument", name=name)
    form_key = f"form.{subject.about_form}"
    form = theirs(form_key) if form_key in theirs else subject.about_form
    return context.say("about.form", name=name, form=form)


def _finding(scale: ScaleScore, say: Wording) -> str:
    name = say(f"scale.{scale.scale}")
    counted = {"answered": scale.items_answered, "total": scale.item_count}
    if scale.score is None or scale.grade is None:
        return say("finding.none", scale=name, **counted)
    score, grade = say.number(scale.score, 2), scale.grade.replace("-", "\N{MINUS SIGN}")
    found = say("finding.score", scale=name, score=score, grade=grade)
    whole = scale.items_answered == scale.item_count
    return found if whole else f"{found} {say('finding.some', **counted)}"


def _gauges(scores: dict[str, float], say: Wording) -> Picture:
    parts = []
    for index, (name, score) in enumerate(scores.items()):
        top = index * _ROW_HEIGHT
        parts += [
            label(0, top + 10, name),
            label(WIDTH, top + 10, say.number(score, 2), "end", font_weight="bold"),
            shape("rect", y=top + 22, width=WIDTH, height=16, fill=PALE_TEAL),
            shape("rect", y=top + 22, width=WIDTH * score / 100, height=16, fill=TEAL),
        ]
    alt = "; ".join(f"{name}: {say.number(score, 2)}" for name, score in scores.items())
    return picture(WIDTH, len(scores) * _ROW_HEIGHT - 8, parts, alt)


def _summary(context: Context, result: OpinionResult) -> Section:
    say, name = context.say, result.wording.name
    scores = {
        say(f"scale.{each.scale}"): each.score for each in result.scales if each.score is not None
    }
    blocks = [
        *opening_flags(context),
        text(_subject(result.subject, context), say("summary.opinion")),
        *(text(_finding(scale, say), style="lead") for scale in result.scales),
        *([chart(say("summary.chart"), _gauges(scores, say))] if scores else []),
        *caution_reminder(context),
        text(
            say("wording.own") if name is None else say("wording.loaded", name=name),
            say("wording.benchmarks"),
        ),
    ]
    return Section(id="summary", title=say("summary.title"), blocks=blocks)


def _answers(result: OpinionResult, say: Wording) -> Section:
    wording, rows = result.wording, []
    for index, (item, statement) in enumerate(
        zip(result.key.items, wording.statements, strict=True)
    ):
        record = result.records[index] if index < len(result.records) else None
        if record and record.answer is not None and record.score is not None:
            given = [
                f"{record.answer}: {wording.labels[record.answer - 1]}",
                say.number(record.score, 2),
            ]
        else:
            given = [say("answers.skipped" if record else "answers.not_reached"), "–"]
        rows.append([f"{index + 1}{'*' if item.negative else ''}", statement, *given])
    columns = [say(f"answers.{name}") for name in ("item", "statement", "answer")]
    caption = say("answers.table", points=result.key.points)
    blocks = [table(caption, [*columns, figures(say("answers.score"))], rows)]
    if any(item.negative for item in result.key.items):
        blocks.append(text(say("answers.negative"), style="small"))
    return Section(id="answers", title=say("answers.title"), blocks=blocks)


def sections(context: Context) -> list[Section]:
    result, say = context.result(OpinionResult), context.say
    return [
        _summary(context, result),
        validity_section(context),
        _answers(result, say),
        method_section(context, text(say("method.scoring")), text(say("method.skipped"))),
    ]
