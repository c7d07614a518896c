"""Bringing a database up to date, and finding the key that belongs to it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.base.problems import CannotStart
from halfsplit_api.base.settings import Settings
from halfsplit_api.base.storage import secret as secrets
from halfsplit_api.base.storage.database import Database, outage_as_refusal
from halfsplit_api.base.storage.keys import Keys
from halfsplit_api.base.storage.tables import installation

_START_UP_LOCK = int.from_bytes(b"halfspl")


def _alembic(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "halfsplit_api.base.storage:migrations")
    return config


def check_revision(revision: str, what_it_did: str) -> None:
    known = ScriptDirectory.from_config(_alembic()).walk_revisions()
    if revision not in (script.revision for script in known):
        raise CannotStart(f"A newer Halfsplit {what_it_did} (schema {revision}). Upgrade this one.")


def revision_of(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def migrate(connection: Connection, revision: str = "head") -> None:
    if current := revision_of(connection):
        check_revision(current, "has written to this database")
    command.upgrade(_alembic(connection), revision)


@asynccontextmanager
async def exclusively(database: Database) -> AsyncIterator[AsyncConnection]:
    """A transaction for which replicas that start together, and commands, take turns."""
    with outage_as_refusal():
        async with database.write() as connection:
            if not database.is_sqlite:
                await connection.execute(text("SET LOCAL statement_timeout = 0"))
                await connection.execute(select(func.pg_advisory_xact_lock(_START_UP_LOCK)))
            yield connection


async def prepare(database: Database, settings: Settings) -> Keys:
    """With a wrong key, nothing is changed."""
    async with exclusively(database) as connection:
        await connection.run_sync(migrate)
        if row := (await connection.execute(select(installation))).first():
            return Keys(secrets.secret_of(settings, row.key_id), row.keyring)
        if (secret := secrets.configured(settings)) is None:
            secrets.write(secrets.key_file(settings), secret := secrets.generate())
        keys = Keys(secret)
        await connection.execute(installation.insert().values(id=1, key_id=keys.id.hex()))
        return keys
