"""The demonstration fills nearly every table, so it is also the data for a move and a new key."""

import re
import shutil
import sqlite3
import time
from contextlib import closing

import httpx
import pytest

from tests.api.clinic import bearer, ok
from tests.api.installations import Installation
from tests.databases import throwaway_postgres
from tests.servers import Process, environment


def check_every_part_has_something_to_show(http):
    for instrument in ok(http.get("/instruments")):
        query = {"instrument": instrument["name"], "status": "completed"}
        session = ok(http.get("/sessions", params=query))["items"][0]
        assert ok(http.get(f"/sessions/{session['id']}/report"))["sections"]
    assert ok(http.get("/sessions?status=stopped"))["items"]
    assert {plan["session_count"] for plan in ok(http.get("/training-plans"))["items"]} == {3}
    [study] = ok(http.get("/studies"))["items"]
    assert ok(http.get(f"/studies/{study['id']}/open-link"))["link"]
    assert ok(http.get("/api-keys"))[0]["reads_results"]
    assert [it["registration"] for it in ok(http.get("/platforms"))] == [None]
    [sample] = [it for it in ok(http.get("/banks"))["items"] if "Measuring" in it["title"]]
    questions = [it["question"] for it in ok(http.get(f"/banks/{sample['id']}/questions"))["items"]]
    assert [it["kind"] for it in questions] == ["matching", "ordering", "gaps", "single"]
    assert questions[-1]["passage"]
    sittings = ok(http.get("/sittings"))["items"]
    assert any(ok(http.get(f"/sittings/{it['id']}/signed-reports")) for it in sittings)
    retested = ok(http.get("/sessions?search=SIM-RETEST"))["items"]
    history = ok(http.get(f"/test-takers/{retested[0]['test_taker_id']}/history"))
    assert (len(history["series"]), len(history["speed_series"])) == (2, 1)
    today = ok(http.get("/today"))
    assert today["to_sign"]["items"] and today["flagged"]
    tower = next(each["id"] for each in retested if each["instrument"] == "tower")
    assert "simulated" in ok(http.get(f"/sessions/{tower}/report"))["norms"]["reference"]["source"]

    deadline = time.monotonic() + 600  # a fit has low priority, so other tests hold it up
    while {"queued", "running"} & (
        statuses := {each["status"] for each in ok(http.get("/calibrations"))["items"]}
    ):
        assert time.monotonic() < deadline
        time.sleep(0.3)
    assert statuses == {"done"}


def standing_still(data_dir, folder):
    """A copy to compare with, since a running server moves its clock on every second."""
    shutil.copytree(data_dir, folder, ignore=shutil.ignore_patterns("*.db*"))
    [database] = data_dir.glob("*.db")
    with closing(sqlite3.connect(database)) as live:
        live.execute("VACUUM INTO ?", [str(folder / database.name)])
    return Installation(folder)


def check_moves_to_postgres_takes_a_new_key_and_moves_back(source, folder):
    expected, old_keys = source.contents()
    with throwaway_postgres() as url:
        moved = Installation(folder / "moved", database_url=url)
        assert moved.restore(source.back_up(folder / "first.backup")).exit_code == 0
        assert moved.run("rotate-key").exit_code == 0
        back = Installation(folder / "back")
        assert back.restore(moved.back_up(folder / "second.backup")).exit_code == 0
    found, new_keys = back.contents()
    assert [table for table in expected if found[table] != expected[table]] == []
    assert len(new_keys) == 1 and new_keys != old_keys


@pytest.mark.slow
def test_the_demo_shows_everything_and_leaves_real_data_alone(tmp_path, tmp_path_factory):
    env = environment(data_dir=tmp_path / "real", database_url=f"sqlite:///{tmp_path}/real.db")
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with Process(tmp_path / "log", {**env, "TMPDIR": str(scratch)}, "demo") as demo:
        demo.wait_until_up()
        email, password = re.search(r"as (\S+) with the password (\S+)", demo.output()).groups()
        http = httpx.Client(base_url=f"{demo.url}/api/v1", timeout=60, trust_env=False)
        tokens = ok(http.post("/auth/token", data={"username": email, "password": password}))
        http.headers.update(bearer(tokens["access_token"]))

        check_every_part_has_something_to_show(http)
        [data_dir] = scratch.glob("halfsplit-demo-*")
        moves = tmp_path_factory.mktemp("moves")
        still = standing_still(data_dir, moves / "demo")
        demo.popen.terminate()
        demo.popen.wait(30)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["log", "scratch"]
    check_moves_to_postgres_takes_a_new_key_and_moves_back(still, moves)
