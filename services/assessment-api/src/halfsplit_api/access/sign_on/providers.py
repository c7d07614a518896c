"""An organisation's provider, as its administrators set it up."""

from uuid import UUID, uuid4

from sqlalchemy import RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.access.auth.tables import sign_ins
from halfsplit_api.access.sharing import ownership
from halfsplit_api.access.sign_on import protocol
from halfsplit_api.access.sign_on.protocol import Client
from halfsplit_api.access.sign_on.schemas import NewProvider, Provider, SignOnChoice, SignOnSetup
from halfsplit_api.access.sign_on.tables import providers
from halfsplit_api.access.users import service
from halfsplit_api.access.users.tables import users
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError


def redirect_uri(origin: str) -> str:
    return f"{origin}/signed-on"


def client_of(context: Context, row: RowMapping) -> Client:
    return context.keys.open(providers.c.client, row["id"], row["client"], Client)


async def choices(context: Context) -> list[SignOnChoice]:
    query = select(*providers.c["id", "label"]).order_by(providers.c.label)
    return [SignOnChoice(**row) for row in await context.database.all(query)]


async def get(context: Context, caller: Staff, origin: str) -> SignOnSetup:
    keeper = select(users.c.email).where(users.c.id == providers.c.password_kept_by).label("email")
    provider = None
    if row := await context.database.first(select(providers, keeper).where(caller.sees(providers))):
        client = client_of(context, row)
        shown = {"issuer": client.issuer, "client_id": client.id, "password_kept_by": row["email"]}
        provider = Provider.model_validate({**row, **shown}, extra="ignore")
    unlinked = (
        select(users.c.id).where(caller.sees(users)).filter_by(active=True, sign_on_index=None)
    )
    count = len(await context.database.all(unlinked))
    return SignOnSetup(provider=provider, redirect_uri=redirect_uri(origin), unlinked=count)


async def _end_sign_ins(connection: AsyncConnection, caller: Staff, by_sign_on: bool) -> None:
    ours = sign_ins.c.user_id.in_(select(users.c.id).where(caller.sees(users)))
    others = sign_ins.delete().where(ours, sign_ins.c.id != caller.sign_in_id)
    await connection.execute(others.filter_by(by_sign_on=by_sign_on))


async def _unlink_all(connection: AsyncConnection, caller: Staff) -> None:
    await connection.execute(users.update().where(caller.sees(users)).values(sign_on_index=None))
    await _end_sign_ins(connection, caller, by_sign_on=True)


async def put(context: Context, caller: Staff, new: NewProvider) -> None:
    issuer = (await protocol.discover(context, new.issuer)).issuer
    async with context.database.write() as connection:
        await ownership.take_turn(connection, caller)
        found = await connection.execute(select(providers).where(caller.sees(providers)))
        old = found.mappings().first()
        provider_id, secret = old["id"] if old else uuid4(), new.client_secret
        if old and (before := client_of(context, old)).issuer == issuer:
            secret = before.secret if secret is None else secret
        else:  # The old secret must not go to another issuer, whose subjects are other people.
            await _unlink_all(connection, caller)
        keeper = old["password_kept_by"] if old and old["required"] else caller.id
        if new.required:
            if not await connection.scalar(select(users.c.sign_on_index).filter_by(id=caller.id)):
                detail = "Link your own account first, which shows that the provider works."
                raise ApiError(409, "own_account_unlinked", detail)
            await _end_sign_ins(connection, caller, by_sign_on=False)
        client = Client(issuer=issuer, id=new.client_id, secret=secret or "")
        values = {
            **new.model_dump(include={"label", "required"}),
            "client": context.keys.seal(providers.c.client, provider_id, client),
            "password_kept_by": keeper if new.required else None,
        }
        await connection.execute(
            context.database.upsert(providers)
            .values(id=provider_id, organisation_id=caller.organisation_id, **values)
            .on_conflict_do_update(index_elements=["id"], set_=values)
        )
        said = {"issuer": issuer, "required": new.required}
        await record(context, connection, caller, "sign_on.set", provider_id, **said)


async def delete(context: Context, caller: Staff) -> None:
    async with context.database.write() as connection:
        await ownership.take_turn(connection, caller)
        await connection.execute(providers.delete().where(caller.sees(providers)))
        await _unlink_all(connection, caller)
        await record(context, connection, caller, "sign_on.delete")


async def unlink(context: Context, caller: Staff, user_id: UUID) -> None:
    async with context.database.write() as connection:
        await service.update(connection, caller, user_id, {"sign_on_index": None})
        await connection.execute(sign_ins.delete().filter_by(user_id=user_id, by_sign_on=True))
        await record(context, connection, caller, "user.unlink", user_id)
