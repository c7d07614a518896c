"""A corpus under a real server, on the real clock, where background work gets done."""

import time
from contextlib import contextmanager

import httpx

from tests.released.corpus import ADMINISTRATOR, SECRET_KEY
from tests.servers import PASSWORD, one_process


@contextmanager
def served(folder, **settings):
    """The administrator's client. SQLite's file is in the folder's `data`."""
    with (
        one_process(folder, secret_key=SECRET_KEY, **settings) as server,
        httpx.Client(base_url=f"{server.url}/api/v1", timeout=300, trust_env=False) as http,
    ):
        form = {"username": ADMINISTRATOR, "password": PASSWORD}
        tokens = http.post("/auth/token", data=form).raise_for_status().json()
        http.headers["Authorization"] = f"Bearer {tokens['access_token']}"
        yield http
        server.api.popen.terminate()
        server.api.popen.wait()


def wait_for_fit(http, fit_id):
    while True:
        fit = http.get(f"/calibrations/{fit_id}").raise_for_status().json()
        if fit["status"] not in ("queued", "running"):
            assert fit["status"] == "done", fit
            return fit
        time.sleep(0.2)
