"""The report of a training session, and of its plan up to that session."""

from collections import Counter
from typing import get_args

from halfsplit_engine.contract.instruments.training import (
    SUCCESSES_TO_LEARN,
    PlanItem,
    PlanStanding,
    ProblemEnding,
    Standing,
    Tally,
)
from halfsplit_reporting.blocks import chart, figures, table, text
from halfsplit_reporting.charts.plots import Bar, bars
from halfsplit_reporting.charts.svg import AMBER, GREY, PALE_TEAL, TEAL
from halfsplit_reporting.context import Context
from halfsplit_reporting.instruments import matrices, tower
from halfsplit_reporting.instruments.tower.board import thumbnail
from halfsplit_reporting.schemas import Cell, Section, TableColumn
from halfsplit_reporting.wording import Wording

CATALOGUES = (tower.__name__, matrices.__name__, __name__)

_COLOURS: dict[Standing, str] = {"known": PALE_TEAL, "learned": TEAL, "ready": AMBER, "later": GREY}


def _summary(context: Context, plan: PlanStanding) -> Section:
    say, tallies = context.say, plan.progress.tallies.values()
    counts = Counter(item.standing for item in plan.items)
    rows = [
        Bar(say(f"training.standing.{name}"), counts[name], say.number(counts[name]), colour)
        for name, colour in _COLOURS.items()
    ]
    done = [
        say("training.worked", count=sum(tally.problems for tally in tallies)),
        say("training.learned", count=counts["learned"]),
        say("training.ready", count=counts["ready"]) if counts["ready"] else say("training.end"),
    ]
    blocks = [
        *([text(say("training.quiz", title=plan.title))] if plan.title else []),
        text(*done, style="lead"),
        text(say("training.no_assessment")),
        chart(say("training.chart"), bars(rows)),
    ]
    return Section(id="summary", title=say("training.summary"), blocks=blocks)


def _name(item: PlanItem, say: Wording, shows_items: bool) -> Cell:
    number = say.number(item.number)
    if item.start and item.moves:
        length = say("training.moves", count=item.moves)
        return Cell(
            text=f"{number}: {length}", picture=thumbnail(item.start, say) if shows_items else None
        )
    skills = say.listed(say(f"skill.{skill}.name") for skill in item.skills or ())
    return Cell(text=f"{number}: {(item.text if shows_items else '') or skills}".removesuffix(": "))


def _items(plan: PlanStanding, say: Wording, shows_items: bool) -> Section:
    rows: list[list[str | Cell]] = []
    for item in plan.having("learned") + plan.having("ready"):
        tally = plan.progress.tallies.get(item.id, Tally())
        standing = say(f"training.standing.{item.standing}")
        rows.append(
            [
                _name(item, say, shows_items),
                standing,
                *map(say.number, (tally.problems, tally.unaided)),
            ]
        )
    numbers = [figures(say("training.problems")), figures(say("training.unaided"))]
    columns: list[str | TableColumn] = [say("training.item"), say("training.status"), *numbers]
    blocks = [table(say("training.items_table"), columns, rows)]
    return Section(id="items", title=say("training.items"), blocks=blocks)


def _session(plan: PlanStanding, say: Wording) -> Section:
    endings = Counter(record.ending for record in plan.records)
    rows = [
        [say(f"training.ending.{ending}"), say.number(endings[ending])]
        for ending in get_args(ProblemEnding)
    ]
    columns: list[str | TableColumn] = [say("training.how"), figures(say("training.problems"))]
    blocks = [table(say("training.session_table"), columns, rows)]
    return Section(id="session", title=say("training.session"), blocks=blocks)


def sections(context: Context) -> list[Section]:
    plan, say = context.result(PlanStanding), context.say
    method = [
        text(say("training.method", count=SUCCESSES_TO_LEARN), say(f"training.by.{plan.trained}")),
        text(say("training.limits")),
    ]
    return [
        _summary(context, plan),
        _items(plan, say, context.request.shows_items),
        _session(plan, say),
        Section(id="method", title=say("method.title"), blocks=method),
    ]
