"""Why each item was asked, and the estimate after it."""

from collections.abc import Sequence
from typing import Protocol

from halfsplit_engine.contract.errors import Refused
from halfsplit_reporting.blocks import chart, figures, table, text
from halfsplit_reporting.charts import marks
from halfsplit_reporting.charts.plots import course
from halfsplit_reporting.context import Context
from halfsplit_reporting.schemas import Section, TableColumn

_EVEN_ODDS = (0.35, 0.65)


class Asked(Protocol):
    """What the records of all knowledge-space instruments share."""

    @property
    def number(self) -> int: ...
    @property
    def verdict(self) -> str: ...
    @property
    def mastery_before(self) -> float: ...
    @property
    def mastery_after(self) -> float: ...
    @property
    def expected_mastered(self) -> float: ...
    @property
    def expected_wrong(self) -> float: ...


def _reason(policy: str, mastery_before: float) -> str:
    if policy == "fixed":
        return policy
    if mastery_before < _EVEN_ODDS[0]:
        return "unlikely"
    return "likely" if mastery_before > _EVEN_ODDS[1] else "open"


def selection_section(context: Context, asked: Sequence[Asked], total: int) -> Section:
    say, policy = context.say, context.request.session.policy
    if f"policy.{policy}" not in say:
        raise Refused("unknown_policy", f"This report cannot explain the policy `{policy}`.")
    drawn = course(
        [(item.expected_mastered, marks.OF_VERDICT[item.verdict]()) for item in asked],
        total,
        (say("selection.x"), say("selection.y")),
        [(mark(), say(f"verdict.{verdict}")) for verdict, mark in marks.OF_VERDICT.items()],
        say("selection.alt"),
    )
    columns: list[str | TableColumn] = [
        figures(say("order")),
        figures(say("item")),
        say("selection.why"),
        figures(say("selection.before")),
        say("answers.verdict"),
        *(figures(say(f"selection.{name}")) for name in ("after", "mastered", "wrong")),
    ]
    rows = [
        [
            say.number(order),
            str(item.number),
            say(f"why.{_reason(policy, item.mastery_before)}"),
            say.chance(item.mastery_before),
            say(f"verdict.{item.verdict}"),
            say.chance(item.mastery_after),
            say.number(item.expected_mastered, 1),
            say.number(item.expected_wrong, 1),
        ]
        for order, item in enumerate(asked, 1)
    ]
    blocks = [
        text(say(f"policy.{policy}"), say("selection.reading")),
        chart(context.provisional(say("selection.chart")), drawn),
        table(say("selection.table"), columns, rows),
    ]
    return Section(id="selection", title=say("selection.title"), blocks=blocks)
