"""What the fit of a mixture says about its sample and about each item."""

import numpy as np
from scipy.special import ndtri

from halfsplit_engine.contract.fit import FitFinding
from halfsplit_engine.kst.fitting.checks import (
    FEWEST_PEOPLE,
    VAGUE_RATE,
    answer_finding,
    clear_trends,
    sample_findings,
    trend_terms,
)
from halfsplit_engine.kst.fitting.mixture import MixtureFit
from halfsplit_engine.kst.structure import Floats

_MISKEY_ALARMS = 0.005  # one-sided, for each item
_VAGUE_DIFFICULTY = 0.8  # its standard error, as a share of its prior's


def mixture_findings(fit: MixtureFit, keyed: bool) -> list[FitFinding]:
    """`keyed` items have a key that can be wrong, which moves in a puzzle do not."""
    sample, family, ids = fit.problem.sample, fit.problem.family, fit.problem.model.ids
    findings = sample_findings(fit.converged, fit.rounds, sample.people, len(fit.problem.begin))
    standing, trend = _standing_and_trends(fit)
    rise = _rises(sample.solved, sample.failed, standing)
    is_reversed = (rise < ndtri(_MISKEY_ALARMS)) | ((rise < 0) & (trend < 0))
    slip, guess = fit.errors.rates
    doubt = family.values(fit.errors.graded / family.doubt).difficulty
    is_vague = (np.maximum(slip[: len(ids)], guess) > VAGUE_RATE) & (doubt > _VAGUE_DIFFICULTY)
    solved = sample.solved.sum(axis=0)
    for item, name in enumerate(ids):
        evidence: dict[str, int | float | str] = {"trend": trend[item]} if trend[item] else {}
        finding = answer_finding(name, sample.answers[item], solved[item], keyed)
        if finding is None and keyed and is_reversed[item]:
            finding = FitFinding(code="item_miskeyed", item=name, values=evidence)
        elif finding is None and trend[item]:
            finding = FitFinding(code="item_misfit", item=name, values=evidence)
        elif finding is None and is_vague[item]:
            finding = FitFinding(code="not_identifiable", severity="note", item=name)
        # In a tiny sample every item has few answers, and that has been said.
        if finding and (finding.severity != "note" or sample.people >= FEWEST_PEOPLE):
            findings.append(finding)
    return findings


def _standing_and_trends(fit: MixtureFit) -> tuple[Floats, Floats]:
    """Each person's expected standing, and the trends of `clear_trends` over all the parts."""
    sample, family = fit.problem.sample, fit.problem.family
    given = sample.solved + sample.failed
    standing, scores, squares = (
        np.zeros(sample.people),
        np.zeros_like(given),
        np.zeros(sample.items),
    )
    for trials, estimate in fit.sharp:
        by_person, by_item = trend_terms(estimate, trials)
        standing += trials.counts * estimate.posterior.standing
        scores += trials.counts[:, None] * by_person
        squares += by_item
    graded = family.parts, fit.weighing.graded, fit.weighing.weights[len(fit.sharp) :]
    for part, found, weights in zip(*graded, strict=True):
        of_level, by_level = family.standing(part, fit.graded, found), found.by_level
        by_level = by_level * weights[:, None]
        seen = given.T @ by_level  # [item, level]
        centred = of_level - (seen @ of_level / (seen.sum(axis=1) + 1e-12))[:, None]
        success = found.success
        standing += by_level @ of_level
        scores += family.response(by_level, success, success * (1 - success) * centred)
        squares += (seen * centred**2).sum(axis=1)
    everyone = np.ones(sample.people)
    return standing, clear_trends(scores, squares * sample.answers, fit.scores, everyone)


def _rises(solved: Floats, failed: Floats, standing: Floats) -> Floats:
    """For each item, a z score of how much higher its solvers stand than those who failed it."""
    solvers, others = solved.sum(axis=0) + 1e-9, failed.sum(axis=0) + 1e-9
    given, answers = solved + failed, solvers + others
    variance = standing**2 @ given / answers - (standing @ given / answers) ** 2
    gap = standing @ solved / solvers - standing @ failed / others
    return np.asarray(gap / np.sqrt(np.maximum(variance, 1e-12) * (1 / solvers + 1 / others)))
