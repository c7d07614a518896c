import numpy as np
import pytest

from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import simulated_log


def sitting(name, form=0, policy=None, steps=None, **options):
    instrument = INSTRUMENTS[name]
    definition = instrument.define(instrument.simulated_forms[form])
    setup = Setup(seed=1, policy=policy or instrument.policies[0], tutorial=False, options=options)
    log = [] if steps == 0 else simulated_log(definition, setup, instrument.populations[0], 2)
    return Session(instrument.compile(definition), setup, log[:steps]).result()


@pytest.mark.parametrize("name", sorted(INSTRUMENTS.keys() - {"training", "questionnaire"}))
def test_a_completed_session_has_a_usable_score_inside_its_interval(name):
    score = sitting(name).score
    assert score.usable
    if score.measure == "rating":
        assert score.standard_error is None
    else:
        assert score.interval[0] <= score.value <= score.interval[1]
        assert score.standard_error > 0


@pytest.mark.parametrize("name", ["tower", "matrices", "quiz", "flanker"])
def test_a_partial_session_names_its_scale_but_may_not_be_used(name):
    whole = sitting(name).score
    for steps in (0, 3):
        score = sitting(name, steps=steps).score
        assert (score.usable, score.scale) == (False, whole.scale)


@pytest.mark.parametrize("name", ["tower", "matrices"])
def test_the_number_mastered_is_the_sum_of_the_items_probabilities(name):
    outcome = sitting(name)
    assert outcome.score.value == pytest.approx(sum(outcome.result["mastery"].values()))
    assert np.sum(outcome.score.distribution) == pytest.approx(1)


def test_scales_differ_only_where_the_same_number_would_mean_something_else():
    def scale(name, **choices):
        return sitting(name, steps=0, **choices).score.scale

    assert scale("tower", policy="fixed") == scale("tower")
    # The paper's model takes every answer at face value, so its scores spread more widely.
    assert scale("tower", policy="paper") != scale("tower")
    assert scale("tower", form=1) != scale("tower")
    assert scale("cpt", policy="fixed") == scale("cpt", policy="adaptive")
    assert scale("plt", policy="fixed") != scale("plt", policy="adaptive")
    assert scale("sopt", scoring="paper") != scale("sopt")
