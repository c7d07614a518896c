"""The commands and links that the README and the guides show."""

import csv
import os
import re
import shlex
import shutil
import subprocess
from itertools import takewhile
from pathlib import Path

import numpy as np
import pytest
from typer.main import get_command
from typer.testing import CliRunner

from halfsplit_api.cli import app
from tests.needs import ROOT, need
from tests.servers import PASSWORD, one_process

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
ADD_ADMIN = "user add admin@example.org --organisation Clinic --role admin --password-stdin"
# These run until they are stopped. Here only their options are checked; other tests start them.
SERVERS = ("serve", "demo")


def shell_blocks(page):
    return re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)


def halfsplit_commands(page):
    """Each one's settings, arguments and output file."""
    for block in shell_blocks(page):
        for line in block.replace("\\\n", " ").splitlines():
            words = shlex.split(line, comments=True)
            settings = dict(word.split("=", 1) for word in takewhile(lambda w: "=" in w, words))
            program, *rest = words[len(settings) :] or [""]
            if program.removeprefix(".venv/bin/") == "halfsplit":
                arguments = list(takewhile(lambda word: word not in (">", "<", "&"), rest))
                yield settings, arguments, rest[-1] if ">" in rest else None


def write_table(name, rows):
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows(rows)


@pytest.fixture
def readers_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("HALFSPLIT_")]:
        monkeypatch.delenv(name)
    rng, items = np.random.default_rng(1), list("abcdefgh")
    states = np.tri(len(items) + 1, len(items), -1, dtype=int)
    answers = rng.choice(states, 150) ^ (rng.random((150, len(items))) < 0.1)
    write_table("states.csv", [items, *states])
    write_table("answers.csv", [items, *answers])
    write_table("units.csv", [["item", "prerequisites"], ["a", ""], ["b", "a"], ["c", "a; b"]])
    write_table("moves.csv", [["from", "to"], ["far", "near"], ["near", "solved"]])
    write_table("questions.csv", [["question", "A", "B", "answer"], ["1 + 1", "2", "3", "A"]])
    write_table("bank.csv", [["item", "a", "b", "c"], [1, 1.4, -0.8, 0.2], [2, 0.9, 0.3, 0.25]])
    trials = [
        [person, level, target, int(rng.random() < 0.8)]
        for person in range(30)
        for level in (50, 150, 250, 350)
        for target in (0, 1) * 4
    ]
    write_table("trials.csv", [["person", "condition", "target", "correct"], *trials])


def run(arguments, settings=None):
    result = CliRunner().invoke(app, arguments, input=f"{PASSWORD}\n" * 2, env=settings)
    assert result.exit_code == 0, f"{arguments}: {result.output}"
    return result.stdout


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(halfsplit_commands(page))], ids=lambda page: page.name
)
def test_each_halfsplit_command_runs(page, readers_files):
    run(ADD_ADMIN.split())
    for settings, arguments, output in halfsplit_commands(page):
        if arguments[0] in SERVERS:
            get_command(app).commands[arguments[0]].make_context(arguments[0], arguments[1:])
            continue
        printed = run(arguments, settings)
        if output:
            Path(output).write_text(printed)


def test_the_api_guide_goes_from_sign_in_to_a_pdf(tmp_path):
    need(shutil.which("curl") and shutil.which("jq"), "curl and jq")
    [script] = shell_blocks(ROOT / "docs/api.md")
    with one_process(tmp_path) as server:
        server.set_up()
        script = script.replace("http://127.0.0.1:8000", server.url)
        env = {"PATH": os.environ["PATH"], "PASSWORD": PASSWORD}
        subprocess.run(["bash", "-e", "-c", script], cwd=tmp_path, env=env, check=True)
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")


def test_each_make_target_and_benchmark_that_is_named_exists():
    text = "\n".join(page.read_text() for page in PAGES)
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert set(re.findall(r"(?:^|`)make ([\w-]+)", text, re.MULTILINE)) <= set(targets)
    for name in re.findall(r"-m benchmarks\.(\w+)", text):
        assert (ROOT / f"benchmarks/{name}.py").exists()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_every_page_is_linked():
    linked = {PAGES[0]}
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = (page.parent / path).resolve() if path else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (
                page,
                path,
                anchor,
            )
            linked.add(target)
    assert set(PAGES) <= linked
