"""Reaching SQLite: a private file, one writer at a time, and few hops between threads."""

import asyncio
import sqlite3
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import aiosqlite
from sqlalchemy import URL, event
from sqlalchemy.ext.asyncio import AsyncEngine

from halfsplit_api.base.storage.brevity import is_brief

_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")
_BUSY_SECONDS = 30
_RETRY_SECONDS = 0.001
_BEGIN = "BEGIN IMMEDIATE"


class _Connection(aiosqlite.Connection):
    """A hop to its thread costs more than most statements, so only what can wait makes one."""

    def __init__(self, pragmas: tuple[str, ...], file: str, **options: Any) -> None:
        super().__init__(partial(_connect, pragmas, file, **options), iter_chunk_size=64)
        self._thread.daemon = True
        self._calls_in_thread = 0  # stays above 0 after a cancelled one, which may still be running

    def _is_instant(self, call: Callable[..., Any], arguments: tuple[Any, ...]) -> bool:
        match call.__qualname__:
            case "Connection.cursor" | "Cursor.close":
                return True
            case "Connection.rollback":
                return not self.in_transaction
            case "Cursor.execute" | "Cursor.executemany" | "Cursor.fetchall":
                return is_brief() or arguments[:1] == (_BEGIN,)
        return False

    async def _execute(self, fn: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """SQLite's own wait for the lock naps up to 0.1 s, and loses it to busier writers."""
        give_up_at = time.monotonic() + _BUSY_SECONDS
        while True:
            try:
                return await self._try(fn, *args, **kwargs)
            except sqlite3.OperationalError as error:
                is_locked = args[:1] == (_BEGIN,) and "BUSY" in error.sqlite_errorname
                if not is_locked or time.monotonic() > give_up_at:
                    raise
            await asyncio.sleep(_RETRY_SECONDS)

    async def _try(self, fn: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if not self._calls_in_thread and self._is_instant(fn, args):
            return fn(*args, **kwargs)
        self._calls_in_thread += 1
        try:
            result = await super()._execute(fn, *args, **kwargs)  # type: ignore[no-untyped-call]
        except sqlite3.Error:
            self._calls_in_thread -= 1
            raise
        self._calls_in_thread -= 1
        return result


def _connect(pragmas: tuple[str, ...], file: str, **options: Any) -> sqlite3.Connection:
    connection: sqlite3.Connection = sqlite3.connect(file, **options)
    for pragma in pragmas:
        connection.execute(f"PRAGMA {pragma}")
    return connection


def driver_arguments(url: URL, writes: bool) -> dict[str, Any]:
    """Makes the file, so that only its owner can read it."""
    file = Path(str(url.database))
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not file.exists():
        file.touch(mode=0o600)
    # With a write-ahead log, a writer waits only to begin, and `_Connection` does that waiting.
    connect = partial(_Connection, (*_PRAGMAS, "busy_timeout=0") if writes else _PRAGMAS)
    return {"async_creator_fn": connect, "timeout": _BUSY_SECONDS, "isolation_level": None}


def lock_before_reading(pool: AsyncEngine) -> None:
    """Then what a transaction reads stays true until it commits."""
    event.listen(pool.sync_engine, "begin", lambda begun: begun.exec_driver_sql(_BEGIN))
