from dataclasses import replace

import numpy as np
import pytest

from halfsplit_engine.adaptive import Assessment, Unasked, never
from halfsplit_engine.irt import selection
from halfsplit_engine.irt.estimation import Prior, Scoring
from halfsplit_engine.irt.items import Logistic
from halfsplit_engine.irt.policies import adaptive_test, administer
from halfsplit_engine.irt.pools import TopicBalance
from halfsplit_engine.irt.selection import ByMerit, Progressive, Randomesque
from halfsplit_engine.irt.simulation import NOT_ASKED, draw_scores, simulate
from halfsplit_engine.irt.stopping import Deadline, Decision, FirstOf, Length, Precision
from tests.engine.irt.banks import METHODS, MODELS, random_bank, textbook, textbook_information

RULES = [selection.information, selection.posterior_information, selection.variance_reduction]
EXPOSURES = [selection.best, Randomesque(), Progressive(10)]
GRID = np.linspace(-7, 7, 1401)


def _person(bank, theta=0.3, seed=0):
    return draw_scores(bank, np.arange(len(bank)), theta, np.random.default_rng(seed)).item


def _variance(weights):
    return np.average((GRID - np.average(GRID, weights=weights)) ** 2, weights=weights)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("answered", [0, 1, 12])
def test_every_rule_agrees_with_brute_force(model, answered):
    bank = random_bank(model, 25, np.random.default_rng(answered))
    scores, candidates = list(map(_person(bank), range(answered))), np.arange(answered, 25)
    ability = Scoring(bank).of(range(answered), scores)
    posterior = np.exp(-(GRID**2) / 2)
    for item, score in enumerate(scores):
        posterior *= textbook(bank, item, GRID)[score]
    posterior /= posterior.sum()

    def variance_left(item):
        return sum(p @ posterior * _variance(p * posterior) for p in textbook(bank, item, GRID))

    by_hand = [
        lambda item: textbook_information(bank, item, ability.estimate),
        lambda item: textbook_information(bank, item, GRID) @ posterior,
        lambda item: _variance(posterior) - variance_left(item),
    ]
    for rule, merit in zip(RULES, by_hand, strict=True):
        expected = np.array([merit(item) for item in candidates])
        assert rule(bank, ability, candidates) == pytest.approx(expected, rel=1e-3)
        chosen = ByMerit(bank, rule)(ability, candidates, np.random.default_rng(0))
        assert chosen == candidates[expected.argmax()]


@pytest.mark.parametrize("rule", RULES)
def test_a_steeper_item_beats_a_nearer_one(rule):
    bank = Logistic([0, 0.4], [0.6, 2])
    assert ByMerit(bank, rule)(Scoring(bank).start(), np.arange(2), np.random.default_rng(0)) == 1


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("method", METHODS)
def test_no_item_comes_twice_and_an_exhausted_pool_ends_cleanly(model, method):
    bank = random_bank(model, 7, np.random.default_rng(1))
    for rule, exposure in zip(RULES, EXPOSURES, strict=True):
        policy = replace(
            adaptive_test(Scoring(bank, method), never),
            pool=TopicBalance(Unasked(7), np.arange(7) % 3, np.array([5.0, 1, 1])),
            select=ByMerit(bank, rule, exposure),
        )
        taken = administer(policy, _person(bank))
        assert sorted(taken.asked) == list(range(7))
        assert taken.stop_reason() == "pool_exhausted"


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("exposure", EXPOSURES)
def test_ties_are_drawn_by_lot_and_a_seed_replays(rule, exposure):
    bank = Logistic(np.zeros(12))
    policy = replace(adaptive_test(Scoring(bank), Length(6)), select=ByMerit(bank, rule, exposure))
    first, again, other = (administer(policy, _person(bank), seed).asked for seed in (1, 1, 2))
    assert first == again != other
    assert {Assessment(policy, seed).choose() for seed in range(80)} == set(range(12))


def test_topics_get_their_shares_however_uninformative_their_items():
    topics = np.arange(120) % 4
    bank = Logistic(np.zeros(120), np.where(topics == 0, 0.3, 2))
    pool = TopicBalance(Unasked(120), topics, np.array([5.0, 3, 2, 0]))
    policy = replace(adaptive_test(Scoring(bank), Length(20)), pool=pool)
    asked = administer(policy, _person(bank)).asked
    assert np.bincount(topics[asked], minlength=4).tolist() == [10, 6, 4, 0]
    assert np.bincount(topics[asked[:10]]).tolist() == [5, 3, 2]


def test_randomesque_draws_evenly_among_the_best_even_above_a_crowd_of_ties():
    merit, rng = np.array([0.9, 0.8, 0.7] + [0.1] * 60), np.random.default_rng(0)
    counts = np.bincount([Randomesque(4)(merit, 0, rng) for _ in range(2000)])
    assert [*counts[:3], counts[3:].sum()] == pytest.approx([500] * 4, abs=70)


@pytest.mark.parametrize("exposure", EXPOSURES[1:])
def test_exposure_control_spreads_the_items(exposure):
    bank = random_bank("2pl", 100, np.random.default_rng(2))

    def highest_exposure(control):
        select = ByMerit(bank, exposure=control)
        policy = replace(adaptive_test(Scoring(bank), Length(3)), select=select)
        asked = [administer(policy, _person(bank, seed=n), n).asked for n in range(100)]
        return np.bincount(np.ravel(asked)).max() / 100

    assert highest_exposure(selection.best) == 1
    assert highest_exposure(exposure) < 0.6


def test_each_stop_rule_fires_at_the_first_moment_that_it_holds():
    bank = Logistic(np.linspace(-3, 3, 200))
    scoring, person = Scoring(bank), _person(bank, 1.5)

    def last_two(stop, reason):
        taken = administer(adaptive_test(scoring, FirstOf(stop, Length(150))), person)
        assert taken.stop_reason() == reason
        return scoring.of(taken.asked[:-1], taken.belief.scores[:-1]), taken.belief

    before, after = last_two(Precision(0.4), "precision")
    assert before.standard_error > 0.4 >= after.standard_error
    before, after = last_two(Decision(0.0), "decision")
    assert before.interval()[0] <= 0 < after.interval()[0]
    assert len(last_two(Precision(1.5, min_answers=4), "precision")[1].items) == 4
    assert len(last_two(Precision(0.01), "length")[1].items) == 150
    assert [Deadline(60, lambda t=t: t)(after, []) for t in (59, 60)] == [None, "time"]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("method", METHODS)
def test_simulating_people_together_equals_testing_them_one_by_one(model, method):
    rng = np.random.default_rng(3)
    scoring = Scoring(random_bank(model, 30, rng), method)
    together = simulate(scoring, [-1.5, 0, 2], rng, length=8, precision=0.5)
    policy = adaptive_test(scoring, FirstOf(Precision(0.5), Length(8)))
    for person, items in enumerate(together.items.tolist()):
        scores = dict(zip(items, together.scores[person], strict=True))
        alone = administer(policy, scores.__getitem__)
        assert alone.asked == [item for item in items if item != NOT_ASKED]
        assert alone.belief.estimate == pytest.approx(together.estimates[person])
        assert alone.belief.standard_error == pytest.approx(together.standard_errors[person])


@pytest.mark.parametrize(
    ("slope", "length", "sd"), [(0.3, 3, 1), (1, 200, 1), (9, 2, 3), (2, 5, 0.1)]
)
def test_a_simulation_loses_no_digits_to_its_grid(slope, length, sd):
    rng = np.random.default_rng(5)
    scoring = Scoring(Logistic(rng.normal(size=200), slope), prior=Prior(0.4, sd))
    found = simulate(scoring, [-2, 0.3, 4], rng, length)
    for person, answers in enumerate(zip(found.items, found.scores, strict=True)):
        alone = scoring.of(*answers)
        assert found.estimates[person] == pytest.approx(alone.estimate, abs=1e-6)
        assert found.standard_errors[person] == pytest.approx(alone.standard_error, abs=1e-6)


@pytest.mark.parametrize("model", MODELS)
def test_95_percent_intervals_cover_95_percent_of_simulated_people(model):
    rng = np.random.default_rng(4)
    truth = rng.normal(size=600)
    found = simulate(Scoring(random_bank(model, 40, rng)), truth, rng, length=8)
    covered = np.abs(found.estimates - truth) <= 1.96 * found.standard_errors
    assert covered.mean() == pytest.approx(0.95, abs=0.025)
