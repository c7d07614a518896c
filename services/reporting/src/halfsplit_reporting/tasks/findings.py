"""What was found, and how sure that is."""

from halfsplit_engine.contract.instruments.tasks import Estimate, TaskResult
from halfsplit_reporting.blocks import chart, figures, table, text
from halfsplit_reporting.comparison import figures as shown
from halfsplit_reporting.context import Context
from halfsplit_reporting.flags import caution_reminder, opening_flags
from halfsplit_reporting.schemas import Block, Section
from halfsplit_reporting.tasks.measures import speed_finding
from halfsplit_reporting.tasks.pictures import ability_scale
from halfsplit_reporting.tasks.plain import expectation, particulars
from halfsplit_reporting.wording import Wording

_Z_95 = 1.959964
_ADULT = 18


def _span(each: Estimate | TaskResult, say: Wording) -> str:
    if isinstance(each, TaskResult):
        return shown.span(say, *each.interval, 2)
    margin = _Z_95 * each.standard_error
    return shown.span(say, each.estimate - margin, each.estimate + margin, 2)


def _finding(context: Context, result: TaskResult) -> list[Block]:
    say = context.say
    score = say(
        "summary.score",
        measure=say("measure"),
        estimate=shown.figure(say, result.estimate),
        span=_span(result, say),
    )
    lead = expectation(result, say)
    picture = ability_scale(
        result.estimate,
        result.interval,
        say("measure"),
        lambda value: shown.figure(say, value),
        score,
    )
    return [
        *([text(say("summary.near_chance"), style="lead")] if context.near_chance else []),
        text(
            context.provisional(lead),
            *particulars(result, say),
            style="body" if context.near_chance else "lead",
        ),
        text(say("summary.about"), score),
        chart(say("summary.chart"), picture),
        *speed_finding(context, result),
        *caution_reminder(context),
    ]


def _in_place_of_a_finding(context: Context) -> list[Block]:
    say, score = context.say, context.request.outcome.score
    if score is None or score.at_most is None or context.partial:
        return [text(say("summary.invalid"), style="lead"), text(say("summary.about"))]
    bound = say("summary.at_most", measure=say("measure"), bound=shown.figure(say, score.at_most))
    return [
        text(say("summary.no_estimate"), style="lead"),
        text(bound, say("summary.bound"), say("summary.about")),
        *caution_reminder(context),
    ]


def caveats(context: Context) -> list[str]:
    age = context.request.taker.age_years
    return [context.say("summary.for_adults")] if age is not None and age < _ADULT else []


def summary_section(context: Context, result: TaskResult) -> Section:
    say = context.say
    blocks = opening_flags(context)
    blocks += _finding(context, result) if context.valid else _in_place_of_a_finding(context)
    blocks.append(text(*caveats(context), say("summary.limits")))
    return Section(id="summary", title=say("summary.title"), blocks=blocks)


def certainty_section(context: Context, result: TaskResult) -> Section:
    say = context.say
    measures: dict[str, Estimate | TaskResult | None] = {
        "measure": result,
        "criterion": result.criterion,
        "slope": result.slope,
    }
    rows = [
        [
            say(name),
            shown.figure(say, each.estimate),
            shown.figure(say, each.standard_error),
            _span(each, say),
        ]
        for name, each in measures.items()
        if each
    ]
    columns = (figures(say(f"column.{name}")) for name in ("estimate", "error", "interval"))
    basis = [say("certainty.basis", count=result.scored_trials), say("certainty.shrinkage")]
    if result.target_standard_error and result.stop_reason == "target_reached":
        basis.append(
            say("certainty.target", target=shown.figure(say, result.target_standard_error))
        )
    blocks = [
        text(*basis),
        table(say("certainty.table"), [say("column.measure"), *columns], rows),
        text(say("certainty.detection" if result.criterion else "certainty.probit")),
    ]
    return Section(id="certainty", title=say("certainty.title"), blocks=blocks)
