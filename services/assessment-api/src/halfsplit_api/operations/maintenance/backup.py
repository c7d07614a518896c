"""One encrypted file with every row and the key, taken while tests run.

Its first record is {"revision", "secret"}; each later one is {"table", "row"}.
"""

import asyncio
from collections.abc import Iterator
from contextlib import aclosing
from pathlib import Path

from sqlalchemy import Connection, select

from halfsplit_api.base.problems import CannotStart
from halfsplit_api.base.settings import Settings
from halfsplit_api.base.storage.database import Database, outage_as_refusal, require_existing
from halfsplit_api.base.storage.files import written_whole
from halfsplit_api.base.storage.opening import check_revision, revision_of
from halfsplit_api.base.storage.secret import secret_of
from halfsplit_api.base.storage.tables import installation, page_files, replicas
from halfsplit_api.operations.maintenance.archive import write_records
from halfsplit_api.operations.maintenance.rows import every_row, stored_tables, to_json

MIN_PASSPHRASE = 8


def back_up(settings: Settings, path: Path, passphrase: str) -> None:
    if len(passphrase) < MIN_PASSPHRASE:
        raise CannotStart(f"The passphrase needs at least {MIN_PASSPHRASE} characters.")
    if path.exists():
        raise CannotStart(f"{path} exists, and a backup never overwrites. Choose another name.")
    require_existing(settings)

    def write(connection: Connection) -> None:
        with written_whole(path) as file:
            write_records(file, passphrase, _records(connection, settings))

    async def write_snapshot() -> None:
        async with (
            aclosing(Database(settings, patient=True)) as database,
            database.snapshot() as connection,
        ):
            await connection.run_sync(write)

    with outage_as_refusal():
        asyncio.run(write_snapshot())


def _records(connection: Connection, settings: Settings) -> Iterator[object]:
    if (revision := revision_of(connection)) is None:
        raise CannotStart("This database holds no Halfsplit data. Check HALFSPLIT_DATABASE_URL.")
    check_revision(revision, "has written to this database")
    key_id = connection.execute(select(installation.c.key_id)).scalar_one()
    yield {"revision": revision, "secret": secret_of(settings, key_id)}
    for table in stored_tables(connection):
        if table.name in (page_files.name, replicas.name):  # a server stores its own when it starts
            continue
        convert = to_json(table)
        for row in every_row(connection, table):
            yield {"table": table.name, "row": convert(dict(row))}
