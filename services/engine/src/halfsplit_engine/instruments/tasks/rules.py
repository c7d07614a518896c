"""The rules in a task's definition. A default here only fills in new definitions."""

from math import log

from halfsplit_engine.conditions.model import PriorPart, Priors
from halfsplit_engine.contract.base import Schema, Span
from halfsplit_engine.contract.instruments.tasks import Scoring
from halfsplit_engine.contract.results import Severity
from halfsplit_engine.contract.scores import DayToDay

_PRIORS = Priors(
    estimate=(PriorPart(0.9, 0, 1), PriorPart(0.1, -2, 1.5)),
    interval=(PriorPart(0.7, 0, 1.4), PriorPart(0.3, -2.5, 1.25)),
)


def assumed(**deviations: float) -> dict[str, DayToDay]:
    """By scoring. Each is about a third of the SD between people, as was measured in flanker."""
    return {scoring: DayToDay(sd=sd, measured=False) for scoring, sd in deviations.items()}


class Estimation(Schema):
    priors: Priors = _PRIORS
    bounds_chance: bool = True  # a run at chance gets an upper bound
    day_to_day: dict[Scoring, DayToDay]


class SpeedRules(Schema):
    """Speed is taken at one level, since an adaptive test gives each person other ones."""

    level: float
    # The prior SD of what one unit of the level adds to a person's log response time.
    level_effect: float
    fewest_responses: int = 8
    outlier_deviations: float = 3.0
    day_to_day: DayToDay = DayToDay(sd=0.08, measured=False)  # as a share of the speed


class Limits(Schema):
    """Our own rules of thumb, not norms."""

    grace_ms: float = 100  # a display's last frame can come late, and a response on it counts
    scorable_ms: Span | None = None  # where the level is the stimulus's time, as observed
    practice_errors: float = 0.75
    fewest_scored: float = 0.25  # of the fixed form
    fewest_responses: int = 12  # to call a habit
    too_fast_ms: float = 150  # too soon to have seen the stimulus
    clear_of_guessing: float = round(log(20), 12)
    slow_frame_ms: float = 21  # under 48 Hz
    late_frames: float = 0.1
    # For each flag, the share of trials from which it has each severity.
    shares: dict[str, dict[Severity, float]] = {
        "no_responding": {"invalid": 0.75, "caution": 0.2},
        "too_fast": {"invalid": 0.5, "caution": 0.1},
        "one_key": {"invalid": 0.9},
        "lost_focus": {"caution": 0.1, "note": 0},
        "dropped_frames": {"caution": 0.25, "note": 0},
        "mistimed": {"caution": 0},
        "void_blocks": {"caution": 0},
        "skipped_unable": {"caution": 0},
        "skipped_unscored": {"note": 0},
        "extrapolated": {"note": 0},
    }
