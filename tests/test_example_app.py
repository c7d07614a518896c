import shutil
import subprocess

import httpx
import pytest

from tests.api.catalogue.question_files.samples import EVERYTHING
from tests.api.clinic import bearer, ok
from tests.needs import ROOT, need
from tests.servers import environment, one_process


@pytest.mark.slow
def test_the_example_takes_every_kind_of_question_through_a_generated_client(tmp_path):
    packages = ROOT / "frontend" / "node_modules"
    need(shutil.which("npm") and packages.is_dir(), "npm and the frontend's packages")
    example = tmp_path / "examples" / "quiz-app"
    local = shutil.ignore_patterns("node_modules", "build")
    shutil.copytree(ROOT / "examples" / "quiz-app", example, ignore=local)
    (example / "node_modules").symlink_to(packages)
    (tmp_path / "openapi").symlink_to(ROOT / "openapi")

    with one_process(tmp_path) as server:
        signed_in = bearer(server.set_up()["access_token"])
        api = httpx.Client(
            base_url=f"{server.url}/api/v1", headers=signed_in, timeout=60, trust_env=False
        )
        bank = ok(api.post("/banks", json={"title": "One of each kind"}))
        for file in (api.get("/question-template").content, EVERYTHING):
            ok(api.post(f"/banks/{bank['id']}/imports", content=file))
        ok(api.post(f"/banks/{bank['id']}/versions"))
        key = ok(
            api.post("/api-keys", json={"app": "Example", "instruments": [bank["instrument"]]})
        )
        given = {"SERVER_URL": server.url, "API_KEY": key["key"], "QUIZ": bank["instrument"]}
        run = subprocess.run(
            ["npm", "start", "--silent", "--no-update-notifier"],
            cwd=example,
            env=environment() | given,
            capture_output=True,
            text=True,
        )
        assert run.returncode == 0, run.stdout + run.stderr
        [session] = ok(api.get("/sessions"))["items"]

    assert session["status"] == "completed"
    assert f"{session['counts']['correct']} of 9 right." in run.stdout
