"""Pictures on the scale of ability."""

from math import ceil

from halfsplit_engine.contract.instruments.quiz.results import QuizResult
from halfsplit_reporting.charts import marks
from halfsplit_reporting.charts.svg import (
    AMBER,
    GREY,
    PALE_TEAL,
    RULE,
    TEAL,
    WIDTH,
    at,
    label,
    line,
    picture,
    shape,
)
from halfsplit_reporting.comparison.figures import figure
from halfsplit_reporting.schemas import Picture
from halfsplit_reporting.wording import Wording

_LEVEL_SHADES = {"low": "#f4f6f8", "medium": "#e4e8ec", "high": "#f4f6f8"}


def _reach(values: list[float]) -> int:
    """Half the axis: 3 logits, or what the values need."""
    return max(3, ceil(max(map(abs, values))))


def _ticks(reach: int) -> list[int]:
    return [tick for tick in range(-reach, reach + 1) if tick % ceil(reach / 4) == 0]


def ability_scale(say: Wording, result: QuizResult) -> Picture:
    reach = _reach([result.interval_low, result.interval_high, result.pass_ability or 0])

    def x(value: float) -> float:
        return WIDTH / 2 + value / reach * (WIDTH / 2 - 24)

    edges = [x(value) for value in (-reach, *result.level_edges, reach)]
    parts = []
    for (level, shade), left, right in zip(_LEVEL_SHADES.items(), edges, edges[1:], strict=False):
        parts.append(shape("rect", x=left, y=22, width=right - left, height=56, fill=shade))
        parts.append(label((left + right) / 2, 10, say(f"level.{level}"), "middle"))
    low, high = x(result.interval_low), x(result.interval_high)
    parts += [
        shape("rect", x=low, y=48, width=high - low, height=20, rx=4, fill=PALE_TEAL, stroke=TEAL),
        line([(edges[0], 78), (edges[-1], 78)], GREY),
    ]
    for tick in _ticks(reach):
        parts.append(line([(x(tick), 78), (x(tick), 83)], GREY))
        parts.append(label(x(tick), 94, figure(say, tick, 0), "middle"))
    height = 106
    if result.pass_ability is not None:
        cut, height = x(result.pass_ability), 126
        parts.append(line([(cut, 46), (cut, 84)], AMBER, 2.5))
        caption_at = min(max(cut, 70), WIDTH - 70)
        parts.append(label(caption_at, 114, say("pass.label"), "middle", fill=AMBER))
    estimate = figure(say, result.estimate)
    parts += [
        shape("circle", cx=x(result.estimate), cy=58, r=6, fill=TEAL),
        label(x(result.estimate), 35, estimate, "middle", font_weight="bold"),
    ]
    bounds = {"low": figure(say, result.interval_low), "high": figure(say, result.interval_high)}
    return picture(WIDTH, height, parts, say("summary.alt", estimate=estimate, **bounds))


def estimates_by_question(say: Wording, result: QuizResult) -> Picture:
    records, left, top, bottom = result.records, 34, 30, 210
    reach, pitch = _reach([record.estimate for record in records]), (WIDTH - 40) / len(records)

    def y(value: float) -> float:
        return (top + bottom) / 2 - min(max(value / reach, -1), 1) * (bottom - top) / 2

    parts = [
        label(2, 10, say("selection.y")),
        label(WIDTH / 2, bottom + 40, say("question"), "middle"),
    ]
    for step, record in enumerate(records):
        upper, lower = (y(record.estimate + side * record.standard_error) for side in (1, -1))
        start = left + (step + 0.15) * pitch
        parts.append(
            shape("rect", x=start, y=upper, width=0.7 * pitch, height=lower - upper, fill=PALE_TEAL)
        )
    for tick in _ticks(reach):
        parts.append(line([(left, y(tick)), (WIDTH - 6, y(tick))], RULE))
        parts.append(label(left - 8, y(tick), figure(say, tick, 0), "end"))
    places = [(left + (step + 0.5) * pitch, y(r.estimate)) for step, r in enumerate(records)]
    parts.append(line(places, GREY, 1.5))
    for step, (place, record) in enumerate(zip(places, records, strict=True)):
        parts.append(at(*place, marks.OF_VERDICT[record.verdict](), scale=min(0.9, pitch / 17)))
        if step % ceil(30 / pitch) == 0:
            parts.append(label(place[0], bottom + 20, str(record.number), "middle"))
    key = [(mark(), say(f"verdict.{verdict}")) for verdict, mark in marks.OF_VERDICT.items()]
    key_parts, height = marks.legend(key, bottom + 54)
    return picture(WIDTH, height, parts + key_parts, say("selection.alt"))
