"""The rules of the tower, the matrices and quizzes are data, and release 0.1's can be renewed."""

from copy import deepcopy

import pytest

from benchmarks.knowledge_truth import definition_of
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.definitions import Definition, Setup
from halfsplit_engine.contract.service import LoggedStep
from halfsplit_engine.contract.steps import make_step
from halfsplit_engine.instruments.registry import INSTRUMENTS, compile_definition
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import simulated_log

FORMS = ["tower/4-8", "tower/9-13", "tower/14+", "matrices/4-11", "matrices/12+", "quiz"]
ADDED = {
    "tower": ("mixture", "most_items", "limits"),
    "matrices": ("mixture", "limits"),
    "quiz": ("rules",),
}


def as_first_released(definition):
    stored = definition.model_dump(mode="json")
    for name in ADDED[definition.instrument]:
        del stored["content"][name]
    return formats.read(Definition, stored)


def outcome_of(definition, setup, log):
    return Session(compile_definition(definition), setup, log).rescored()


@pytest.mark.parametrize("name", FORMS)
def test_a_renewed_default_is_todays_and_is_renewed_only_once(name):
    today = definition_of(name)
    instrument, old = INSTRUMENTS[today.instrument], as_first_released(today)
    renewed = instrument.renewed(old)
    assert instrument.scored_content(old) != instrument.scored_content(today)
    assert instrument.scored_content(renewed) == instrument.scored_content(today)
    assert instrument.renewed(renewed) is instrument.renewed(today) is None


@pytest.mark.parametrize(("name", "items"), [("tower/4-8", "problems"), ("matrices/12+", "items")])
def test_renewing_keeps_calibrated_rates(name, items):
    old = as_first_released(definition_of(name))
    old.content[items][3]["guess"] = 0.31
    old.content["prior"] = old.content["prior"][:1]
    renewed = INSTRUMENTS[old.instrument].renewed(deepcopy(old)).content
    assert (renewed[items], renewed["prior"]) == (old.content[items], old.content["prior"])
    assert renewed["mixture"]["graded"]


@pytest.mark.parametrize("name", ["tower/14+", "matrices/12+"])
def test_an_old_log_is_complete_and_less_sure_under_todays_rules(name):
    today, setup = definition_of(name), Setup(seed=2, policy="default")
    old = as_first_released(today)
    log = simulated_log(old, setup, "graded", 2)
    first, revised = outcome_of(old, setup, log), outcome_of(today, setup, log)
    assert first.result["secure"] == first.result["mastered"]
    assert revised.score.usable and revised.result["stop_reason"] is not None
    assert revised.score.standard_error > 1.5 * first.score.standard_error
    assert revised.score.scale != first.score.scale


@pytest.mark.parametrize(
    ("name", "limits", "flag"),
    [
        ("tower/4-8", {"rushed_ms": 1e6}, "rushed"),
        ("tower/4-8", {"imprecise_errors": 0, "imprecise_share": 0}, "imprecise"),
        ("matrices/12+", {"same_place_answers": 1, "same_place_share": 0}, "same_place"),
    ],
)
def test_a_limit_is_read_from_the_definition(name, limits, flag):
    usual, setup = definition_of(name), Setup(seed=1, policy="default")
    strict = deepcopy(usual)
    strict.content["limits"] |= limits
    logs = (simulated_log(usual, setup, "impaired", seed) for seed in range(20))
    assert any(
        [flag in {it.code for it in outcome_of(each, setup, log).flags} for each in (usual, strict)]
        == [False, True]
        for log in logs
    )


@pytest.mark.parametrize("name", ["tower/4-8", "matrices/12+"])
@pytest.mark.parametrize(("share", "is_flagged"), [(0.75, True), (1, False)])
def test_so_is_the_share_of_practice_that_may_go_wrong(name, share, is_flagged):
    definition = deepcopy(definition_of(name))
    definition.content["limits"]["practice_error_share"] = share
    session = Session(compile_definition(definition), Setup(seed=1, policy="default"))
    for action in ({"proceed": True}, {"skip": "unable"}):
        session.apply(LoggedStep(shown=session.present(), step=make_step(9, **action), server_ms=0))
    assert ("practice_failed" in {flag.code for flag in session.result().flags}) == is_flagged
