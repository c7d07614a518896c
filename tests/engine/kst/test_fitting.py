from itertools import product

import numpy as np
import pytest
from hypothesis import given
from scipy.optimize import approx_fprime

from benchmarks.comparison_kst import BLIM_FITS, blim_beside_pks
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.files.answers import read_answers
from halfsplit_engine.kst.blim import Blim
from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.fitting.blim import answer_trials, fit_blim
from halfsplit_engine.kst.fitting.checks import standard_errors, unidentified_items
from halfsplit_engine.kst.fitting.em import Rates, estimate
from halfsplit_engine.kst.fitting.levels import OnDiagram, OverSkills, broad_mixture
from halfsplit_engine.kst.fitting.populations import FreeStates
from halfsplit_engine.kst.item_tree import item_tree_analysis
from halfsplit_engine.kst.prerequisites import Prerequisites
from halfsplit_engine.kst.priors import population_prior
from halfsplit_engine.kst.relations import space_of
from halfsplit_engine.kst.structure import StateList
from tests.engine.kst.oracles import random_alternatives

# Items are learned in pairs, which makes every rate identifiable.
PAIRS = np.repeat(np.tri(5, 4, -1, dtype=bool), 2, axis=1)


def answers(states, slip=0.1, guess=0.15, missing=0.0, seed=0):
    rng = np.random.default_rng(seed)
    scores = (rng.random(states.shape) < np.where(states, 1 - slip, guess)).astype(float)
    return np.where(rng.random(states.shape) < missing, np.nan, scores)


def people(count, states=PAIRS):
    return states[np.arange(count) % len(states)]


def codes(fit):
    return {(finding.code, finding.item) for finding in fit.findings}


def joint(scores, states, probabilities, slip, guess):
    """[person, state], straight from the model's definition."""
    right = np.where(states, 1 - slip, guess)
    chances = np.where(scores[:, None] == 1, right, np.where(scores[:, None] == 0, 1 - right, 1))
    return chances.prod(axis=2) * probabilities


@pytest.mark.parametrize("case", BLIM_FITS, ids=lambda case: f"{case[0]} {case[1]}")
def test_the_log_likelihood_is_that_of_pks_or_better(shared_data, case):
    theirs, ours = blim_beside_pks(shared_data / "kst", *case)
    assert ours.converged
    assert ours.log_likelihood > theirs["loglik"] - 0.01
    assert "item_miskeyed" not in {finding.code for finding in ours.findings}


def test_one_start_stops_at_a_lower_peak_on_real_answers_and_several_do_not(shared_data):
    given = read_answers((shared_data / "kst/probability_post_responses.csv").read_bytes())
    scores = given.right_wrong()
    candidates = sorted(item_tree_analysis(scores, given.items), key=lambda each: each.difference)
    structure = space_of(candidates[4].relation)
    one, usual, many = (fit_blim(structure, scores, starts=count) for count in (1, None, 40))
    assert one.converged
    assert usual.log_likelihood > one.log_likelihood + 0.25
    assert usual.log_likelihood == pytest.approx(many.log_likelihood, abs=0.01)
    assert (usual.rates.slip + usual.rates.guess < 1).all()
    assert fit_blim(structure, scores).log_likelihood == usual.log_likelihood


def test_with_missing_answers_the_rates_are_recovered_at_the_true_likelihood():
    slip, guess = np.linspace(0.03, 0.2, 8), np.linspace(0.3, 0.05, 8)
    scores = answers(people(8000), slip, guess, missing=0.4)
    fit = fit_blim(StateList(PAIRS), scores)
    plain = joint(scores, PAIRS, fit.prior.probabilities, fit.rates.slip, fit.rates.guess)
    assert fit.log_likelihood == pytest.approx(np.log(plain.sum(axis=1)).sum())
    assert fit.rates.slip == pytest.approx(slip, abs=0.04)
    assert fit.rates.guess == pytest.approx(guess, abs=0.04)
    assert fit.findings == []


@given(random_alternatives(most_items=7))
def test_the_pass_over_a_diagram_agrees_with_summing_over_its_states(alternatives):
    mixture = broad_mixture(Diagram(Prerequisites(alternatives)))
    listed, probabilities = mixture.diagram.list_states(mixture.prior().edge_weights)
    states, items = listed.matrix(), len(alternatives)
    scores, counts = answers(people(20, states), missing=0.3), np.arange(1.0, 21)
    evidence = answer_trials(scores, counts).evidence(Rates.usual(items), items)
    population = OnDiagram(mixture)
    found = population.posterior(population.start, evidence, counts)
    plain = joint(scores, states, probabilities, 0.1, 0.1)
    assert found.log_likelihood == pytest.approx(np.log(plain.sum(axis=1)))
    assert found.mastery == pytest.approx(plain @ states / plain.sum(axis=1)[:, None])
    # A map with one skill an item is the same model, worked out the other way.
    by_skills = OverSkills(mixture, np.eye(items, dtype=bool))
    assert by_skills.posterior(population.start, evidence, counts).tally == pytest.approx(
        found.tally
    )


def test_a_structure_too_large_to_list_is_fitted_on_its_diagram_with_its_prior():
    chains = Diagram(Prerequisites([[[item - 1]] if item % 4 else [] for item in range(28)]))
    rng = np.random.default_rng(1)
    truth = population_prior(chains, np.arange(28) % 4 + rng.normal(0, 0.7, 28), 2.5, 1.8, 0.8)
    states = np.array([truth.draw(rng) for _ in range(1000)])
    slip, guess = rng.uniform(0.03, 0.2, 28), rng.uniform(0.05, 0.35, 28)
    fit = fit_blim(chains, answers(states, slip, guess, missing=0.2))
    assert chains.state_count == 5**7
    assert fit.converged
    # The slip of a chain's last item, and the guess of its first, trade off against difficulty.
    place = np.arange(28) % 4
    firm = np.array([("not_identifiable", str(item + 1)) not in codes(fit) for item in range(28)])
    assert np.abs(fit.rates.slip - slip)[firm & (place < 3)].mean() < 0.035
    assert np.abs(fit.rates.guess - guess)[firm & (place > 0)].mean() < 0.035
    assert 20 < firm.sum() < 28
    assert np.abs(fit.prior.mastery - states.mean(axis=0)).mean() < 0.05


def test_a_small_sample_stays_near_the_current_rates_and_a_large_one_leaves_them():
    current = Blim(np.full(8, 0.05), np.full(8, 0.05))
    few, many = (
        fit_blim(StateList(PAIRS), answers(people(count), 0.2, 0.2), current=current)
        for count in (10, 5000)
    )
    assert few.rates.slip.mean() < 0.1
    assert many.rates.slip.mean() == pytest.approx(0.2, abs=0.02)
    assert ("too_few_people", None) in codes(few) - codes(many)


def test_a_fit_that_is_cut_short_says_so():
    fit = fit_blim(StateList(PAIRS), answers(people(500)), max_rounds=1)
    assert not fit.converged
    assert ("not_converged", None) in codes(fit)


@pytest.mark.parametrize("item", [0, 3, 7])
def test_an_item_with_a_reversed_key_is_the_only_one_called_miskeyed(item):
    scores = answers(people(600))
    scores[:, item] = 1 - scores[:, item]
    found = codes(fit_blim(StateList(PAIRS), scores))
    assert {name for code, name in found if code == "item_miskeyed"} == {str(item + 1)}


def test_an_item_that_grows_easier_with_ability_among_its_masters_misfits():
    fours = np.repeat(PAIRS, 2, axis=1)
    states = people(2000, fours)
    slip = np.full(states.shape, 0.1)
    slip[:, 0] = 0.5 - 0.03 * states.sum(axis=1)
    found = codes(fit_blim(StateList(fours), answers(states, slip)))
    assert {name for code, name in found if code == "item_misfit"} == {"1"}


def test_a_structure_that_lacks_true_states_leaves_dependent_pairs():
    states = people(2000).copy()
    states[:, 0] = states[:, 5]
    assert "local_dependence" in dict(codes(fit_blim(StateList(PAIRS), answers(states))))


def test_items_that_nobody_solved_or_answered_fit_and_are_named():
    scores = answers(people(300))
    scores[:, 6], scores[:, 7] = 0, np.nan
    fit = fit_blim(StateList(PAIRS), scores)
    assert {("item_no_variation", "7"), ("item_unanswered", "8")} <= codes(fit)
    assert (fit.rates.slip[7], fit.rates.guess[7]) == pytest.approx((0.1, 0.1))
    assert np.isfinite(fit.log_likelihood)


@pytest.mark.parametrize("seed", range(6))
def test_unidentifiable_items_are_those_that_a_numerical_jacobian_finds(seed):
    rng = np.random.default_rng(seed)
    states = np.unique(rng.random((4 + 3 * seed, 5)) < 0.5, axis=0)
    patterns = np.array(list(product([0.0, 1.0], repeat=5)))

    def probabilities(values):
        return joint(patterns, states, values[10:], values[:5], values[5:10]).sum(axis=1)

    jacobian = approx_fprime(rng.uniform(0.1, 0.3, 10 + len(states)), probabilities, 1e-3)
    _, sizes, directions = np.linalg.svd(jacobian)
    null = directions[np.count_nonzero(sizes > 1e-9) :, :10]
    expected = (np.abs(null) > 1e-5).any(axis=0).reshape(2, 5).any(axis=0)
    assert unidentified_items(states).tolist() == expected.tolist()


def test_the_ends_of_a_chain_are_reported_as_not_identifiable():
    chain = np.tri(6, 5, -1, dtype=bool)
    found = codes(fit_blim(StateList(chain), answers(people(900, chain))))
    assert found == {("not_identifiable", "1"), ("not_identifiable", "5")}


def test_standard_errors_match_the_spread_of_estimates_over_repeated_samples():
    estimates, errors = [], []
    for seed in range(60):
        states = PAIRS[np.random.default_rng([seed, 1]).integers(5, size=500)]
        trials = answer_trials(answers(states, seed=seed), np.ones(500))
        found = estimate(FreeStates(PAIRS), trials, Rates.usual(8), firmness=1, tolerance=1e-3)
        estimates.append(np.concatenate(found.rates))
        errors.append(np.concatenate(standard_errors(found, trials, found.scores(trials))))
    ratios = np.median(errors, axis=0) / np.std(estimates, axis=0)
    assert ratios.mean() == pytest.approx(1, abs=0.15)
    assert ratios == pytest.approx(1, abs=0.4)


def test_a_score_other_than_right_or_wrong_is_refused_with_its_place():
    with pytest.raises(Refused, match="Person 2 has 2 for item 1"):
        fit_blim(StateList([[0], [1]]), np.array([[1.0], [2.0]]))
