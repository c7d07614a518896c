"""Records that have an owner and can be shared. A person is seen whole, or not at all."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from sqlalchemy import (
    Boolean,
    Column,
    ForeignKey,
    Index,
    Select,
    Table,
    select,
)

from halfsplit_api.access import seen_by
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.access.users.tables import users
from halfsplit_api.base.storage.columns import metadata


@dataclass(frozen=True)
class Shareable:
    name: str  # as the audit log has it
    records: Table
    grants: Table  # a row for a record's owner, and one for each colleague whom it is shared with
    members: Column[Any] | None

    def granted(self, user_id: UUID, as_owner: bool = False) -> Select[Any]:
        held = select(self.grants.c.record_id).where(self.grants.c.user_id == user_id)
        return (held.where(self.grants.c.owns) if as_owner else held).correlate(None)


SHAREABLE: dict[str, Shareable] = {}


def shareable(name: str, records: Table, members: Column[Any] | None = None) -> Shareable:
    """Declares the table `{name}_grants`, and that `records` are seen by those whom it names.

    A group's grants reach its people: `members` is the column that puts a test-taker in it, in a
    table whose `id` is the test-taker's.
    """
    grants = Table(
        f"{name}_grants",
        metadata,
        Column("record_id", ForeignKey(records.c.id), primary_key=True),
        Column("user_id", ForeignKey(users.c.id), primary_key=True),
        Column("owns", Boolean, nullable=False),
        Index(None, "user_id", "record_id"),
    )
    kind = SHAREABLE[name] = Shareable(name, records, grants, members)

    def ids(reach: seen_by.Reach) -> list[Select[Any]]:
        inherited = _members(reach) if records is test_takers else []
        return [kind.granted(reach.user_id, reach.as_owner), *inherited]

    records.info.update(seen_by.listed(ids))
    return kind


def _members(reach: seen_by.Reach) -> list[Select[Any]]:
    return [
        select(group.members.table.c.id)
        .where(group.members.in_(group.granted(reach.user_id, reach.as_owner)))
        .correlate(None)
        for group in SHAREABLE.values()
        if group.members is not None
    ]


TEST_TAKER = shareable("test_taker", test_takers)
