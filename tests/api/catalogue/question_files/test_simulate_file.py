import json

import pytest
from typer.testing import CliRunner

from halfsplit_api.cli import app

GRADED = "--reading", '{"model": "graded"}'


@pytest.fixture
def simulate(tmp_path):
    file = tmp_path / "bank.csv"
    file.write_text("a,b1,b2\n" + "".join(f"1.5,{n / 5 - 2},{n / 5 - 1}\n" for n in range(15)))
    return lambda *more: CliRunner().invoke(app, ["simulate", str(file), "--people", "50", *more])


def test_a_file_that_could_be_of_two_models_names_the_option_that_settles_it(simulate):
    refused = simulate()
    assert refused.exit_code != 0
    assert f"{GRADED[0]} '{GRADED[1]}'" in refused.stderr
    assert json.loads(simulate(*GRADED, "--json").stdout)["designs"][0]["model"] == "graded"


def test_an_unknown_setting_is_named_beside_the_known_ones(simulate):
    refused = simulate(*GRADED, "--settings", '{"length": 3}')
    assert "'length' is not one of" in refused.stderr
    assert "max_length" in refused.stderr
