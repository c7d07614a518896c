import json
from datetime import date

import numpy as np
import pytest
from typer.testing import CliRunner

from halfsplit_engine.cli import commands
from halfsplit_engine.contract.calibration import CalibrationRequest, SessionLog
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.instruments.registry import INSTRUMENTS, compile_definition
from halfsplit_engine.instruments.shared.recalibration import recalibrate
from halfsplit_engine.kit.spreadsheets import write_csv
from halfsplit_engine.sessions.simulation import simulated_log
from tests.engine.instruments.quiz.sitting import Sitting
from tests.engine.instruments.quiz.test_knowledge import knowing, strands
from tests.engine.kst.test_fitting import answers

QUIZ = QuizContent(questions=strands(2, 6), settings={"policy": "knowledge"}).definition("1")


def recalibrated(definition, **source):
    return recalibrate(CalibrationRequest(definition=definition, today=date(2026, 1, 1), **source))


def table(ids, scores):
    return write_csv([ids, *scores.astype(int).tolist()])


def run(*arguments):
    return CliRunner().invoke(commands, [*map(str, arguments), "--json"])


def test_uploaded_answers_give_the_matrices_their_rates_and_prior():
    definition = INSTRUMENTS["matrices"].define("4-11")
    model, rng = compile_definition(definition).model, np.random.default_rng(0)
    chances = model.prior.probabilities * 0.9 ** model.structure.states.sum(axis=1)
    states = rng.choice(model.structure.states, 250, p=chances / chances.sum())
    result = recalibrated(definition, answers_file=table(model.ids, answers(states, 0.03, 0.35)))
    new = compile_definition(result.definition).model
    assert new.blim.guess.mean() > model.blim.guess.mean() + 0.08
    errors = [np.abs(m.prior.mastery - states.mean(axis=0)).mean() for m in (model, new)]
    assert errors[1] < errors[0] / 2
    assert result.replay.new.log_loss < result.replay.old.log_loss


def test_the_matrices_are_recalibrated_from_the_answers_in_their_logs():
    definition = INSTRUMENTS["matrices"].define("4-11")
    setups = [Setup(seed=seed, policy="default", tutorial=False) for seed in range(2)]
    logs = [SessionLog(setup=s, history=simulated_log(definition, s, "typical", 1)) for s in setups]
    result = recalibrated(definition, sessions=logs)
    assert result.fit.answers == sum(len(log.history) for log in logs)


def test_a_miskeyed_question_is_flagged_and_keeps_rates_under_which_right_means_mastery():
    strand = np.tri(7, 6, -1, dtype=bool)
    states = np.random.default_rng(1).choice(strand, (280, 2)).reshape(280, 12)
    scores = answers(states, 0.04, 0.25)
    scores[:, 2] = 1 - scores[:, 2]
    result = recalibrated(QUIZ, answers_file=table([f"c{n}" for n in range(12)], scores))
    assert [each.item for each in result.findings if each.code == "item_miskeyed"] == ["q2"]
    model = compile_definition(result.definition).bank.knowledge
    assert (model.rates.slip[2], model.rates.guess[2]) == (0.1, 0.25)
    assert model.rates.slip[6:10].mean() == pytest.approx(0.04, abs=0.03)


def test_a_quiz_recalibrated_from_its_sessions_says_so_in_later_results():
    form, logs = compile_definition(QUIZ), []
    for known in range(12):
        sitting = Sitting(form, "knowledge", seed=known)
        sitting.finish(knowing(range(known)))
        logs.append(SessionLog(setup=sitting.setup, result=sitting.session.result()))
    later = Sitting(compile_definition(recalibrated(QUIZ, sessions=logs).definition), "knowledge")
    later.finish()
    assert later.result.calibrated and not sitting.result.calibrated


def test_the_command_fits_any_structure_file_and_replay_takes_its_output(shared_data, tmp_path):
    folder, srbt, saved = shared_data / "kst", tmp_path / "k.srbt", tmp_path / "fit.json"
    given = folder / "probability_pre_responses.csv"
    CliRunner().invoke(
        commands, ["structure", "convert", f"{folder}/probability_K1.csv", str(srbt)]
    )
    for structure in (srbt, folder / "probability_skillmap1.csv"):
        saved.write_text(run("calibrate", "blim", given, "--structure", structure).stdout)
        fit = json.loads(saved.read_text())
        assert fit["log_likelihood"] == pytest.approx(-2478.888, abs=0.01)
        first = fit["items"][0]
        assert first["id"] == "i01"
        assert (first["slip"], first["guess"]) == pytest.approx((0.093, 0.224), abs=0.001)

    replay = ["replay", given, "--calibration", saved, "--structure"]
    assert json.loads(run(*replay, srbt).stdout)["rows"][0]["item_agreement"] > 0.95
    assert "not a blim fit of this structure" in run(*replay, folder / "probability_K2.csv").stderr


@pytest.mark.parametrize("structure", ["probability_K1.csv", "probability_skillmap1.csv"])
def test_the_command_fits_the_mixture_and_other_commands_take_it(shared_data, tmp_path, structure):
    folder, saved = shared_data / "kst", tmp_path / "fit.json"
    before, after = (folder / f"probability_{when}_responses.csv" for when in ("pre", "post"))
    on = "--structure", folder / structure
    saved.write_text(run("calibrate", "mixture", before, *on).stdout)
    fit = json.loads(saved.read_text())
    assert fit["log_likelihood"] > -2478.888 + 30  # the best that all-or-none people can do
    assert fit["population"]["graded_share"] > 0.6

    lesson = json.loads(run("calibrate", "mixture", after, *on, "--current", saved).stdout)
    assert lesson["population"]["graded_mean"] > fit["population"]["graded_mean"]

    def default_row():
        return json.loads(run("replay", after, *on, "--calibration", saved).stdout)["rows"][0]

    with_graded = default_row()
    assert with_graded["item_agreement"] > 0.95
    saved.write_text(json.dumps(fit | {"parts": None}))
    assert default_row() != with_graded

    del fit["items"][1]["graded_difficulty"]
    saved.write_text(json.dumps(fit))
    assert "item i02 lacks" in run("replay", after, *on, "--calibration", saved).stderr
