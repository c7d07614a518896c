"""One-time links that an administrator passes on: to join, or to choose a new password."""

from datetime import timedelta
from uuid import UUID, uuid4

from sqlalchemy import RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.access.auth.passwords import hash_password
from halfsplit_api.access.auth.schemas import Tokens
from halfsplit_api.access.auth.service import begin_sign_in, lock_user
from halfsplit_api.access.sharing import ownership
from halfsplit_api.access.sign_on.tables import providers
from halfsplit_api.access.users import passwords, service
from halfsplit_api.access.users.schemas import (
    Acceptance,
    AccountLink,
    CreatedInvitation,
    Invitation,
    LinkPreview,
    NewInvitation,
    NewUser,
    PasswordReset,
    SignOnRule,
)
from halfsplit_api.access.users.tables import account_links, organisations, users
from halfsplit_api.base import tokens
from halfsplit_api.base.context import SKEW, Context
from halfsplit_api.base.problems import NotFound

INVITATION_LIFETIME = timedelta(days=7)
RESET_LIFETIME = timedelta(hours=24)

_IS_INVITATION = account_links.c.user_id.is_(None)


async def _issue(
    context: Context,
    connection: AsyncConnection,
    caller: Staff,
    origin: str,
    email: str,
    role: str | None = None,
    user_id: UUID | None = None,
) -> tuple[UUID, AccountLink]:
    """It takes the place of any earlier link for that address."""
    link_id, now = uuid4(), context.now()
    expires_at = now + (RESET_LIFETIME if user_id else INVITATION_LIFETIME)
    await ownership.take_turn(connection, caller)
    spent = (account_links.c.email == email) | (account_links.c.expires_at < now)
    await connection.execute(account_links.delete().where(caller.sees(account_links), spent))
    await connection.execute(
        account_links.insert()
        .values(id=link_id, organisation_id=caller.organisation_id, created_by=caller.id)
        .values(email=email, role=role, user_id=user_id, expires_at=expires_at)
    )
    purpose: tokens.Purpose = "reset" if user_id else "invitation"
    token = tokens.sign(context, purpose, link_id.hex, expires_at)
    return link_id, AccountLink(link=f"{origin}/{purpose}#token={token}", expires_at=expires_at)


async def invite(
    context: Context, caller: Staff, new: NewInvitation, origin: str
) -> CreatedInvitation:
    async with context.database.write() as connection:
        if await connection.scalar(select(users.c.id).where(users.c.email == new.email)):
            raise service.email_taken(new.email)
        link_id, link = await _issue(context, connection, caller, origin, new.email, new.role)
        await record(context, connection, caller, "invitation.add", link_id, **dict(new))
    return CreatedInvitation(id=link_id, **dict(new), **dict(link))


async def list_invitations(context: Context, caller: Staff) -> list[Invitation]:
    has_joined = account_links.c.email.in_(select(users.c.email).where(caller.sees(users)))
    rows = await context.database.all(
        select(*(account_links.c[name] for name in Invitation.model_fields))
        .where(caller.sees(account_links), _IS_INVITATION, ~has_joined)
        .where(account_links.c.expires_at > context.now())
        .order_by(account_links.c.email)
    )
    return [Invitation(**row) for row in rows]


async def withdraw_invitation(context: Context, caller: Staff, invitation_id: UUID) -> None:
    this_one = account_links.c.id == invitation_id, _IS_INVITATION, caller.sees(account_links)
    async with context.database.write() as connection:
        withdrawn = account_links.delete().where(*this_one).returning(account_links.c.email)
        if (email := await connection.scalar(withdrawn)) is None:
            raise NotFound("invitation")
        await record(context, connection, caller, "invitation.withdraw", invitation_id, email=email)


async def offer_reset(context: Context, caller: Staff, user_id: UUID, origin: str) -> AccountLink:
    service.refuse_own_account(caller, user_id)
    address = select(users.c.email).where(users.c.id == user_id, caller.sees(users))
    async with context.database.write() as connection:
        if (email := await connection.scalar(address)) is None:
            raise NotFound("user")
        _, link = await _issue(context, connection, caller, origin, email, user_id=user_id)
        await record(context, connection, caller, "user.reset_link", user_id)
    return link


async def find(context: Context, token: str, *purposes: tokens.Purpose) -> RowMapping:
    link_id = UUID(tokens.verify(context, token, *purposes)["sub"])
    link = await context.database.first(
        select(account_links, organisations.c.name.label("organisation"))
        .join_from(account_links, organisations)
        .where(account_links.c.id == link_id)
    )
    lifetime = RESET_LIFETIME if link and link["user_id"] else INVITATION_LIFETIME
    if link is None or link["expires_at"] > context.now() + lifetime + SKEW:
        raise tokens.invalid_token()
    return link


async def spend(connection: AsyncConnection, link: RowMapping) -> None:
    """Of two requests with one link, only one deletes its row."""
    spent = await connection.execute(account_links.delete().where(account_links.c.id == link["id"]))
    if spent.rowcount == 0:
        raise tokens.invalid_token()


async def preview(context: Context, token: str) -> LinkPreview:
    link = await find(context, token, "invitation", "reset")
    ours = select(providers).filter_by(organisation_id=link["organisation_id"])
    provider = await context.database.first(ours)
    return LinkPreview(
        email=link["email"],
        organisation=link["organisation"],
        sign_on=SignOnRule(label=provider["label"], required=provider["required"])
        if provider
        else None,
    )


async def join(
    context: Context,
    connection: AsyncConnection,
    link: RowMapping,
    acceptance: Acceptance,
    password_hash: str,
) -> UUID:
    chosen = acceptance.model_dump(exclude={"token"})
    new = NewUser(email=link["email"], role=link["role"], **chosen)
    holder = Actor("anonymous", None, link["organisation_id"])
    await spend(connection, link)
    user = await service.insert(context, connection, holder, new, password_hash)
    newcomer = Actor("user", user.id, link["organisation_id"])
    await record(context, connection, newcomer, "invitation.accept", link["id"])
    return user.id


async def accept_invitation(context: Context, acceptance: Acceptance) -> Tokens:
    link = await find(context, acceptance.token, "invitation")
    password_hash = await hash_password(acceptance.password)
    async with context.database.write() as connection:
        user_id = await join(context, connection, link, acceptance, password_hash)
        newcomer = Actor("user", user_id, link["organisation_id"])
        return await begin_sign_in(context, connection, newcomer)


async def reset_password(context: Context, reset: PasswordReset) -> None:
    """It signs nobody in, so the link is no way round a second step."""
    link = await find(context, reset.token, "reset")
    password_hash = await hash_password(reset.password)
    holder = Actor("anonymous", None, link["organisation_id"])
    async with context.database.write() as connection:
        await lock_user(connection, link["user_id"])  # before the link, as other changes do
        await spend(connection, link)
        await passwords.replace_lost(context, connection, holder, link["user_id"], password_hash)
        await record(context, connection, holder, "user.reset_password", link["user_id"])
