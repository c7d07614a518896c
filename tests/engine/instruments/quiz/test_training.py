import json

import numpy as np
import pytest
from scipy.special import expit
from typer.testing import CliRunner

from halfsplit_engine.cli import commands
from halfsplit_engine.contract.instruments.quiz.hybrid import HybridNetwork
from tests.engine.instruments.quiz.sitting import Sitting, compiled, single


@pytest.fixture(scope="module")
def two_skills():
    """Even and odd questions need unrelated skills."""
    rng = np.random.default_rng(0)
    return rng.random((120, 12)) < expit(rng.normal(0, 3, (120, 2))[:, np.arange(12) % 2])


def _train(tmp_path, table, *arguments):
    rows = [[f"q{n}" for n in range(table.shape[1])], *table.astype(int).tolist()]
    (tmp_path / "a.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    return CliRunner().invoke(commands, ["train-hybrid", str(tmp_path / "a.csv"), *arguments])


def test_the_command_trains_a_network_that_a_quiz_can_use(tmp_path, two_skills):
    run = _train(tmp_path, two_skills, "--output", str(tmp_path / "network.json"))
    assert run.exit_code == 0
    assert all(word in run.output for word in ("Rasch", "2PL", "Enabled"))
    network = HybridNetwork.model_validate_json((tmp_path / "network.json").read_text())
    sitting = Sitting(compiled([single(n) for n in range(12)], network=network), "hybrid")
    sitting.finish()
    assert (sitting.result.records[1].why, sitting.result.calibrated) == ("network", True)


def test_the_command_says_how_many_people_it_needs(tmp_path, two_skills):
    run = _train(tmp_path, two_skills[:40])
    assert run.exit_code == 1
    assert "needs 100 people" in run.output


def test_simulate_compares_the_three_policies_on_a_generated_bank():
    arguments = ["simulate", "quiz", "--population", "typical", "--people", "15", "--json"]
    rows = json.loads(CliRunner().invoke(commands, arguments).output)["rows"]
    assert [row["policy"] for row in rows] == ["default", "stradaptive", "hybrid"]
    assert all(row["rmse"] < 0.8 for row in rows)
