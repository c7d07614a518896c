"""What was found, and how sure that is."""

from halfsplit_engine.contract.instruments.tasks import Estimate, TaskResult
from halfsplit_reporting.blocks import chart, figures, table, text
from halfsplit_reporting.context import Context
from halfsplit_reporting.flags import caution_reminder, opening_flags
from halfsplit_reporting.schemas import Block, Section
from halfsplit_reporting.tasks.pictures import ability_scale
from halfsplit_reporting.wording import Wording

Z_95 = 1.959964
_ADULT = 18


def level_name(level: float, say: Wording) -> str:
    named = f"levels.{round(level)}"
    return say(named) if named in say else say("level", count=round(level))


def signed(value: float, say: Wording) -> str:
    # Adding zero turns -0.0 into 0.0.
    return say.number(round(value, 2) + 0.0, 2).replace("-", "−")


def _span(each: Estimate | TaskResult, say: Wording) -> str:
    low, high = (each.estimate + side * Z_95 * each.standard_error for side in (-1, 1))
    return say("span", low=signed(low, say), high=signed(high, say))


def _finding(context: Context, result: TaskResult) -> list[Block]:
    say = context.say
    easiest, hardest = result.expected
    lead = say(
        "summary.lead",
        measure=say("measure"),
        estimate=signed(result.estimate, say),
        span=_span(result, say),
    )
    meaning = say(
        "summary.expected",
        easy_share=say.chance(easiest.accuracy),
        easy=level_name(easiest.level, say),
        hard_share=say.chance(hardest.accuracy),
        hard=level_name(hardest.level, say),
    )
    in_doubt = any(flag.code == "near_chance" for flag in context.flags)
    caption = say("summary.chart")
    picture = ability_scale(
        result.estimate, result.interval, say("measure"), lambda value: signed(value, say), lead
    )
    return [
        *([text(say("summary.near_chance"), style="lead")] if in_doubt else []),
        text(
            say("provisional", caption=lead) if context.partial else lead,
            style="body" if in_doubt else "lead",
        ),
        text(say("summary.about"), meaning),
        chart(caption, picture),
        *caution_reminder(context),
    ]


def summary_section(context: Context, result: TaskResult) -> Section:
    say, taker = context.say, context.request.taker
    age = taker.age_years if taker else None
    blocks = opening_flags(context)
    if context.valid:
        blocks += _finding(context, result)
    else:
        blocks += [text(say("summary.invalid"), style="lead"), text(say("summary.about"))]
    young = [say("summary.for_adults")] if age is not None and age < _ADULT else []
    blocks.append(text(*young, say("summary.limits")))
    return Section(id="summary", title=say("summary.title"), blocks=blocks)


def certainty_section(context: Context, result: TaskResult) -> Section:
    say = context.say
    ability = Estimate(estimate=result.estimate, standard_error=result.standard_error)
    measures = {"measure": ability, "criterion": result.criterion, "slope": result.slope}
    rows = [
        [
            say(name),
            signed(each.estimate, say),
            signed(each.standard_error, say),
            _span(each, say),
        ]
        for name, each in measures.items()
        if each
    ]
    columns = (figures(say(f"column.{name}")) for name in ("estimate", "error", "interval"))
    basis = [say("certainty.basis", count=result.scored_trials), say("certainty.shrinkage")]
    if result.target_standard_error and result.stop_reason == "target_reached":
        basis.append(say("certainty.target", target=signed(result.target_standard_error, say)))
    blocks = [
        text(*basis),
        table(say("certainty.table"), [say("column.measure"), *columns], rows),
        text(say("certainty.detection" if result.criterion else "certainty.probit")),
    ]
    return Section(id="certainty", title=say("certainty.title"), blocks=blocks)
