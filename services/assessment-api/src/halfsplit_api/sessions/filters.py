"""One meaning for the filters, so that a list and its export hold the same sessions."""

from sqlalchemy import ColumnElement

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.test_takers import codes
from halfsplit_api.base.context import Context
from halfsplit_api.sessions.schemas import SessionFilter
from halfsplit_api.sessions.tables import NOT_TRAINING, sessions


async def conditions(
    context: Context, caller: Actor, wanted: SessionFilter
) -> list[ColumnElement[bool]]:
    found, few = [], wanted.test_taker_id is not None
    if wanted.test_taker_id:
        found.append(sessions.c.test_taker_id == wanted.test_taker_id)
    if wanted.instrument:
        found.append(sessions.c.instrument == wanted.instrument)
    else:
        found += [sessions.c.test_taker_id.is_not(None), NOT_TRAINING]
    if wanted.status:
        found.append(sessions.c.status == wanted.status)
    if wanted.since:
        found.append(sessions.c.created_at >= wanted.since)
    if wanted.before:
        found.append(sessions.c.created_at < wanted.before)
    if wanted.search.strip():
        people = await codes.matching(context, caller, wanted.search)
        found.append(people.holds(sessions.c.test_taker_id))
        few |= people.is_few
    return [caller.sees(sessions, few), *found]
