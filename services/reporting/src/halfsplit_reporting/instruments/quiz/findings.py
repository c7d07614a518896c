"""The level, how sure it is, and the topics."""

from halfsplit_engine.contract.instruments.quiz.results import QuizResult
from halfsplit_reporting.blocks import chart, figures, table, text
from halfsplit_reporting.brief import Brief
from halfsplit_reporting.comparison.figures import figure
from halfsplit_reporting.context import Context
from halfsplit_reporting.flags import caution_reminder, opening_flags
from halfsplit_reporting.instruments.quiz.charts import ability_scale
from halfsplit_reporting.schemas import Section
from halfsplit_reporting.wording import Wording


def _expected(say: Wording, result: QuizResult) -> str:
    key = "summary.mark" if result.policy == "fixed" else "summary.expected"
    return say(key, share=say.percent(result.expected_score))


def summary_section(context: Context, result: QuizResult, valid: bool) -> Section:
    say = context.say
    blocks = opening_flags(context)
    if not valid:
        blocks.append(text(say("summary.invalid"), style="lead"))
        return Section(id="summary", title=say("summary.title"), blocks=blocks)
    level = say(f"level.{result.level}")
    lead = [say("summary.so_far" if context.partial else "summary.level", level=level)]
    if result.level_low != result.level_high:
        low, high = say(f"level.{result.level_low}"), say(f"level.{result.level_high}")
        lead.append(say("summary.range", low=low, high=high))
    tally = say(
        "summary.tally",
        right=result.right,
        answered=result.answered,
        points=result.points,
        possible=result.points_possible,
    )
    expected = _expected(say, result)
    blocks += [
        text(*lead, style="lead"),
        text(tally, expected, *pass_or_fail(context, result)),
        chart(
            context.provisional(say("summary.chart")),
            ability_scale(say, result),
        ),
    ]
    if result.topics_to_study:
        quoted = (say("quoted", text=topic) for topic in result.topics_to_study)
        blocks.append(text(say("summary.study", topics=say.listed(quoted))))
    blocks += [*caution_reminder(context), text(say("summary.limits"), style="small")]
    return Section(id="summary", title=say("summary.title"), blocks=blocks)


def in_brief(context: Context, result: QuizResult) -> Brief:
    say, known = context.say, result.knowledge

    def sentence(key: str, names: list[str]) -> list[str]:
        quoted = (say("quoted", text=name) for name in names[:3])
        return [say(f"plain.{key}", topics=say.listed(quoted))] if names else []

    all_right = [each.topic for each in result.topics if each.right == each.asked >= 2]
    expected = _expected(say, result)
    return Brief(
        [expected, *pass_or_fail(context, result)],
        went_well=sentence("well", (known.skills_mastered[::-1] if known else []) or all_right),
        hard=sentence("hard", result.topics_to_study),
        practise=sentence(
            "practise", (known.skills_to_learn if known else []) or result.topics_to_study
        ),
    )


def pass_or_fail(context: Context, result: QuizResult) -> list[str]:
    if result.pass_mark is None:
        return []
    key = "passed" if result.passed else "failed"
    is_running = context.request.session.status == "running"
    if is_running or QuizResult.of(context.request.outcome).passed is None:
        key = "open"
    elif not result.pass_is_clear:
        key += "_unclear"
    return [context.say(f"pass.{key}", mark=context.say.percent(result.pass_mark))]


def certainty_section(say: Wording, result: QuizResult) -> Section:
    estimate = say(
        "certainty.estimate",
        estimate=figure(say, result.estimate),
        error=say.number(result.standard_error, 2),
        low=figure(say, result.interval_low),
        high=figure(say, result.interval_high),
    )
    ending = [say(f"ending.{result.ending}")] if result.ending else []
    blocks = [
        text(estimate, *ending),
        text(say("certainty.calibrated" if result.calibrated else "certainty.uncalibrated")),
    ]
    return Section(id="certainty", title=say("certainty.title"), blocks=blocks)


def topics_section(say: Wording, result: QuizResult) -> Section:
    counts = (figures(say(f"topics.{name}")) for name in ("asked", "right", "expected"))
    rows = [
        [
            topic.topic,
            say.number(topic.asked),
            say.number(topic.right),
            say.number(topic.expected_right, 1),
            say("topics.study") if topic.topic in result.topics_to_study else "",
        ]
        for topic in result.topics
    ]
    blocks = [
        text(say("topics.reading")),
        table(say("topics.table"), [say("topic"), *counts, say("topics.advice")], rows),
    ]
    return Section(id="topics", title=say("topics.title"), blocks=blocks)
