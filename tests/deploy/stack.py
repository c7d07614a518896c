"""docker-compose.yml without containers: its commands and settings, as processes on loopback.

Only addresses and paths are replaced. The proxy uses its own authority and contacts nobody.
"""

import json
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.needs import ROOT, need
from tests.servers import HALFSPLIT, environment, wait_until

SECRETS = ("POSTGRES_PASSWORD", "HALFSPLIT_SECRET_KEY", "HALFSPLIT_SERVICE_TOKEN")
_AS_POSTGRES = {"user": "postgres"} if os.geteuid() == 0 else {}  # It refuses to run as root.


def new_dotenv():
    return {
        **{name: secrets.token_hex(32) for name in (*SECRETS, "HALFSPLIT_METRICS_TOKEN")},
        "POSTGRES_PASSWORD": f"any/text@{secrets.token_hex(8)}",
        "HALFSPLIT_HOST": "127.0.0.1",
        "HALFSPLIT_TLS": "internal",
    }


def compose_config(dotenv):
    need(shutil.which("docker-compose"), "docker-compose 2 or later")
    command = ["docker-compose", "--env-file", os.devnull, "config", "--format", "json"]
    env = {"PATH": os.environ["PATH"], **dotenv}
    return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)


def _free_ports(*wanted):
    with ExitStack() as held:
        sockets = {
            port: held.enter_context(socket.create_server(("127.0.0.1", 0))) for port in wanted
        }
        return {port: each.getsockname()[1] for port, each in sockets.items()}


class Stack:
    def __init__(self, folder, database_folder):
        self.folder, self.database_folder = folder, database_folder
        self.dotenv, self.processes = new_dotenv(), {}
        self.services = json.loads(compose_config(self.dotenv).stdout)["services"]
        self.ports = _free_ports(80, 443, 5432, 8000, 8001, 8002)
        self.url = f"https://127.0.0.1:{self.ports[443]}"

    def localise(self, text):
        text = re.sub(rf"\b({'|'.join(self.services)})(?=:\d)|0\.0\.0\.0", "127.0.0.1", text)
        text = re.sub(r"(^|(?<=:))(5432|800[012])\b", lambda m: str(self.ports[int(m[0])]), text)
        return {
            "https://127.0.0.1": self.url,
            "/etc/caddy/Caddyfile": self.services["proxy"]["volumes"][0]["source"],
            "/data": str(self.folder / "proxy-data"),
            "python": sys.executable,
        }.get(text, text)

    def environment(self, name):
        given = self.services[name]["environment"].items()
        own = {key: self.localise(value) for key, value in given}
        return environment(data_dir=self.folder / "unused") | own

    def start(self, name):
        command = [self.localise(part) for part in self.services[name]["command"]]
        env, options = self.environment(name), {}
        if name == "proxy":
            env |= {
                "HALFSPLIT_BIND": "127.0.0.1",
                "HALFSPLIT_HTTP_PORT": str(self.ports[80]),
                "HALFSPLIT_HTTPS_PORT": str(self.ports[443]),
                **dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(self.folder)),
            }
        elif name == "postgres":
            command, options = self._prepare_postgres(command, env), _AS_POSTGRES
        else:
            command = [*HALFSPLIT, *command]
        with (self.folder / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(
                command, env=env, cwd="/", stdout=log, stderr=log, **options
            )
        return self.processes[name]

    def _prepare_postgres(self, command, env):
        """What the official image does at its first start."""
        found = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
        need(found, "Postgres's programs in /usr/lib/postgresql")
        data, password = self.database_folder / "data", self.database_folder / "password"
        password.write_text(env["POSTGRES_PASSWORD"])
        if _AS_POSTGRES:
            shutil.chown(self.database_folder, "postgres")
        options = {"check": True, "capture_output": True, "text": True, "cwd": "/", **_AS_POSTGRES}
        initdb = [
            found[-1] / "initdb",
            data,
            "--no-sync",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
        ]
        subprocess.run([*initdb, "-U", env["POSTGRES_USER"], "--pwfile", password], **options)
        postgres = [found[-1] / command[0], "-D", data]
        create = f"CREATE DATABASE {env['POSTGRES_USER']}"
        subprocess.run([postgres[0], "--single", "-D", data, "postgres"], input=create, **options)
        return [*postgres, *command[1:], "-h", "127.0.0.1", "-p", str(self.ports[5432]), "-k", ""]

    def is_healthy(self, name):
        _, *command = map(self.localise, self.services[name]["healthcheck"]["test"])
        env = {"PATH": os.environ["PATH"]}
        return subprocess.run(command, env=env, capture_output=True).returncode == 0

    def wait_until_healthy(self, name):
        def listens():
            assert self.processes[name].poll() is None, self.log(name)
            return re.search("running at|ready to accept", self.log(name))

        wait_until(lambda: listens() and self.is_healthy(name), lambda: self.log(name))

    def up(self):
        for name in sorted(self.services, key=self._depth):
            for other, wanted in self.services[name].get("depends_on", {}).items():
                if wanted["condition"] == "service_healthy":
                    self.wait_until_healthy(other)
                else:
                    assert self.processes[other].wait(120) == 0, self.log(other)
            self.start(name)
        for name in ("reporting", "api"):
            self.wait_until_healthy(name)
        wait_until(lambda: "certificate obtained" in self.log("proxy"), lambda: self.log("proxy"))

    def _depth(self, name):
        return 1 + max(map(self._depth, self.services[name].get("depends_on", ())), default=0)

    def execute(self, name, *arguments):
        """As `docker compose exec NAME halfsplit ...`."""
        command, env = [*HALFSPLIT, *arguments], self.environment(name)
        return subprocess.run(command, env=env, capture_output=True, text=True)

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def down(self):
        for name, process in reversed(self.processes.items()):
            process.send_signal(signal.SIGQUIT if name == "postgres" else signal.SIGKILL)
            process.wait()


@contextmanager
def running_stack(folder):
    need(shutil.which("caddy"), "caddy")
    with TemporaryDirectory(prefix="halfsplit-postgres-") as database_folder:
        stack = Stack(folder, Path(database_folder))
        try:
            stack.up()
            yield stack
        finally:
            stack.down()
