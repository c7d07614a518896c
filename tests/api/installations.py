"""An installation as its operator handles it: by commands and settings."""

import asyncio
from contextlib import aclosing

from sqlalchemy import LargeBinary, select
from typer.testing import CliRunner

from halfsplit_api.base.settings import Settings
from halfsplit_api.base.storage.database import Database
from halfsplit_api.base.storage.opening import prepare
from halfsplit_api.cli import app as cli
from halfsplit_api.operations.maintenance.rows import model_tables

PASSPHRASE = "correct horse battery"


class Installation:
    def __init__(self, data_dir, **settings):
        self.given = {"data_dir": data_dir, **settings}
        self.key_file = data_dir / "secret.key"

    def run(self, *command, stdin=None):
        env = {f"HALFSPLIT_{name.upper()}": str(value) for name, value in self.given.items()}
        return CliRunner().invoke(cli, list(map(str, command)), input=stdin, env=env)

    def back_up(self, file):
        result = self.run("backup", file, "--passphrase-stdin", stdin=PASSPHRASE)
        assert result.exit_code == 0, result.output
        return file

    def restore(self, file, passphrase=PASSPHRASE, current=True):
        options = ["--passphrase-stdin", *["--current"] * current]
        return self.run("restore", file, *options, stdin=passphrase)

    def contents(self):
        """Every row, decrypted, and the ids of the keys that its values were sealed with."""
        return asyncio.run(self._contents())

    async def _contents(self):
        settings, tables, key_ids = Settings(**self.given), {}, set()
        async with aclosing(Database(settings)) as database:
            keys = await prepare(database, settings)
            for table in model_tables():
                rows = tables[table.name] = {}
                for row in map(dict, await database.all(select(table))):
                    place = "/".join(str(row[column.name]) for column in table.primary_key)
                    for column in table.columns:
                        is_sealed = isinstance(column.type, LargeBinary) and not column.info
                        if is_sealed and (sealed := row[column.name]):
                            key_ids.add(sealed[: len(keys.id)])
                            row[column.name] = keys.open_bytes(column, place, sealed)
                    rows[place] = row
        del tables["installation"], tables["page_files"], tables["replicas"]  # a server's own
        log = tables["audit_log"].items()  # A restore adds an entry about itself.
        tables["audit_log"] = {n: row for n, row in log if row["action"] != "restore.move"}
        return tables, key_ids
