import json

import pytest
from typer.testing import CliRunner

from halfsplit_engine.cli import commands, simulate_cells
from halfsplit_engine.instruments.quiz.simulated import Pupil


def simulate(*arguments):
    return CliRunner().invoke(commands, ["simulate", *arguments, "--people", "3"])


def test_a_seed_replays_and_another_seed_does_not():
    arguments = ["tower", "--form", "4-8", "--population", "typical", "--json", "--seed"]
    first, again, other = (json.loads(simulate(*arguments, seed).stdout) for seed in "112")
    assert first == again
    assert first["rows"] != other["rows"]
    assert [row["policy"] for row in first["rows"]] == ["default", "paper", "fixed"]
    assert first["rows"][2]["mean_items_asked"] == 20


def test_several_processes_give_the_same_table_and_the_same_refusal(monkeypatch):
    arguments = ["tower", "--form", "4-8", "--population", "typical", "--json"]
    alone = simulate(*arguments).stdout
    monkeypatch.setattr(simulate_cells, "_WORTH_PROCESSES", 0)
    assert simulate(*arguments).stdout == alone
    refused = simulate("tower", "--population", "all")
    assert (refused.exit_code, "Use typical, impaired" in refused.stderr) == (1, True)


def test_a_quiz_gives_the_same_figures_without_showing_its_questions(monkeypatch):
    quick = simulate("quiz", "--json").stdout
    monkeypatch.setattr(Pupil, "measure_quickly", lambda pupil, setup: None)
    assert json.loads(simulate("quiz", "--json").stdout) == json.loads(quick)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["towers"], "No instrument is called 'towers'"),
        (["tower", "--form", "adult"], "Use 4-8, 9-13, 14+"),
        (["tower", "--population", "all"], "Use typical, impaired"),
        (["tower", "--options", "planning"], "--options is not JSON"),
    ],
)
def test_a_wrong_name_lists_the_right_ones(arguments, message):
    result = simulate(*arguments)
    assert result.exit_code == 1
    assert message in result.stderr
