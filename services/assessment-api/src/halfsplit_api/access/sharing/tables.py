from sqlalchemy import Boolean, Column, ForeignKey, Index, Table

from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.access.users.tables import users
from halfsplit_api.base.storage.columns import metadata
from halfsplit_api.delivery.classes.tables import classes
from halfsplit_api.delivery.studies.tables import studies


def _grants(name: str, records: Table) -> Table:
    """A row for a record's owner, and one for each colleague whom it is shared with."""
    return Table(
        name,
        metadata,
        Column("record_id", ForeignKey(records.c.id), primary_key=True),
        Column("user_id", ForeignKey(users.c.id), primary_key=True),
        Column("owns", Boolean, nullable=False),
        Index(None, "user_id", "record_id"),
    )


GRANTS = {
    test_takers: _grants("test_taker_grants", test_takers),
    classes: _grants("class_grants", classes),
    studies: _grants("study_grants", studies),
}
