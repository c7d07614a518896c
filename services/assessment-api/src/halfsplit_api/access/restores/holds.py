"""A backup cannot know what was revoked or erased after it, so its restore starts on hold."""

from uuid import UUID

from sqlalchemy import ColumnElement, Table, select

from halfsplit_api.access.restores.tables import restore_holds
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError


class OnHold(ApiError):
    """A 503, so that a device keeps its waiting answers and its link."""

    def __init__(self) -> None:
        detail = "The data was restored from a backup, and an administrator must review it first."
        super().__init__(503, "restore_under_review", detail, {"Retry-After": "30"})


async def reviewers(context: Context) -> dict[UUID, UUID | None]:
    """Of each organisation on hold. Nothing is restored beside a server, so none stays none."""
    if not context.may_be_on_hold:
        return {}
    rows = await context.database.all(select(restore_holds))
    context.may_be_on_hold = bool(rows)
    return {row["organisation_id"]: row["reviewer_id"] for row in rows}


def is_clear(table: Table) -> ColumnElement[bool]:
    """For work in the background: the row's organisation is not on hold."""
    return table.c.organisation_id.not_in(select(restore_holds.c.organisation_id))


async def check(context: Context, organisation_id: UUID, user_id: UUID | None = None) -> None:
    """Refuses everyone of an organisation on hold but its reviewer."""
    held = await reviewers(context)
    if organisation_id in held and (user_id is None or user_id != held[organisation_id]):
        raise OnHold
