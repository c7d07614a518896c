"""Whether each item's answers follow its fitted curve.

Adaptive tests give nobody a comparable total score, so the classical statistics do not apply. Both
checks here hold however the items were chosen, as long as the choice rested on earlier answers.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import chdtrc, stdtr

from halfsplit_engine.contract.fit import FitFinding
from halfsplit_engine.irt.fitting import ItemFit
from halfsplit_engine.irt.items import Floats

PEOPLE_NEEDED = {"rasch": 100, "2pl": 250, "3pl": 1000, "graded": 250, "gpcm": 250}
ANSWERS_NEEDED = 20
_VAGUE_GUESS = 0.3  # a standard error that spans every plausible value
_MISKEYED_P = 0.005
_MISFIT_P = 0.05  # for all items together
_MISFIT_DISTANCE = 0.03  # with thousands of people, every real item differs from its model a little


@dataclass(frozen=True)
class ItemCheck:
    others: Floats  # each answerer's ability, from their other answers alone
    shares: Floats  # of the top score
    correlation: float  # of those two
    falling_p: float
    misfit_p: float
    distance: float  # root mean square, between the observed and the fitted curve


def check_items(fit: ItemFit) -> list[ItemCheck]:
    answers = fit.answers
    order = np.argsort(answers.item, kind="stable")
    checks = []
    for item, (begin, end) in enumerate(pairwise([0, *answers.per_item().cumsum()])):
        scores, top = answers.score[order[begin:end]], fit.layout.top_score[item]
        posteriors = fit.posteriors[answers.person[order[begin:end]]]
        probabilities = np.exp(fit.log_probabilities[item])
        without = posteriors / np.maximum(probabilities[scores], 1e-30)
        without /= without.sum(axis=1, keepdims=True)
        others = without @ fit.abilities
        expected = np.arange(len(probabilities)) @ probabilities
        residuals = posteriors * (scores[:, None] - expected) / top
        at_nodes = posteriors.sum(axis=0)
        distance = np.sqrt((residuals.sum(axis=0) ** 2 / at_nodes).sum() / len(scores))
        centred = fit.abilities - at_nodes @ fit.abilities / len(scores)
        powers = np.vander(centred, 3 if fit.model == "rasch" else 4, increasing=True)
        misfit_p = _misfit_p(residuals, without, probabilities, powers)
        shares = scores / top
        checks.append(ItemCheck(others, shares, *_trend(others, shares), misfit_p, distance))
    return checks


def _trend(abilities: Floats, scores: Floats) -> tuple[float, float]:
    """The correlation, and the chance of one so low if the item had nothing to do with ability."""
    if len(scores) < ANSWERS_NEEDED / 2 or np.ptp(scores) == 0 or np.ptp(abilities) < 1e-6:
        return 0.0, 1.0
    r, freedom = float(np.corrcoef(abilities, scores)[0, 1]), len(scores) - 2
    return r, float(stdtr(freedom, r * np.sqrt(freedom / max(1 - r * r, 1e-12))))


def _misfit_p(residuals: Floats, without: Floats, probabilities: Floats, powers: Floats) -> float:
    """A score test of the last two `powers` of ability, beyond those in the item's logit.

    Its variance is the model's, given each person's other answers. The observed one is too small
    whenever the rare surprising answers did not come up, and then flags sound items.
    """
    if len(residuals) < 5 * ANSWERS_NEEDED:
        return 1.0
    scores = np.arange(len(probabilities))
    deviations = (scores[:, None] - scores @ probabilities) / scores[-1]
    variance = np.zeros((powers.shape[1],) * 2)
    for chances, deviation in zip(probabilities, deviations, strict=True):
        terms = without @ ((chances * deviation)[:, None] * powers)
        variance += terms.T @ (terms / np.maximum(without @ chances, 1e-30)[:, None])
    total = residuals.sum(axis=0) @ powers
    whole, fitted = (
        total[:end] @ np.linalg.lstsq(variance[:end, :end], total[:end])[0] for end in (None, -2)
    )
    return float(chdtrc(2, max(whole - fitted, 0.0)))


def miskeyed(check: ItemCheck) -> bool:
    return check.falling_p < _MISKEYED_P


def item_findings(fit: ItemFit, checks: list[ItemCheck]) -> list[FitFinding]:
    findings = []
    for at, (item, check) in enumerate(zip(fit.answers.item_ids, checks, strict=True)):
        count = len(check.shares)
        rarer = min(check.shares.sum(), count - check.shares.sum())
        if miskeyed(check):
            values = {"correlation": check.correlation}
            findings.append(FitFinding(code="item_miskeyed", item=item, values=values))
        elif count < ANSWERS_NEEDED:
            needed = {"answers": count, "needed": ANSWERS_NEEDED}
            findings.append(
                FitFinding(code="item_few_answers", severity="note", item=item, values=needed)
            )
        elif fit.lacks_a_score[at]:
            findings.append(FitFinding(code="item_no_variation", item=item))
        elif (
            rarer >= ANSWERS_NEEDED  # with fewer, the test's variance is itself too uncertain
            and check.misfit_p < _MISFIT_P / len(checks)
            and check.distance > _MISFIT_DISTANCE
        ):
            values = {"distance": check.distance, "p_value": check.misfit_p}
            findings.append(FitFinding(code="item_misfit", item=item, values=values))
    return findings


def fit_findings(fit: ItemFit) -> list[FitFinding]:
    findings = [] if fit.converged else [FitFinding(code="not_converged", severity="invalid")]
    if (people := fit.answers.people) < (needed := PEOPLE_NEEDED[fit.model]):
        values = {"people": people, "needed": needed}
        findings.append(FitFinding(code="too_few_people", values=values))
    loose = fit.errors.undetermined | (fit.errors.items.guess > _VAGUE_GUESS)
    if loose.all():
        return [*findings, FitFinding(code="not_identifiable")]
    names = [fit.answers.item_ids[item] for item in np.flatnonzero(loose).tolist()]
    return findings + [FitFinding(code="not_identifiable", item=name) for name in names]
