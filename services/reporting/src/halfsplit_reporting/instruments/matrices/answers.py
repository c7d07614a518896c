"""Error types, times, and each item as it was shown."""

from halfsplit_engine.contract.instruments.matrices import MatricesResult, MatrixRecord
from halfsplit_reporting.blocks import chart, figures, table, text
from halfsplit_reporting.charts.plots import Bar, bars
from halfsplit_reporting.charts.svg import AMBER
from halfsplit_reporting.instruments.matrices.item import item_picture
from halfsplit_reporting.schemas import Section
from halfsplit_reporting.wording import Wording


def errors_section(result: MatricesResult, say: Wording) -> Section:
    title, errors = say("errors.title"), result.errors.items()
    if not any(count.chosen for _, count in errors):
        return Section(id="errors", title=title, blocks=[text(say("errors.none"))])
    rows = [
        Bar(say(f"error.{error}.short"), count.chosen, say.number(count.chosen), AMBER)
        for error, count in errors
    ]
    blocks = [
        text(say("errors.reading")),
        table(
            say("errors.table"),
            [
                say("errors.type"),
                say("errors.meaning"),
                figures(say("errors.chosen")),
                figures(say("errors.by_chance")),
            ],
            [
                [
                    say(f"error.{error}.name"),
                    say(f"error.{error}.meaning"),
                    say.number(count.chosen),
                    say.number(count.by_chance, 1),
                ]
                for error, count in errors
            ],
        ),
        chart(say("errors.chart"), bars(rows)),
    ]
    return Section(id="errors", title=title, blocks=blocks)


def _outcome(record: MatrixRecord, say: Wording) -> str:
    if record.skip_reason:
        return say(f"outcome.{record.skip_reason}")
    return say(f"verdict.{record.verdict}")


def times_section(result: MatricesResult, say: Wording) -> Section:
    minutes, seconds = divmod(round(result.total_ms / 1000), 60)
    sentences = [say("times.total", minutes=minutes, seconds=seconds)]
    if result.mean_ms is not None:
        sentences.append(say("times.mean", seconds=say.seconds(result.mean_ms)))
    blocks = [
        text(*sentences, say("times.reading")),
        table(
            say("times.table"),
            [
                figures(say("order")),
                figures(say("item")),
                say("times.layout"),
                say("answers.verdict"),
                say("errors.type"),
                figures(say("times.seconds")),
            ],
            [
                [
                    say.number(order),
                    str(record.number),
                    say(f"layout.{record.layout}"),
                    _outcome(record, say),
                    say(f"error.{record.error}.name") if record.error else "–",
                    say.seconds(record.elapsed_ms) + ("*" if record.interrupted else ""),
                ]
                for order, record in enumerate(result.records, 1)
            ],
        ),
    ]
    if any(record.interrupted for record in result.records):
        blocks.append(text(say("times.interrupted"), style="small"))
    return Section(id="times", title=say("times.title"), blocks=blocks)


def items_section(result: MatricesResult, say: Wording) -> Section:
    blocks = [text(say("items.reading"))]
    for order, record in enumerate(result.records, 1):
        facts = [say("items.name", order=order, number=record.number), f"{_outcome(record, say)}."]
        if record.error and record.choice is not None:
            error = say(f"error.{record.error}.name").lower()
            facts.append(say("items.chosen", choice=record.choice + 1, error=error))
        alt = say("items.alt", layout=say(f"layout.{record.layout}"), key=record.key + 1)
        drawn = item_picture(result.shown[record.id], record.key, record.choice, alt)
        blocks.append(chart(" ".join(facts), drawn))
    return Section(id="items", title=say("items.title"), blocks=blocks)
