"""A task's result."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import NormalDist, fmean, median

from halfsplit_engine.conditions.posterior import Posterior
from halfsplit_engine.conditions.selection import Condition, Conditions
from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.instruments.tasks import (
    Estimate,
    Expectation,
    LevelSummary,
    TaskResult,
    TrialRecord,
)
from halfsplit_engine.contract.results import Counts, Flag
from halfsplit_engine.contract.scores import Measurement
from halfsplit_engine.instruments.plugin import Findings
from halfsplit_engine.instruments.shared.scales import scale_name
from halfsplit_engine.instruments.tasks.measures import Observed
from halfsplit_engine.instruments.tasks.speed import in_milliseconds, speed_of
from halfsplit_engine.instruments.tasks.stages import Test
from halfsplit_engine.instruments.tasks.task import Task
from halfsplit_engine.instruments.tasks.validity import task_flags

_z = NormalDist().inv_cdf


def task_findings(
    test: Test, stop_reason: str | None, pleasantness: int | None, practice_flags: list[Flag]
) -> Findings:
    design, belief, task = test.design, test.assessment.belief, test.dealer.task
    content, calibration = task.content, design.model.calibration
    records = test.records()
    flags = [*task_flags(test, records), *practice_flags]
    run = Observed(records, content.limits.too_fast_ms)
    speed = speed_of(run, content.speed) if content.speed else None
    if speed and content.departures:
        speed = speed.model_copy(update={"scale": scale_name(speed.scale, content.departures)})
    result = TaskResult(
        valid=all(flag.severity != "invalid" for flag in flags),
        estimate=belief.estimate,
        standard_error=belief.standard_error,
        interval=belief.interval,
        criterion=calibration.bias and _effect(belief, 1, calibration.bias.coefficients[0]),
        slope=_effect(belief, -1, 0.0) if calibration.slope_sd else None,
        log_odds_against_guessing=belief.log_odds_against_guessing,
        scoring=task.scoring,
        default_calibration=calibration == task.defaults.calibrations.get(task.scoring),
        calibrated_levels=list(calibration.ability.levels),
        expected=_expectations(task, belief),
        scored_trials=belief.count,
        stop_reason=stop_reason,
        target_standard_error=design.target_standard_error if design.name == "top-up" else None,
        device=test.dealer.checks[-1] if test.dealer.checks else None,
        pleasantness=pleasantness,
        levels=_by_level(records),
        records=records,
        **(_measures(task, run, speed) if content.speed else {}),
    )
    verdicts = Counter(record.verdict for record in records)
    counts = Counts(
        correct=verdicts["correct"],
        incorrect=verdicts["incorrect"],
        unanswered=verdicts["unanswered"],
    )
    only_at_chance = [flag.code for flag in flags if flag.severity == "invalid"] == ["at_chance"]
    score = ability_score(task, belief, design.name, only_at_chance)
    return Findings(counts, result, flags, score, speed)


def ability_score(task: Task, belief: Posterior, policy: str, at_chance: bool) -> Measurement:
    content, calibration = task.content, belief.model.calibration
    adapted = content.changed_by_adapting and policy != "fixed"
    return Measurement(
        measure="d_prime" if calibration.bias else "probit",
        scale=scale_name(calibration, task.scoring, adapted, *content.departures.items()),
        value=belief.estimate,
        standard_error=belief.standard_error,
        interval=belief.interval,
        day_to_day=content.estimation.day_to_day.get(task.scoring),
        at_most=belief.upper_bound if at_chance and content.estimation.bounds_chance else None,
    )


def _measures(task: Task, run: Observed, speed: Measurement | None) -> JsonObject:
    assert task.content.speed
    slowing = run.post_error_slowing(not task.announces_blocks) if task.errors_are_noticed else None
    return {
        "typical_response_ms": speed and in_milliseconds(speed),
        "speed_level": task.content.speed.level,
        **run.variability(),
        **run.lapses(task.withholding),
        **run.decline(),
        "post_error_slowing_ms": slowing,
        **task.own_measures(run),
    }


def _effect(belief: Posterior, index: int, mean: float) -> Estimate:
    return Estimate(estimate=mean + belief.effects[index], standard_error=belief.deviations[index])


def _expectations(task: Task, belief: Posterior) -> list[Expectation]:
    curve = belief.model.calibration.ability
    ends = sorted((min(curve.levels), max(curve.levels)), key=curve, reverse=True)
    blocks = Conditions(belief.model, [Condition(level, 1, task.shares(level)) for level in ends])
    return [
        Expectation(level=level, accuracy=accuracy)
        for level, accuracy in zip(ends, blocks.accuracy(belief.effects), strict=True)
    ]


def _by_level(records: Iterable[TrialRecord]) -> list[LevelSummary]:
    groups: dict[float, list[TrialRecord]] = defaultdict(list)
    for record in records:
        if record.verdict != "void" and not record.skipped:
            groups[record.level].append(record)
    return [_summary(groups[level]) for level in sorted(groups)]


def _share(values: Sequence[bool]) -> float | None:
    return fmean(values) if values else None


def _summary(records: Sequence[TrialRecord]) -> LevelSummary:
    correct = [record for record in records if record.verdict == "correct"]
    times = [each.response_ms for each in correct if each.responded and each.response_ms]
    # An omission where a response is required is neither a miss nor a false alarm.
    answered = [record for record in records if record.verdict != "unanswered"]
    hits = [each.verdict == "correct" for each in answered if each.target]
    alarms = [each.verdict != "correct" for each in answered if each.target is False]
    z_hit, z_alarm = (_z((sum(each) + 0.5) / (len(each) + 1)) for each in (hits, alarms))
    both = bool(hits and alarms)
    return LevelSummary(
        level=records[0].level,
        extrapolated=records[0].extrapolated,
        trials=len(records),
        accuracy=len(correct) / len(records),
        score_rate=_share([record.score for record in records if record.score is not None]),
        median_response_ms=median(times) if times else None,
        hit_rate=_share(hits),
        false_alarm_rate=_share(alarms),
        d_prime=z_hit - z_alarm if both else None,
        criterion=-(z_hit + z_alarm) / 2 if both else None,
    )
