"""Sessions for an app's users."""

import json
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.api_keys import service as api_keys
from halfsplit_api.access.api_keys.service import App
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.test_takers.schemas import Personal, TestTaker
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import Forbidden, NotFound
from halfsplit_api.delivery.apps.schemas import AppSession, AppUser, NewAppSession
from halfsplit_api.delivery.apps.tables import app_sessions, app_users
from halfsplit_api.sessions import creation, deadlines, passes, tables
from halfsplit_api.sessions.slots import Series, Slot
from halfsplit_api.sessions.tables import sessions


def _index(context: Context, app: App, user_id: str) -> str:
    return context.keys.blind("app user", app.organisation_id, app.name, user_id)


async def look_up(context: Context, app: App, user_id: str) -> AppUser:
    query = select(app_users).filter_by(user_index=_index(context, app, user_id))
    if (row := await context.database.first(query)) is None:
        raise NotFound("user")
    taker = await test_takers.find(context, app, row["test_taker_id"])
    return AppUser(test_taker_id=taker.id, test_taker_code=taker.code)


async def _test_taker(context: Context, app: App, user_index: str, age: int | None) -> TestTaker:
    query = select(app_users).where(app_users.c.user_index == user_index)
    if row := await context.database.first(query):
        taker = await test_takers.find(context, app, row["test_taker_id"])
        return taker.aged(age)
    personal = Personal(age_years=age, gender=None, nationality=None, years_of_schooling=None)
    try:
        async with context.database.write() as connection:
            taker = await test_takers.insert(context, connection, app, "app_user", None, personal)
            known_as = {"user_index": user_index, "test_taker_id": taker.id, "app": app.name}
            await connection.execute(app_users.insert().values(known_as))
    except IntegrityError:  # another request met this user first
        return await _test_taker(context, app, user_index, age)
    return taker


class _Sessions(Series):
    """Of one user, that the same request began."""

    table = app_sessions

    def __init__(
        self, context: Context, app: App, taker: TestTaker, new: NewAppSession, request_index: str
    ) -> None:
        super().__init__(context, app, taker.id, request_index=request_index)
        self.app, self.taker, self.new = app, taker, new

    def resumes(self, latest: Slot) -> bool:
        # An app may leave a task's optional rating unanswered, and ask for the next session.
        return self.new.resume and latest.session.row["status"] == "running"

    async def prepare(self, latest: Slot | None) -> creation.Prepared:
        return await creation.plan(self.context, self.app, self.taker, self.new)

    async def entered(
        self, connection: AsyncConnection, number: int, session_id: UUID, resumed: bool
    ) -> None:
        await api_keys.note_use(self.context, connection, self.app)
        # A session answers to one key at a time, so that revoking a replaced key costs nothing.
        if resumed:
            of_other_keys = tables.passes.c.api_key_id != self.app.id
            await passes.revoke(
                connection, passes.Subject("session", session_id).passes, of_other_keys
            )


async def open_session(context: Context, app: App, new: NewAppSession, origin: str) -> AppSession:
    if new.instrument not in app.instruments:
        raise Forbidden("This key may not start that instrument.")
    user_index = _index(context, app, new.user_id)
    asked = json.dumps(new.model_dump(exclude={"resume", "age_years"}), sort_keys=True)
    request_index = context.keys.blind("app session", user_index, asked)
    taker = await _test_taker(context, app, user_index, new.age_years)
    await deadlines.close_overdue(context, sessions.c.test_taker_id == taker.id)
    opened = await _Sessions(context, app, taker, new, request_index).start_or_resume(origin)
    return AppSession(
        id=opened.session_id,
        test_taker_id=taker.id,
        test_taker_code=taker.code,
        resumed=opened.resumed,
        **dict(opened.token),
    )
