"""Speed, and what else was counted and timed beside the score."""

from collections.abc import Iterator

from halfsplit_engine.contract.instruments.tasks import Contrast, Effect, TaskResult
from halfsplit_reporting.blocks import figures, table, text
from halfsplit_reporting.comparison import figures as shown
from halfsplit_reporting.context import Context
from halfsplit_reporting.schemas import Block, Section
from halfsplit_reporting.tasks.levels import level_name
from halfsplit_reporting.wording import Wording

Row = tuple[str, str, str]  # the result's field, its value and its interval

# Each count, and the field that it is out of.
_COUNTS = {
    "omissions": "responses_due",
    "wrong_places": "responses_due",
    "commissions": "withholdings_due",
}
# Each difference, and what turns it into its printed unit: milliseconds or percentage points.
_EFFECTS = {
    "flanker_effect_ms": 1,
    "flanker_effect_accuracy": 100,
    "scanning_slope_ms": 1,
    "left_less_right_ms": 1,
    "left_less_right_hits": 100,
    "post_error_slowing_ms": 1,
    "second_half_ms": 1,
    "second_half_accuracy": 100,
}


def speed_finding(context: Context, result: TaskResult) -> list[Block]:
    say, speed = context.say, context.request.outcome.speed
    if speed is None or result.typical_response_ms is None:
        return []
    value, span = shown.score_and_interval(say, speed)
    time = say.number(result.typical_response_ms.estimate)
    return [text(say("summary.speed", speed=value, span=span, time=time))]


def _effect(say: Wording, name: str, effect: Effect) -> Row:
    unit, sides = _EFFECTS[name], ""
    value, (low, high) = round(unit * effect.estimate), (unit * end for end in effect.interval)
    if isinstance(effect, Contrast):
        compared, baseline = round(unit * effect.compared), round(unit * effect.baseline)
        value, sides = compared - baseline, f" ({say.number(compared)} − {say.number(baseline)})"
    interval = shown.span(say, min(low, value), max(high, value), 0, signed=True)
    return name, shown.figure(say, value, 0, signed=True) + sides, interval


def _rows(context: Context, result: TaskResult) -> Iterator[Row]:
    say, speed = context.say, context.request.outcome.speed
    if speed and (time := result.typical_response_ms):
        value, interval = shown.score_and_interval(say, speed)
        yield "speed", value, interval
        yield "typical_response_ms", say.number(time.estimate), shown.span(say, *time.interval, 0)
    if result.response_sd_ms is not None and result.response_variation is not None:
        yield "response_sd_ms", say.number(result.response_sd_ms), "–"
        yield "response_variation", say.percent(result.response_variation), "–"
    for name, whole in _COUNTS.items():
        if (count := getattr(result, name)) is not None:
            yield name, say("out_of", part=count, whole=getattr(result, whole)), "–"
    yield from (_effect(say, name, found) for name in _EFFECTS if (found := getattr(result, name)))


def _speed_basis(context: Context, result: TaskResult, level: float) -> str:
    say, levels = context.say, result.calibrated_levels
    if context.request.outcome.speed is None:
        return say("measures.no_speed")
    if level == (min(levels) + max(levels)) / 2:
        return say("measures.speed_midway")
    return say("measures.speed_at", level=level_name(level, say))


def measures_section(context: Context, result: TaskResult) -> Section | None:
    """None for a result whose definition asked for no such measures."""
    if result.speed_level is None:
        return None
    say, rows = context.say, list(_rows(context, result))
    notes = (key for name, *_ in rows if (key := f"measures.note.{name}") in say)
    columns = (figures(say(key)) for key in ("compared.value", "column.interval"))
    blocks = [
        text(_speed_basis(context, result, result.speed_level), say("measures.equipment")),
        table(
            say("measures.table"),
            [say("column.measure"), *columns],
            ([say(f"measures.name.{name}"), *cells] for name, *cells in rows),
        ),
        text(say("measures.reading"), *map(say, notes), style="small"),
    ]
    return Section(id="measures", title=say("measures.title"), blocks=blocks)
