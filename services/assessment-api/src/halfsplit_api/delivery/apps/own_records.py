"""An API key as a reader, which sees its app's users and the sessions that the app began."""

from dataclasses import dataclass
from typing import Annotated, Literal
from uuid import UUID

from fastapi import Depends, Request
from sqlalchemy import ColumnElement, Table, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access import seen_by
from halfsplit_api.access.api_keys.service import PREFIX, App, AppCaller, KeyHeader, calling_app
from halfsplit_api.access.auth.callers import BearerToken, Staff, signed_in_examiner
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.problems import ApiError, Forbidden, NotFound
from halfsplit_api.delivery.apps.tables import app_sessions, app_users
from halfsplit_api.sessions.tables import observations, sessions

Right = Literal["reads_results", "erases_users"]


@dataclass(frozen=True)
class OwnRecords(App):
    def sees(self, table: Table, few: bool = False) -> ColumnElement[bool]:
        ours = super().sees(table)
        users = select(app_users.c.test_taker_id).filter_by(app=self.name).correlate(None)
        if table is test_takers:
            return ours & table.c.id.in_(users)
        if table is sessions:
            begun = table.c.id.in_(select(app_sessions.c.session_id).correlate(None))
            return ours & begun & table.c.test_taker_id.in_(users)
        # As an examiner with whom nothing is shared: the banks, the norms and the letterhead.
        return ours & seen_by.Reach(self.id).covers(table)

    async def check_is_only_ours(self, connection: AsyncConnection, person: UUID) -> None:
        """What a clinician has recorded is not an app's to erase."""
        user = select(test_takers.c.id).where(self.sees(test_takers)).filter_by(id=person)
        if not await connection.scalar(user):
            raise NotFound("test-taker")
        by_staff = sessions.c.created_by.is_not(None) | sessions.c.id.in_(
            select(observations.c.session_id).where(observations.c.created_by.is_not(None))
        )
        theirs = select(sessions.c.id).filter_by(test_taker_id=person)
        if await connection.scalar(theirs.where(by_staff)):
            raise tested_by_staff()


def tested_by_staff() -> ApiError:
    detail = "Staff have records of this person, so an administrator must erase them."
    return ApiError(409, "tested_by_staff", detail)


def _with(right: Right, app: App) -> OwnRecords:
    if not getattr(app, right):
        raise Forbidden(f"This key was made without `{right}`.")
    return OwnRecords(**vars(app))


async def _reading_app(app: AppCaller) -> OwnRecords:
    return _with("reads_results", app)


@dataclass(frozen=True)
class _StaffOrApp:
    right: Right

    async def __call__(
        self, context: AppContext, token: BearerToken, header: KeyHeader, request: Request
    ) -> Staff | OwnRecords:
        if token and token.startswith(PREFIX):
            return _with(self.right, await calling_app(context, header))
        return await signed_in_examiner(context, token, request)


ReadingApp = Annotated[OwnRecords, Depends(_reading_app)]
Reader = Annotated[Staff | OwnRecords, Depends(_StaffOrApp("reads_results"))]
Eraser = Annotated[Staff | OwnRecords, Depends(_StaffOrApp("erases_users"))]
