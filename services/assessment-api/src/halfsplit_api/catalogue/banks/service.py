"""Banks, apart from their questions."""

from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import RowMapping, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.base.storage.readable import readable_page
from halfsplit_api.catalogue.banks.schemas import (
    Bank,
    BankChange,
    BankPage,
    BankQuery,
    NewBank,
    Training,
)
from halfsplit_api.catalogue.banks.tables import (
    banks,
    draft_questions,
    in_draft,
    unfinished_imports,
)
from halfsplit_api.catalogue.names import instrument_name
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.instruments.quiz.bank import QuizSettings

_BEING_MADE = select(unfinished_imports.c.bank_id).where(unfinished_imports.c.makes_bank)
_COUNTED = select(
    *(column for column in banks.c if column is not banks.c.network),
    select(func.count()).where(in_draft(banks.c.id)).label("question_count"),
).where(banks.c.id.not_in(_BEING_MADE))


class EditConflict(ApiError):
    def __init__(self, what: str) -> None:
        super().__init__(409, "edit_conflict", f"Someone else has changed this {what}. Reload it.")


class WrongKind(ApiError):
    def __init__(self, bank: RowMapping) -> None:
        detail = f"This bank is a {settings_of(bank).kind}. Make another for the other kind."
        super().__init__(422, "wrong_bank_kind", detail)


def settings_of(row: RowMapping) -> QuizSettings:
    return formats.read(QuizSettings, row["settings"])


def instrument_of(row: RowMapping) -> str:
    return instrument_name(row["id"], settings_of(row).kind)


async def is_blank(connection: AsyncConnection, bank: RowMapping) -> bool:
    """Only such a bank can still become the other kind."""
    one = select(draft_questions.c.id).where(in_draft(bank["id"])).limit(1)
    return not (bank["published_version"] or await connection.scalar(one))


def _opened(row: RowMapping) -> Bank:
    derived = {
        "instrument": instrument_of(row),
        "settings": settings_of(row),
        "has_unpublished_changes": row["changes"] != row["published_changes"],
        "training": row["training"] and formats.read(Training, row["training"]),
    }
    return Bank.model_validate({**row, **derived}, extra="ignore")


async def find_row(context: Context, caller: Actor, bank_id: UUID) -> RowMapping:
    row = await context.database.first(
        select(banks).where(banks.c.id == bank_id, caller.sees(banks))
    )
    if row is None:
        raise NotFound("bank")
    return row


async def get(context: Context, caller: Actor, bank_id: UUID) -> Bank:
    row = await context.database.first(_COUNTED.where(banks.c.id == bank_id, caller.sees(banks)))
    if row is None:
        raise NotFound("bank")
    return _opened(row)


async def list_page(context: Context, caller: Actor, query: BankQuery) -> BankPage:
    matching = _COUNTED.where(caller.sees(banks), banks.c.archived == query.archived)
    ordered = matching.order_by(banks.c.updated_at.desc(), banks.c.id)
    rows, total = await context.database.page(ordered, query)
    return BankPage(**readable_page(rows, total, _opened))


async def insert(
    context: Context,
    connection: AsyncConnection,
    caller: Staff,
    new: NewBank,
    model_written: bool = False,
) -> UUID:
    bank_id, now = uuid4(), context.now()
    await connection.execute(
        banks.insert().values(
            id=bank_id,
            organisation_id=caller.organisation_id,
            created_by=caller.id,
            created_at=now,
            updated_at=now,
            title=new.title,
            language=new.language or caller.language,
            settings=formats.text(new.settings),
            model_written=model_written,
            archived=False,
            revision=1,
            changes=0,
            last_position=0,
        )
    )
    return bank_id


async def add(context: Context, caller: Staff, new: NewBank) -> Bank:
    async with context.database.write() as connection:
        bank_id = await insert(context, connection, caller, new)
        await record(context, connection, caller, "bank.add", bank_id)
    return await get(context, caller, bank_id)


async def lock(connection: AsyncConnection, caller: Actor, bank_id: UUID) -> RowMapping:
    """Changes to one bank take turns."""
    query = select(banks).where(banks.c.id == bank_id, caller.sees(banks))
    row = (await connection.execute(query.with_for_update(key_share=True))).mappings().first()
    if row is None:
        raise NotFound("bank")
    return row


async def note_change(
    context: Context, connection: AsyncConnection, bank_id: UUID, **values: Any
) -> None:
    """The draft now differs from the published version."""
    values |= {"changes": banks.c.changes + 1, "updated_at": context.now()}
    await connection.execute(banks.update().where(banks.c.id == bank_id).values(values))


async def set_settings(
    context: Context, connection: AsyncConnection, locked: RowMapping, settings: QuizSettings
) -> None:
    if settings != settings_of(locked):
        changed = {"settings": formats.text(settings), "revision": locked["revision"] + 1}
        await note_change(context, connection, locked["id"], **changed)


async def change(context: Context, caller: Actor, bank_id: UUID, wanted: BankChange) -> Bank:
    values = wanted.model_dump(include={"title", "language", "archived"}, exclude_none=True)
    if wanted.settings:
        values["settings"] = formats.text(wanted.settings)
    async with context.database.write() as connection:
        row = await lock(connection, caller, bank_id)
        if row["revision"] != wanted.revision:
            raise EditConflict("bank")
        kind = (wanted.settings or settings_of(row)).kind
        if kind != settings_of(row).kind and not await is_blank(connection, row):
            raise WrongKind(row)
        stored = {**row, "settings": formats.text(settings_of(row))}
        if changed := [name for name, value in values.items() if value != stored[name]]:
            update = banks.update().where(banks.c.id == bank_id)
            await connection.execute(update.values(revision=wanted.revision + 1, **values))
            if changed != ["archived"]:
                await note_change(context, connection, bank_id)
            await record(context, connection, caller, "bank.change", bank_id, fields=changed)
    return await get(context, caller, bank_id)


async def delete(context: Context, caller: Actor, bank_id: UUID) -> None:
    async with context.database.write() as connection:
        if (await lock(connection, caller, bank_id))["published_version"]:
            raise ApiError(409, "bank_published", "A published bank can only be archived.")
        await connection.execute(
            draft_questions.delete().where(draft_questions.c.bank_id == bank_id)
        )
        await connection.execute(banks.delete().where(banks.c.id == bank_id))
        await record(context, connection, caller, "bank.delete", bank_id)
