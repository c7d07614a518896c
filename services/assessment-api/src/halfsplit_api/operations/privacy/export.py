"""All that is held about one person, as one JSON document."""

import json
from collections.abc import AsyncIterator
from typing import Any
from uuid import UUID

from pydantic_core import to_json
from sqlalchemy import (
    Column,
    ColumnElement,
    LargeBinary,
    RowMapping,
    Table,
    select,
    tuple_,
    union,
)
from starlette.responses import Response

from halfsplit_api.access.api_keys.tables import api_keys
from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.audit.tables import audit_log
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.access.sharing import service as sharing
from halfsplit_api.access.sharing.tables import TEST_TAKER
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.access.users.tables import organisations
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_bulk
from halfsplit_api.base.storage.keys import Keys
from halfsplit_api.base.web.files import streamed_download
from halfsplit_api.delivery.apps.tables import app_sessions, app_users
from halfsplit_api.delivery.classes.lms.tables import learners
from halfsplit_api.delivery.classes.tables import classes, pupils
from halfsplit_api.delivery.studies.tables import participants, studies, walk_ins
from halfsplit_api.operations.privacy.personal import rows_about
from halfsplit_api.sessions.tables import late_steps, sessions, steps
from halfsplit_engine.contract.formats import STAMP

FORMAT = "halfsplit-person-1"
MEDIA_TYPE = "application/octet-stream"  # so that generated clients save it, unparsed
_PAGE = 50

_SEALED_TEXT = {test_takers.c.code, participants.c.group_label}  # The rest is JSON.
_NAMES = (organisations.c.name, classes.c.name, studies.c.title, api_keys.c.app)
_SECRET = "Would give away a test's items or keys."
_KEYED_HASH = "A keyed hash, which means nothing outside this installation."
# By the column, and the path within it.
_WITHHELD: dict[tuple[Column[Any], tuple[str, ...]], str] = {
    (sessions.c.pinned, ("setup", "seed")): _SECRET,
    (sessions.c.state, ("pending",)): _SECRET,
    (steps.c.entry, ("shown", "secret")): _SECRET,
    (late_steps.c.batch, ("entries",)): _SECRET,
    (late_steps.c.batch, ("unreplayed",)): _SECRET,
    (pupils.c.identity, ("return_code",)): "Whoever has it can act as the pupil.",
    (test_takers.c.code_index, ()): _KEYED_HASH,
    (pupils.c.return_code_index, ()): _KEYED_HASH,
    (learners.c.learner_index, ()): _KEYED_HASH,
    (walk_ins.c.panel_index, ()): _KEYED_HASH,
    (walk_ins.c.return_index, ()): _KEYED_HASH,
    (app_users.c.user_index, ()): _KEYED_HASH,
    (app_sessions.c.request_index, ()): _KEYED_HASH,
}


def _document_of(text: str) -> Any:
    return {name: value for name, value in json.loads(text).items() if name != STAMP}


def _opened(keys: Keys, table: Table, row: RowMapping) -> dict[str, Any]:
    values = dict(row)
    place = "/".join(str(row[column.name]) for column in table.primary_key)
    for column in table.c:
        if isinstance(column.type, LargeBinary) and row[column.name] is not None:
            text = keys.open_text(column, place, row[column.name]).decode()
            values[column.name] = text.rstrip() if column in _SEALED_TEXT else _document_of(text)
    for column, path in _WITHHELD:
        if column.table is table:
            *outer, last = column.name, *path
            holder = values
            for name in outer:
                holder = holder[name]
            holder.pop(last, None)
    return values


def _lines(keys: Keys, table: Table, rows: list[RowMapping]) -> bytes:
    return b",\n".join(to_json(_opened(keys, table, row)) for row in rows)


async def _array(
    context: Context, table: Table, theirs: ColumnElement[bool]
) -> AsyncIterator[bytes]:
    """In pages, since a year of training is tens of thousands of steps."""
    key = table.primary_key.columns
    page = query = select(table).where(theirs).order_by(*key).limit(_PAGE)
    separator = b"\n"
    yield b"["
    while rows := await context.database.all(page):
        yield separator + await in_bulk(_lines, context.keys, table, rows)
        page = query.where(tuple_(*key) > tuple(rows[-1][column.name] for column in key))
        separator = b",\n"
    yield b"]"


async def _names(context: Context, about: dict[Table, ColumnElement[bool]]) -> dict[str, str]:
    """Of the organisation, class, study and app that the records give only by id."""
    named = [
        select(name.table.c.id, name.label("name")).where(
            name.table.c.id.in_(select(column).where(theirs))
        )
        for name in _NAMES
        for table, theirs in about.items()
        for column in table.c
        if column.references(name.table.c.id)
    ]
    async with context.database.read() as connection:
        return {str(row.id): row.name for row in await connection.execute(union(*named))}


def _audited(about: dict[Table, ColumnElement[bool]]) -> ColumnElement[bool]:
    subjects = (
        select(table.c.id).where(theirs) for table, theirs in about.items() if "id" in table.c
    )
    return audit_log.c.subject_id.in_(union(*subjects))


async def _document(context: Context, person: UUID) -> AsyncIterator[bytes]:
    about = rows_about([person])
    heading = {
        "format": FORMAT,
        "exported_at": context.now(),
        "test_taker_id": person,
        "names": await _names(context, about),
        "withheld": {".".join([str(at), *path]): why for (at, path), why in _WITHHELD.items()},
    }
    yield to_json(heading).removesuffix(b"}") + b',\n"records":{'
    separator = b"\n"
    for table, theirs in {**about, audit_log: _audited(about)}.items():
        yield separator + to_json(table.name) + b":"
        async for chunk in _array(context, table, theirs):
            yield chunk
        separator = b",\n"
    if await context.database.first(select(test_takers.c.id).where(about[test_takers])) is None:
        # This breaks the connection, so that half of the records cannot pass for all of them.
        raise RuntimeError("A test-taker was erased while they were being exported.")
    yield b"}}\n"


async def download(context: Context, caller: Staff, person: UUID) -> Response:
    async with context.database.read() as connection:
        await sharing.find_managed(connection, caller, TEST_TAKER, person)
    await record_alone(context, caller, "test_taker.export", person)
    # Without the code, since file names linger in download lists.
    name = f"halfsplit-person-{person.hex[:8]}.json"
    return streamed_download(_document(context, person), name, MEDIA_TYPE)
