import json

import pytest
from typer.testing import CliRunner

from halfsplit_engine.cli import commands
from tests.engine.instruments.tasks.sitting import TASKS, Guesser, Sitting


@pytest.mark.parametrize("policy", ["fixed", "adaptive"])
@pytest.mark.parametrize("name", TASKS)
@pytest.mark.parametrize(("response", "flag"), [(None, "no_responding"), (0, "one_key")])
def test_no_responses_or_one_key_is_invalid(name, policy, response, flag):
    sitting = Sitting(name, policy)
    sitting.every_block(lambda block: [response] * len(block.trials))
    assert sitting.flags[flag] == "invalid"
    assert not sitting.result.valid


@pytest.mark.parametrize("name", TASKS)
def test_guessers_are_mostly_invalid_and_typical_people_mostly_valid(name):
    guessers = [Sitting(name, "adaptive", seed).simulate(kind=Guesser) for seed in range(10)]
    honest = [Sitting(name, "adaptive", seed).simulate() for seed in range(10)]
    assert sum(each.flags.get("at_chance") == "invalid" for each in guessers) >= 8
    assert sum(each.result.valid for each in honest) >= 8


def test_an_adaptive_test_checks_a_seeming_guesser_at_the_easiest_level():
    records = Sitting("sternberg", "adaptive").simulate(kind=Guesser).result.records
    assert {record.level for record in records if record.reason == "guessing_check"} == {2}


@pytest.mark.parametrize(
    ("observed", "flag", "severity"),
    [
        ({"ms": 90}, "too_fast", "invalid"),
        ({"lost_focus": True}, "lost_focus", "caution"),
        ({"dropped_frames": 2}, "dropped_frames", "caution"),
    ],
)
def test_right_answers_under_bad_conditions_are_flagged(observed, flag, severity):
    sitting = Sitting("flanker")
    sitting.send(device={"frame_ms": 16.7})
    sitting.every_block(**observed)
    assert sitting.flags[flag] == severity
    assert sitting.flags.keys() <= {flag, "no_tutorial", "no_errors"}


def test_falling_silent_for_a_block_is_a_caution_even_where_silence_is_often_right():
    sitting = Sitting("nback")
    sitting.respond([None] * 25)
    sitting.every_block()
    assert sitting.flags["no_responding"] == "caution"


def simulate(*arguments):
    return CliRunner().invoke(commands, ["simulate", *map(str, arguments)])


@pytest.mark.parametrize(("name", "people"), [("cpt", 25), ("sternberg", 200)])
def test_adapting_is_a_tenth_more_precise_at_equal_length(name, people):
    def row(policy):
        chosen = ["--policy", policy, "--population", "typical", "--people", people, "--json"]
        return json.loads(simulate(name, *chosen).stdout)

    fixed, adaptive = row("fixed"), row("adaptive")
    assert adaptive["mean_trials"] == fixed["mean_trials"]
    assert adaptive["mean_standard_error"] <= 0.9 * fixed["mean_standard_error"]
    assert adaptive["rmse"] == pytest.approx(adaptive["mean_standard_error"], rel=0.3)
    assert adaptive["coverage"] >= 0.85


def test_simulate_compares_every_design_on_both_populations_and_plots_them(tmp_path):
    plot = tmp_path / "precision.svg"
    rows = json.loads(simulate("sopt", "--people", 2, "--json", "--plot", plot).stdout)["rows"]
    lengths = {(row["policy"], row["population"]): row["mean_trials"] for row in rows}
    for design in ("fixed", "adaptive", "always-hardest"):
        assert lengths[design, "typical"] == lengths[design, "impaired"] == 60
        assert design in plot.read_text()


@pytest.mark.parametrize(
    ("name", "file", "message"),
    [("tower", "a.svg", "cognitive"), ("cpt", "a.doc", ".svg"), ("cpt", "no/a.svg", "no folder")],
)
def test_a_plot_that_cannot_be_made_is_refused_before_simulating(tmp_path, name, file, message):
    run = simulate(name, "--people", 1_000_000, "--plot", tmp_path / file)
    assert run.exit_code == 1
    assert message in run.stderr
