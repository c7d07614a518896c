"""Choosing the definition that a session pins, and keeping it for as long as the session."""

import asyncio
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.instruments.tables import definitions
from halfsplit_engine.contract.definitions import CalibrationNote, Definition, hash_of
from halfsplit_engine.contract.service import DefinitionRequest


@dataclass(frozen=True)
class Offer:
    """All that a new session needs to know about its instrument, wherever that comes from."""

    definition_hash: str
    form: str
    default_policy: str
    suits_age: bool = True
    title: str | None = None
    time_limit_seconds: int | None = None
    version: int | None = None  # the organisation's own number for it
    calibration: CalibrationNote | None = None
    unstored: Definition | None = None  # the definition, unless it is known to be in the database


async def built_in(context: Context, name: str, form: str | None, age_years: int | None) -> Offer:
    known = {info.name: info for info in await context.engine.instruments()}
    if name not in known:
        raise ApiError(
            422, "unknown_instrument", f"There is no instrument {name}. Use: {', '.join(known)}."
        )
    request = DefinitionRequest(instrument=name, form=form, age_years=age_years)
    definition = await context.engine.definition(request)
    [chosen] = (each for each in known[name].forms if each.name == definition.form)
    return Offer(
        definition_hash=definition.content_hash(),
        form=definition.form,
        default_policy=known[name].policies[0],
        suits_age=age_years is None or chosen.suits(age_years),
        unstored=definition,
    )


def sealed_row(context: Context, definition: Definition) -> dict[str, Any]:
    """Slow for a large definition, so it can be made in a thread before the transaction."""
    stored = definition.stored()
    content_hash = hash_of(stored)
    return {
        "hash": content_hash,
        "instrument": definition.instrument,
        "version": definition.version,
        "definition": context.keys.seal_bytes(definitions.c.definition, content_hash, stored),
    }


async def keep(context: Context, connection: AsyncConnection, row: dict[str, Any]) -> None:
    insert = context.database.upsert(definitions).values(row)
    await connection.execute(insert.on_conflict_do_nothing())


async def load(context: Context, content_hash: str) -> Definition:
    column = definitions.c.definition
    [row] = await context.database.all(select(column).where(definitions.c.hash == content_hash))
    sealed = row["definition"]
    return await asyncio.to_thread(context.keys.open, column, content_hash, sealed, Definition)
