"""Tasks and questionnaires keep their rules in the definition, apart from their wording."""

import hashlib
import json

import pytest

from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.service import LoggedStep
from halfsplit_engine.contract.steps import Step
from halfsplit_engine.instruments.registry import INSTRUMENTS, compile_definition
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import simulated_log
from tests.engine.instruments.release_0_1 import STORED, old_definition, old_form
from tests.engine.instruments.tasks.sitting import TASKS, Sitting, form_of

QUESTIONNAIRES = ("sus", "tam", "uas")


def given_again(form, setup, steps):
    session, log = Session(form, setup), []
    for step in steps:
        log.append(LoggedStep(shown=session.present(), step=Step(**step), server_ms=0))
        session.apply(log[-1])
    return session.result(), log


def edited(definition, edit):
    changed = definition.model_copy(deep=True)
    edit(changed.content)
    return changed


def worded(content):
    return content.get("wordings", content.get("symbols"))


@pytest.mark.parametrize("name", TASKS)
def test_a_definition_of_0_1_gives_the_same_trials_and_verdicts_as_it_did(name):
    for then in STORED[name]["sittings"]:
        now, log = given_again(old_form(name), Setup(**then["setup"]), then["steps"])
        blocks = [entry.shown.item.block for entry in log if entry.shown.item.kind == "block"]
        shown = json.dumps([[trial.symbols for trial in block.trials] for block in blocks])
        assert hashlib.sha256(shown.encode()).hexdigest()[:16] == then["trials"]
        assert [flag.model_dump() for flag in now.flags] == then["flags"]
        for field, value in then["score"].items():
            assert getattr(now.score, field) == pytest.approx(value)
        assert (now.speed, now.score.at_most) == (None, None)


@pytest.mark.parametrize("name", TASKS)
def test_a_log_of_0_1_is_rescored_whole_on_the_same_scale_and_gains_a_speed(name):
    then = STORED[name]["sittings"][0]
    setup = Setup(**then["setup"])
    before, log = given_again(old_form(name), setup, then["steps"])
    after = Session(form_of(name), setup, log).rescored()
    assert (after.complete, after.counts) == (True, before.counts)
    assert after.score.scale == before.score.scale
    assert after.score.interval != before.score.interval
    assert after.speed.usable == after.score.usable


@pytest.mark.parametrize("name", [*TASKS, *QUESTIONNAIRES])
def test_a_default_of_0_1_is_renewed_into_today_s(name):
    instrument, old = INSTRUMENTS[name], old_definition(name)
    today, renewed = instrument.define("standard"), instrument.renewed(old)
    assert (renewed is None) == (name in QUESTIONNAIRES)
    assert instrument.scored_content(renewed or old) == instrument.scored_content(today)
    assert instrument.renewed(renewed or today) is None


def test_renewal_keeps_a_fitted_calibration():
    def fit(content):
        content["calibrations"]["default"]["ability_sd"] = 1.1

    cpt = INSTRUMENTS["cpt"]
    renewed = cpt.renewed(edited(old_definition("cpt"), fit))
    assert renewed.content == edited(cpt.define("standard"), fit).content


@pytest.mark.parametrize("name", [*TASKS, *QUESTIONNAIRES])
def test_a_definition_stored_before_a_language_came_can_be_taken_in_it(name):
    instrument, today = INSTRUMENTS[name], INSTRUMENTS[name].define("standard")
    stored = edited(today, lambda content: worded(content).pop("uk", None))
    setup = Setup(seed=1, policy="fixed", language="uk", tutorial=False)
    logs = [simulated_log(each, setup, instrument.populations[0], 1) for each in (stored, today)]
    assert logs[0] == logs[1]
    assert instrument.scored_content(stored) == instrument.scored_content(today)


@pytest.mark.parametrize("name", ["nback", "sternberg", *QUESTIONNAIRES])
def test_a_new_wording_keeps_the_scale_s_identity(name):
    def reword(content):
        english = worded(content)["en"]
        (english if name in TASKS else english["statements"])[0] = "Y"

    instrument, today = INSTRUMENTS[name], INSTRUMENTS[name].define("standard")
    reworded = edited(today, reword)
    assert reworded.content_hash() != today.content_hash()
    assert instrument.scored_content(reworded) == instrument.scored_content(today)
    assert instrument.renewed(reworded) is None


def test_a_task_s_verdict_follows_the_limit_in_its_definition():
    sitting, flanker = Sitting("flanker"), INSTRUMENTS["flanker"]
    sitting.every_block(ms=200)
    today = flanker.define("standard")
    strict = edited(today, lambda content: content["limits"].update(too_fast_ms=250))
    assert sitting.session.result().score.usable
    assert not Session(compile_definition(strict), sitting.setup, sitting.log).result().score.usable
    assert flanker.scored_content(strict) != flanker.scored_content(today)


def test_a_questionnaire_s_grade_follows_the_limits_in_its_definition():
    sus, setup = INSTRUMENTS["sus"], Setup(seed=1, policy="fixed")
    today = sus.define("standard")
    lenient = edited(today, lambda content: content["key"]["rules"].update(grades={"Pass": 0}))
    log = simulated_log(today, setup, sus.populations[0], 1)
    scales = Session(compile_definition(lenient), setup, log).result().result["scales"]
    assert {scale["grade"] for scale in scales} == {"Pass"}
    assert sus.scored_content(lenient) != sus.scored_content(today)
