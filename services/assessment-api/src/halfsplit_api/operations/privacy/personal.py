"""Which rows are about a person: all that lead to their record by foreign keys.

Export and erasure both read this, so a new table is covered by being declared.
"""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import ColumnElement, Table, or_, select

from halfsplit_api.access.test_takers.tables import test_takers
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
