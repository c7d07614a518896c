"""Which rows are about a person: all that lead to their record by foreign keys.

Export and erasure both read this, so a new table is covered by being declared.
"""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import ColumnElement, Table, Uuid, or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.access.users.tables import organisations, users
from halfsplit_api.base.storage.columns import metadata


def rows_about(people: Sequence[UUID]) -> dict[Table, ColumnElement[bool]]:
    """A condition for each table, which comes after the tables that it refers to."""
    found: dict[Table, ColumnElement[bool]] = {test_takers: test_takers.c.id.in_(people)}
    for table in metadata.sorted_tables:
        ways = [
            key.parent.in_(select(key.column).where(found[key.column.table]).correlate(None))
            for column in table.c
            for key in column.foreign_keys
            if key.column.table in found
        ]
        if ways:
            found[table] = or_(*ways)
    return found


async def ids_around(connection: AsyncConnection, people: Sequence[UUID]) -> set[UUID]:
    """The ids of their rows, and of what those belong to, such as a study with its roster."""
    found: set[UUID] = set()
    for table, theirs in rows_about(people).items():
        columns = [
            column
            for column in table.c
            if isinstance(column.type, Uuid)
            and not any(key.column.table in (organisations, users) for key in column.foreign_keys)
        ]
        if columns:
            rows = await connection.execute(select(*columns).where(theirs).distinct())
            found.update(each for row in rows for each in row if each)
    return found
