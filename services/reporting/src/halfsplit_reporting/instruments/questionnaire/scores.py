"""A questionnaire's scores, in words and on their bands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from halfsplit_engine.contract.instruments.questionnaire.results import QuestionnaireResult
from halfsplit_engine.contract.instruments.quiz.unkeyed import ScoreBand
from halfsplit_engine.contract.scores import Measurement
from halfsplit_reporting.blocks import chart, text
from halfsplit_reporting.charts.svg import (
    GREY,
    PALE_TEAL,
    RULE,
    TEAL,
    WHITE,
    WIDTH,
    label,
    line,
    picture,
    shape,
)
from halfsplit_reporting.comparison import figures as shown
from halfsplit_reporting.context import Context
from halfsplit_reporting.flags import caution_reminder, opening_flags
from halfsplit_reporting.schemas import Picture, Section
from halfsplit_reporting.wording import Wording

_ROW, _MARGIN = 74, 10
_MOST_DRAWN = 10
_LETTER_WIDTH = 6.5  # of a band's label
_USUAL_T_SCORES = (20, 80)


@dataclass(frozen=True)
class Score:
    name: str
    found: Measurement | None
    band: str | None
    bands: Sequence[ScoreBand]
    answered: int
    items: int

    def in_a_cell(self, say: Wording) -> str:
        if self.found is None:
            return "–"
        return "\n".join(filter(None, [shown.with_interval(say, self.found), self.band]))


def scores_of(say: Wording, result: QuestionnaireResult) -> Iterator[Score]:
    """As measurements, so that they are printed as a battery or a history prints them."""
    figures = {"value", "standard_error", "interval", "limits"}
    if t := result.t_score:
        found = Measurement(measure="t_score", scale="", **t.model_dump(include=figures))
        yield Score(say("t_score"), found, t.band, result.t_score_bands, t.answered, t.answered)
    for scale, rule in zip(result.scales, result.rules, strict=True):
        own = scale.model_dump(include=figures)
        value = None if scale.value is None else Measurement(measure=scale.method, scale="", **own)
        yield Score(scale.name, value, scale.band, rule.bands, scale.answered, scale.items)


def findings(say: Wording, result: QuestionnaireResult) -> Iterator[str]:
    for score in scores_of(say, result):
        if (found := score.found) is None:
            yield say("finding.none", scale=score.name, answered=score.answered, items=score.items)
            continue
        value = shown.score_and_interval(say, found)[0]
        if found.limits:
            low, high = (shown.trimmed(say, end) for end in found.limits)
            value = say("finding.of_range", value=value, low=low, high=high)
        key = "finding.in_band" if score.band else "finding.score"
        yield say(key, scale=score.name, value=value, band=score.band or "")


def _drawn(say: Wording, score: Score, top: float) -> Iterator[Element]:
    assert score.found and score.found.interval
    value, (lowest, highest) = score.found.value, score.found.interval
    low, high = score.found.limits or (
        min(_USUAL_T_SCORES[0], lowest),
        max(_USUAL_T_SCORES[1], highest),
    )

    def x(at: float) -> float:
        return _MARGIN + (WIDTH - 2 * _MARGIN) * (min(max(at, low), high) - low) / (high - low)

    yield label(0, top + 10, score.name[:50])
    yield label(WIDTH, top + 10, shown.with_interval(say, score.found), "end", font_weight="bold")
    yield shape("rect", x=x(low), y=top + 24, width=x(high) - x(low), height=20, fill=PALE_TEAL)
    edges = [x(band.start) for band in score.bands] + [x(high)]
    for band, start, end in zip(score.bands, edges, edges[1:], strict=False):
        yield line([(start, top + 24), (start, top + 60)], GREY if start > x(low) else RULE)
        words = f"{shown.trimmed(say, band.start)} {band.label}"
        if (room := int((end - start - 6) / _LETTER_WIDTH)) > 2:
            words = words if len(words) <= room else words[: room - 1] + "…"
            yield label(start + 4, top + 55, words, font_size=12, fill=GREY)
    if not score.bands:
        yield label(x(low), top + 55, shown.trimmed(say, low), font_size=12, fill=GREY)
        yield label(x(high), top + 55, shown.trimmed(say, high), "end", font_size=12, fill=GREY)
    yield line([(x(lowest), top + 34), (x(highest), top + 34)], TEAL, 4)
    yield shape("circle", cx=x(value), cy=top + 34, r=7, fill=TEAL, stroke=WHITE, stroke_width=1.5)


def _picture(say: Wording, scores: Sequence[Score]) -> Picture:
    parts = [part for row, it in enumerate(scores) for part in _drawn(say, it, row * _ROW)]
    alt = "; ".join(f"{it.name}: {shown.with_interval(say, it.found)}" for it in scores if it.found)
    return picture(WIDTH, len(scores) * _ROW - 8, parts, alt)


def summary_section(context: Context, result: QuestionnaireResult) -> Section:
    say, blocks = context.say, opening_flags(context)
    scores = list(scores_of(say, result))
    if not (context.is_finding and scores):
        blocks.append(
            text(say("summary.unfinished" if scores else "summary.no_scores"), style="lead")
        )
    else:
        blocks += [text(finding, style="lead") for finding in findings(say, result)]
        if drawn := [score for score in scores if score.found][:_MOST_DRAWN]:
            blocks.append(chart(say("summary.chart"), _picture(say, drawn)))
        blocks += [text(say("summary.t_score"))] * bool(result.t_score)
        blocks += caution_reminder(context)
    blocks.append(text(say(f"summary.by.{result.respondent}"), say("summary.limits")))
    return Section(id="summary", title=say("summary.title"), blocks=blocks)
