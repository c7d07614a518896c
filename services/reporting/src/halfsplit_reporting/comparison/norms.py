"""A report's standing in a reference group, or why it has none."""

from collections.abc import Collection

from halfsplit_engine.contract.norms import NO_AGE, NormOutcome, Ranged, Standing
from halfsplit_engine.contract.rounding import decimals_of
from halfsplit_engine.contract.scores import MainScore
from halfsplit_reporting.blocks import chart, figures, notice, table, text
from halfsplit_reporting.comparison import figures as shown
from halfsplit_reporting.comparison.plots import on_the_curve
from halfsplit_reporting.context import Context
from halfsplit_reporting.schemas import Block, Section
from halfsplit_reporting.wording import Wording

# These can overturn a percentile of speed, so they stand beside it in the summary.
OTHER_EQUIPMENT = {"device", "input"}


def _applied(context: Context, norms: NormOutcome | None) -> Standing | None:
    return norms.standing if norms and context.is_finding else None


def standing_in(context: Context) -> Standing | None:
    return _applied(context, context.request.norms)


def speed_standing_in(context: Context) -> Standing | None:
    return _applied(context, context.request.speed_norms)


def why_no_norms(context: Context) -> str:
    request = context.request
    reasons = (norms.why_none for norms in (request.norms, request.speed_norms) if norms)
    why = next(filter(None, reasons), "none")
    return context.say(f"norms.why.{why if context.is_finding else 'unusable'}")


def sources_of(say: Wording, standing: Standing) -> list[str]:
    reference = standing.reference
    sentences = [say("norms.reference", name=reference.name, source=reference.source.rstrip("."))]
    if standing.sources:
        named = (
            say(
                "norms.one_source", site=it.site, name=it.name, source=it.source.rstrip("."), n=it.n
            )
            for it in standing.sources
        )
        sentences.append(say("norms.pooled", sources="; ".join(named)))
    return sentences


def with_norms(context: Context, sections: list[Section]) -> list[Section]:
    """The summary gains a sentence for each score, and any sections on norms follow it."""
    say, request = context.say, context.request
    score, speed = request.outcome.score, request.outcome.speed
    if score is None or score.interval is None:
        return sections
    (summary, *rest), sentences, own = sections, [], []
    standing, speed_standing = standing_in(context), speed_standing_in(context)
    if standing:
        sentences.append(text(_headline(say, score, standing)))
        own.append(_section(say, score, standing))
    elif speed_standing:
        sentences.append(_none_for_one(say, "norms.none_for_score", request.norms))
    else:
        sentences.append(text(say("norms.none_given"), why_no_norms(context), style="small"))
    if speed and speed_standing:
        sentences.append(text(_headline(say, speed, speed_standing)))
        sentences += _cautions(say, speed_standing, OTHER_EQUIPMENT)
        own.append(_section(say, speed, speed_standing))
    elif speed and standing:
        sentences.append(_none_for_one(say, "norms.none_for_speed", request.speed_norms))
    return [summary.model_copy(update={"blocks": [*summary.blocks, *sentences]}), *own, *rest]


def _none_for_one(say: Wording, key: str, norms: NormOutcome | None) -> Block:
    why = [say(f"norms.why.{norms.why_none}")] if norms and norms.why_none else []
    return text(say(key), *why, style="small")


def _cautions(say: Wording, standing: Standing, among: Collection[str]) -> list[Block]:
    codes = (code for code in standing.cautions if code in among)
    return [notice(say, code, "caution", say(f"norms.caution.{code}")) for code in codes]


def _headline(say: Wording, score: MainScore, standing: Standing) -> str:
    return say(
        "speed.norms_headline" if score.measure == "speed" else "norms.headline",
        name=standing.reference.name,
        percentile=shown.percentile_of(say, standing),
        span=shown.percentile_span(say, standing.percentile),
    )


def _years(years: tuple[int, int]) -> str:
    return str(years[0]) if years[0] == years[1] else f"{years[0]}–{years[1]}"


def _ages(standing: Standing) -> str:
    if standing.months is None:
        return _years(standing.ages)
    return "–".join("{}:{}".format(*divmod(months, 12)) for months in standing.months)


def _reference(say: Wording, score: MainScore, standing: Standing) -> list[str]:
    sample = "norms.sample_without_ages" if standing.ages[0] == NO_AGE else "norms.sample"
    sentences = [*sources_of(say, standing), say(sample, n=standing.n, ages=_ages(standing))]
    if standing.schooling:
        sentences.append(say("norms.schooling", years=_years(standing.schooling)))
    if standing.left_out:
        sentences.append(say("norms.left_out"))
    if standing.method == "percentiles":
        return sentences
    decimals = decimals_of(score)
    mean, sd = (shown.figure(say, value, decimals) for value in (standing.expected, standing.sd))
    return [*sentences, say("norms.expected", mean=mean, sd=sd)]


def _method(say: Wording, standing: Standing) -> list[str]:
    sentences = [say(f"norms.method.{standing.method}")]
    sentences += [say(f"norms.allows_for.{each}") for each in standing.allows_for]
    return sentences + [say("norms.intervals")] * (standing.method != "percentiles")


def _section(say: Wording, score: MainScore, standing: Standing) -> Section:
    def row(name: str, ranged: Ranged, decimals: int) -> list[str]:
        limits = shown.span(say, ranged.low, ranged.high, decimals)
        return [say(f"norms.{name}"), shown.figure(say, ranged.value, decimals), limits]

    rows = [
        [shown.measure_name(say, score), *shown.score_and_interval(say, score)],
        [
            say("norms.percentile"),
            shown.percentile_of(say, standing),
            shown.percentile_span(say, standing.percentile),
        ],
    ]
    is_normal = standing.method != "percentiles"
    rows += [row("z", standing.z, 2), row("t_score", standing.t_score, 0)] * is_normal
    curve = on_the_curve(standing.z, _headline(say, score, standing), say)
    numbers = [figures(say("compared.value")), figures(say("compared.interval"))]
    origin = say(
        "norms.origin", id=standing.reference.id, day=say.day(standing.reference.created_at.date())
    )
    blocks = [
        text(*_reference(say, score, standing)),
        table(say("norms.table"), [say("compared.score"), *numbers], rows),
        *[chart(say("norms.chart"), curve)] * is_normal,
        *_cautions(say, standing, set(standing.cautions) - OTHER_EQUIPMENT),
        text(say("norms.reading"), say("norms.limits")),
        text(*_method(say, standing), origin, style="small"),
    ]
    if score.measure == "speed":
        return Section(id="speed-norms", title=say("speed.norms_title"), blocks=blocks)
    return Section(id="norms", title=say("norms.title"), blocks=blocks)
