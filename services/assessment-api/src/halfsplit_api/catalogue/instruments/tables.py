from sqlalchemy import Column, LargeBinary, String, Table

from halfsplit_api.base.storage.columns import metadata

definitions = Table(
    "definitions",
    metadata,
    Column("hash", String, primary_key=True),
    Column("instrument", String, nullable=False),
    Column("version", String, nullable=False),
    Column("definition", LargeBinary, nullable=False),
)
