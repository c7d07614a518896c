"""The definitions that sessions pin. They are kept for good, and never change."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.base.context import Context
from halfsplit_api.catalogue.instruments.tables import definitions
from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.definitions import CalibrationNote, Definition, hash_of
from halfsplit_engine.contract.formats import FORMAT

_IS_STORED = select(definitions.c.hash).filter_by(hash=bindparam("hash"))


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
    default_options: JsonObject = field(default_factory=dict)
    unstored: Definition | None = None  # the definition, unless it is known to be in the database


def sealed_row(
    context: Context, definition: Definition, stored: bytes | None = None
) -> dict[str, Any]:
    """Slow for a large definition, so it can be made in a thread before the transaction."""
    content_hash = hash_of(stored := stored or definition.stored())
    return {
        "hash": content_hash,
        "instrument": definition.instrument,
        "version": definition.version,
        "format": FORMAT,
        "definition": context.keys.seal_bytes(definitions.c.definition, content_hash, stored),
    }


async def keep(context: Context, connection: AsyncConnection, row: dict[str, Any]) -> None:
    await connection.execute(context.database.insert_if_new(definitions), row)


async def keep_offered(context: Context, connection: AsyncConnection, offer: Offer) -> None:
    if offer.unstored and not await connection.scalar(_IS_STORED, {"hash": offer.definition_hash}):
        await keep(context, connection, sealed_row(context, offer.unstored))


async def definition_of(context: Context, offer: Offer) -> Definition:
    return offer.unstored or await load(context, offer.definition_hash)


async def load(context: Context, content_hash: str) -> Definition:
    column = definitions.c.definition
    [row] = await context.database.all(select(column).where(definitions.c.hash == content_hash))
    sealed = row["definition"]
    return await asyncio.to_thread(context.keys.open, column, content_hash, sealed, Definition)
