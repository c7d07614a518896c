"""Tables as the database has them, and their rows as JSON that either database takes back.

The schema is read from the database and not from the models, so that a database can be backed up
before an upgrade has migrated it, and an old backup restored into its own schema.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime
from functools import cache
from importlib import import_module
from pkgutil import walk_packages
from typing import Any
from uuid import UUID

from sqlalchemy import (
    CHAR,
    JSON,
    Column,
    Connection,
    Date,
    DateTime,
    LargeBinary,
    MetaData,
    NullPool,
    RowMapping,
    String,
    Table,
    Text,
    Uuid,
    create_engine,
    event,
    func,
    inspect,
    select,
    tuple_,
)

import halfsplit_api
from halfsplit_api.base.storage.columns import UtcDateTime, metadata
from halfsplit_api.base.storage.opening import migrate, revision_of

Convert = Callable[[Any], Any]

_ROWS_AT_ONCE = 200
_BYTES_AT_ONCE = 2 * 2**20

_TO_AND_FROM_JSON: dict[type, tuple[Convert, Convert]] = {
    Uuid: (str, UUID),
    UtcDateTime: (datetime.isoformat, datetime.fromisoformat),
    Date: (date.isoformat, date.fromisoformat),
    LargeBinary: (lambda data: b64encode(data).decode(), b64decode),
}


def model_tables() -> list[Table]:
    """Today's tables, each after those it refers to."""
    for module in walk_packages(halfsplit_api.__path__, f"{halfsplit_api.__name__}."):
        if module.name.endswith(".tables"):
            import_module(module.name)
    return metadata.sorted_tables


@cache
def _table_names(revision: str) -> frozenset[str]:
    """Later revisions drop tables, and the database may hold tables that are somebody else's."""
    with create_engine("sqlite://", poolclass=NullPool).begin() as empty:
        migrate(empty, revision)
        return frozenset(inspect(empty).get_table_names()) - {"alembic_version"}


def stored_tables(connection: Connection) -> list[Table]:
    """Halfsplit's tables at the database's own revision, each after those it refers to."""
    if (revision := revision_of(connection)) is None:
        return []
    ours, found = _table_names(revision), MetaData()
    event.listen(found, "column_reflect", _use_portable_type)
    found.reflect(connection, only=lambda name, _: name in ours)
    return found.sorted_tables


def _use_portable_type(_inspector: object, _table: Table, column: dict[str, Any]) -> None:
    match column["type"]:
        case Uuid() | CHAR(length=32):  # SQLite has no type for them
            column["type"] = Uuid()
        case DateTime():
            column["type"] = UtcDateTime()
        case Date():
            column["type"] = Date()
        case LargeBinary():
            column["type"] = LargeBinary()
        case JSON():
            column["type"] = JSON(none_as_null=column["nullable"])


def rows_at_once(connection: Connection, columns: Sequence[Column[Any]]) -> int:
    """Fewer where rows can be large, as pictures are, so that memory stays level."""
    sizes = (
        func.max(func.length(column.cast(Text) if isinstance(column.type, JSON) else column))
        for column in columns
        if isinstance(column.type, LargeBinary | JSON | String)
    )
    largest = sum(filter(None, connection.execute(select(1, *sizes)).one()))
    return max(1, min(_ROWS_AT_ONCE, _BYTES_AT_ONCE // largest))


def every_row(connection: Connection, table: Table) -> Iterator[RowMapping]:
    """By pages of the primary key, since a cursor reads ahead whatever the rows' size."""
    identity = list(table.primary_key)
    query = page = select(table).order_by(*identity).limit(rows_at_once(connection, list(table.c)))
    while rows := connection.execute(query).mappings().all():
        yield from rows
        query = page.where(tuple_(*identity) > tuple(rows[-1][column] for column in identity))


def in_batches(rows: Iterator[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += sum(len(v if isinstance(v, bytes) else str(v)) for v in row.values())
        if len(batch) == _ROWS_AT_ONCE or size >= _BYTES_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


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
