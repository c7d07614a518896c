"""What every request works with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Annotated

from fastapi import Depends, Request

from halfsplit_api.base.clients.engine import EngineClient
from halfsplit_api.base.clients.reporting import ReportingClient
from halfsplit_api.base.heavy import Rooms
from halfsplit_api.base.settings import Settings
from halfsplit_api.base.storage.database import Database
from halfsplit_api.base.storage.keys import Keys
from halfsplit_api.base.uptime import Uptime
from halfsplit_api.base.web.tallies import Tallies

# Replicas' clocks may differ by this. A stored time that is further ahead came from a wrong clock.
SKEW = timedelta(minutes=5)


def _system_clock() -> datetime:
    return datetime.now(UTC)


@dataclass
class Context:
    settings: Settings
    database: Database
    keys: Keys
    engine: EngineClient
    reporting: ReportingClient
    now: Callable[[], datetime] = _system_clock
    tallies: Tallies = field(default_factory=Tallies)
    uptime: Uptime = field(default_factory=Uptime)
    rooms: Rooms = field(default_factory=Rooms)
    may_be_on_hold: bool = True  # until no restore is found waiting for review


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


AppContext = Annotated[Context, Depends(_context)]
