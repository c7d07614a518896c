"""A server of this checkout or of release 0.1, each set up by its own test helpers."""

import io
import os
import pickle
import subprocess
import sys
import tarfile
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.databases import throwaway_database
from tests.needs import ROOT

FIRST_RELEASE = "46360df"

_SERVE = """
import asyncio, pickle, sys, time
from pathlib import Path
from tests.people import open_office
from tests.servers import one_process

async def main(folder, url, *options):
    with one_process(folder, *options, database_url=url) as server:
        server.api.kill()
        began = time.perf_counter()
        server.api.start()
        start_up = time.perf_counter() - began
        async with open_office(server) as office:
            reply = server.api.port, office.http.headers["authorization"].split()[1], start_up
            while True:
                pickle.dump(reply, sys.stdout.buffer)
                sys.stdout.flush()
                if not sys.stdin.buffer.peek():
                    return
                reply = await office.queues(*pickle.load(sys.stdin.buffer))

asyncio.run(main(Path(sys.argv[1]), *sys.argv[2:]))
"""


@dataclass
class Served:
    helper: subprocess.Popen
    database_url: str
    port: int
    token: str
    start_up_seconds: float

    def queues(self, devices, length, instruments):
        """As `Office.queues`."""
        pickle.dump((devices, length, instruments), self.helper.stdin)
        self.helper.stdin.flush()
        return pickle.load(self.helper.stdout)


@contextmanager
def first_release():
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
        yield Path(folder)


def environment_of(tree):
    sources = os.pathsep.join(map(str, tree.glob("services/*/src")))
    return os.environ | {"PYTHONPATH": sources, "PYTHONDONTWRITEBYTECODE": ""}


@contextmanager
def served(tree, kind, *options):
    env = environment_of(tree)
    with tempfile.TemporaryDirectory() as folder, throwaway_database(kind, Path(folder)) as url:
        command = [sys.executable, "-c", _SERVE, folder, url, *options]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, cwd=tree, env=env, **pipes) as helper:
            yield Served(helper, url, *pickle.load(helper.stdout))
