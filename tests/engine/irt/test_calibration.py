import numpy as np
import pytest
from scipy.special import logsumexp

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.irt import fitting
from halfsplit_engine.irt.answers import Answers
from halfsplit_engine.irt.estimation import Scoring
from halfsplit_engine.irt.fitting import ItemFit
from halfsplit_engine.irt.item_fit import check_items, fit_findings, item_findings
from halfsplit_engine.irt.items import Graded, Logistic, PartialCredit
from halfsplit_engine.irt.parameters import Layout
from halfsplit_engine.irt.shrinkage import Current
from halfsplit_engine.irt.simulation import simulate
from halfsplit_engine.marginal import derivatives

STEPS = [[-1, 0.2, 1.1], [-0.5, 0.8], [0.3], [-1.2, -0.1, 0.9], [0, 1]]
SLOPES = [1.2, 0.9, 1.6, 1.4, 1.1]


def scores_of(bank, abilities, rng, missing=0.0):
    chances = bank.probabilities(np.arange(len(bank)), abilities[:, None]).cumsum(axis=-1)
    table = (rng.random((*chances.shape[:2], 1)) > chances).sum(axis=-1).astype(float)
    return np.where(rng.random(table.shape) < missing, np.nan, table)


def adaptive_scores(bank, people, rng):
    table = scores_of(bank, rng.normal(size=people), rng)
    scoring, asked = Scoring(bank), np.zeros(table.shape, bool)
    curves = np.zeros((1, people, len(scoring.prior.grid)))
    for _ in range(12):
        theta = scoring.prior.posterior(curves[0]) @ scoring.prior.grid
        merit = scoring.bank.information(np.arange(len(bank)), theta[:, None])
        items = (merit * rng.random(merit.shape) * ~asked).argmax(axis=1)
        asked[np.arange(people), items] = True
        curves += scoring.curves(items[:, None], table[np.arange(people), items, None].astype(int))
    return np.where(asked, table, np.nan)


def findings(fit):
    return {
        (each.code, each.item) for each in fit_findings(fit) + item_findings(fit, check_items(fit))
    }


def current(bank, doubt=0.3):
    return Current(bank, np.full(len(bank), doubt), np.ones(len(bank), bool))


@pytest.mark.parametrize("model", ["3pl", "graded", "gpcm"])
def test_estimates_and_errors_are_those_of_a_likelihood_written_out_from_the_item_banks(model):
    rng, tops = np.random.default_rng(2), np.cumsum([len(row) for row in STEPS])

    def bank_at(values):
        if model == "3pl":
            return Logistic(values[5:10], values[:5], values[10:])
        steps = np.split(values[5:], tops[:-1])
        return (Graded if model == "graded" else PartialCredit)(steps, values[:5])

    def flat(values):
        steps = values.steps[np.isfinite(fit.values.steps)]
        return np.concatenate([values.discrimination, steps, values.guess[: 5 * (model == "3pl")]])

    if model == "3pl":
        truth, people = np.array([2.5] * 5 + [0, 0.3, 0.5, 0.7, 1] + [0.25] * 5), 8000
    else:
        truth, people = np.concatenate([SLOPES, *STEPS]), 600
    table = scores_of(bank_at(truth), rng.normal(size=people), rng, missing=0.15)
    fit = ItemFit(Answers.from_table(table, top_score=3), model)
    patterns, counts = np.unique(
        np.nan_to_num(table, nan=-1).astype(int), axis=0, return_counts=True
    )
    nodes, weights = np.polynomial.hermite_e.hermegauss(60)

    def log_likelihood(values):
        chances = bank_at(values).probabilities(np.arange(5)[:, None], nodes)
        each = np.where(patterns[..., None] < 0, 1, chances[np.arange(5), :, patterns])
        return counts @ logsumexp(np.log(each).sum(axis=1), axis=1, b=weights / weights.sum())

    best, shifts = flat(fit.values), 1e-3 * np.eye(len(truth))
    ups = np.array([log_likelihood(best + shift) for shift in shifts])
    downs = np.array([log_likelihood(best - shift) for shift in shifts])
    peak, hessian = log_likelihood(best), np.zeros_like(shifts)
    for i, j in zip(*np.triu_indices(len(best)), strict=True):
        both = sum(log_likelihood(best + sign * (shifts[i] + shifts[j])) for sign in (1, -1))
        alone = ups[i] + downs[i] + ups[j] + downs[j]
        hessian[i, j] = hessian[j, i] = (both - alone + 2 * peak) / 2e-6
    assert fit.log_likelihood == pytest.approx(peak, abs=0.01)
    assert max(ups.max(), downs.max()) < peak + 1e-5
    errors = np.sqrt(np.diag(np.linalg.inv(-hessian)))
    assert flat(fit.errors.items) == pytest.approx(errors, rel=0.01)
    assert np.abs((best - truth) / errors).max() < 3.5


@pytest.fixture(scope="module")
def adaptive():
    rng = np.random.default_rng(0)
    bank = Logistic(np.linspace(-2, 2, 40), rng.uniform(1, 1.8, 40))
    table = adaptive_scores(bank, 1500, rng)
    return bank, table, np.isfinite(table).sum(axis=0) >= 100


def test_adaptive_answers_give_honest_errors_and_no_false_alarm(adaptive):
    bank, table, often_asked = adaptive
    fit = ItemFit(Answers.from_table(table), "2pl")
    misses = np.array(
        [
            (fit.values.difficulty - bank.difficulty) / fit.errors.items.difficulty,
            (fit.values.discrimination - bank.discrimination) / fit.errors.items.discrimination,
        ]
    )
    assert 0.7 < np.sqrt(np.mean(misses[:, often_asked] ** 2)) < 1.3
    assert not any(often_asked[int(item) - 1] for _, item in findings(fit))


def test_errors_of_a_bank_taken_in_groups_are_close_to_those_of_the_whole(adaptive, monkeypatch):
    whole = ItemFit(Answers.from_table(adaptive[1]), "2pl").errors.items.discrimination
    monkeypatch.setattr(fitting, "_ITEMS_AT_ONCE", 15)
    monkeypatch.setattr(fitting, "_ITEMS_A_GROUP", 15)
    grouped = ItemFit(Answers.from_table(adaptive[1]), "2pl").errors.items.discrimination
    ratios = (grouped / whole)[adaptive[2]]
    assert 0.9 < ratios.min() < ratios.max() < 1


def test_difficulties_are_recovered_from_what_adaptive_tests_leave():
    rng = np.random.default_rng(0)
    bank = Logistic(np.linspace(-2, 2, 40))
    log = simulate(Scoring(bank), rng.normal(size=1500), rng, length=12)
    table = np.full((1500, 40), np.nan)
    np.put_along_axis(table, log.items, log.scores, axis=1)
    fit = ItemFit(Answers.from_table(table), "rasch")
    assert np.sqrt(np.mean((fit.values.difficulty - bank.difficulty) ** 2)) < 0.2
    assert fit.sd == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("model", ["rasch", "2pl", "3pl"])
def test_a_wrong_key_and_an_item_that_does_not_rise_steadily_are_named(model):
    rng = np.random.default_rng(3)
    abilities = rng.normal(size=1500)
    table = scores_of(Logistic(np.linspace(-1.5, 1.5, 24), 1.3), abilities, rng, missing=0.2)
    table[:, 4] = 1 - table[:, 4]
    table[:, 9] = rng.random(1500) < np.where(np.abs(abilities - 0.4) < 0.9, 0.85, 0.2)
    found = findings(ItemFit(Answers.from_table(table), model))
    assert {item for code, item in found if code == "item_miskeyed"} == {"5"}
    assert ("item_misfit", "10") in found


def test_sound_items_are_seldom_said_to_misfit():
    alarms = 0
    for rng in map(np.random.default_rng, range(30)):
        bank = Logistic(rng.normal(size=40), rng.lognormal(0.2, 0.3, 40))
        fit = ItemFit(Answers.from_table(scores_of(bank, rng.normal(size=600), rng)), "2pl")
        alarms += any(code == "item_misfit" for code, _ in findings(fit))
    assert alarms <= 5


@pytest.mark.parametrize("anchored", [False, True])
def test_the_derivatives_of_right_or_wrong_items_are_the_numerical_ones(anchored):
    rng, nodes = np.random.default_rng(0), np.linspace(-6, 6, 13)
    layout = Layout("3pl", np.ones(4, int), anchored, slip=np.array([0, 0.1, 0, 0.05]))
    table = rng.uniform(0.2, 0.8, (4, 5))
    numerical = derivatives(lambda moved: layout.log_probabilities(moved, nodes), table)
    found = layout.right_or_wrong_slopes(table, nodes, np.arange(5))
    assert found == pytest.approx(numerical.swapaxes(0, 1), abs=1e-7)


def test_two_items_cannot_identify_the_2pl_and_say_so():
    rng = np.random.default_rng(1)
    table = scores_of(Logistic([0, 0.5], 1.5), rng.normal(size=400), rng)
    fit = ItemFit(Answers.from_table(table), "2pl")
    assert ("not_identifiable", None) in findings(fit)
    assert np.isnan(fit.errors.items.discrimination).all()
    assert findings(ItemFit(Answers.from_table(table), "rasch")) == set()


@pytest.mark.parametrize("seed", range(12))
def test_parameters_that_no_sample_could_determine_get_no_standard_error(seed):
    rng = np.random.default_rng(seed)
    bank = Logistic(rng.normal(0, 0.8, 10), rng.uniform(0.8, 2, 10))
    table = scores_of(bank, rng.normal(size=600), rng).astype(float)
    assert ("not_identifiable", None) in findings(ItemFit(Answers.from_table(table[:, :3]), "3pl"))

    table[:300, 8:] = table[300:, :8] = np.nan  # nobody answers the last two beside the others
    errors = ItemFit(Answers.from_table(table), "2pl").errors
    assert errors.undetermined.tolist() == [False] * 8 + [True] * 2


def test_a_fit_that_is_cut_short_says_so(adaptive, monkeypatch):
    monkeypatch.setattr("halfsplit_engine.marginal._ROUNDS", 1)
    monkeypatch.setattr("halfsplit_engine.marginal._ITERATIONS_A_ROUND", 3)
    assert ("not_converged", None) in findings(ItemFit(Answers.from_table(adaptive[1]), "2pl"))


def test_a_small_sample_stays_nearer_the_current_values_than_its_own_answers_would():
    rng = np.random.default_rng(4)
    bank = Logistic(np.linspace(-1.5, 1.5, 20))
    answers = Answers.from_table(scores_of(bank, rng.normal(size=15), rng))
    shrunk, plain = ItemFit(answers, "rasch", current(bank)), ItemFit(answers, "rasch")
    miss = [np.std(fit.values.difficulty - bank.difficulty) for fit in (shrunk, plain)]
    assert 0 < miss[0] < miss[1] / 3
    assert ("too_few_people", None) in findings(shrunk)


@pytest.mark.parametrize(
    ("model", "bank"),
    [
        ("rasch", Logistic(np.linspace(-1, 2, 15))),
        ("2pl", Logistic(np.linspace(-1, 2, 15), np.tile(SLOPES, 3))),
        ("3pl", Logistic(np.linspace(-1, 2, 15), np.tile(SLOPES, 3), 0.2, 0.05)),
        ("graded", Graded(STEPS * 3, SLOPES * 3)),
        ("gpcm", PartialCredit(STEPS * 3, SLOPES * 3)),
    ],
)
def test_an_able_and_varied_sample_leaves_the_scale_where_it_was(model, bank):
    rng = np.random.default_rng(5)
    table = scores_of(bank, rng.normal(0.8, 1.4, 1500), rng)
    fit = ItemFit(Answers.from_table(table, top_score=3), model, current(bank))
    assert fit.converged
    assert (fit.mean, fit.sd) == pytest.approx((0.8, 1.4), abs=0.15)
    assert fit.values.difficulty == pytest.approx(bank.difficulty, abs=0.3)
    assert np.log(fit.values.discrimination / bank.discrimination).mean() == pytest.approx(
        0, abs=0.01
    )


def test_a_score_that_the_model_lacks_is_named():
    with pytest.raises(Refused, match="Person 2 has 2 for item b"):
        Answers.from_table([[0, 1], [1, 2]], ["a", "b"])
