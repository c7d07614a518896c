"""A short, seeded run of `benchmarks.conditions_coverage`, and the mathematics behind it."""

from functools import reduce

import numpy as np
import pytest
from scipy.stats import norm

from benchmarks.conditions_coverage import (
    bounds,
    coverage,
    hardest_share,
    laboratory,
    real_halves,
    retested,
    rmse,
    speeds,
)
from halfsplit_engine.conditions.model import Trial
from halfsplit_engine.conditions.posterior import Observation, Posterior
from halfsplit_engine.sessions.session import Session
from tests.engine.instruments.release_0_1 import old_form
from tests.engine.instruments.tasks.sitting import TASKS, Guesser, Sitting, form_of


@pytest.mark.parametrize("right", [0, 17, 24, 40])
def test_the_interval_and_the_bound_are_quantiles_of_the_posterior(right):
    form, trial = form_of("flanker"), Trial(3, guess=0.5)
    answers = [Observation(trial, place < right, 0.5) for place in range(40)]
    belief = reduce(Posterior.updated, answers, Posterior.prior(form.models["default"]))
    calibration, z = form.content.calibrations["default"], np.linspace(-10, 8, 36_001)
    known = norm.cdf(calibration.ability(3) + calibration.ability_sd * z)
    likelihood = (1 + known) ** right * (1 - known) ** (40 - right)

    def quantiles(prior, shares):
        below = np.cumsum(prior * likelihood)
        found = np.interp(shares, below / below[-1], z)
        return calibration.ability.coefficients[0] + calibration.ability_sd * found

    parts = form.content.estimation.priors.interval
    wide = sum(part.share * norm.pdf(z, part.mean, part.sd) for part in parts)
    assert belief.interval == pytest.approx(quantiles(wide, [0.025, 0.975]), abs=0.03)
    assert belief.upper_bound == pytest.approx(quantiles(norm.pdf(z), 0.975), abs=0.01)


@pytest.mark.parametrize("name", TASKS)
def test_intervals_hold_at_both_ends_of_the_range(name):
    lab = laboratory(name)
    # Together, since 60 people at one end cannot tell 95% from 90%.
    assert np.mean([coverage(lab, 60, ability) for ability in (-3, 1.5)]) >= 0.9


def test_the_rules_of_0_1_fail_that_check():
    assert coverage(laboratory("sopt", form=old_form), 30, -3) < 0.5


@pytest.mark.parametrize("name", TASKS)
@pytest.mark.slow
def test_typical_people_are_measured_nearly_as_well_as_in_0_1(name):
    now, before = (rmse(laboratory(name, form=form), 400) for form in (form_of, old_form))
    assert now <= (1.2 if name == "sopt" else 1.05) * before


@pytest.mark.parametrize(
    ("name", "kind"), [("flanker", "unsteady"), ("sternberg", "tiring"), ("sopt", "lapsing")]
)
def test_people_who_break_the_model_are_covered_and_seldom_called_changed(name, kind):
    covered, changed = retested(laboratory(name, kind), 60)
    assert covered >= 0.9
    assert changed <= 0.075


@pytest.mark.parametrize("name", ["cpt", "nback"])
def test_the_halves_of_real_people_s_runs_are_seldom_called_changed(shared_data, name):
    people, _, changed = real_halves(name, shared_data, 120)
    assert people > 90
    assert changed <= 0.075


def test_speed_holds_for_skewed_times_that_come_in_spells():
    covered, changed = speeds(laboratory("flanker"), 80)
    assert covered >= 0.9
    assert changed <= 0.075


def test_the_bound_of_a_run_at_chance_holds():
    at_chance, held = bounds(laboratory("sopt"), 100)
    assert at_chance > 0.2
    assert held >= 0.95


def test_only_a_whole_run_whose_one_fault_is_chance_gets_a_bound():
    guessed = Sitting("cpt", "adaptive").simulate(kind=Guesser)
    outcome = guessed.session.result()
    assert not outcome.score.usable and not outcome.speed.usable
    assert outcome.score.value < outcome.score.at_most < 1
    assert Session(guessed.form, guessed.setup, guessed.log[:10]).result().score.at_most is None
    silent = Sitting("cpt")
    silent.every_block(lambda block: [None] * len(block.trials))
    assert silent.session.result().score.at_most is None
    assert Sitting("cpt").simulate().session.result().score.at_most is None


@pytest.mark.parametrize("name", TASKS)
def test_an_adaptive_task_starts_in_its_easier_half_and_spares_those_who_struggle(name):
    lab = laboratory(name, policy="adaptive")
    ease = [lab.model.calibration.ability(level) for level in lab.form.content.adaptive_levels]
    first = Sitting(name, "adaptive").key.level
    assert lab.model.calibration.ability(first) >= (min(ease) + max(ease)) / 2
    assert hardest_share(lab, 20, ability=-1.5) <= 0.2


def test_someone_who_makes_no_error_still_reaches_the_hardest_level():
    sitting = Sitting("cpt", "adaptive")
    sitting.every_block()
    assert sitting.levels()[:3] == [200, 50, 50]
    assert sitting.result.records[0].reason == "opening"
