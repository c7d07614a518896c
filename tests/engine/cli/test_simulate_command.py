import json

import pytest
from typer.testing import CliRunner

from halfsplit_engine.cli import commands


def simulate(*arguments):
    return CliRunner().invoke(commands, ["simulate", *arguments, "--people", "3"])


def test_a_seed_replays_and_another_seed_does_not():
    arguments = ["tower", "--form", "4-8", "--population", "typical", "--json", "--seed"]
    first, again, other = (json.loads(simulate(*arguments, seed).stdout) for seed in "112")
    assert first == again
    assert first["rows"] != other["rows"]
    assert [row["policy"] for row in first["rows"]] == ["default", "paper", "fixed"]
    assert first["rows"][2]["mean_items_asked"] == 20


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
