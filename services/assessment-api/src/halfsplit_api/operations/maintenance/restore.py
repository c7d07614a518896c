"""A backup into an empty installation, on either database, in one transaction."""

from collections.abc import Iterator
from contextlib import aclosing
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Table, func, select, text

from halfsplit_api.access.audit.tables import audit_log
from halfsplit_api.base.problems import CannotStart
from halfsplit_api.base.settings import Settings
from halfsplit_api.base.storage import secret as secrets
from halfsplit_api.base.storage.database import Database
from halfsplit_api.base.storage.opening import check_revision, exclusively, migrate
from halfsplit_api.base.storage.tables import attempts, installation, page_files
from halfsplit_api.operations.maintenance.archive import Archive
from halfsplit_api.operations.maintenance.rotation import switch_key
from halfsplit_api.operations.maintenance.rows import from_json, in_batches, stored_tables

# A server that was started but never set up has rows in these alone.
_NOT_DATA = {installation.name, audit_log.name, attempts.name, page_files.name}


async def restore(settings: Settings, path: Path, passphrase: str) -> bool:
    """Whether the backup's key is the installation's now, so that links and sign-ins still work.

    An installation that already has another key keeps it.
    """
    records = Archive(path, passphrase).records()
    header = next(records)
    check_revision(header["revision"], "made this backup")
    own = secrets.configured(settings)
    async with (
        aclosing(Database(settings, patient=True)) as database,
        exclusively(database) as connection,
    ):
        await connection.run_sync(_load, header["revision"], records)
        if own is None:
            secrets.write(secrets.key_file(settings), header["secret"])
        elif own != header["secret"]:
            await switch_key(connection, header["secret"], own)
    return own in (None, header["secret"])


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
