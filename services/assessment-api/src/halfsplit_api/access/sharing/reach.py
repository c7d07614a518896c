"""What an examiner's grants reach. A person is seen with all their sessions, or not at all."""

from typing import Any
from uuid import UUID

from sqlalchemy import ColumnElement, CompoundSelect, Select, Table, select, true, union_all

from halfsplit_api.access.sharing.tables import GRANTS
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.delivery.classes.tables import classes, pupils
from halfsplit_api.delivery.studies.tables import participants, studies
from halfsplit_api.sessions.tables import sessions

# A grant to a class or a study reaches its people.
MEMBERSHIPS = {classes: pupils.c.class_id, studies: participants.c.study_id}


def granted(user_id: UUID, records: Table, as_owner: bool = False) -> Select[Any]:
    grants = GRANTS[records]
    held = select(grants.c.record_id).where(grants.c.user_id == user_id).correlate(None)
    return held.where(grants.c.owns) if as_owner else held


def people(user_id: UUID, as_owner: bool = False) -> CompoundSelect[Any]:
    members = (
        select(group_id.table.c.id)
        .where(group_id.in_(granted(user_id, groups, as_owner)))
        .correlate(None)
        for groups, group_id in MEMBERSHIPS.items()
    )
    return union_all(granted(user_id, test_takers, as_owner), *members)


def within_reach(user_id: UUID, table: Table, as_owner: bool = False) -> ColumnElement[bool]:
    """True of every row of a table that is about no person, such as the question banks."""
    if table is test_takers:
        return table.c.id.in_(people(user_id, as_owner))
    if table in GRANTS:
        return table.c.id.in_(granted(user_id, table, as_owner))
    for column in table.c:
        if column.references(test_takers.c.id):
            reached: ColumnElement[bool] = column.in_(people(user_id, as_owner))
            if table is sessions:  # An examiner's own rating of Halfsplit has no test-taker.
                reached |= column.is_(None) & (sessions.c.created_by == user_id)
            return reached
    return true()
