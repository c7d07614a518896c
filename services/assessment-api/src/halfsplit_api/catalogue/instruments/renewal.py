"""What a stored definition is under today's rules."""

import asyncio
from typing import Any
from weakref import WeakValueDictionary

from sqlalchemy import select

from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.catalogue.instruments.tables import definitions
from halfsplit_engine.contract.formats import FORMAT

_FINDINGS = select(*definitions.c["format", "examined_as", "renewed_hash", "scoring_identity"])
_turns = WeakValueDictionary[str, asyncio.Lock]()


async def current_hash(context: Context, content_hash: str) -> str:
    """Of the same items and fitted parameters under today's rules. It is stored."""
    [row] = await context.database.all(_FINDINGS.filter_by(hash=content_hash))
    if row["format"] == FORMAT:
        return content_hash
    found = row if row["examined_as"] == FORMAT else await _examine(context, content_hash)
    return str(found["renewed_hash"] or content_hash)


async def scoring_identity(context: Context, content_hash: str) -> str | None:
    """Equal for definitions that differ only in wording or in their release. None if not stored."""
    if (row := await context.database.first(_FINDINGS.filter_by(hash=content_hash))) is None:
        return None
    found = row if row["examined_as"] == FORMAT else await _examine(context, content_hash)
    return str(found["scoring_identity"])


async def _examine(context: Context, content_hash: str) -> dict[str, Any]:
    # A large bank is examined once, and not for each pupil of a class.
    async with _turns.setdefault(content_hash, asyncio.Lock()):
        examined = _FINDINGS.filter_by(hash=content_hash, examined_as=FORMAT)
        if row := await context.database.first(examined):
            return dict(row)
        renewal = await context.engine.renewal(await instruments.load(context, content_hash))
        found = {
            "renewed_hash": None,
            "scoring_identity": renewal.scoring_identity,
            "examined_as": FORMAT,
        }
        renewed = None
        if renewal.renewed:
            renewed = await in_background(instruments.sealed_row, context, renewal.renewed) | found
            found["renewed_hash"] = renewed["hash"]
        async with context.database.write() as connection:
            if renewed:
                await instruments.keep(context, connection, renewed)
            this_one = definitions.update().filter_by(hash=content_hash)
            await connection.execute(this_one.values(found))
        return found
