"""Fixed against adaptive forms within people, and groups against each other."""

from collections.abc import Iterator, Mapping, Sequence
from math import atanh, sqrt, tanh

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtr, stdtrit

from halfsplit_engine.contract.studies import (
    ADAPTIVE,
    FIXED,
    Association,
    Correlation,
    FormComparison,
    GroupGain,
    GroupScores,
    MeanDifference,
    PairedMeasure,
    Sample,
    ScoredRun,
    StudyRuns,
    StudyStatistics,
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


def _pairs(runs: Sequence[ScoredRun]) -> list[tuple[ScoredRun, ScoredRun]]:
    fixed = {run.person: run for run in runs if run.policy == FIXED}
    return [(fixed[r.person], r) for r in runs if r.policy == ADAPTIVE and r.person in fixed]


def compare_forms(runs: Sequence[ScoredRun]) -> FormComparison:
    pairs = _pairs(runs)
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


def compare_gains(runs: Sequence[ScoredRun], groups: Sequence[str]) -> Iterator[GroupGain]:
    """With two forms a person, this is what a mixed model's interaction term tests."""
    pairs = [pair for pair in _pairs(runs) if pair[0].scale == pair[1].scale]
    errors = {g: _columns([p for p in pairs if p[0].group == g], "standard_error") for g in groups}
    gains = {group: fixed - adaptive for group, (fixed, adaptive) in errors.items() if len(fixed)}
    first = next(iter(gains), None)
    for group, own in gains.items() if first and len(gains) > 1 else ():
        reference = None if group == first else first
        test = welch_test(own, gains[reference]) if reference else None
        yield GroupGain(group=group, reference=reference, test=test, **dict(describe(own)))


def summarise_task(runs: Sequence[ScoredRun], groups: Sequence[str]) -> TaskStatistics:
    return TaskStatistics(
        forms=compare_forms(runs),
        groups=list(compare_groups(runs, groups)),
        gains=list(compare_gains(runs, groups)),
    )


def associate(first: Mapping[int, float], second: Mapping[int, float]) -> Association:
    both = np.array([(first[it], second[it]) for it in first if it in second]).reshape(-1, 2)
    return Association(n=len(both), correlation=correlate(both[:, 0], both[:, 1]))


def summarise_study(runs: StudyRuns) -> StudyStatistics:
    return StudyStatistics(
        tasks=[summarise_task(own, runs.groups) for own in runs.tasks],
        associations=[[associate(own, it) for it in runs.ratings] for own in runs.performances],
    )
