import sys

from typer.testing import CliRunner

from halfsplit_api.cli import app


def test_without_matplotlib_a_plot_says_how_to_get_it_before_simulating(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    command = ["simulate", "cpt", "--people", "1000000", "--plot", str(tmp_path / "a.svg")]
    run = CliRunner().invoke(app, command)

    assert run.exit_code == 1
    assert "pip install matplotlib" in run.stderr
