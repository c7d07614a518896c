from uuid import UUID, uuid4

from sqlalchemy import RowMapping, exists, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.access.auth.passwords import hash_password
from halfsplit_api.access.auth.tables import sign_ins
from halfsplit_api.access.sharing import ownership
from halfsplit_api.access.sign_on.tables import providers
from halfsplit_api.access.users.schemas import (
    Me,
    NewUser,
    ProfileChange,
    User,
    UserChange,
    UserPage,
)
from halfsplit_api.access.users.tables import account_links, organisations, users
from halfsplit_api.base.context import Context
from halfsplit_api.base.fields import Paging
from halfsplit_api.base.problems import ApiError, NotFound

_VISIBLE = [
    *(column for column in users.c if column.name in User.model_fields),
    users.c.sign_on_index.is_not(None).label("signs_on"),
]


async def find_or_add_organisation(
    context: Context, connection: AsyncConnection, name: str
) -> UUID:
    await connection.execute(
        context.database.upsert(organisations)
        .values(id=uuid4(), name=name, created_at=context.now())
        .on_conflict_do_nothing()
    )
    found = await connection.execute(select(organisations.c.id).where(organisations.c.name == name))
    organisation_id: UUID = found.scalar_one()
    return organisation_id


def email_taken(email: str) -> ApiError:
    return ApiError(409, "email_taken", f"{email} already has an account.")


async def insert(
    context: Context, connection: AsyncConnection, actor: Actor, new: NewUser, password_hash: str
) -> User:
    given = new.model_dump(exclude={"password"})
    user = User(id=uuid4(), active=True, totp_enabled=False, created_at=context.now(), **given)
    try:
        await connection.execute(
            users.insert().values(
                organisation_id=actor.organisation_id,
                password_hash=password_hash,
                **user.model_dump(exclude={"signs_on"}),
            )
        )
    except IntegrityError:
        raise email_taken(new.email) from None
    await record(context, connection, actor, "user.add", user.id, role=new.role)
    return user


async def add(context: Context, caller: Staff, new: NewUser) -> User:
    password_hash = await hash_password(new.password)
    async with context.database.write() as connection:
        return await insert(context, connection, caller, new, password_hash)


async def add_from_command_line(context: Context, organisation: str, new: NewUser) -> Actor:
    password_hash = await hash_password(new.password)
    async with context.database.write() as connection:
        organisation_id = await find_or_add_organisation(context, connection, organisation)
        operator = Actor("command_line", None, organisation_id)
        user = await insert(context, connection, operator, new, password_hash)
        if not await _has_administrator(connection, operator):
            raise ApiError(
                409,
                "no_administrator",
                f"There is no organisation named {organisation}, and the first user of a new one "
                "must be an administrator.",
            )
    return Actor("user", user.id, organisation_id)


async def get_me(context: Context, caller: Staff) -> Me:
    [row] = await context.database.all(
        select(*_VISIBLE, organisations.c.name.label("organisation"))
        .add_columns(organisations.c.totp_required, *users.c["recovery_codes", "purposes"])
        .add_columns(*providers.c["label", "required"])
        .add_columns(
            select(sign_ins.c.by_sign_on).filter_by(id=caller.sign_in_id).label("by_sign_on")
        )
        .join_from(users, organisations)
        .outerjoin(providers, providers.c.organisation_id == organisations.c.id)
        .where(users.c.id == caller.id)
    )
    me = dict(row)
    codes = me.pop("recovery_codes")
    left = len(codes) if codes and me["totp_enabled"] else 0
    rule = {name: me.pop(name) for name in ("label", "required")}
    me |= {"sign_on": rule if rule["label"] else None, "by_sign_on": bool(me["by_sign_on"])}
    return Me.model_validate(
        me | {"idle_minutes": context.settings.idle_minutes, "recovery_codes_left": left}
    )


async def row_of(context: Context, caller: Staff) -> RowMapping:
    [row] = await context.database.all(select(users).where(users.c.id == caller.id))
    return row


async def list_page(context: Context, caller: Staff, paging: Paging) -> UserPage:
    query = select(*_VISIBLE).where(caller.sees(users)).order_by(users.c.email)
    rows, total = await context.database.page(query, paging)
    return UserPage(items=[User(**row) for row in rows], total=total)


async def _has_administrator(connection: AsyncConnection, actor: Actor) -> bool:
    administrators = exists().where(actor.sees(users), users.c.role == "admin", users.c.active)
    return bool(await connection.scalar(select(administrators)))


async def update(
    connection: AsyncConnection, caller: Actor, user_id: UUID, values: dict[str, object]
) -> RowMapping:
    changed = await connection.execute(
        users.update()
        .where(users.c.id == user_id, caller.sees(users))
        .values(values or {"role": users.c.role})
        .returning(*_VISIBLE)
    )
    if (row := changed.mappings().first()) is None:
        raise NotFound("user")
    return row


async def change(
    context: Context, caller: Staff, user_id: UUID, wanted: UserChange | ProfileChange
) -> User:
    given = wanted.model_dump(exclude_unset=True)
    values = {name: value for name, value in given.items() if value is not None or name == "name"}
    async with context.database.write() as connection:
        # Or two administrators could remove each other.
        await ownership.take_turn(connection, caller)
        row = await update(connection, caller, user_id, values)
        if not await _has_administrator(connection, caller):
            raise ApiError(409, "last_administrator", "Make someone else an administrator first.")
        if not row["active"]:
            await connection.execute(sign_ins.delete().where(sign_ins.c.user_id == user_id))
            await connection.execute(
                account_links.delete().where(account_links.c.user_id == user_id)
            )
        if not (row["active"] and row["role"] == "admin"):
            # Or they could come back through a link that they made beforehand.
            await connection.execute(
                account_links.delete().where(account_links.c.created_by == user_id)
            )
            await ownership.access_reduced(connection, user_id)
        rights = {name: values[name] for name in ("role", "active") if name in values}
        await record(
            context, connection, caller, "user.change", user_id, fields=[*values], **rights
        )
    return User(**row)


def refuse_own_account(actor: Actor, user_id: UUID) -> None:
    """Or an administrator's open screen would be enough to take over their account."""
    if actor.user_id == user_id:
        raise ApiError(409, "own_account", "Change your own sign-in with your current password.")


async def operator_for(context: Context, email: str) -> tuple[Actor, UUID]:
    """The command line as an actor in that user's organisation, and the user's id."""
    user = await context.database.first(select(users).where(users.c.email == email))
    if user is None:
        raise NotFound("user")
    return Actor("command_line", None, user["organisation_id"]), user["id"]
