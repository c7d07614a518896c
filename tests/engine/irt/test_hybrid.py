import numpy as np
import pytest
from scipy.special import expit

from halfsplit_engine.irt.answers import Answers
from halfsplit_engine.irt.estimation import Answer, Prior, Scoring
from halfsplit_engine.irt.hybrid.baselines import Calibration
from halfsplit_engine.irt.hybrid.cohort import HybridCohort
from halfsplit_engine.irt.hybrid.held_out import OrderNeeded, train
from halfsplit_engine.irt.hybrid.network import Evidence, Network
from halfsplit_engine.irt.hybrid.policy import Hybrid
from halfsplit_engine.irt.items import Logistic
from halfsplit_engine.irt.simulation import simulate

DIFFICULTY = np.linspace(-1.5, 1.5, 8)


def _network(noise=0.3):
    rng = np.random.default_rng(0)
    network = Network.untrained(DIFFICULTY, 1.3, rng)
    for layer in network.weights.values():
        layer += rng.normal(0, noise, layer.shape)
    return network


def _adaptive_log(people):
    rng = np.random.default_rng(1)
    scoring = Scoring(Logistic(np.linspace(-2.5, 2.5, 40)))
    return simulate(scoring, rng.normal(size=people), rng, length=14)


def _as_people(items, scores):
    rows = zip(items.tolist(), scores.tolist(), strict=True)
    return Answers.from_people([{f"q{i}": s for i, s in zip(*row, strict=True)} for row in rows])


def test_on_the_real_fraction_data_it_cuts_held_out_log_loss_by_0_015(shared_data):
    table = np.loadtxt(shared_data / "irt" / "fraction_responses.csv", delimiter=",", skiprows=1)
    trained = train(Answers.from_table(table))
    found = trained.comparison
    assert (trained.verdict, found.people, found.answers_seen) == ("beats_rasch", 536, 5)
    assert found.rasch - found.hybrid >= 0.015
    assert found.hybrid < found.two_pl < found.rasch < 0.41


def test_it_is_not_enabled_by_adaptive_logs_of_people_who_follow_rasch():
    log = _adaptive_log(400)
    trained = train(_as_people(log.items, log.scores))
    assert (trained.verdict, trained.network) == ("no_clear_gain", None)
    assert (trained.comparison.predicted, trained.comparison.choice_gain) == ("next_answers", None)


def test_it_is_enabled_by_logs_of_people_with_two_separate_skills():
    rng = np.random.default_rng(2)
    items = np.argsort(rng.random((400, 16)), axis=1)[:, :12]
    skill = np.take_along_axis(rng.normal(0, 2.5, (400, 2)), items % 2, axis=1)
    trained = train(_as_people(items, rng.random(items.shape) < expit(skill)))
    assert trained.verdict == "beats_rasch"
    assert trained.comparison.gain > 0.05


def test_adaptive_answers_without_their_order_are_refused():
    log, table = _adaptive_log(200), np.full((200, 40), np.nan)
    np.put_along_axis(table, log.items, log.scores, axis=1)
    with pytest.raises(OrderNeeded):
        train(Answers.from_table(table))


@pytest.mark.parametrize("shape", [(0, 0), (99, 20), (500, 7)])
def test_too_few_answers_give_a_verdict_and_no_network(shape):
    trained = train(Answers.from_table(np.random.default_rng(3).integers(2, size=shape)))
    assert (trained.verdict, trained.comparison, trained.network) == ("too_few_people", None, None)


def test_backpropagation_matches_finite_differences():
    network, rng = _network(), np.random.default_rng(4)
    evidence = Evidence(rng.integers(-1, 2, (5, 8)) * 1.0, rng.normal(size=5), rng.random(5))
    by_logit = rng.normal(size=(5, 8))
    gradient = network.gradient(network.forward(evidence), by_logit)
    for name, layer in network.weights.items():
        nudge, before = rng.normal(0, 1e-7, layer.shape), network.forward(evidence).logits
        layer += nudge
        change = ((network.forward(evidence).logits - before) * by_logit).sum()
        assert change == pytest.approx((gradient[name] * nudge).sum(), rel=1e-3)


def test_a_session_predicts_what_the_held_out_comparison_measured():
    network, difficulty = _network(), np.append(DIFFICULTY, 0.5)
    hybrid = Hybrid(network, difficulty, np.arange(8))
    cohort = HybridCohort(network, Calibration(Logistic(difficulty), Prior(sd=1.3)), 1)
    ability = hybrid.start()
    for item, score in (3, 1), (8, 0), (6, 0), (0, 1):
        ability = hybrid.score(ability, Answer(item, score))
        cohort.reveal(np.array([item]), np.array([2.0 * score - 1]))
    assert expit(ability.forward.logits) == pytest.approx(cohort.predictions(), abs=1e-4)


def test_weights_adapt_toward_the_answer_for_that_session_only():
    network = _network()
    stored = {name: layer.copy() for name, layer in network.weights.items()}
    hybrid = Hybrid(network, DIFFICULTY, np.arange(8))
    start = hybrid.start()
    after = hybrid.score(start, Answer(2, 1))
    adapted = network.forward(start.evidence, after.adaptation).logits
    assert adapted[0, 2] > start.forward.logits[0, 2]
    assert not hybrid.start().adaptation.any()
    assert all((network.weights[name] == layer).all() for name, layer in stored.items())


def test_even_a_wild_network_never_raises_the_estimate_on_a_wrong_answer():
    hybrid, rng = Hybrid(_network(noise=1), DIFFICULTY, np.arange(8)), np.random.default_rng(5)
    for _ in range(10):
        ability = hybrid.start()
        for item, score in zip(rng.permutation(8), rng.integers(2, size=8), strict=True):
            before, ability = ability, hybrid.score(ability, Answer(item, score))
            assert (ability.estimate - before.estimate) * (2 * score - 1) >= 0


def test_losing_questions_leaves_the_predictions_for_the_others_as_they_were():
    network, kept = _network(), np.array([1, 4, 5])
    signs, rest = np.zeros((1, 8)), (np.array([0.3]), np.array([0.8]))
    signs[0, 4] = 1
    whole = network.forward(Evidence(signs, *rest)).logits[:, kept]
    assert network.restricted(kept).forward(
        Evidence(signs[:, kept], *rest)
    ).logits == pytest.approx(whole)
