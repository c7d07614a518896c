from importlib import import_module

from alembic.migration import MigrationContext
from alembic.operations import Operations

from tests.api.clinic import ok
from tests.api.school import add_bank

MIGRATION = "halfsplit_api.base.storage.migrations.versions.0015_keys_with_powers"


async def test_the_upgrade_offers_only_banks_with_powers_for_publishing_again(site, clinic):
    def upgrade(connection):
        with Operations.context(MigrationContext.configure(connection)):
            import_module(MIGRATION).upgrade()

    banks = [await add_bank(clinic, f"question,answer\nHow?,{key}") for key in ("10²", "cento")]
    async with site.context.database.write() as connection:
        await connection.run_sync(upgrade)
    found = [ok(await clinic.http.get(bank["path"]))["has_unpublished_changes"] for bank in banks]
    assert found == [True, False]
    assert ok(await clinic.http.post(f"{banks[0]['path']}/versions"))["number"] == 2
