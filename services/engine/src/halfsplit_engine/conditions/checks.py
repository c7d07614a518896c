"""How well the condition model fits: Yen's Q3, judged by posterior predictive checking.

Q3 is the correlation, over people, of two trials' residuals. On sparse or nearly perfect answers
it is large by chance alone, so it is compared with its values on answers drawn from the fit.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from halfsplit_engine.conditions.curves import Floats
from halfsplit_engine.conditions.fitting import ConditionFit
from halfsplit_engine.contract.fit import FitFinding
from halfsplit_engine.marginal import Marginal, OnShare, unwatched

PEOPLE_NEEDED = 100
_REPLICATES = 99
_MOST_PEOPLE, _MOST_SLOTS = 500, 200
_PEOPLE_A_PAIR = 20
_LEVEL = 0.05


class Dependence(NamedTuple):
    median: float  # of |Q3|, over pairs of trials
    p_value: float  # the share of drawn answers with a median at least as large
    flagged_share: float  # of pairs whose own p-value is at most 0.05


def local_dependence(
    fit: ConditionFit, seed: int = 0, on_share: OnShare = unwatched
) -> Dependence | None:
    """None if no two trials were given to enough of the same people."""
    rng, trials = np.random.default_rng(seed), fit.trials
    people = np.sort(rng.permutation(len(trials.runs))[:_MOST_PEOPLE])
    sample = trials.of_people(people)
    commonest = np.argsort(-np.bincount(sample.slots), kind="stable")[:_MOST_SLOTS]
    kept = np.isin(sample.slots, commonest)
    places = sample.person[kept], np.searchsorted(np.sort(commonest), sample.slots[kept])
    given = np.zeros((len(people), len(commonest)))
    given[places] = 1
    together = given.T @ given
    if not (pairs := np.triu(together >= _PEOPLE_A_PAIR, 1)).any():
        return None
    table, terms = fit.table(fit.values), fit.terms(fit.values)[sample.kind]
    guess = trials.guesses[sample.kind]

    def chances(effects: Floats) -> Floats:
        return np.asarray(guess + (1 - guess) * ndtr((terms * effects[sample.person]).sum(axis=1)))

    def posteriors(right: NDArray[np.bool_]) -> Floats:
        return Marginal(sample.counts(right), fit.log_weights).posteriors(table)

    def q3(right: NDArray[np.bool_]) -> Floats:
        residuals = np.zeros_like(given)
        residuals[places] = (right - chances(posteriors(right) @ fit.nodes))[kept]
        sums = residuals.T @ given
        spread = np.maximum(together * (residuals.T**2 @ given) - sums**2, 1e-12)
        covariance = together * (residuals.T @ residuals) - sums * sums.T
        return np.asarray(np.abs(covariance / np.sqrt(spread * spread.T))[pairs])

    observed, cumulative = q3(sample.right), posteriors(sample.right).cumsum(axis=1)
    median = float(np.median(observed))
    as_large, medians_as_large = np.ones(len(observed)), 1
    for done in range(_REPLICATES):
        on_share(done / _REPLICATES)
        nodes = (cumulative < rng.random((len(people), 1)) * cumulative[:, -1:]).sum(axis=1)
        drawn = q3(rng.random(len(sample)) < chances(fit.nodes[nodes]))
        as_large += drawn >= observed
        medians_as_large += int(np.median(drawn) >= median)
    flagged = float(np.mean(as_large / (_REPLICATES + 1) <= _LEVEL))
    return Dependence(median, medians_as_large / (_REPLICATES + 1), flagged)


def fit_findings(fit: ConditionFit, dependence: Dependence | None) -> list[FitFinding]:
    findings = [] if fit.converged else [FitFinding(code="not_converged", severity="invalid")]
    if (people := len(fit.trials.runs)) < PEOPLE_NEEDED:
        counts = {"people": people, "needed": PEOPLE_NEEDED}
        findings.append(FitFinding(code="too_few_people", values=counts))
    if np.isnan(fit.errors(fit.spread)).any():
        findings.append(FitFinding(code="not_identifiable"))
    if dependence and dependence.p_value <= _LEVEL:
        values = {"q3_median": dependence.median, "p_value": dependence.p_value}
        findings.append(FitFinding(code="local_dependence", severity="note", values=values))
    return findings
