from uuid import UUID, uuid4

import pytest
from sqlalchemy import Column, MetaData, Table, Uuid, create_engine, select

from halfsplit_api.access import seen_by
from halfsplit_api.access.auth.callers import Account, Actor, on_behalf_of
from halfsplit_api.base.storage.columns import metadata
from tests.api.clinic import ok
from tests.api.operations.privacy.people import add_people

OURS = uuid4()
CALLERS = {
    "admin": Account("user", uuid4(), OURS, "admin"),
    "examiner": Account("user", uuid4(), OURS, "examiner"),
    "server": Actor("server", None, OURS),
}


@pytest.mark.parametrize(
    ("info", "expected"),
    [
        ({}, set()),
        (seen_by.administrators(), {"admin", "server"}),
        (seen_by.organisation(), {"admin", "examiner", "server"}),
    ],
)
def test_a_table_is_seen_as_its_rule_says_and_without_one_by_nobody(info, expected):
    table = Table("notes", MetaData(), Column("organisation_id", Uuid), info=info)
    with create_engine("sqlite://").begin() as connection:
        table.create(connection)
        connection.execute(table.insert(), [{"organisation_id": it} for it in (OURS, uuid4())])
        seen = {
            name: connection.scalars(select(table).where(caller.sees(table))).all()
            for name, caller in CALLERS.items()
        }
    assert seen == {name: [OURS] if name in expected else [] for name in CALLERS}


async def test_asking_row_by_row_finds_the_same_rows(clinic, site):
    (first, owner), (second, other) = await clinic.add_examiner(), await clinic.add_examiner()
    people = await add_people(clinic, owner)
    await other.start()
    path = f"/classes/{people.classroom.created['id']}/sharing"
    ok(await owner.http.patch(path, json={"user_id": second["id"], "access": "shared"}))

    counts = []
    for user in (first, second):
        caller = await on_behalf_of(site.context, UUID(user["id"]))
        for table in filter(seen_by.has_rule, metadata.tables.values()):
            keys = select(*table.primary_key).order_by(*table.primary_key)
            listed, asked = [
                await site.context.database.all(keys.where(caller.sees(table, few)))
                for few in (False, True)
            ]
            assert listed == asked, table.name
            counts += [len(listed)] * (table.name == "sessions")
    assert counts[0] > counts[1] > 1


def test_every_table_of_an_organisation_says_who_sees_it(app):
    ours = [table for table in metadata.tables.values() if "organisation_id" in table.c]
    assert [table.name for table in ours if not seen_by.has_rule(table)] == []
