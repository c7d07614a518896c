"""Postgres as hosts really offer it: with parameters, behind a pooler, and dropping connections."""

import asyncio
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import aclosing, asynccontextmanager, suppress
from pathlib import Path

import pytest
from sqlalchemy import func, make_url, select, text

from halfsplit_api.base.problems import CannotStart, Unavailable
from halfsplit_api.base.settings import Settings
from halfsplit_api.base.storage import opening, postgres
from halfsplit_api.base.storage.database import Database, outage_as_refusal
from halfsplit_api.startup import open_context
from tests.api.clinic import ok
from tests.api.installations import Installation
from tests.databases import run_on_postgres, throwaway_postgres
from tests.faults.cluster import UNPRIVILEGED, own_cluster
from tests.needs import need


@pytest.fixture
def url():
    with throwaway_postgres() as made:
        yield made


def at_port(url, port):
    return make_url(url).set(host="127.0.0.1", port=port).render_as_string(hide_password=False)


async def ask(url, expression):
    with outage_as_refusal():
        async with aclosing(Database(Settings(database_url=url))) as database:
            return (await database.first(select(text(f"{expression} AS answer"))))["answer"]


async def test_the_parameters_of_a_url_are_used(url):
    url += "?application_name=ward&options=-c%20work_mem%3D7MB&connect_timeout=3"
    url += "&channel_binding=prefer&sslmode=prefer"

    assert await ask(url, "current_setting('application_name')") == "ward"
    assert await ask(url, "current_setting('work_mem')") == "7MB"


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("channel_binding=require", "channel_binding=require.*sslmode=verify-full"),
        ("sslrootcert=missing.crt", "sslrootcert.*missing.crt"),
        ("connect_timeout=soon", "connect_timeout"),
        ("sslmode=sometimes", "sslmode"),
        ("colour=red", "colour"),
    ],
)
async def test_a_parameter_that_cannot_be_used_is_refused_by_name(url, query, message):
    with pytest.raises(CannotStart, match=message):
        await ask(f"{url}?{query}", "1")


async def test_a_server_that_never_answers_is_given_up_on_in_words():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"postgresql://postgres@127.0.0.1:{silent.getsockname()[1]}/x?connect_timeout=1"
        with pytest.raises(CannotStart, match="did not answer"):
            await ask(url, "1")


async def test_a_certificate_is_checked_against_the_given_authority():
    with own_cluster() as cluster:
        for name in ("server", "other"):
            command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=db -addext"
            command += f" subjectAltName=IP:127.0.0.1 -keyout {name}.key -out {name}.crt"
            options = {"cwd": cluster.folder / "data", "user": UNPRIVILEGED, "check": True}
            await asyncio.to_thread(subprocess.run, command.split(), **options)
        cluster.stop()
        cluster.settings["ssl"] = "on"
        cluster.start()
        url, folder = f"{cluster.url}?sslmode=verify-full&sslrootcert=", cluster.folder / "data"

        is_encrypted = "(SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid())"
        assert await ask(f"{url}{folder}/server.crt", is_encrypted)
        for stranger in (folder / "other.crt", "system"):
            with pytest.raises(CannotStart, match="certificate verify failed"):
                await ask(f"{url}{stranger}", "1")


@pytest.fixture
def pooled_url(url):
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    need(program, "pgbouncer")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, direct = free.getsockname()[1], make_url(url)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        password = f"password={direct.password}" if direct.password else ""
        (settings := Path(folder, "pgbouncer.ini")).write_text(
            f"[databases]\n* = host={direct.host} port={direct.port or 5432} "
            f"user={direct.username} {password}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
            f"listen_port = {port}\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\n"
            "default_pool_size = 3\nserver_round_robin = 1\n"
        )
        with subprocess.Popen([program, "--quiet", settings], user=UNPRIVILEGED) as pooler:
            try:
                while not is_listening(port):
                    assert pooler.poll() is None
                    time.sleep(0.05)
                yield at_port(url, port)
            finally:
                pooler.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


async def test_tests_and_backups_work_through_a_transaction_pooler(pooled_url, open_site, tmp_path):
    async with open_site(pooled_url) as site:
        clinic = await site.add_clinic()

        async def take_a_test():
            tablet = await clinic.start()
            await tablet.send((await tablet.plan())[:6])
            return (await tablet.next_item())["seq"]

        assert await asyncio.gather(*(take_a_test() for _ in range(8))) == [7] * 8
        assert ok(await clinic.http.get("/sessions"))["total"] == 8
        assert (await clinic.http.get("/export")).is_success

    installation = Installation(tmp_path, database_url=pooled_url)
    await asyncio.to_thread(installation.back_up, tmp_path / "pooled.backup")
    assert (await asyncio.to_thread(installation.run, "rotate-key")).exit_code == 0


async def test_a_connection_that_the_server_closed_while_idle_is_replaced(url, open_site):
    async with open_site(url) as site:
        clinic = await site.add_clinic()
        ours = f"FROM pg_stat_activity WHERE datname = '{make_url(url).database}'"
        await asyncio.to_thread(run_on_postgres, f"SELECT pg_terminate_backend(pid, 9000) {ours}")

        await clinic.add_test_taker()


@asynccontextmanager
async def firewall(url):
    """Clearing the set makes it forget its connections, and tell neither end."""
    direct, remembered = make_url(url), set()

    async def relay(client, reader, writer):
        with suppress(OSError):
            while data := await reader.read(2**16):
                if client in remembered:
                    writer.write(data)
        writer.close()

    async def connect(reader, writer):
        remembered.add(writer)
        back, onward = await asyncio.open_connection(direct.host, direct.port or 5432)
        await asyncio.gather(relay(writer, reader, onward), relay(writer, back, writer))

    server = await asyncio.start_server(connect, "127.0.0.1", 0)
    yield at_port(url, server.sockets[0].getsockname()[1]), remembered
    server.close()


async def test_a_connection_that_a_firewall_forgot_is_replaced(url, monkeypatch):
    monkeypatch.setattr(postgres, "TRUSTED_SECONDS", 0)
    backend = select(func.pg_backend_pid().label("id"))
    async with (
        firewall(url) as (through, remembered),
        aclosing(Database(Settings(database_url=through))) as database,
    ):
        first = await database.first(backend)
        remembered.clear()

        assert await database.first(backend) != first


async def test_only_a_migration_may_outlast_the_limit_on_a_statement(url, tmp_path, monkeypatch):
    sleep, migrate = select(func.pg_sleep(1.5)), opening.migrate
    monkeypatch.setattr(postgres, "STATEMENT_SECONDS", 1)
    monkeypatch.setattr(opening, "migrate", lambda raw: (raw.execute(sleep), migrate(raw)))
    run_on_postgres(f"ALTER DATABASE {make_url(url).database} SET statement_timeout = '1400ms'")

    async with open_context(Settings(database_url=url, data_dir=tmp_path)) as context:
        with pytest.raises(Unavailable):
            await context.database.first(sleep)
