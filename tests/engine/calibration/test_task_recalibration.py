from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from scipy.special import logsumexp, ndtr

from halfsplit_engine.conditions.checks import local_dependence
from halfsplit_engine.conditions.fitting import ConditionFit
from halfsplit_engine.conditions.model import ConditionModel, Trial
from halfsplit_engine.conditions.posterior import Observation, Posterior
from halfsplit_engine.conditions.trials import Trials
from halfsplit_engine.contract.calibration import CalibrationRequest, SessionLog
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.instruments.registry import INSTRUMENTS, compile_definition
from halfsplit_engine.instruments.shared.recalibration import recalibrate
from halfsplit_engine.instruments.tasks.past_trials import TASKS, trials_in_results
from halfsplit_engine.kit.spreadsheets import write_csv
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take

TODAY = date(2030, 5, 4)


def default_of(definition):
    return compile_definition(definition).content.calibrations["default"]


@pytest.mark.parametrize("task", TASKS)
def test_a_few_sessions_are_scored_as_they_were_and_barely_move_the_task(task):
    definition = INSTRUMENTS[task].define("standard")
    form, sessions = compile_definition(definition), []
    for person in range(3):
        setup = Setup(seed=person, policy="adaptive", tutorial=False)
        session = Session(form, setup)
        take(session, form.simulate_taker("typical", np.random.default_rng(person)))
        sessions.append(SessionLog(setup=setup, result=session.result()))
    stored = sessions[0].result.result
    belief = Posterior.prior(form.models["default"])
    for trial, right in trials_in_results(task, [stored], "default").runs[0]:
        belief = belief.updated(Observation(trial, right))
    assert belief.estimate == pytest.approx(stored["estimate"], abs=0.002)

    result = recalibrate(CalibrationRequest(definition=definition, sessions=sessions, today=TODAY))
    old, new = default_of(definition), default_of(result.definition)
    assert result.can_be_published()
    assert "too_few_people" in {finding.code for finding in result.findings}
    assert new.ability.levels == old.ability.levels
    assert 0 < abs(new.ability.coefficients[0] - old.ability.coefficients[0]) < old.ability_sd / 2


def test_a_file_from_a_harder_version_is_learned_and_predicts_held_out_people_better():
    definition, rng = INSTRUMENTS["nback"].define("standard"), np.random.default_rng(0)
    old = default_of(definition)
    steeper = replace(old.ability, coefficients=(1.6, -1.1, 0.1))
    model = ConditionModel(replace(old, ability=steeper, ability_sd=0.6))
    trials = [Trial(level, at < 8) for level in (1, 2, 3, 4) for at in range(25)]
    predictor, rows = model.predictor(trials), [["person", "condition", "target", "correct"]]
    for person in range(150):
        right = rng.random(100) < predictor.probability(model.draw_effects(rng))
        rows += [
            [person, t.level, int(t.target), int(r)] for t, r in zip(trials, right, strict=True)
        ]
    request = CalibrationRequest(definition=definition, answers_file=write_csv(rows), today=TODAY)
    result = recalibrate(request)

    for item in result.items:
        sensitivity = item.parameters[0]
        assert sensitivity.old == pytest.approx(old.ability(int(item.id)))
        assert abs(sensitivity.new - steeper(int(item.id))) < 3 * sensitivity.standard_error < 0.3
    assert result.findings == []
    assert result.replay.new.log_loss < result.replay.old.log_loss
    assert result.replay.new.mean_length <= result.replay.available_length == 100

    scoring, evidence = ConditionModel(default_of(result.definition)), 0.0
    for begin in range(1, len(rows), 100):
        answers = zip(trials, (row[3] for row in rows[begin : begin + 100]), strict=True)
        evidence += logsumexp(scoring.log_prior + sum(scoring.log_likelihood(*a) for a in answers))
    assert result.fit.log_likelihood == pytest.approx(evidence, abs=0.02)


def test_a_file_in_other_units_is_refused():
    file = b"person,condition,target,correct\np,0.05,1,1\n"
    request = CalibrationRequest(
        definition=INSTRUMENTS["cpt"].define("standard"), answers_file=file, today=TODAY
    )
    with pytest.raises(Refused, match=r"from 50 to 400, not 0\.05"):
        recalibrate(request)


def simulated_trials(rng, level_sd=0.0, people=200):
    """With `level_sd`, a person is better at some levels than others, which the model denies."""
    effects = rng.normal(0, 0.7, (people, 1)) + rng.normal(0, level_sd, (people, 2))
    right = rng.random((people, 2, 8)) < ndtr(effects + np.array([0.8, 0.1]))[..., None]
    return Trials([[(Trial(at), x) for at in (0, 1) for x in each[at]] for each in right])


def test_q3_tells_dependent_trials_from_independent_ones():
    rng = np.random.default_rng(0)
    sound, uneven = (local_dependence(ConditionFit(simulated_trials(rng, sd))) for sd in (0, 0.8))
    assert (sound.p_value > 0.05, uneven.p_value) == (True, 0.01)
    assert sound.flagged_share < 0.1 < uneven.flagged_share


def test_q3_is_the_correlation_of_residuals():
    fit = ConditionFit(trials := simulated_trials(np.random.default_rng(1), 0.5))
    [means], [sd], grid = fit.means(fit.values), fit.spread(fit.values), np.linspace(-6, 6, 241)
    right, offsets = trials.right.reshape(200, 16), np.repeat(means, 8)
    chances = ndtr(offsets[:, None] + sd * grid)
    weights = np.where(right[..., None], chances, 1 - chances).prod(axis=1) * np.exp(-(grid**2) / 2)
    residuals = right - ndtr(offsets + sd * (weights @ grid / weights.sum(axis=1))[:, None])
    q3 = np.corrcoef(residuals.T)[np.triu_indices(16, 1)]
    assert local_dependence(fit).median == pytest.approx(np.median(np.abs(q3)), abs=1e-4)


def test_standard_errors_match_the_spread_of_estimates_over_many_samples():
    rng = np.random.default_rng(2)
    fits = [ConditionFit(simulated_trials(rng, people=80)) for _ in range(60)]
    estimates = [[*fit.means(fit.values)[0], *fit.spread(fit.values)] for fit in fits]
    errors = [[*fit.errors(fit.means)[0], *fit.errors(fit.spread)] for fit in fits]
    assert np.mean(errors, axis=0) == pytest.approx(np.std(estimates, axis=0), rel=0.25)
