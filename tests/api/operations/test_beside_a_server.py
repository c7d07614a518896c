import asyncio
import signal

import httpx
import pytest

from halfsplit_api.base import replicas
from halfsplit_api.base.problems import CannotStart
from tests.api.installations import Installation
from tests.servers import one_process


@pytest.fixture
def installation(database_url, tmp_path):
    return Installation(tmp_path / "data", database_url=database_url)


@pytest.mark.slow
def test_restore_and_rotation_wait_until_the_server_has_stopped(
    installation, database_url, tmp_path
):
    other = Installation(tmp_path / "other")
    other.contents()
    file = other.back_up(tmp_path / "other.backup")
    with one_process(tmp_path, database_url=database_url) as server:
        key = installation.key_file.read_text()
        for result in (installation.restore(file), installation.run("rotate-key")):
            assert (result.exit_code, "server is using" in result.output) == (1, True)
        assert installation.key_file.read_text() == key
        assert httpx.get(f"{server.url}/readyz", trust_env=False).is_success

        server.api.popen.terminate()
        server.api.popen.wait(60)
    assert installation.restore(file).exit_code == 0
    assert installation.run("rotate-key").exit_code == 0


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
def test_a_silent_server_is_passed_over_and_stops_when_it_wakes(
    installation, database_url, tmp_path, monkeypatch
):
    monkeypatch.setattr(replicas, "SILENCE_SECONDS", 0.5)
    # A server that is frozen in mid-transaction would hold its row.
    database_url += "?options=-c%20idle_in_transaction_session_timeout%3D5s"
    with one_process(tmp_path, database_url=database_url) as server:
        server.api.send_signal(signal.SIGSTOP)
        assert installation.run("rotate-key").exit_code == 0
        server.api.send_signal(signal.SIGCONT)

        server.api.popen.wait(60)
        assert "This server stops" in server.api.output()


async def test_a_server_that_was_starting_during_a_rotation_does_not_serve(open_site, tmp_path):
    async with open_site(None) as site:
        assert (await asyncio.to_thread(Installation(tmp_path).run, "rotate-key")).exit_code == 0

        with pytest.raises(CannotStart, match="key was changed"):
            async with replicas.announced(site.context):
                pass
