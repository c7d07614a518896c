"""Real processes, real HTTP and real kills."""

import asyncio

import httpx
import pytest

from halfsplit_api.base.settings import Settings
from halfsplit_api.startup import open_context
from tests.api.clinic import bearer, clean_result, ok, plan, refusal, stored_session
from tests.servers import one_process, three_processes


class Remote:
    """One tower session on a real server, with what a clean run of it must give."""

    def __init__(self, server):
        self.server = server
        self.http = httpx.Client(
            base_url=f"{server.url}/api/v1",
            headers=bearer(server.set_up()["access_token"]),
            limits=httpx.Limits(max_keepalive_connections=0),
            timeout=60,
            trust_env=False,
        )
        taker = ok(self.http.post("/test-takers", json={"age_years": 30}))
        body = {"test_taker_id": taker["id"], "instrument": "tower"}
        self.created = ok(self.http.post("/sessions", json=body))
        self.path = f"/sessions/{self.created['id']}"
        self.steps, self.expected = asyncio.run(self._clean_run())

    async def _clean_run(self):
        env = self.server.api.env
        settings = Settings(
            data_dir=env["HALFSPLIT_DATA_DIR"], database_url=env.get("HALFSPLIT_DATABASE_URL")
        )
        async with open_context(settings) as context:
            stored = await stored_session(context, self.created["id"])
            return await plan(stored), await clean_result(stored)

    def put(self, seq):
        token = bearer(self.created["token"])
        return self.http.put(f"{self.path}/steps/{seq}", json=self.steps[seq - 1], headers=token)

    def send(self, first, last=None):
        return [ok(self.put(seq)) for seq in range(first, (last or len(self.steps)) + 1)]

    def check_report(self):
        report = ok(self.http.get(f"{self.path}/report"))
        assert report["result"] == self.expected["result"]
        assert (report["counts"], report["partial"]) == (self.expected["counts"], False)
        assert self.http.get(f"{self.path}/report.pdf").content.startswith(b"%PDF")


def test_a_killed_server_has_every_step_that_it_acknowledged(tmp_path):
    with one_process(tmp_path) as server:
        remote = Remote(server)
        receipts = remote.send(1, 20)
        server.api.kill()
        server.api.start()

        assert "/setup#" not in server.api.output()
        assert ok(remote.http.get(f"{remote.path}/next-item")) == receipts[-1]["next"]
        assert remote.send(20)[0] == receipts[-1]
        remote.check_report()
        server.api.popen.terminate()
        assert server.api.popen.wait(30) == 0


@pytest.mark.slow
def test_three_services_on_postgres_lose_nothing_when_each_is_killed(tmp_path):
    with three_processes(tmp_path) as server:
        remote = Remote(server)
        server.reporting.kill()
        remote.send(1, 20)
        assert refusal(remote.http.get(f"{remote.path}/report")) == (503, "reporting_unavailable")
        assert remote.http.get(f"{server.url}/readyz").status_code == 200

        server.engine.kill()
        assert refusal(remote.put(21)) == (503, "engine_unavailable")
        assert refusal(remote.http.get(f"{server.url}/readyz")) == (503, "engine_unavailable")
        assert ok(remote.put(20))["next"] == ok(remote.http.get(f"{remote.path}/next-item"))

        server.api.kill()
        restarted = [process.launch() for process in (server.api, server.engine, server.reporting)]
        for process in restarted:
            process.wait_until_up()
        remote.send(21)
        remote.check_report()
