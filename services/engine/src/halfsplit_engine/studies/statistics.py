"""Fixed against adaptive forms within people, and groups against each other."""

from collections.abc import Iterator, Sequence
from math import atanh, sqrt, tanh

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtr, stdtrit

from halfsplit_engine.contract.studies import (
    ADAPTIVE,
    FIXED,
    Correlation,
    FormComparison,
    GroupScores,
    MeanDifference,
    PairedMeasure,
    Sample,
    ScoredRun,
    TaskStatistics,
)

Values = NDArray[np.float64]

# Fewer would give a number, but not one that anybody should read.
FEWEST_FOR_A_TEST = 5
# Scores are of order 1, so a smaller spread is rounding error.
_NO_SPREAD = 1e-9
_UPPER = 0.975


def describe(values: Values) -> Sample:
    n = len(values)
    return Sample(
        n=n,
        mean=values.mean() if n else None,
        standard_deviation=values.std(ddof=1) if n > 1 else None,
    )


def _t_test(difference: float, error: float, freedom: float, unit: float) -> MeanDifference:
    t, margin = difference / error, error * stdtrit(freedom, _UPPER)
    return MeanDifference(
        difference=difference,
        interval=(difference - margin, difference + margin),
        t=t,
        degrees_of_freedom=freedom,
        p=2 * stdtr(freedom, -abs(t)),
        d=difference / unit,
    )


def paired_test(differences: Values) -> MeanDifference | None:
    """t = mean / (SD / sqrt(n)) on n - 1 degrees of freedom, and d = mean / SD."""
    n = len(differences)
    if n < FEWEST_FOR_A_TEST or (spread := differences.std(ddof=1)) < _NO_SPREAD:
        return None
    return _t_test(differences.mean(), spread / sqrt(n), n - 1, spread)


def welch_test(first: Values, second: Values) -> MeanDifference | None:
    """With Satterthwaite's degrees of freedom, as patients often vary more than controls."""
    sizes = np.array([len(first), len(second)])
    if sizes.min() < FEWEST_FOR_A_TEST:
        return None
    variances = np.array([first.var(ddof=1), second.var(ddof=1)])
    if (pooled := sqrt(np.average(variances, weights=sizes - 1))) < _NO_SPREAD:
        return None
    shares = variances / sizes
    freedom = shares.sum() ** 2 / (shares**2 / (sizes - 1)).sum()
    return _t_test(first.mean() - second.mean(), sqrt(shares.sum()), freedom, pooled)


def correlate(first: Values, second: Values) -> Correlation | None:
    """Pearson's r. Its inverse hyperbolic tangent has a standard error of 1 / sqrt(n - 3)."""
    n = len(first)
    if n < FEWEST_FOR_A_TEST or min(first.std(), second.std()) < _NO_SPREAD:
        return None
    r = float(np.corrcoef(first, second)[0, 1])
    if abs(r) == 1:
        return Correlation(r=r, interval=(r, r))
    margin = ndtri(_UPPER) / sqrt(n - 3)
    return Correlation(r=r, interval=(tanh(atanh(r) - margin), tanh(atanh(r) + margin)))


def _columns(pairs: Sequence[tuple[ScoredRun, ScoredRun]], measure: str) -> tuple[Values, Values]:
    values = ([getattr(run, measure) for run in pair] for pair in pairs)
    table = np.array([pair for pair in values if None not in pair], dtype=float).reshape(-1, 2)
    return table[:, 0], table[:, 1]


def _paired(fixed: Values, adaptive: Values, comparable: bool = True) -> PairedMeasure:
    test = paired_test(fixed - adaptive) if comparable else None
    return PairedMeasure(fixed=describe(fixed), adaptive=describe(adaptive), test=test)


def compare_forms(runs: Sequence[ScoredRun]) -> FormComparison:
    fixed = {run.person: run for run in runs if run.policy == FIXED}
    pairs = [(fixed[r.person], r) for r in runs if r.policy == ADAPTIVE and r.person in fixed]
    estimates = _columns(pairs, "estimate")
    correlation = correlate(*estimates)
    one_scale = all(first.scale == second.scale for first, second in pairs)
    ratio = estimates[1].std() / estimates[0].std() if correlation and one_scale else None
    return FormComparison(
        one_scale=one_scale,
        correlation=correlation,
        standard_deviation_ratio=ratio,
        estimate=_paired(*estimates, one_scale),
        standard_error=_paired(*_columns(pairs, "standard_error"), one_scale),
        pleasantness=_paired(*_columns(pairs, "pleasantness")),
    )


def compare_groups(runs: Sequence[ScoredRun], groups: Sequence[str]) -> Iterator[GroupScores]:
    for policy in sorted({run.policy for run in runs}, key=lambda name: (name != FIXED, name)):
        under = [run for run in runs if run.policy == policy]
        everyone = describe(np.array([run.estimate for run in under]))
        yield GroupScores(policy=policy, group=None, reference=None, test=None, **dict(everyone))
        scores = {g: np.array([run.estimate for run in under if run.group == g]) for g in groups}
        present = [group for group in groups if len(scores[group])]
        for group in present:
            reference = None if group == present[0] else present[0]
            test = None if reference is None else welch_test(scores[group], scores[reference])
            sample = dict(describe(scores[group]))
            yield GroupScores(policy=policy, group=group, reference=reference, test=test, **sample)


def summarise_task(runs: Sequence[ScoredRun], groups: Sequence[str]) -> TaskStatistics:
    return TaskStatistics(forms=compare_forms(runs), groups=list(compare_groups(runs, groups)))
