"""Changing the secret key.

The switch itself is one short transaction, after which the old key is held only under the new one.
Values are then sealed again in batches, so stopping halfway leaves everything readable.
"""

from contextlib import aclosing
from typing import Any

from sqlalchemy import LargeBinary, Row, Table, select, tuple_
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.base.problems import CannotStart
from halfsplit_api.base.replicas import with_no_server
from halfsplit_api.base.settings import Settings
from halfsplit_api.base.storage import secret as secrets
from halfsplit_api.base.storage.database import Database, require_existing
from halfsplit_api.base.storage.keys import Keys, Sealed, Unreadable
from halfsplit_api.base.storage.opening import prepare
from halfsplit_api.base.storage.tables import installation
from halfsplit_api.operations.maintenance.rows import model_tables, rows_at_once


async def rotate(settings: Settings, new_secret: str | None) -> int:
    """Returns how many values were sealed again. Without `new_secret` the key file gets one."""
    if settings.secret_key and new_secret is None:
        raise CannotStart(
            "The key comes from HALFSPLIT_SECRET_KEY, so give the new one with --new-key-stdin."
        )
    new_secret = secrets.checked(
        secrets.generate() if new_secret is None else new_secret, "The key"
    )
    require_existing(settings)
    async with aclosing(Database(settings, patient=True)) as database:
        async with with_no_server(database):  # before the migration too
            pass
        key_id = (await prepare(database, settings)).id.hex()
        async with with_no_server(database) as connection:
            keys = await switch_key(connection, secrets.secret_of(settings, key_id), new_secret)
            if not settings.secret_key:
                secrets.write(secrets.next_key_file(settings), new_secret)
        secrets.adopt_next(settings, keys.id.hex())
        try:
            return sum([await _seal_again(database, keys, table) for table in model_tables()])
        except Unreadable as error:
            raise CannotStart(f"The new key is in use, but {error}") from error


async def switch_key(connection: AsyncConnection, old_secret: str, new_secret: str) -> Keys:
    old = Keys(old_secret, await connection.scalar(select(installation.c.keyring)))
    keyring = old.keyring_for(Keys(new_secret))
    new = Keys(new_secret, keyring)
    await connection.execute(installation.update().values(key_id=new.id.hex(), keyring=keyring))
    return new


async def _seal_again(database: Database, keys: Keys, table: Table) -> int:
    columns = [
        column
        for column in table.columns
        if isinstance(column.type, LargeBinary) and not column.info.get("plain")
    ]
    if not columns:
        return 0
    async with database.read() as connection:
        size = await connection.run_sync(rows_at_once, columns)
    identity = list(table.primary_key)
    page = select(*identity, *columns).order_by(*identity).limit(size).with_for_update()
    query, count = page, 0
    while True:
        async with database.write() as connection:
            if not (rows := (await connection.execute(query)).all()):
                break
            for row in rows:
                count += await _seal_row(connection, keys, table, columns, row)
        query = page.where(tuple_(*identity) > tuple(rows[-1][: len(identity)]))
    return count


async def _seal_row(
    connection: AsyncConnection, keys: Keys, table: Table, columns: list[Sealed], row: Row[Any]
) -> int:
    values = row._mapping
    place = "/".join(str(values[column]) for column in table.primary_key)
    changes = {
        column: keys.seal_bytes(column, place, keys.open_bytes(column, place, sealed))
        for column in columns
        if (sealed := values[column]) and not sealed.startswith(keys.id)
    }
    if changes:
        this_row = (column == values[column] for column in table.primary_key)
        await connection.execute(table.update().where(*this_row).values(changes))
    return len(changes)
