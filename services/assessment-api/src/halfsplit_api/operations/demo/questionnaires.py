"""Simulated opinions: a UAS after each test, and raters on a first and a last day."""

import secrets
from dataclasses import replace
from datetime import timedelta
from itertools import product

from halfsplit_api.access.users import service as users
from halfsplit_api.access.users.schemas import NewUser
from halfsplit_api.delivery.questionnaires import follow_up
from halfsplit_api.operations.demo.room import PastRoom
from halfsplit_api.sessions import creation, listing
from halfsplit_api.sessions.schemas import NewSession, SessionQuery

_RATERS = 3


async def add_opinions(room: PastRoom) -> None:
    context, caller = room.context, room.caller
    tests = {each.name for each in await context.engine.instruments() if each.family == "test"}
    completed = await listing.list_page(context, caller, SessionQuery(status="completed"))
    for session in completed.items:
        if session.instrument in tests:
            await room.take((await follow_up.begin(context, caller, session.id, "")).id, "pleased")

    raters = []
    for number in range(1, _RATERS + 1):
        email, password = f"rater{number}@example.org", secrets.token_urlsafe(24)
        user = await users.add(context, caller, NewUser(email=email, password=password))
        raters.append(replace(caller, id=user.id, role=user.role))
    for population in ("mixed", "pleased"):
        room.wait(timedelta(days=2))
        for rater, name in product(raters, ("sus", "tam")):
            new = NewSession(instrument=name, options={"about": "tower"})
            await room.take((await creation.create(context, rater, new)).id, population)
