from sqlalchemy import JSON, Column, ForeignKey, String, Table

from halfsplit_api.access import seen_by
from halfsplit_api.access.users.tables import organisations
from halfsplit_api.base.storage.columns import metadata

# Only what new sessions get. Each session's definition holds the wording that it was shown.
wordings = Table(
    "wordings",
    metadata,
    Column("organisation_id", ForeignKey(organisations.c.id), primary_key=True),
    Column("questionnaire", String, primary_key=True),
    Column("language", String, primary_key=True),
    Column("wording", JSON, nullable=False),
    info=seen_by.organisation(),
)
