"""Clients that OpenAPI Generator writes from openapi/, against a real server."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from scripts.generate_clients import SPEC, generate
from tests.browser.records import Records
from tests.counterparts.node import FOLDER
from tests.needs import ROOT, need
from tests.servers import environment, one_process

pytestmark = pytest.mark.slow
TSC = ROOT / "frontend/node_modules/.bin/tsc"


@pytest.fixture(autouse=True)
def _java():
    need(shutil.which("java"), "Java")


def in_python(folder):
    generate("python", folder)
    return [sys.executable, shutil.copy(FOLDER / "app.py", folder)]


def in_typescript(folder):
    need(TSC.exists(), "the frontend's packages")
    generate("typescript", folder / "client")
    (folder / "package.json").write_text('{"type": "module"}')
    options = ["--strict", "--module", "nodenext", "--target", "es2022"]
    subprocess.run(
        [TSC, *options, shutil.copy(FOLDER / "take-test.ts", folder)], cwd=folder, check=True
    )
    return ["node", folder / "take-test.js"]


@pytest.mark.parametrize("build", [in_python, in_typescript])
def test_an_app_gives_a_test_and_reads_its_result(build, tmp_path):
    command = build(tmp_path)
    with one_process(tmp_path) as server:
        records = Records(server)
        key = records.post("/api-keys", app="App", instruments=["matrices"], reads_results=True)
        found = json.loads(
            subprocess.check_output([*command, server.url, key["key"]], env=environment())
        )
        report = records.get(f"/sessions/{found['id']}/report")
        records.client.close()
    assert not report["partial"]
    assert (found["scores"], found["pdf"]) == ([report["score"]["value"]] * 2, "%PDF")


def test_the_kotlin_client_has_every_route_and_gives_files_as_files(tmp_path):
    """It is not compiled, since its libraries come from Maven Central."""
    generate("kotlin", tmp_path)
    code = "".join(file.read_text() for file in tmp_path.rglob("apis/*.kt"))
    written = {it.lower() for it in re.findall(r"fun (\w+)WithHttpInfo", code)}
    paths = json.loads(SPEC.read_text())["paths"].values()
    assert written == {it["operationId"].replace("_", "") for path in paths for it in path.values()}
    assert re.search(r"fun getReportPdf\(.*\) : java.io.File", code)
