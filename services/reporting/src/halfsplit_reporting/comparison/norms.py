"""A report's standing in a reference group, or why it has none."""

from halfsplit_engine.contract.norms import NO_AGE, Ranged, Standing
from halfsplit_engine.contract.scores import MainScore
from halfsplit_reporting.blocks import chart, figures, notice, table, text
from halfsplit_reporting.comparison import figures as shown
from halfsplit_reporting.comparison.plots import on_the_curve
from halfsplit_reporting.context import Context
from halfsplit_reporting.schemas import Section
from halfsplit_reporting.wording import Wording


def standing_in(context: Context) -> Standing | None:
    norms = context.request.norms
    return norms.standing if norms and context.valid and not context.partial else None


def with_norms(context: Context, sections: list[Section]) -> list[Section]:
    """The summary gains a sentence, and the section on norms follows it if there are any."""
    say, score, norms = context.say, context.request.outcome.score, context.request.norms
    if score is None or score.interval is None:
        return sections
    summary, *rest = sections
    if standing := standing_in(context):
        sentence = text(_headline(say, standing))
        rest.insert(0, _section(say, score, standing))
    else:
        why = norms.why_none if norms and norms.why_none else "none"
        why = why if context.valid and not context.partial else "unusable"
        sentence = text(say("norms.none_given"), say(f"norms.why.{why}"), style="small")
    return [summary.model_copy(update={"blocks": [*summary.blocks, sentence]}), *rest]


def _headline(say: Wording, standing: Standing) -> str:
    return say(
        "norms.headline",
        name=standing.reference.name,
        percentile=shown.percentile(say, standing.percentile.value),
        span=shown.percentile_span(say, standing.percentile),
    )


def _years(years: tuple[int, int]) -> str:
    return str(years[0]) if years[0] == years[1] else f"{years[0]}–{years[1]}"


def _reference(say: Wording, score: MainScore, standing: Standing) -> list[str]:
    decimals, reference = shown.decimals_of(score), standing.reference
    sample = "norms.sample_without_ages" if standing.ages[0] == NO_AGE else "norms.sample"
    sentences = [
        say("norms.reference", name=reference.name, source=reference.source.rstrip(".")),
        say(sample, n=standing.n, ages=_years(standing.ages)),
    ]
    if standing.schooling:
        sentences.append(say("norms.schooling", years=_years(standing.schooling)))
    if standing.left_out:
        sentences.append(say("norms.left_out"))
    mean, sd = (shown.figure(say, value, decimals) for value in (standing.expected, standing.sd))
    return [*sentences, say("norms.expected", mean=mean, sd=sd)]


def _section(say: Wording, score: MainScore, standing: Standing) -> Section:
    def row(name: str, ranged: Ranged, decimals: int) -> list[str]:
        limits = shown.span(say, ranged.low, ranged.high, decimals)
        return [say(f"norms.{name}"), shown.figure(say, ranged.value, decimals), limits]

    rows = [
        [shown.measure_name(say, score), *shown.score_and_interval(say, score)],
        [
            say("norms.percentile"),
            shown.percentile(say, standing.percentile.value),
            shown.percentile_span(say, standing.percentile),
        ],
        row("z", standing.z, 2),
        row("t_score", standing.t_score, 0),
    ]
    numbers = [figures(say("compared.value")), figures(say("compared.interval"))]
    origin = say(
        "norms.origin", id=standing.reference.id, day=say.day(standing.reference.created_at.date())
    )
    blocks = [
        text(*_reference(say, score, standing)),
        table(say("norms.table"), [say("compared.score"), *numbers], rows),
        chart(say("norms.chart"), on_the_curve(standing.z, _headline(say, standing), say)),
        *(notice(say, code, "caution", say(f"norms.caution.{code}")) for code in standing.cautions),
        text(say("norms.reading"), say("norms.limits")),
        text(say(f"norms.method.{standing.method}"), say("norms.intervals"), origin, style="small"),
    ]
    return Section(id="norms", title=say("norms.title"), blocks=blocks)
