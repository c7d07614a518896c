"""What an API key has to do with instruments and sessions."""

from uuid import UUID

from halfsplit_api.access.api_keys import service as api_keys
from halfsplit_api.access.api_keys.schemas import CreatedApiKey, NewApiKey
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.banks.offers import list_published
from halfsplit_api.sessions import passes, tables


async def add(context: Context, caller: Staff, new: NewApiKey) -> CreatedApiKey:
    known = [*await context.engine.instruments(), *await list_published(context, caller)]
    if unknown := set(new.instruments) - {instrument.name for instrument in known}:
        raise ApiError(422, "unknown_instrument", f"There is no instrument {min(unknown)}.")
    return await api_keys.add(context, caller, new)


async def revoke(context: Context, caller: Staff, key_id: UUID) -> None:
    async with context.database.write() as connection:
        # The key's row is the lock here, since its next user may have no record yet.
        await api_keys.revoke(context, connection, caller, key_id)
        await passes.revoke(connection, tables.passes.c.api_key_id == key_id)
