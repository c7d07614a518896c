"""Speed, a task's second score: responses a second, from the mean log time of the correct ones."""

from math import exp, sqrt

import numpy as np

from halfsplit_engine.conditions.curves import Floats
from halfsplit_engine.contract.instruments.tasks import Effect
from halfsplit_engine.contract.scores import SPEED_SCALE, DayToDay, Measurement
from halfsplit_engine.instruments.tasks.measures import Observed, levels_of, spells, times_of
from halfsplit_engine.instruments.tasks.rules import SpeedRules
from halfsplit_engine.numerics import ndtri

_LEAST_VARIANCE = 1e-12


def speed_of(run: Observed, rules: SpeedRules) -> Measurement | None:
    """Log time is regressed on the level, with a normal prior on the slope.

    So someone who never met `rules.level` still gets a speed there, with a wider interval.
    """
    if (count := len(run.timed)) < rules.fewest_responses:
        return None
    distances, logs = levels_of(run.timed) - rules.level, np.log(times_of(run.timed))
    design = np.column_stack([np.ones(count), distances])
    fitted = design @ np.linalg.lstsq(design, logs)[0]
    logs = fitted + _pulled_in(logs - fitted, rules.outlier_deviations)
    residuals = logs - design @ np.linalg.lstsq(design, logs)[0]
    inflation, student = spells(residuals, count - 2)
    variance = inflation * max(float(residuals @ residuals), _LEAST_VARIANCE) / (count - 2)
    # In units of `variance`, which keeps the matrix well conditioned when all times are equal.
    slope_precision = max(variance / rules.level_effect**2, 1e-6 * (1 + distances @ distances))
    inverse = np.linalg.inv(design.T @ design + np.diag([0, slope_precision]))
    speed, error = 1000 / exp(inverse[0] @ design.T @ logs), sqrt(variance * inverse[0, 0])
    factor = exp(student * error)
    return Measurement(
        measure="speed",
        scale=SPEED_SCALE,
        value=speed,
        # Widened as the interval is, since the error is itself estimated from few cosines.
        standard_error=speed * error * student / ndtri(0.975),
        interval=(speed / factor, speed * factor),
        day_to_day=DayToDay(sd=speed * rules.day_to_day.sd, measured=rules.day_to_day.measured),
    )


def _pulled_in(residuals: Floats, deviations: float) -> Floats:
    """Winsorised, so that one long look away does not make a slow person."""
    middle = np.median(residuals)
    reach = deviations * np.median(np.abs(residuals - middle)) / ndtri(0.75)
    return np.asarray(residuals.clip(middle - reach, middle + reach))


def in_milliseconds(speed: Measurement) -> Effect:
    assert speed.interval
    slowest, fastest = speed.interval
    return Effect(estimate=1000 / speed.value, interval=(1000 / fastest, 1000 / slowest))
