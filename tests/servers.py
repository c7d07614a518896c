"""Real `halfsplit serve` processes on loopback.

with one_process(tmp_path) as server:       # SQLite
with three_processes(tmp_path) as server:   # Postgres
    server.url, server.setup_link, server.set_up(), server.api.kill(), server.api.start()
"""

import os
import re
import secrets
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import httpx
import psutil

from tests.databases import throwaway_postgres

HALFSPLIT = [sys.executable, "-c", "from halfsplit_api.cli import main; main()"]
PASSWORD = "a long test password"


def environment(**settings):
    """Ours alone, so that a developer's own settings cannot point a test at real data."""
    inherited = {name: value for name, value in os.environ.items() if "HALFSPLIT_" not in name}
    given = {f"HALFSPLIT_{name.upper()}": str(value) for name, value in settings.items() if value}
    return {**inherited, "OPENBLAS_NUM_THREADS": "1", **given}


def wait_until(condition, explain=str):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, explain()
        time.sleep(0.1)


def family(popen):
    """A process, and those that it has started."""
    own = psutil.Process(popen.pid)
    return [own, *own.children(recursive=True)]


class Process:
    """Takes a free port, and the same one again after a restart."""

    def __init__(self, log, env, *arguments, program=None):
        self.log, self.env, self.command = log, env, [*(program or HALFSPLIT), *arguments]
        self.port = 0

    @property
    def settings(self):
        ours = (name for name in self.env if name.startswith("HALFSPLIT_"))
        return {name.removeprefix("HALFSPLIT_").lower(): self.env[name] for name in ours}

    def launch(self):
        with self.log.open("w") as log:
            command = [*self.command, "--port", str(self.port)]
            self.popen = subprocess.Popen(command, env=self.env, stdout=log, stderr=log)
        return self

    def wait_until_up(self):
        deadline = time.monotonic() + 600
        while not (found := re.search(r"running at (http://\S+:(\d+))\n", self.output())):
            assert self.popen.poll() is None and time.monotonic() < deadline, self.output()
            time.sleep(0.05)
        self.url, self.port = found[1], int(found[2])
        httpx.get(f"{self.url}/healthz", timeout=60, trust_env=False).raise_for_status()

    def start(self):
        self.launch().wait_until_up()

    def output(self):
        return self.log.read_text()

    def family(self):
        return family(self.popen)

    def send_signal(self, number):
        """To the whole family, as when their machine sleeps."""
        for each in self.family():
            each.send_signal(number)

    def kill(self):
        self.popen.kill()
        self.popen.wait()

    def __enter__(self):
        return self.launch()

    def __exit__(self, *error):
        self.kill()


@dataclass
class Server:
    api: Process
    engine: Process | None = None
    reporting: Process | None = None

    @property
    def url(self):
        return self.api.url

    @property
    def setup_link(self):
        return re.search(r"http\S+/setup#token=\S+", self.api.output())[0]

    def set_up(self, email="admin@example.org", password=PASSWORD, organisation="Clinic"):
        """Create the first administrator through the link, and return their tokens."""
        body = {"email": email, "password": password, "organisation": organisation}
        body["token"] = self.setup_link.partition("#token=")[2]
        reply = httpx.post(f"{self.url}/api/v1/setup", json=body, timeout=60, trust_env=False)
        return reply.raise_for_status().json()


@contextmanager
def one_process(folder, *arguments, **settings):
    env = environment(data_dir=folder / "data", **settings)
    with Process(folder / "server.log", env, "serve", *arguments) as api:
        api.wait_until_up()
        yield Server(api)


@contextmanager
def three_processes(folder, **settings):
    settings["service_token"] = secrets.token_urlsafe(32)
    with ExitStack() as stack:

        def launch(service, **more):
            env = environment(**settings, **more)
            process = Process(folder / f"{service}.log", env, "serve", "--only", service)
            return stack.enter_context(process)

        database_url = stack.enter_context(throwaway_postgres())
        engine, reporting = launch("engine"), launch("reporting")
        engine.wait_until_up()
        reporting.wait_until_up()
        api = launch(
            "api",
            data_dir=folder / "data",
            database_url=database_url,
            engine_url=engine.url,
            reporting_url=reporting.url,
        )
        api.wait_until_up()
        yield Server(api, engine, reporting)
