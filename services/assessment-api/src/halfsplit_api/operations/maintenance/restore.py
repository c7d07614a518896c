"""A backup into an empty installation, on either database, in one transaction."""

from collections.abc import Iterator
from contextlib import aclosing
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Table, func, select, text

from halfsplit_api.access.audit.tables import audit_log
from halfsplit_api.base.problems import CannotStart
from halfsplit_api.base.replicas import with_no_server
from halfsplit_api.base.settings import Settings
from halfsplit_api.base.storage import secret as secrets
from halfsplit_api.base.storage.database import Database, require_existing
from halfsplit_api.base.storage.opening import check_revision, exclusively, migrate, prepare
from halfsplit_api.base.storage.tables import attempts, installation, page_files, uptime
from halfsplit_api.operations.maintenance.archive import Archive
from halfsplit_api.operations.maintenance.rotation import switch_key
from halfsplit_api.operations.maintenance.rows import from_json, in_batches, stored_tables
from halfsplit_api.operations.restores.holding import Hold, name_reviewer, note_restore

# A server that was started but never set up has rows in these alone.
_NOT_DATA = {installation.name, audit_log.name, attempts.name, page_files.name, uptime.name}


@dataclass(frozen=True)
class Restored:
    same_key: bool  # Otherwise the installation keeps its own, and no earlier link works.
    holds: list[Hold]


async def restore(settings: Settings, path: Path, passphrase: str, is_current: bool) -> Restored:
    """Only the operator can know that the backup `is_current`, as it is in a move."""
    records = Archive(path, passphrase).records()
    header = next(records)
    check_revision(header["revision"], "made this backup")
    own = secrets.configured(settings)
    async with (
        aclosing(Database(settings, patient=True)) as database,
        with_no_server(database) as connection,
    ):
        await connection.run_sync(_load, header["revision"], records)
        holds = await connection.run_sync(note_restore, is_current)
        if own is None:
            secrets.write(secrets.key_file(settings), header["secret"])
        elif own != header["secret"]:
            await switch_key(connection, header["secret"], own)
    return Restored(own in (None, header["secret"]), holds)


async def choose_reviewer(settings: Settings, email: str) -> None:
    require_existing(settings)
    async with aclosing(Database(settings, patient=True)) as database:
        await prepare(database, settings)
        async with exclusively(database) as connection:
            await connection.run_sync(name_reviewer, email)


def _load(connection: Connection, revision: str, records: Iterator[Any]) -> None:
    _clear(connection)
    migrate(connection, revision)
    tables = {table.name: table for table in stored_tables(connection)}
    for name, of_table in groupby(records, itemgetter("table")):
        rows = map(from_json(tables[name]), map(itemgetter("row"), of_table))
        for batch in in_batches(rows):
            connection.execute(tables[name].insert(), batch)
        _continue_numbering(connection, tables[name])
    migrate(connection)


def _clear(connection: Connection) -> None:
    tables = stored_tables(connection)
    for table in tables:
        if table.name not in _NOT_DATA and connection.execute(select(table).limit(1)).first():
            raise CannotStart(
                f"This installation is not empty: it has {table.name}. Restore into a new "
                "HALFSPLIT_DATA_DIR or database."
            )
    for table in reversed(tables):
        table.drop(connection)
    connection.execute(text("DROP TABLE IF EXISTS alembic_version"))


def _continue_numbering(connection: Connection, table: Table) -> None:
    """Postgres does not move a sequence on for rows that bring their own numbers."""
    if (
        connection.dialect.name == "postgresql"
        and (column := table.autoincrement_column) is not None
    ):
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(sequence, func.max(column))))
