"""Reaching Postgres as hosts offer it: with libpq's parameters, or behind a pooler or firewall."""

import time
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from asyncpg import InterfaceError, InternalClientError, PostgresError  # type: ignore[import-untyped]
from sqlalchemy import URL, event
from sqlalchemy.exc import InvalidatePoolError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from halfsplit_api.base.problems import CannotStart
from halfsplit_api.base.storage.brevity import is_brief

STATEMENT_SECONDS = 60
# A connection in steady use is not pinged, which would add a round trip to every step.
TRUSTED_SECONDS = 5
_PING_SECONDS = 2
BRIEF_SILENCE, LONG_SILENCE = "5s", "120s"
_SILENCE = "idle_in_transaction_session_timeout"

_FILES = {"sslrootcert", "sslcert", "sslkey", "sslcrl", "passfile"}
_READ_BY_ASYNCPG = _FILES | {
    "application_name",
    "options",
    "sslmode",
    "sslpassword",
    "sslnegotiation",
    "ssl_min_protocol_version",
    "ssl_max_protocol_version",
    "target_session_attrs",
    "krbsrvname",
    "gsslib",
}
_READ_BY_SQLALCHEMY = {"host", "port", "user", "password", "ssl", "prepared_statement_cache_size"}
# A pooler may run each transaction on another connection, which knows no earlier statement.
_NOTHING_PREPARED = {
    "statement_cache_size": 0,
    "prepared_statement_cache_size": 0,
    "prepared_statement_name_func": lambda: "",
}


def _refused(reason: str) -> CannotStart:
    return CannotStart(f"HALFSPLIT_DATABASE_URL: {reason}.")


def driver_arguments(url: URL, patient: bool) -> tuple[URL, dict[str, Any]]:
    """Every parameter of the URL is used, or refused by name."""
    given = {
        n: each[-1] for n, each in url.normalized_query.items() if n not in _READ_BY_SQLALCHEMY
    }
    url = url.difference_update_query(given)
    if (binding := given.pop("channel_binding", "prefer")) not in ("prefer", "disable"):
        raise _refused(
            f"the driver cannot do channel_binding={binding}. Remove it, and have the server's "
            "certificate checked with sslmode=verify-full&sslrootcert=system"
        )
    if not (seconds := given.pop("connect_timeout", "10")).isdecimal():
        raise _refused("connect_timeout must be a whole number of seconds")
    arguments: dict[str, Any] = {
        "timeout": int(seconds) or None,
        "command_timeout": None if patient else STATEMENT_SECONDS,
    }
    if given.get("sslrootcert") == "system":
        del given["sslrootcert"]
        if given.pop("sslmode", "verify-full") != "verify-full" or given.keys() & _FILES:
            raise _refused("sslrootcert=system goes with sslmode=verify-full, and no other file")
        arguments["ssl"] = True
    for name, value in given.items():
        if name not in _READ_BY_ASYNCPG:
            raise _refused(f"the parameter {name} is not supported. Remove it")
        if name in _FILES and not Path(value).is_file():
            raise _refused(f"{name} names {value}, which is not a file")
    return url, arguments | {"dsn": f"postgresql://?{urlencode(given)}"}


async def _is_pooled(connection: Any) -> bool:
    """A pooler greets with a process number of its own making."""
    return bool(await connection.fetchval("SELECT pg_backend_pid()") != connection.get_server_pid())


def allow_for_a_pooler(pool: AsyncEngine) -> None:
    is_pooled: bool | None = None

    @event.listens_for(pool.sync_engine, "do_connect")
    def connect(dialect: Any, record: Any, arguments: Any, options: dict[str, Any]) -> Any:
        nonlocal is_pooled
        if is_pooled is None:
            probe = dialect.connect(*arguments, **options | _NOTHING_PREPARED)
            try:
                is_pooled = probe.run_async(_is_pooled)
            finally:
                probe.close()
        record.info["is_pooled"] = is_pooled
        return dialect.connect(*arguments, **options | (_NOTHING_PREPARED if is_pooled else {}))


def give_up_on_silence(pool: AsyncEngine) -> None:
    """A replica that vanishes in mid-transaction would hold its rows for hours, until TCP quit."""

    @event.listens_for(pool.sync_engine, "connect")
    def set_the_brief_limit(connection: Any, record: Any) -> None:
        """Then a step spends no round trip on it. Behind a pooler it would reach other clients."""
        operators = connection.run_async(lambda driver: driver.fetchval(f"SHOW {_SILENCE}"))
        record.info["long_silence"] = LONG_SILENCE if operators == "0" else operators
        if not record.info["is_pooled"]:
            connection.run_async(lambda it: it.execute(f"SET {_SILENCE} = '{BRIEF_SILENCE}'"))
            record.info["silence"] = BRIEF_SILENCE


async def limit_silence(transaction: AsyncConnection) -> None:
    limit = BRIEF_SILENCE if is_brief() else transaction.info["long_silence"]
    if limit != transaction.info.get("silence"):
        await transaction.exec_driver_sql(f"SET LOCAL {_SILENCE} = '{limit}'")


def replace_dropped_connections(pool: AsyncEngine) -> None:
    @event.listens_for(pool.sync_engine, "checkin")
    def note_the_time(_connection: Any, record: Any) -> None:
        record.info["idle_since"] = time.monotonic()

    @event.listens_for(pool.sync_engine, "checkout")
    def check(connection: Any, record: Any, _proxy: Any) -> None:
        if (idle_since := record.info.get("idle_since")) is None:
            return
        driver = connection.driver_connection
        if driver.is_closed() or time.monotonic() - idle_since > TRUSTED_SECONDS:
            try:
                connection.run_async(lambda _: driver.execute("SELECT 1", timeout=_PING_SECONDS))
            except (InterfaceError, InternalClientError, PostgresError, OSError) as error:
                driver.terminate()
                raise InvalidatePoolError from error  # The others went the same way.
