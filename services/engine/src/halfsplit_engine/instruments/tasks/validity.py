"""Signs that a run does not measure ability. The limits are our own rules of thumb, not norms."""

from collections import Counter
from collections.abc import Sequence
from math import log

from halfsplit_engine.contract.instruments.tasks import DeviceCheck, TrialRecord
from halfsplit_engine.contract.results import Flag, Severity
from halfsplit_engine.instruments.shared.flags import counted_flag
from halfsplit_engine.instruments.tasks.stages import Test

_FEWEST_SCORED = 0.25  # of the fixed form
_TOO_FAST_MS = 150  # too soon to have seen the stimulus
_FEWEST_RESPONSES = 12  # to call a habit
_ONE_KEY = 0.9
_CLEAR_OF_GUESSING = log(20)
_SLOW_FRAME_MS = 21  # under 48 Hz
_UNSTEADY = 0.1

Limits = Sequence[tuple[float, Severity]]
_SILENT: Limits = ((0.75, "invalid"), (0.2, "caution"))
_FAST: Limits = ((0.5, "invalid"), (0.1, "caution"))
_UNFOCUSED: Limits = ((0.1, "caution"), (0.0, "note"))
_DROPPED: Limits = ((0.25, "caution"), (0.0, "note"))


def _graded(code: str, count: int, total: int, limits: Limits) -> list[Flag]:
    """The gravest flag whose limit the share reaches."""
    values: dict[str, int | float | str] = {"count": count, "total": total}
    reached = (severity for limit, severity in limits if count and count >= limit * total)
    return [Flag(code=code, severity=severity, values=values) for severity in reached][:1]


def task_flags(test: Test, records: list[TrialRecord]) -> list[Flag]:
    kept = [record for record in records if record.verdict != "void"]
    given = [record for record in kept if not record.skipped]
    tally, total = test.tally, len(given)
    habits = _habit_flags(test, given)
    # A plainer cause, where there is one, says more than "at chance".
    explained = any(flag.severity == "invalid" for flag in habits)
    return [
        *habits,
        *([] if explained else _evidence_flags(test, records)),
        *_graded("lost_focus", sum(each.lost_focus for each in given), total, _UNFOCUSED),
        *_graded("dropped_frames", sum(each.dropped_frames > 0 for each in given), total, _DROPPED),
        *counted_flag("mistimed", "caution", tally.mistimed),
        *_device_flags(test.dealer.checks),
        *counted_flag("void_blocks", "caution", tally.void_blocks),
        *counted_flag("skipped_unable", "caution", tally.unable),
        *counted_flag("skipped_unscored", "note", tally.disturbed),
        *counted_flag("extrapolated", "note", sum(record.extrapolated for record in given)),
        *_design_flags(test),
    ]


def _habit_flags(test: Test, given: list[TrialRecord]) -> list[Flag]:
    responses = [record for record in given if record.responded]
    silent = len(given) - len(responses)
    if test.dealer.task.withholding:
        active_blocks = {record.block for record in responses}
        silent = sum(record.block not in active_blocks for record in given)
    flags = _graded("no_responding", silent, len(given), _SILENT)
    if len(responses) < _FEWEST_RESPONSES:
        return flags
    times = [record.response_ms for record in responses if record.response_ms is not None]
    flags += _graded("too_fast", sum(time < _TOO_FAST_MS for time in times), len(responses), _FAST)
    [(_, most)] = Counter(record.response for record in responses).most_common(1)
    # Where there is only one key, the habit is pressing it on every trial.
    occasions = len(given) if test.dealer.task.one_key else len(responses)
    return flags + _graded("one_key", most, occasions, [(_ONE_KEY, "invalid")])


def _evidence_flags(test: Test, records: list[TrialRecord]) -> list[Flag]:
    belief = test.assessment.belief
    if belief.count == 0:
        return [Flag(code="no_evidence", severity="invalid")]
    if belief.count < _FEWEST_SCORED * test.design.fixed_length:
        return counted_flag("few_trials", "invalid", belief.count)
    if belief.log_odds_against_guessing <= test.dealer.task.content.valid_above:
        return [Flag(code="at_chance", severity="invalid")]
    if belief.log_odds_against_guessing < _CLEAR_OF_GUESSING:
        return [Flag(code="near_chance", severity="caution")]
    if all(record.score is not False for record in records):
        return [Flag(code="no_errors", severity="note")]
    return []


def _device_flags(checks: Sequence[DeviceCheck]) -> list[Flag]:
    if not checks:
        return [Flag(code="device_unchecked", severity="note")]
    flags = []
    if (slowest := max(check.frame_ms for check in checks)) > _SLOW_FRAME_MS:
        rate = round(1000 / slowest)
        flags.append(Flag(code="slow_screen", severity="caution", values={"rate": rate}))
    if any(check.late_share > _UNSTEADY for check in checks):
        flags.append(Flag(code="unsteady_screen", severity="caution"))
    return flags


def _design_flags(test: Test) -> list[Flag]:
    flags = []
    if test.assessment.stop_reason() == "longest_top_up":
        flags.append(Flag(code="target_missed", severity="note"))
    if test.design.name == "adaptive" and test.dealer.task.changed_by_adapting:
        flags.append(Flag(code="changed_by_adapting", severity="caution"))
    return flags
