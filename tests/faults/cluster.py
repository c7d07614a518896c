"""A Postgres cluster of the test's own, which it may crash."""

import os
import re
import resource
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.needs import need

_WAL_FILE_BYTES = 16 * 2**20
UNPRIVILEGED = "nobody" if os.geteuid() == 0 else None  # Postgres refuses to run as root.
_SEARCHED = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]


def _program(name):
    found = shutil.which(name, path=os.pathsep.join(_SEARCHED))
    need(found, f"Postgres's {name}")
    return found


class Cluster:
    def __init__(self, folder):
        self.folder, self.log = folder, folder / "log"
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        self.settings = {"listen_addresses": "127.0.0.1", "unix_socket_directories": ""}
        self._run("initdb", "--auth=trust", "--username=postgres", "--no-sync", "--encoding=UTF8")

    def _run(self, name, *arguments):
        command = [_program(name), "-D", "data", *arguments]
        env = {"LC_ALL": "C"}
        return subprocess.check_output(
            command, cwd=self.folder, user=UNPRIVILEGED, env=env, text=True
        )

    def launch(self, file_limit=None):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))

        options = [f"--{name}={value}" for name, value in self.settings.items()]
        with self.log.open("w") as log:
            self.popen = subprocess.Popen(
                [_program("postgres"), "-D", "data", "-p", str(self.port), *options],
                cwd=self.folder,
                user=UNPRIVILEGED,
                env={"LC_ALL": "C"},
                stderr=log,
                preexec_fn=limit_files if file_limit else None,
            )

    def wait_for(self, words):
        deadline = time.monotonic() + 120
        while words not in self.log.read_text():
            assert time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.05)

    def start(self):
        self.launch()
        self.wait_for("ready to accept connections")

    def stop(self, how=signal.SIGINT):
        self.popen.send_signal(how)
        self.popen.wait(60)

    def crash(self):
        """Every process exits at once and writes nothing more. The next start replays the WAL."""
        self.stop(signal.SIGQUIT)

    def run_out_of_room(self):
        """Restart under a limit on file size, which the WAL reaches after a few more commits."""
        self.stop()
        position = re.search(r"checkpoint location: +\w+/(\w+)", self._run("pg_controldata"))[1]
        self.launch(file_limit=int(position, 16) % _WAL_FILE_BYTES + 16 * 1024)
        self.wait_for("File too large")


@contextmanager
def own_cluster():
    # Not under pytest's folder, which other users cannot enter.
    with tempfile.TemporaryDirectory(prefix="halfsplit-cluster-") as folder:
        if UNPRIVILEGED:
            shutil.chown(folder, UNPRIVILEGED)
        cluster = Cluster(Path(folder))
        try:
            cluster.start()
            yield cluster
        finally:
            cluster.crash()
