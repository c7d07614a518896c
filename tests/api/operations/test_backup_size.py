"""Maintenance on an installation with many large pictures."""

import asyncio
import os
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path
from uuid import uuid4

import pytest
from sqlalchemy import select

from halfsplit_api.access.users.tables import organisations
from halfsplit_api.base.storage import files
from halfsplit_api.base.storage.columns import metadata
from halfsplit_api.catalogue.banks.tables import pictures
from tests.api.installations import Installation

MEGABYTE = 2**20


async def add_pictures(open_site, url, count):
    async with open_site(url) as site:
        await site.add_clinic()
        context = site.context
        owner = (await context.database.first(select(organisations)))["id"]
        for _ in range(count):
            row = {"id": uuid4().hex, "organisation_id": owner, "media_type": "image/png"}
            async with context.database.write() as connection:
                await connection.execute(pictures.insert(), row | {"data": bytes(MEGABYTE)})


@pytest.mark.slow
def test_no_command_holds_all_the_pictures_in_memory(open_site, database_url, tmp_path):
    asyncio.run(add_pictures(open_site, database_url, 40))
    source, file = Installation(tmp_path, database_url=database_url), tmp_path / "large.backup"
    target, peaks = Installation(tmp_path / "new"), []
    for command in (
        lambda: source.back_up(file),
        lambda: target.restore(file),
        lambda: source.run("rotate-key"),
    ):
        tracemalloc.start()
        command()
        peaks.append(tracemalloc.get_traced_memory()[1] / MEGABYTE)
        tracemalloc.stop()

    assert max(peaks) < 30, peaks
    assert len(target.contents()[0]["pictures"]) == 40
    assert source.contents()[0]["pictures"] == target.contents()[0]["pictures"]


def test_no_row_refers_to_its_own_table():
    """A backup lists rows by primary key, so such a row could come before the one it needs."""
    assert not [t for t in metadata.tables.values() for k in t.foreign_keys if k.references(t)]


KILLED_WHILE_WRITING = """
import os, sys, pathlib
from halfsplit_api.base.storage.files import written_whole
with written_whole(pathlib.Path(sys.argv[1])) as file:
    file.write(bytes(100_000))
    os._exit(9)
"""


def kill_a_writer(path, preamble=""):
    program = preamble + KILLED_WHILE_WRITING
    assert subprocess.run([sys.executable, "-c", program, path]).returncode == 9


@pytest.mark.skipif(not hasattr(os, "O_TMPFILE"), reason="needs Linux")
def test_a_killed_backup_leaves_nothing(tmp_path):
    kill_a_writer(tmp_path / "monday.backup")

    assert list(tmp_path.iterdir()) == []


def test_where_a_draft_needs_a_name_the_next_backup_removes_it(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    kill_a_writer(tmp_path / "monday.backup", "import os; vars(os).pop('O_TMPFILE', None)")
    [abandoned] = tmp_path.iterdir()
    os.utime(abandoned, (time.time() - 86_400,) * 2)

    with files.written_whole(tmp_path / "a"), files.written_whole(tmp_path / "b") as file:
        file.write(b"whole")

    assert sorted(map(Path.read_bytes, tmp_path.iterdir())) == [b"", b"whole"]
    assert (tmp_path / "b").stat().st_mode & 0o777 == 0o600
