"""Sections that do not depend on the instrument."""

from halfsplit_reporting.blocks import chart, figures, table, text
from halfsplit_reporting.charts.plots import Bar, bars
from halfsplit_reporting.charts.svg import AMBER, GREY, TEAL
from halfsplit_reporting.context import Context
from halfsplit_reporting.schemas import Block, Section

_VERDICT_COLOURS = {"correct": TEAL, "incorrect": AMBER, "unanswered": GREY}


def answers_section(context: Context, on_unanswered: str = "answers.unanswered") -> Section:
    """`on_unanswered` is the key of the text that says how those are scored."""
    say, counts = context.say, context.request.outcome.counts.model_dump()
    total = sum(counts.values())
    if not total:
        return Section(id="answers", title=say("answers.title"), blocks=[text(say("answers.none"))])
    rows = [
        Bar(say(f"verdict.{verdict}"), counts[verdict], say.number(counts[verdict]), colour)
        for verdict, colour in _VERDICT_COLOURS.items()
    ]
    adaptive = context.request.session.policy != "fixed"
    blocks = [
        text(say("answers.adaptive" if adaptive else "answers.fixed"), say(on_unanswered)),
        table(
            say("answers.table"),
            [say("answers.verdict"), figures(say("answers.number")), figures(say("answers.share"))],
            [[row.label, row.shown, say.percent(row.value / total)] for row in rows]
            + [[say("answers.total"), say.number(total), say.percent(1)]],
        ),
        chart(say("answers.chart"), bars(rows)),
    ]
    return Section(id="answers", title=say("answers.title"), blocks=blocks)


def method_section(context: Context, *explanation: Block) -> Section:
    say, session = context.say, context.request.session
    used = context.request.outcome.inputs
    inputs = [say("method.inputs", inputs=say.listed(say(f"input.{kind}") for kind in used))]
    provenance = say(
        "method.provenance",
        session=session.id,
        version=session.instrument_version,
        definition=session.definition_hash[:12],
        policy=session.policy,
    )
    if note := session.calibration:
        calibrated = say("method.calibrated", count=note.people, day=say.day(note.date))
        explanation += (text(calibrated, say("method.calibration_limits")),)
    blocks = [
        *explanation,
        text(say("method.limits")),
        text(*(inputs if used else []), provenance, style="small"),
    ]
    return Section(id="method", title=say("method.title"), blocks=blocks)
