"""The first administrator. Any replica's link works on every replica until a user exists."""

from datetime import timedelta

from sqlalchemy import select

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.auth.passwords import hash_password
from halfsplit_api.access.auth.schemas import Tokens
from halfsplit_api.access.auth.service import begin_sign_in
from halfsplit_api.access.first_run.schemas import FirstAdministrator
from halfsplit_api.access.users import service as user_service
from halfsplit_api.access.users.schemas import NewUser
from halfsplit_api.access.users.tables import users
from halfsplit_api.base import tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.base.storage.tables import installation

LINK_LIFETIME = timedelta(hours=24)

_ANY_USER = select(users.c.id).limit(1)


def _setup_done() -> ApiError:
    return ApiError(409, "setup_done", "This installation already has an administrator. Sign in.")


async def is_needed(context: Context) -> bool:
    return await context.database.first(_ANY_USER) is None


async def check_needed(context: Context) -> None:
    if not await is_needed(context):
        raise _setup_done()


def link(context: Context, origin: str) -> str:
    """The secret is in the fragment, which browsers send to no server or proxy."""
    token = tokens.sign(context, "setup", "first administrator", context.now() + LINK_LIFETIME)
    return f"{origin}/setup#token={token}"


async def create_first_administrator(context: Context, first: FirstAdministrator) -> Tokens:
    await check_needed(context)
    tokens.verify(context, first.token, "setup")
    new = NewUser(role="admin", **first.model_dump(exclude={"token", "organisation", "purposes"}))
    password_hash = await hash_password(new.password)
    async with context.database.write() as connection:
        await connection.execute(select(installation).with_for_update())
        if await connection.scalar(_ANY_USER):
            raise _setup_done()
        organisation_id = await user_service.find_or_add_organisation(
            context, connection, first.organisation
        )
        holder = Actor("anonymous", None, organisation_id)
        user = await user_service.insert(context, connection, holder, new, password_hash)
        await connection.execute(users.update().filter_by(id=user.id), {"purposes": first.purposes})
        return await begin_sign_in(context, connection, Actor("user", user.id, organisation_id))
