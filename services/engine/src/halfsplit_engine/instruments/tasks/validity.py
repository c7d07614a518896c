"""Signs that a run does not measure ability, by the limits in its definition."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

from halfsplit_engine.contract.instruments.tasks import OWN_SCALE, DeviceCheck, TrialRecord
from halfsplit_engine.contract.results import Flag, Severity
from halfsplit_engine.instruments.shared.flags import counted_flag
from halfsplit_engine.instruments.tasks.rules import Limits
from halfsplit_engine.instruments.tasks.stages import Test

_GRAVEST_FIRST: tuple[Severity, ...] = get_args(Severity)[::-1]


def _graded(code: str, count: int, total: int, limits: Limits, /, **values: int) -> list[Flag]:
    """The gravest flag whose limit the share reaches."""
    shares = limits.shares[code]
    for severity in _GRAVEST_FIRST:
        if count and severity in shares and count >= shares[severity] * total:
            return [Flag(code=code, severity=severity, values={"count": count, **values})]
    return []


def _out_of(code: str, count: int, total: int, limits: Limits) -> list[Flag]:
    return _graded(code, count, total, limits, total=total)


def task_flags(test: Test, records: list[TrialRecord]) -> list[Flag]:
    kept = [record for record in records if record.verdict != "void"]
    given = [record for record in kept if not record.skipped]
    tally, total, limits = test.tally, len(given), test.dealer.task.content.limits
    blocks = len({record.block for record in records})
    habits = _habit_flags(test, given, limits)
    # A plainer cause, where there is one, says more than "at chance".
    explained = any(flag.severity == "invalid" for flag in habits)
    return [
        *habits,
        *([] if explained else _evidence_flags(test, records, limits)),
        *_out_of("lost_focus", sum(each.lost_focus for each in given), total, limits),
        *_out_of("dropped_frames", sum(each.dropped_frames > 0 for each in given), total, limits),
        *_graded("mistimed", tally.mistimed, total, limits),
        *_device_flags(test.dealer.checks, limits),
        *_graded("void_blocks", tally.void_blocks, blocks, limits),
        *_graded("skipped_unable", tally.unable, blocks, limits),
        *_graded("skipped_unscored", tally.disturbed, blocks, limits),
        *_graded("extrapolated", sum(record.extrapolated for record in given), total, limits),
        *_design_flags(test),
    ]


def _habit_flags(test: Test, given: list[TrialRecord], limits: Limits) -> list[Flag]:
    responses = [record for record in given if record.responded]
    silent = len(given) - len(responses)
    if test.dealer.task.withholding:
        active_blocks = {record.block for record in responses}
        silent = sum(record.block not in active_blocks for record in given)
    flags = _out_of("no_responding", silent, len(given), limits)
    if len(responses) < limits.fewest_responses:
        return flags
    times = [record.response_ms for record in responses if record.response_ms is not None]
    too_fast = sum(time < limits.too_fast_ms for time in times)
    flags += _out_of("too_fast", too_fast, len(responses), limits)
    [(_, most)] = Counter(record.response for record in responses).most_common(1)
    # Where there is only one key, the habit is pressing it on every trial.
    occasions = len(given) if test.dealer.task.one_key else len(responses)
    return flags + _out_of("one_key", most, occasions, limits)


def _evidence_flags(test: Test, records: list[TrialRecord], limits: Limits) -> list[Flag]:
    belief = test.assessment.belief
    if belief.count == 0:
        return [Flag(code="no_evidence", severity="invalid")]
    if belief.count < limits.fewest_scored * test.design.fixed_length:
        return counted_flag("few_trials", "invalid", belief.count)
    if belief.log_odds_against_guessing <= test.dealer.task.content.valid_above:
        return [Flag(code="at_chance", severity="invalid")]
    if belief.log_odds_against_guessing < limits.clear_of_guessing:
        return [Flag(code="near_chance", severity="caution")]
    if all(record.score is not False for record in records):
        return [Flag(code="no_errors", severity="note")]
    return []


def _device_flags(checks: Sequence[DeviceCheck], limits: Limits) -> list[Flag]:
    if not checks:
        return [Flag(code="device_unchecked", severity="note")]
    flags = []
    if (slowest := max(check.frame_ms for check in checks)) > limits.slow_frame_ms:
        rate = round(1000 / slowest)
        flags.append(Flag(code="slow_screen", severity="caution", values={"rate": rate}))
    if any(check.late_share > limits.late_frames for check in checks):
        flags.append(Flag(code="unsteady_screen", severity="caution"))
    return flags


def _design_flags(test: Test) -> list[Flag]:
    flags = []
    if test.dealer.task.content.departures:
        flags.append(Flag(code=OWN_SCALE, severity="caution"))
    if test.assessment.stop_reason() == "longest_top_up":
        flags.append(Flag(code="target_missed", severity="note"))
    if test.design.name == "adaptive" and test.dealer.task.content.changed_by_adapting:
        flags.append(Flag(code="changed_by_adapting", severity="caution"))
    return flags
