"""Performance by condition, and the way that the test took."""

from collections.abc import Callable, Sequence
from itertools import groupby

from halfsplit_engine.contract.instruments.tasks import LevelSummary, TaskResult, TrialRecord
from halfsplit_reporting.blocks import chart, figures, table, text
from halfsplit_reporting.charts.plots import Bar, bars
from halfsplit_reporting.charts.svg import TEAL
from halfsplit_reporting.comparison import figures as shown
from halfsplit_reporting.context import Context
from halfsplit_reporting.schemas import Section, TableColumn
from halfsplit_reporting.tasks.levels import level_name
from halfsplit_reporting.tasks.pictures import estimate_path, level_path
from halfsplit_reporting.wording import Wording

_MOST_LEVEL_LABELS = 7


def _marked(each: LevelSummary | TrialRecord, say: Wording) -> str:
    return level_name(each.level, say) + "*" * each.extrapolated


def conditions_section(context: Context, result: TaskResult) -> Section:
    say, levels = context.say, result.levels
    formats: dict[str, Callable[[float], str]] = {"trials": say.number, "accuracy": say.percent}
    if "column.score_rate" in say:
        formats["score_rate"] = say.percent
    formats["median_response_ms"] = say.number
    notes = [say("conditions.reading")]
    if result.criterion:
        formats |= dict.fromkeys(("hit_rate", "false_alarm_rate"), say.percent)
    if result.criterion and context.valid:
        formats |= dict.fromkeys(("d_prime", "criterion"), lambda value: shown.figure(say, value))
        notes.append(say("conditions.detection"))
    if not context.valid:
        notes.insert(0, say("conditions.invalid"))
    rows = [
        [_marked(level, say)]
        + [
            "–" if (value := getattr(level, name)) is None else show(value)
            for name, show in formats.items()
        ]
        for level in levels
    ]
    columns = (figures(say(f"column.{name}")) for name in formats)
    blocks = [text(*notes), table(say("conditions.table"), [say("condition"), *columns], rows)]
    if any(level.extrapolated for level in levels):
        blocks.append(text(say("conditions.extrapolated"), style="small"))
    if context.valid and len(levels) > 1:
        accuracy = [
            Bar(_marked(level, say), level.accuracy, say.percent(level.accuracy), TEAL)
            for level in levels
        ]
        blocks.append(chart(say("conditions.chart"), bars(accuracy)))
    return Section(id="conditions", title=say("conditions.title"), blocks=blocks)


def _level_labels(result: TaskResult, say: Wording) -> dict[float, str]:
    """The lowest and highest level, and those between that have room."""
    levels = sorted({*result.calibrated_levels, *(record.level for record in result.records)})
    room = (levels[-1] - levels[0]) / _MOST_LEVEL_LABELS
    kept = [levels[0]]
    for level in levels[1:-1]:
        if level - kept[-1] >= room <= levels[-1] - level:
            kept.append(level)
    return {level: level_name(level, say) for level in [*kept, levels[-1]]}


def _block_row(records: Sequence[TrialRecord], say: Wording) -> list[str]:
    last, correct = records[-1], sum(record.verdict == "correct" for record in records)
    outcome = say("out_of", part=correct, whole=len(records))
    if last.skipped or last.verdict == "void":
        outcome = say("path.skipped" if last.skipped else "path.void")
    return [
        say.number(last.block),
        _marked(last, say),
        say(f"why.{last.reason}"),
        outcome,
        shown.figure(say, last.estimate),
        shown.figure(say, last.standard_error),
    ]


def path_section(context: Context, result: TaskResult) -> Section:
    say = context.say
    kept = [record for record in result.records if record.verdict != "void"]
    columns: list[str | TableColumn] = [
        figures(say("column.block")),
        say("condition"),
        say("column.why"),
        *(figures(say(f"column.{name}")) for name in ("accuracy", "estimate", "error")),
    ]
    by_block = groupby(result.records, key=lambda record: record.block)
    rows = [_block_row(list(records), say) for _, records in by_block]
    levels = level_path(
        [record.level for record in kept],
        _level_labels(result, say),
        (say("path.trial"), say("condition")),
        say("path.levels"),
    )
    estimates = estimate_path(
        [(record.estimate, record.standard_error) for record in kept],
        lambda value: shown.figure(say, value),
        (say("path.trial"), say("measure")),
        say("path.estimates"),
    )
    policy = f"policy.{context.request.session.policy}"
    blocks = [
        *([text(say(policy))] if policy in say else []),
        chart(say("path.levels"), levels),
        chart(say("path.estimates"), estimates),
        table(say("path.table"), columns, rows),
    ]
    return Section(id="path", title=say("path.title"), blocks=blocks)
