"""Fitting the mixture, against people who are drawn straight from its definition."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit

from halfsplit_engine.contract.knowledge import GradedItem, GradedPart, KnowledgeMixture, SharpPart
from halfsplit_engine.instruments.shared import mixture_model
from halfsplit_engine.kst.blim import Blim
from halfsplit_engine.kst.dense import DenseLikelihood
from halfsplit_engine.kst.fitting.em import Rates
from halfsplit_engine.kst.fitting.mixture import MixtureModel, fit_mixture
from halfsplit_engine.kst.fitting.mixture_checks import mixture_findings
from halfsplit_engine.kst.fitting.populations import FreeStates
from halfsplit_engine.kst.fitting.sample import Sample
from halfsplit_engine.kst.structure import StateList
from halfsplit_engine.kst.trials import Trial

# Two strands of two steps, each step being four items.
STEPS = np.tri(3, 2, -1, dtype=bool)
STATES = np.array([[*one, *other] for one in STEPS for other in STEPS]).repeat(4, axis=1)
IDS = [f"i{at}" for at in range(16)]
ASSUMED = np.tile([-1.0, 1.0], 2).repeat(4)
TRUE = ASSUMED + np.tile([-1.2, -0.4, 0.4, 1.2], 4)
MODEL = MixtureModel(
    IDS,
    FreeStates(STATES),
    Rates.usual(16),
    KnowledgeMixture(
        sharp=[SharpPart(kind="structured", share=0.5)],
        graded=[GradedPart(share=0.5, mean=0, deviation=2, slope=1, unevenness=0.7, lapse=0.02)],
        items={
            name: GradedItem(difficulty=level, guess=0.1, uncertainty=1)
            for name, level in zip(IDS, ASSUMED, strict=True)
        },
    ),
)


def scores(people, graded_share, seed=0, missing=0.0):
    """Graded people are at N(0.8, 1.3), and sharp ones slip 5% of the time."""
    rng = np.random.default_rng(seed)
    margin = rng.normal(0.8, 1.3, (people, 1)) - TRUE - rng.normal(0, 0.7, (people, 16))
    graded = 0.98 * (0.1 + 0.9 * expit(margin))
    sharp = np.where(rng.choice(STATES, people), 0.95, 0.1)
    chances = np.where(rng.random((people, 1)) < graded_share, graded, sharp)
    solved = (rng.random(chances.shape) < chances).astype(float)
    return np.where(rng.random(chances.shape) < missing, np.nan, solved)


def fitted(table):
    return fit_mixture(MODEL, Sample.of_scores(table))


@pytest.mark.parametrize("graded_share", [0.25, 0.8])
def test_the_parts_shares_and_the_graded_part_are_recovered(graded_share):
    fit = fitted(scores(12_000, graded_share, missing=0.2))
    mixture = fit.mixture()
    (part,), items = mixture.graded, mixture.items.values()
    assert fit.converged
    assert part.share == pytest.approx(graded_share, abs=0.04)
    assert fit.rates.slip.mean() == pytest.approx(0.05, abs=0.02)
    # Only differences of level, times the slope, show in answers.
    margins = [part.slope * (part.mean - item.difficulty) for item in items]
    assert np.sqrt(np.mean((margins - (0.8 - TRUE)) ** 2)) < 0.25  # 1.2 before the fit
    assert part.slope * part.deviation == pytest.approx(1.3, abs=0.2)
    assert not {"item_miskeyed", "item_misfit"} & {it.code for it in mixture_findings(fit, True)}


def test_the_standard_error_of_a_share_is_near_its_spread_over_samples():
    fits = [fitted(scores(300, 0.5, seed)) for seed in range(25)]
    claimed = np.median([np.sqrt(fit.errors.share_covariance[1, 1]) for fit in fits])
    assert 0.7 < claimed / np.std([fit.shares[1] for fit in fits]) < 1.6


def test_the_graded_scores_are_the_derivatives_of_the_likelihood():
    family = MODEL.graded_family(Sample.of_scores(scores(30, 0.7, missing=0.3)))
    (part,) = family.parts
    at = family.start + np.random.default_rng(0).normal(0, 0.2, len(family.start))
    numerical = approx_fprime(at, lambda moved: family.posterior(part, moved).log_likelihood)
    assert family.scores(part, at, family.posterior(part, at)) == pytest.approx(numerical, abs=1e-4)


def test_a_test_under_the_fitted_values_finds_the_likelihood_that_the_model_states():
    table = scores(60, 0.6, missing=0.3)
    fit = fitted(table)
    model = replace(MODEL, rates=fit.rates, mixture=fit.mixture())
    responses = mixture_model.answers(Blim(*fit.rates))
    prior = DenseLikelihood(StateList(STATES))
    start, found = mixture_model.start_mixture(model.mixture, IDS, prior, responses), []
    for row in table:
        belief = start
        for item in np.flatnonzero(~np.isnan(row)):
            belief = belief.updated(Trial(item, row[item] == 1))
        found.append(belief.log_evidence)
    assert model.log_likelihood(Sample.of_scores(table)) == pytest.approx(found, abs=0.01)


def test_a_few_people_move_little_and_an_unanswered_item_not_at_all():
    table = scores(5, 1.0)
    table[:, 3] = np.nan
    mixture = fitted(table).mixture()
    assert mixture.graded[0].share == pytest.approx(0.5, abs=0.11)
    assert mixture.items["i3"] == MODEL.mixture.items["i3"]
    assert min(item.uncertainty for item in mixture.items.values()) > 0.7


@pytest.mark.parametrize("answer", [0.0, 1.0])
def test_a_sample_with_every_answer_alike_gives_finite_values(answer):
    fit = fitted(np.full((150, 16), answer))
    assert np.isfinite([*fit.graded, *fit.shares, *fit.errors.graded, *fit.rates.slip]).all()
    assert "item_no_variation" in {finding.code for finding in mixture_findings(fit, True)}


@pytest.mark.parametrize("graded_share", [0.0, 1.0])
def test_only_the_item_with_a_reversed_key_is_called_miskeyed(graded_share):
    table = scores(400, graded_share)
    table[:, 5] = 1 - table[:, 5]
    findings = mixture_findings(fitted(table), keyed=True)
    assert [each.item for each in findings if each.code == "item_miskeyed"] == ["i5"]
