"""A task's result."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import NormalDist, fmean, median

from halfsplit_engine.conditions.posterior import Posterior
from halfsplit_engine.conditions.selection import Condition, Conditions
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
from halfsplit_engine.instruments.tasks.stages import Test
from halfsplit_engine.instruments.tasks.task import Task
from halfsplit_engine.instruments.tasks.validity import task_flags

_z = NormalDist().inv_cdf


def task_findings(test: Test, pleasantness: int | None, practice_flags: list[Flag]) -> Findings:
    design, belief, task = test.design, test.assessment.belief, test.dealer.task
    calibration = design.model.calibration
    records = test.records()
    flags = [*task_flags(test, records), *practice_flags]
    margin = _z(0.975) * belief.standard_error
    result = TaskResult(
        valid=all(flag.severity != "invalid" for flag in flags),
        estimate=belief.estimate,
        standard_error=belief.standard_error,
        interval=(belief.estimate - margin, belief.estimate + margin),
        criterion=calibration.bias and _effect(belief, 1, calibration.bias.coefficients[0]),
        slope=_effect(belief, -1, 0.0) if calibration.slope_sd else None,
        log_odds_against_guessing=belief.log_odds_against_guessing,
        scoring=task.scoring,
        default_calibration=calibration == task.defaults.calibrations.get(task.scoring),
        calibrated_levels=list(calibration.ability.levels),
        expected=_expectations(task, belief),
        scored_trials=belief.count,
        stop_reason=test.assessment.stop_reason(),
        target_standard_error=design.target_standard_error if design.name == "top-up" else None,
        device=test.dealer.checks[-1] if test.dealer.checks else None,
        pleasantness=pleasantness,
        levels=_by_level(records),
        records=records,
    )
    verdicts = Counter(record.verdict for record in records)
    counts = Counts(
        correct=verdicts["correct"],
        incorrect=verdicts["incorrect"],
        unanswered=verdicts["unanswered"],
    )
    adapted = task.changed_by_adapting and design.name != "fixed"
    score = Measurement(
        measure="d_prime" if calibration.bias else "probit",
        scale=scale_name(calibration, task.scoring, adapted),
        value=result.estimate,
        standard_error=result.standard_error,
        interval=result.interval,
    )
    return Findings(counts, result, flags, score)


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
