import asyncio
from uuid import UUID

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text

from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.base.problems import CannotStart
from halfsplit_api.base.settings import Settings, read_settings
from halfsplit_api.base.storage.columns import metadata
from halfsplit_api.base.storage.keys import Unreadable
from halfsplit_api.startup import open_context
from tests.api.clinic import ok
from tests.servers import PASSWORD


async def test_the_migrations_give_the_tables_that_the_code_describes(site):
    async with site.context.database.read() as connection:
        differences = await connection.run_sync(
            lambda raw: compare_metadata(MigrationContext.configure(raw), metadata)
        )
    assert differences == []


@pytest.fixture
async def own_site(open_site, database_url):
    """In the shared database, another test's questionnaire may offer the answer "Female"."""
    async with open_site(database_url) as site:
        yield site


async def test_nothing_personal_can_be_read_in_the_raw_database(own_site):
    site, clinic = own_site, await own_site.add_clinic()
    taker = await clinic.add_test_taker(code="ZEBRA-77", nationality="Ruritanian", gender="female")
    tablet = await clinic.start(taker)
    first_item = (await tablet.next_item())["item"]["id"]
    await tablet.send([*(await tablet.plan())[:4], {"elapsed_ms": 987654.5, "stop": "distress"}])
    seed = (await tablet.stored()).pinned.setup.seed

    tables = [await site.context.database.all(select(it)) for it in metadata.tables.values()]
    values = (value for rows in tables for row in rows for value in row.values())
    raw = b" ".join(it if isinstance(it, bytes) else str(it).encode() for it in values).lower()
    assert clinic.email.encode() in raw
    hidden = ["ZEBRA", "Ruritanian", "female", "from_peg", "987654.5", "distress", "mastery"]
    for secret in [*hidden, f'"{first_item}"', str(seed), PASSWORD, tablet.created["token"]]:
        assert secret.lower().encode() not in raw, secret


async def test_a_value_copied_to_another_row_does_not_open(clinic, site):
    source, target = [UUID((await clinic.add_test_taker())["id"]) for _ in range(2)]
    copied = await site.context.database.first(select(test_takers).filter_by(id=source))
    async with site.context.database.write() as connection:
        await connection.execute(
            test_takers.update().filter_by(id=target).values(personal=copied["personal"])
        )

    with pytest.raises(Unreadable):
        await clinic.http.get(f"/test-takers/{target}")


async def test_the_key_is_made_once_and_never_again_over_data(open_site, database_url, tmp_path):
    key_file = tmp_path / "secret.key"
    async with open_site(database_url) as site:
        clinic = await site.add_clinic()
        taker = await clinic.add_test_taker()
    assert key_file.stat().st_mode & 0o777 == 0o600
    key = key_file.read_text()
    key_file.unlink()

    for settings, message in [({}, "key is missing"), ({"secret_key": "x" * 32}, "another key")]:
        with pytest.raises(CannotStart, match=message):
            async with open_site(database_url, **settings):
                pass
    assert not key_file.exists()
    async with open_site(database_url, secret_key=key):
        assert ok(await clinic.http.get(f"/test-takers/{taker['id']}")) == taker


async def test_a_database_from_a_newer_version_is_left_alone(open_site, database_url):
    async with open_site(database_url) as site, site.context.database.write() as connection:
        await connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))

    with pytest.raises(CannotStart, match="newer"):
        async with open_site(database_url):
            pass


async def test_replicas_that_start_together_agree_on_one_key(database_url, tmp_path):
    async def start():
        async with open_context(Settings(database_url=database_url, data_dir=tmp_path)) as context:
            return context.keys.id

    assert len(set(await asyncio.gather(start(), start(), start()))) == 1


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("SECRET_KEY", "hunter2", "HALFSPLIT_SECRET_KEY"),
        ("ENGINE_URL", "http://127.0.0.1:8001", "HALFSPLIT_SERVICE_TOKEN"),
        ("DATABASE_URL", "mysql://root:hunter2@127.0.0.1/tests", "must look like"),
        ("DATABASE_URL", "sqlite://", "must name"),
    ],
)
async def test_a_bad_setting_is_named_without_its_value(monkeypatch, name, value, message):
    monkeypatch.setenv(f"HALFSPLIT_{name}", value)
    with pytest.raises(CannotStart, match=message) as caught:
        async with open_context(read_settings()):
            pass
    assert "hunter2" not in str(caught.value)
