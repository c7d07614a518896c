"""What a knowledge-space assessment found, and how sure that is."""

from collections.abc import Mapping, Sequence

from halfsplit_engine.contract.knowledge import KnowledgeResult
from halfsplit_reporting.blocks import chart, text
from halfsplit_reporting.charts.plots import interval
from halfsplit_reporting.context import Context
from halfsplit_reporting.flags import caution_reminder, opening_flags
from halfsplit_reporting.knowledge.count import count_of, mixture_sentences, shape_sentences
from halfsplit_reporting.knowledge.standing import Standings, profile
from halfsplit_reporting.schemas import Section


def _headline(context: Context, total: int) -> str:
    mastered, low, high = count_of(context)
    if context.partial:
        # A single figure would be quoted as the score.
        key = "summary.partial" if low < high else "summary.partial_narrow"
        return context.say(key, low=low, high=high, total=total)
    return context.say("summary.found", mastered=mastered, total=total, low=low, high=high)


def summary_section(
    context: Context,
    result: KnowledgeResult,
    scored: int,
    groups: Mapping[str, Sequence[str]],
    details: Sequence[str],
) -> Section:
    """`groups` are the rows of the picture. `details` follow the headline of a finished test."""
    say = context.say
    blocks = opening_flags(context)
    if context.valid:
        total = len(result.mastery)
        basis = "summary.inferred" if scored < total else "summary.observed"
        found = [] if context.partial else [*details, *shape_sentences(result, say)]
        blocks += [
            text(_headline(context, total), *found, style="lead"),
            *caution_reminder(context),
            chart(
                say("summary.chart_partial" if context.partial else "summary.chart"),
                profile(Standings(result, context.partial), groups, say),
            ),
            text(
                say("summary.about"),
                say(basis, scored=scored, total=total),
                say("summary.term_mastered"),
                *([] if context.partial else [say("summary.term_ready")]),
            ),
        ]
    else:
        blocks += [text(say("summary.invalid"), style="lead"), text(say("summary.about"))]
    blocks.append(text(say("summary.limits")))
    return Section(id="summary", title=say("summary.title"), blocks=blocks)


def _ending(context: Context, result: KnowledgeResult) -> str:
    if context.partial or result.stop_reason is None:
        return context.say("ending.unfinished")
    if context.request.session.policy == "fixed":
        return context.say("ending.fixed")
    return context.say(f"ending.{result.stop_reason}")


def model_sentences(
    context: Context, result: KnowledgeResult, stop_probability: float | None
) -> list[str]:
    """For the method, where those who want the model's own account look for it."""
    say, total = context.say, len(result.mastery)
    wrong = say("certainty.expected_wrong", expected_wrong=result.expected_wrong, total=total)
    found = [*mixture_sentences(result, say), wrong, _ending(context, result)]
    sentences = found if context.valid else []
    if stop_probability is not None:
        sentences.append(say("ending.threshold", probability=say.chance(stop_probability)))
    return sentences


def certainty_section(context: Context, result: KnowledgeResult) -> Section:
    say, total = context.say, len(result.mastery)
    mastered, low, high = count_of(context)
    uncertain = sum(map(Standings(result, context.partial).is_uncertain, result.mastery))
    spread = say("certainty.range" if low < high else "certainty.point", low=low, high=high)
    basis = "calibrated" if context.request.session.calibration else "uncalibrated"
    blocks = [
        text(
            spread,
            say("certainty.uncertain", count=uncertain) if uncertain else say("certainty.settled"),
            *([] if context.partial else [say("certainty.counted")]),
        ),
        chart(
            say("certainty.chart_partial" if context.partial else "certainty.chart"),
            interval(
                None if context.partial else mastered,
                (low, high),
                total,
                say("certainty.axis"),
                spread,
            ),
        ),
        text(say(f"certainty.{basis}"), style="small"),
    ]
    return Section(id="certainty", title=say("certainty.title"), blocks=blocks)
