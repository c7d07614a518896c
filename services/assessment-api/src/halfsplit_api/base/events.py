"""What has happened, for those who pass it on. They write in the transaction of the change."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal
from uuid import UUID

from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.base.storage.database import Change

EventType = Literal[
    "session.completed", "session.stopped", "session.rescored", "report.signed", "person.erased"
]


@dataclass(frozen=True)
class Event:
    type: EventType
    organisation_id: UUID | None
    at: datetime
    test_taker_id: UUID | None
    session_id: UUID | None = None
    more: dict[str, UUID | str | int] = field(default_factory=dict)  # ids, and never a score


# Their statements are constants, so that sessions which end together share one run of each.
LISTENERS: list[Callable[[Event], list[Change]]] = []


def changes_for(event: Event) -> list[Change]:
    return [change for listener in LISTENERS for change in listener(event)]


async def announce(connection: AsyncConnection, event: Event) -> None:
    for change in changes_for(event):
        await connection.execute(*change)
