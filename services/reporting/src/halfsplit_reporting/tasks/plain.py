"""A task's result as what the person can do."""

from collections.abc import Iterator

from halfsplit_engine.contract.instruments.tasks import Effect, TaskResult
from halfsplit_reporting.brief import Brief
from halfsplit_reporting.context import Context
from halfsplit_reporting.tasks.levels import level_name
from halfsplit_reporting.wording import Wording

# Shares of right answers. Guessing gives about a half in every task.
_WELL, _POORLY = 0.85, 0.75


def expectation(result: TaskResult, say: Wording) -> str:
    easiest, hardest = result.expected
    return say(
        "summary.expected",
        easy_share=say.chance(easiest.accuracy),
        easy=level_name(easiest.level, say),
        hard_share=say.chance(hardest.accuracy),
        hard=level_name(hardest.level, say),
    )


def _is_clear(effect: Effect) -> bool:
    return not effect.interval[0] <= 0 <= effect.interval[1]


def particulars(result: TaskResult, say: Wording) -> Iterator[str]:
    """What a clinician looks for first. A difference is named only if it exceeds its error."""
    if result.commissions is not None and result.responses_due and result.withholdings_due:
        names = {"omissions", "responses_due", "commissions", "withholdings_due"}
        yield say("plain.errors", **result.model_dump(include=names))
    if result.wrong_places:
        yield say("plain.wrong_places", count=result.wrong_places)
    if (sides := result.left_less_right_hits) and _is_clear(sides):
        yield say(
            "plain.sides", left=say.percent(sides.compared), right=say.percent(sides.baseline)
        )
    if (later := result.second_half_accuracy) and _is_clear(later) and later.estimate < 0:
        yield say("plain.decline")


def brief(context: Context) -> Brief:
    result, say = context.result(TaskResult), context.say
    if context.near_chance:
        return Brief([say("summary.near_chance")])
    finding = [expectation(result, say), *particulars(result, say)]
    if time := result.typical_response_ms:
        finding.append(say("plain.time", time=say.number(time.estimate)))
    if "plain.well" not in say:  # More of what it measures is not always better.
        return Brief(finding)
    easy, hard = (each.accuracy for each in result.expected)
    went_well = [say("plain.well_all" if hard >= _WELL else "plain.well")] * (easy >= _WELL)
    difficult = [say("plain.hard_all" if easy < _POORLY else "plain.hard")] * (hard < _POORLY)
    return Brief(finding, went_well, difficult)
