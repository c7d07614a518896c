"""Sessions for an app's users."""

import json
from uuid import UUID

from sqlalchemy import RowMapping, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.api_keys.schemas import AppSession, NewAppSession
from halfsplit_api.access.api_keys.service import App
from halfsplit_api.access.api_keys.tables import api_keys, app_sessions, app_users
from halfsplit_api.access.audit.service import record
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.test_takers.schemas import Personal, TestTaker
from halfsplit_api.base import tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import Forbidden
from halfsplit_api.sessions import creation, links
from halfsplit_api.sessions import deadlines as sittings
from halfsplit_api.sessions.tables import sessions


async def _test_taker(context: Context, app: App, user_index: str, age: int | None) -> TestTaker:
    query = select(app_users).where(app_users.c.user_index == user_index)
    if row := await context.database.first(query):
        taker = await test_takers.find(context, app, row["test_taker_id"])
        return taker.model_copy(update={"age_years": age or taker.age_years})
    personal = Personal(age_years=age, gender=None, nationality=None, years_of_schooling=None)
    try:
        async with context.database.write() as connection:
            taker = await test_takers.insert(context, connection, app, "app_user", None, personal)
            known_as = {"user_index": user_index, "test_taker_id": taker.id}
            await connection.execute(app_users.insert().values(known_as))
    except IntegrityError:  # another request met this user first
        return await _test_taker(context, app, user_index, age)
    return taker


async def _running(connection: AsyncConnection, request_index: str) -> RowMapping | None:
    query = (
        select(sessions.c.id, sessions.c.token_generation, app_sessions.c.api_key_id)
        .join(app_sessions)
        .where(app_sessions.c.request_index == request_index, sessions.c.status == "running")
        .order_by(sessions.c.created_at.desc())
    )
    return (await connection.execute(query)).mappings().first()


async def _use_key(context: Context, connection: AsyncConnection, app: App) -> None:
    """Locks the key, so that a revocation also catches the token about to be minted."""
    update = api_keys.update().where(api_keys.c.id == app.id, api_keys.c.revoked_at.is_(None))
    if (await connection.execute(update.values(last_used_at=context.now()))).rowcount == 0:
        raise tokens.invalid_token()


async def _take_over(
    context: Context, connection: AsyncConnection, app: App, running: RowMapping
) -> tuple[UUID, int]:
    """A session answers to one key at a time, so another key's tokens for it stop working."""
    session_id, generation = running["id"], running["token_generation"]
    if running["api_key_id"] != app.id:
        generation += 1
        this_one = sessions.update().where(sessions.c.id == session_id)
        await connection.execute(this_one.values(token_generation=generation))
        its_key = app_sessions.update().where(app_sessions.c.session_id == session_id)
        await connection.execute(its_key.values(api_key_id=app.id))
    await record(context, connection, app, "session.token", session_id)
    return session_id, generation


async def open_session(context: Context, app: App, new: NewAppSession, origin: str) -> AppSession:
    if new.instrument not in app.instruments:
        raise Forbidden("This key may not start that instrument.")
    user_index = context.keys.blind("app user", app.organisation_id, app.name, new.user_id)
    asked = json.dumps(new.model_dump(exclude={"resume", "age_years"}), sort_keys=True)
    request_index = context.keys.blind("app session", user_index, asked)
    taker = await _test_taker(context, app, user_index, new.age_years)
    await sittings.close_overdue(context, sessions.c.test_taker_id == taker.id)
    prepared = await creation.plan(context, app, taker, new)
    async with context.database.write() as connection:
        await _use_key(context, connection, app)
        if running := await _running(connection, request_index) if new.resume else None:
            session_id, generation = await _take_over(context, connection, app, running)
        else:
            session_id, generation = await creation.store(context, connection, app, prepared), 0
            minted = {"session_id": session_id, "api_key_id": app.id}
            await connection.execute(
                app_sessions.insert().values(**minted, request_index=request_index)
            )
    token = dict(links.mint(context, session_id, origin, generation))
    return AppSession(id=session_id, test_taker_code=taker.code, resumed=bool(running), **token)
