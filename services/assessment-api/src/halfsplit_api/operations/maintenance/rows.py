"""Tables as the database has them, and their rows as JSON that either database takes back.

The schema is read from the database and not from the models, so that a database can be backed up
before an upgrade has migrated it, and an old backup restored into its own schema.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable
from datetime import datetime
from importlib import import_module
from typing import Any
from uuid import UUID

from sqlalchemy import CHAR, JSON, Connection, DateTime, LargeBinary, MetaData, Table, Uuid, event

from halfsplit_api.base.storage.columns import UtcDateTime, metadata

Convert = Callable[[Any], Any]

_TO_AND_FROM_JSON: dict[type, tuple[Convert, Convert]] = {
    Uuid: (str, UUID),
    UtcDateTime: (datetime.isoformat, datetime.fromisoformat),
    LargeBinary: (lambda data: b64encode(data).decode(), b64decode),
}


def model_tables() -> list[Table]:
    import_module("halfsplit_api.app")  # which imports every subject, and so declares its tables
    return metadata.sorted_tables


def stored_tables(connection: Connection) -> list[Table]:
    """Halfsplit's tables that exist, each after those it refers to."""
    ours, found = {table.name for table in model_tables()}, MetaData()
    event.listen(found, "column_reflect", _use_portable_type)
    found.reflect(connection, only=lambda name, _: name in ours)
    return found.sorted_tables


def _use_portable_type(_inspector: object, _table: Table, column: dict[str, Any]) -> None:
    match column["type"]:
        case Uuid() | CHAR(length=32):  # SQLite has no type for them
            column["type"] = Uuid()
        case DateTime():
            column["type"] = UtcDateTime()
        case LargeBinary():
            column["type"] = LargeBinary()
        case JSON():
            column["type"] = JSON(none_as_null=column["nullable"])


def _converter(table: Table, direction: int) -> Callable[[dict[str, Any]], dict[str, Any]]:
    special = {
        column.name: pair[direction]
        for column in table.columns
        if (pair := _TO_AND_FROM_JSON.get(type(column.type)))
    }
    return lambda row: (
        row
        | {name: convert(row[name]) for name, convert in special.items() if row[name] is not None}
    )


def to_json(table: Table) -> Callable[[dict[str, Any]], dict[str, Any]]:
    return _converter(table, 0)


def from_json(table: Table) -> Callable[[dict[str, Any]], dict[str, Any]]:
    return _converter(table, 1)
