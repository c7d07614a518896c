"""Connections to Postgres or SQLite."""

import asyncio
import json
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from contextvars import ContextVar
from functools import cache, partial
from operator import itemgetter
from pathlib import Path
from typing import Any
from uuid import UUID

from asyncpg import PostgresError  # type: ignore[import-untyped]
from sqlalchemy import (
    URL,
    Column,
    ColumnElement,
    Executable,
    RowMapping,
    Select,
    Table,
    func,
    literal,
    make_url,
    select,
)
from sqlalchemy.dialects import postgresql
from sqlalchemy.dialects import sqlite as sqlite_dialect
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, ProgrammingError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from halfsplit_api.base.fields import Paging
from halfsplit_api.base.problems import CannotStart, Unavailable
from halfsplit_api.base.settings import Settings
from halfsplit_api.base.storage import postgres, sqlite
from halfsplit_api.base.storage.batches import Batches
from halfsplit_api.base.storage.brevity import briefly

logger = logging.getLogger(__name__)

Change = tuple[Executable, dict[str, Any]]  # a statement and its parameters
Transaction = AbstractAsyncContextManager[AsyncConnection]

# How a request adds something of its own to its transactions: the claim of its Idempotency-Key.
AROUND_WRITES: ContextVar[Callable[[Transaction], Transaction] | None] = ContextVar(
    "around_writes", default=None
)

_DRIVERS = {
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
    "sqlite": "sqlite+aiosqlite",
}


def database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create(_DRIVERS["sqlite"], database=str(settings.data_dir / "halfsplit.db"))
    try:
        url = make_url(settings.database_url.get_secret_value())
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        raise CannotStart(
            "HALFSPLIT_DATABASE_URL must look like postgresql://USER@HOST/NAME or sqlite:///FILE."
        ) from None
    if url.database in (None, "", ":memory:"):
        raise CannotStart("HALFSPLIT_DATABASE_URL must name a database or a file.")
    return url


def require_existing(settings: Settings) -> None:
    """For commands that would otherwise make an empty database in the wrong folder."""
    url = database_url(settings)
    if url.get_backend_name() == "sqlite" and not Path(str(url.database)).exists():
        raise CannotStart(f"There is no database at {url.database}. Check HALFSPLIT_DATA_DIR.")


def _pool(url: URL, size: int, **options: Any) -> AsyncEngine:
    return create_async_engine(url, pool_size=size, max_overflow=0, hide_parameters=True, **options)


def _sqlite_pools(url: URL, readers: int) -> tuple[AsyncEngine, AsyncEngine]:
    reader = _pool(url, readers, connect_args=sqlite.driver_arguments(url, writes=False))
    writer = _pool(url, 1, connect_args=sqlite.driver_arguments(url, writes=True))
    sqlite.lock_before_reading(writer)
    return reader, writer


def _postgres_pool(url: URL, size: int, patient: bool) -> AsyncEngine:
    url, arguments = postgres.driver_arguments(url, patient)
    pool = _pool(url, size, connect_args=arguments)
    postgres.allow_for_a_pooler(pool)
    if not patient:
        postgres.give_up_on_silence(pool)
    postgres.replace_dropped_connections(pool)
    return pool


@contextmanager
def _outage_as_problem() -> Iterator[None]:
    try:
        yield
    except (IntegrityError, ProgrammingError):
        raise
    except (DBAPIError, PostgresError, OSError) as error:
        logger.error("The database failed: %r", getattr(error, "orig", error))
        raise Unavailable("database") from error


@contextmanager
def outage_as_refusal() -> Iterator[None]:
    """An operator at a terminal gets the cause, which a client of the API does not."""
    try:
        yield
    except Unavailable as error:
        cause = str(getattr(error.__cause__, "orig", error.__cause__)).rstrip(".")
        raise CannotStart(f"Cannot use the database: {cause or 'it did not answer'}.") from error


async def execute_together(connection: AsyncConnection, changes: Sequence[Change]) -> None:
    """Changes that are alike go in one call, at the place of the first of them."""
    alike = defaultdict(list)
    for statement, parameters in changes:
        alike[statement, frozenset(parameters)].append(parameters)
    for (statement, _), rows in alike.items():
        await connection.execute(statement, rows)


class Database:
    """Hold a connection only for queries, never across an engine call, a hash or a PDF."""

    def __init__(self, settings: Settings, patient: bool = False) -> None:
        """Migrations and maintenance are `patient`: their statements take as long as they need."""
        url, size = database_url(settings), settings.database_connections
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self._limits_silence = not (self.is_sqlite or patient)
        # The pool serves its waiters in no fair order; a semaphore does.
        self._read_turns = asyncio.Semaphore(size)
        if self.is_sqlite:
            self._reader, self._writer = _sqlite_pools(url, size)
            self._write_turns = asyncio.Semaphore(1)
        else:
            self._writer = _postgres_pool(url, size, patient)
            self._reader = self._writer.execution_options(isolation_level="AUTOCOMMIT")
            self._write_turns = self._read_turns
        self._commits = Batches(self._commit_all)
        self.insert_if_new = cache(lambda table: self.upsert(table).on_conflict_do_nothing())
        self.insert_or_replace = cache(self._insert_or_replace)
        self._lookups = cache(lambda query: Batches(partial(self._rows, query)))

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        with _outage_as_problem():
            async with self._read_turns, self._reader.connect() as connection:
                yield connection

    def write(self) -> Transaction:
        """One transaction, which is durable when the block ends."""
        around = AROUND_WRITES.get()
        return around(self.write_aside()) if around else self.write_aside()

    @asynccontextmanager
    async def write_aside(self) -> AsyncIterator[AsyncConnection]:
        """For what a retry may do again, such as counting a guess or noting a reading."""
        with _outage_as_problem():
            async with self._write_turns, self._writer.begin() as connection:
                if self._limits_silence:
                    await postgres.limit_silence(connection)
                yield connection

    async def commit(self, row_id: UUID, changes: Sequence[Change]) -> None:
        """Durable on return, and all or nothing. `row_id` names the row that it contends for.

        Commits that arrive together share one transaction, and so one wait for the disk.
        """
        try:
            await self._commits.join((row_id, changes))
        except IntegrityError:  # It may be another's.
            await self._commit_all([(row_id, changes)])

    async def _commit_all(self, commits: list[tuple[UUID, Sequence[Change]]]) -> None:
        # Every replica locks rows in the same order, so two batches cannot deadlock.
        ordered = [each for _, changes in sorted(commits, key=itemgetter(0)) for each in changes]
        with briefly():
            async with self.write_aside() as connection:
                await execute_together(connection, ordered)

    async def row(self, query: Select[Any], row_id: UUID) -> RowMapping | None:
        """Lookups that arrive together share one run of `query`, a constant that takes `ids`."""
        rows: dict[UUID, RowMapping] = await self._lookups(query).join(row_id)
        return rows.get(row_id)

    async def _rows(self, query: Select[Any], ids: list[UUID]) -> dict[UUID, RowMapping]:
        with briefly():
            return {row["id"]: row for row in await self.all(query, ids=ids)}

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[AsyncConnection]:
        """Every query sees the same moment, and writers are not held up."""
        async with self.read() as connection:
            if self.is_sqlite:
                await connection.exec_driver_sql("BEGIN")
            else:
                await connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @asynccontextmanager
    async def without_writers(self) -> AsyncIterator[AsyncConnection]:
        """For SQLite's upkeep, which cannot run in a transaction. Writers wait their turn."""
        async with self._write_turns, self.read() as connection:
            yield connection

    async def first(self, query: Select[*tuple[Any, ...]], **parameters: Any) -> RowMapping | None:
        async with self.read() as connection:
            return (await connection.execute(query, parameters)).mappings().first()

    async def all(self, query: Select[Any], **parameters: Any) -> list[RowMapping]:
        async with self.read() as connection:
            return list((await connection.execute(query, parameters)).mappings().all())

    async def page(self, query: Select[Any], paging: Paging) -> tuple[list[RowMapping], int]:
        """One page of rows, and how many there are in all."""
        total = func.count().label("total")
        count = query.with_only_columns(total, maintain_column_froms=True).order_by(None)
        rows, [counted] = await asyncio.gather(
            self.all(query.limit(paging.limit).offset(paging.offset)), self.all(count)
        )
        return rows, counted["total"]

    def among(self, column: Column[Any], keys: Sequence[UUID | str]) -> ColumnElement[bool]:
        """`IN` as one parameter, since both databases refuse more than about 32,000."""
        if not self.is_sqlite:
            return column.in_(select(func.unnest(literal(keys, postgresql.ARRAY(column.type)))))
        listed = json.dumps([each.hex if isinstance(each, UUID) else each for each in keys])
        return column.in_(select(func.json_each(listed).table_valued("value").c.value))

    def upsert(self, table: Table) -> sqlite_dialect.Insert | postgresql.Insert:
        """An insert that takes `on_conflict_do_...`."""
        return sqlite_dialect.insert(table) if self.is_sqlite else postgresql.insert(table)

    def _insert_or_replace(self, table: Table) -> Executable:
        insert = self.upsert(table)
        values = {it.name: insert.excluded[it.name] for it in table.c if not it.primary_key}
        return insert.on_conflict_do_update(index_elements=table.primary_key, set_=values)

    async def aclose(self) -> None:
        await self._reader.dispose()
        await self._writer.dispose()
