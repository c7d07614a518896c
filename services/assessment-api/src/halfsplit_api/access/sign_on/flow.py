"""Going to the provider and coming back.

An account is found by the provider's issuer and subject, never by email. It is linked by someone
who holds its password, or an administrator's link to it.
"""

from typing import Any
from uuid import UUID

from sqlalchemy import RowMapping, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record, record_alone
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.access.auth.passwords import hash_password
from halfsplit_api.access.auth.schemas import Tokens
from halfsplit_api.access.auth.service import begin_sign_in, end_other_sign_ins, lock_user
from halfsplit_api.access.auth.tables import sign_ins
from halfsplit_api.access.restores import holds
from halfsplit_api.access.sign_on import protocol
from halfsplit_api.access.sign_on.providers import client_of, redirect_uri
from halfsplit_api.access.sign_on.schemas import SignOnReturn, SignOnStart
from halfsplit_api.access.sign_on.tables import providers
from halfsplit_api.access.users import links, passwords, service
from halfsplit_api.access.users.schemas import Acceptance
from halfsplit_api.access.users.tables import users
from halfsplit_api.base import handshakes, tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.handshakes import Departure, Handshake, new_secret
from halfsplit_api.base.problems import ApiError, NotFound, NotSignedIn
from halfsplit_engine.contract.base import Language


class _SigningOn(Handshake):
    provider_id: UUID
    issuer: str
    challenge: protocol.Challenge
    language: Language = "en"
    # What entitles it to link an account.
    link_token: str | None = None
    sign_in_id: UUID | None = None


async def _provider(context: Context, **which: Any) -> RowMapping:
    if (row := await context.database.first(select(providers).filter_by(**which))) is None:
        raise NotFound("sign-on provider")
    return row


async def _depart(context: Context, provider: RowMapping, origin: str, **aim: Any) -> Departure:
    client = client_of(context, provider)
    found = await protocol.discover(context, client.issuer)
    challenge = protocol.Challenge(redirect_uri=redirect_uri(origin))
    begun = _SigningOn(provider_id=provider["id"], issuer=client.issuer, challenge=challenge, **aim)
    state = await handshakes.begin(context, begun)
    url = protocol.authorization_url(found, client, challenge, state)
    return Departure(url=url, state=state, proof=begun.proof)


async def begin(context: Context, start: SignOnStart, origin: str) -> Departure:
    if start.token is None:
        return await _depart(context, await _provider(context, id=start.provider_id), origin)
    link = await links.find(context, start.token, "invitation", "reset")
    provider = await _provider(context, organisation_id=link["organisation_id"])
    return await _depart(context, provider, origin, link_token=start.token, language=start.language)


async def begin_linking(context: Context, caller: Staff, password: str, origin: str) -> Departure:
    await passwords.confirm(context, caller, password)
    provider = await _provider(context, organisation_id=caller.organisation_id)
    return await _depart(context, provider, origin, sign_in_id=caller.sign_in_id)


async def _account_of_link(
    context: Context,
    connection: AsyncConnection,
    link: RowMapping,
    newcomer: Acceptance,
    unknown: str,
) -> UUID:
    if (user_id := link["user_id"]) is None:
        return await links.join(context, connection, link, newcomer, unknown)
    if (await lock_user(connection, user_id))["totp_enabled"]:
        detail = "A link is no way round two-step sign-in. Ask an administrator to turn it off."
        raise ApiError(409, "totp_enabled", detail)
    await links.spend(connection, link)
    return UUID(str(user_id))


async def _link(context: Context, begun: _SigningOn, organisation_id: UUID, index: str) -> None:
    link, holder = None, Actor("anonymous", None, organisation_id)
    if begun.link_token:
        link = await links.find(context, begun.link_token, "invitation", "reset")
    # An invitation's account gets a password that nobody knows.
    newcomer = Acceptance(token="", password=new_secret(), language=begun.language)
    unknown = await hash_password(newcomer.password) if link and not link["user_id"] else ""
    try:
        async with context.database.write() as connection:
            user_id = (
                await _account_of_link(context, connection, link, newcomer, unknown)
                if link
                else await connection.scalar(
                    select(sign_ins.c.user_id).filter_by(id=begun.sign_in_id)
                )
            )
            if user_id is None:
                raise tokens.invalid_token()
            await service.update(connection, holder, user_id, {"sign_on_index": index})
            await end_other_sign_ins(connection, holder, user_id)
            await record(context, connection, holder, "user.link", user_id)
    except IntegrityError:
        detail = "That identity at the provider belongs to another account here."
        raise ApiError(409, "identity_taken", detail) from None


async def finish(context: Context, back: SignOnReturn) -> Tokens:
    begun = await handshakes.find(context, _SigningOn, back.state, back.proof)
    await handshakes.spend(context, _SigningOn, back.state)
    provider = await _provider(context, id=begun.provider_id)
    client, organisation_id = client_of(context, provider), provider["organisation_id"]
    if begun.issuer != client.issuer or back.iss not in (None, client.issuer):
        raise NotSignedIn("wrong_issuer", "The answer came from another provider.")
    subject = await protocol.subject_for(context, client, begun.challenge, back.code)
    index = context.keys.blind("sign-on", organisation_id, client.issuer, subject)
    if begun.link_token or begun.sign_in_id:
        await _link(context, begun, organisation_id, index)
    linked = select(users.c.id).filter_by(sign_on_index=index, active=True)
    if user := await context.database.first(linked):
        await holds.check(context, organisation_id, user["id"])
        async with context.database.write() as connection:
            if await connection.scalar(linked.with_for_update(key_share=True)) == user["id"]:
                actor = Actor("user", user["id"], organisation_id)
                return await begin_sign_in(context, connection, actor, by_sign_on=True)
    await record_alone(context, Actor("anonymous", None, organisation_id), "user.sign_in_failed")
    detail = "No active account is linked to this identity. Ask an administrator for a link."
    raise NotSignedIn("not_linked", detail)
