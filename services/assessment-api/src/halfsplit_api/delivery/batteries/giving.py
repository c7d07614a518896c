"""A sitting's link, and what the device that holds it can do."""

from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Annotated
from urllib.parse import urlencode
from uuid import UUID

from fastapi import Depends
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.access.auth.own_tokens import OwnToken
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.test_takers.schemas import TestTaker
from halfsplit_api.base import tokens
from halfsplit_api.base.context import AppContext, Context
from halfsplit_api.base.problems import ApiError, Forbidden
from halfsplit_api.catalogue.banks.offers import list_published
from halfsplit_api.catalogue.names import is_bank
from halfsplit_api.delivery.batteries import sittings
from halfsplit_api.delivery.batteries.schemas import (
    DoorTest,
    PlannedTest,
    SittingDoor,
    SittingLink,
    SittingLinkRequest,
    TestChange,
)
from halfsplit_api.delivery.batteries.stored import StoredSitting
from halfsplit_api.delivery.batteries.tables import sitting_slots
from halfsplit_api.sessions import creation, passes
from halfsplit_api.sessions.batteries import Battery, BatteryTask
from halfsplit_api.sessions.passes import PassHolder
from halfsplit_api.sessions.schemas import Presentation, SessionTicket
from halfsplit_api.sessions.slots import Slot
from halfsplit_api.sessions.tables import passes as pass_rows

LINK_LIFE = timedelta(days=30)

_TOKEN = OwnToken("sitting", "the token of a sitting's link")


@dataclass(frozen=True)
class Sitter(PassHolder):
    """The device that holds a sitting's link."""

    sitting_id: UUID


async def sitter_with(context: AppContext, token: Annotated[str, Depends(_TOKEN)]) -> Sitter:
    claims = _TOKEN.claims(context, token)
    held = await passes.admit(context, claims)
    return Sitter("sitting_link", None, held.organisation_id, held.subject.id, pass_id=held.id)


SittingCaller = Annotated[Sitter, Depends(sitter_with)]


async def link(
    context: Context, caller: Staff, sitting_id: UUID, wanted: SittingLinkRequest, origin: str
) -> SittingLink:
    async with context.database.write() as connection:
        sitting = await StoredSitting.lock(context, connection, caller, sitting_id)
        sittings.check_open(sitting)
        # A link that went home must not gain the examiner's menu, nor the other way round.
        if wanted.revoke_earlier or wanted.at_home != sitting.record.at_home:
            await passes.revoke(connection, sitting.links.passes)
        await sitting.update(connection, at_home=wanted.at_home)
        person = sitting.row["test_taker_id"]
        issued = await passes.issue(context, connection, caller, sitting.links, person, LINK_LIFE)
        await record(context, connection, caller, "sitting.link", sitting_id, **dict(wanted))
    assert issued.expires_at
    token = issued.token(context)
    fragment = urlencode({"sitting": sitting_id, "lang": sitting.record.language, "token": token})
    return SittingLink(token=token, link=f"{origin}/run#{fragment}", expires_at=issued.expires_at)


async def examiner_of(context: Context, sitter: Sitter) -> UUID:
    maker = select(pass_rows.c.created_by).filter_by(id=sitter.pass_id)
    if (row := await context.database.first(maker)) is None:
        raise tokens.invalid_token()
    examiner_id: UUID = row["created_by"]
    return examiner_id


class _Tests(Battery):
    table = sitting_slots

    def __init__(self, sitter: Sitter, sitting: StoredSitting) -> None:
        person = sitting.row["test_taker_id"]
        super().__init__(sitting.context, sitter, person, sitting_id=sitting.id)
        self.sitter, self.sitting = sitter, sitting

    async def check(self, connection: AsyncConnection, latest: Slot | None) -> None:
        sitting = await StoredSitting.read(self.context, connection, self.actor, self.sitting.id)
        self.sitting = sitting
        if sitting.row["closed_at"] or not (sitting.record.to_give or (latest and latest.is_open)):
            raise ApiError(409, "sitting_done", "No test of this sitting is left.")

    def next_task(self, latest: Slot | None) -> PlannedTest:
        return self.sitting.record.to_give[0]

    def has_examiner(self) -> bool:
        return not self.sitting.record.at_home

    async def prepare_task(self, taker: TestTaker, task: BatteryTask) -> creation.Prepared:
        settings = self.sitting.record
        choices = task.choices(settings.language)
        prepared = await creation.plan(self.context, self.actor, taker, choices)
        prepared = replace(prepared, examiner_id=await examiner_of(self.context, self.sitter))
        return prepared.pinning(at_home=settings.at_home, accommodations=settings.accommodations)

    async def entered(
        self, connection: AsyncConnection, number: int, session_id: UUID, resumed: bool
    ) -> None:
        begun = None if resumed else self.next_task(None)
        waiting = [test for test in self.sitting.record.waiting if test != begun]
        # Whatever day it was planned for, it is today's work now.
        await self.sitting.update(connection, {"due_on": None}, waiting=waiting)


async def _tests(context: Context, sitter: Sitter) -> _Tests:
    return _Tests(sitter, await StoredSitting.find(context, sitter, sitter.sitting_id))


async def open_test(context: Context, sitter: Sitter, origin: str) -> SessionTicket:
    return (await (await _tests(context, sitter)).start_or_resume(origin)).ticket


async def listed(context: Context, actor: Actor, waiting: list[PlannedTest]) -> list[DoorTest]:
    titles = {}
    if any(is_bank(test.instrument) for test in waiting):
        titles = {it.name: it.title for it in await list_published(context, actor)}
    return [
        DoorTest(
            key=it.key,
            instrument=it.instrument,
            title=titles.get(it.instrument),
            skipped=it.skipped,
        )
        for it in waiting
    ]


async def door(context: Context, sitter: Sitter) -> SittingDoor:
    tests = await _tests(context, sitter)
    sitting, settings = tests.sitting, tests.sitting.record
    async with context.database.read() as connection:
        latest = await tests.latest(connection)
    is_closed = sitting.row["closed_at"] is not None
    resuming, rest = bool(latest and latest.is_open and not is_closed), 0.0
    if latest and not resuming and (ended_at := latest.session.row["ended_at"]):
        rest = max(settings.rest_seconds - abs(context.now() - ended_at).total_seconds(), 0)
    taker = await test_takers.find(context, sitter, tests.holder)
    return SittingDoor(
        id=sitting.id,
        language=settings.language,
        presentation=Presentation.of(taker.age_years, settings.accommodations),
        at_home=settings.at_home,
        tests_ended=(latest.number if latest else 0) - resuming,
        tests_left=0 if is_closed else len(settings.to_give) + resuming,
        resuming=resuming,
        rest_seconds=rest,
        waiting=await listed(
            context, sitter, [] if settings.at_home or is_closed else settings.waiting
        ),
    )


async def change_test(context: Context, sitter: Sitter, key: int, wanted: TestChange) -> None:
    if (await StoredSitting.find(context, sitter, sitter.sitting_id)).record.at_home:
        raise Forbidden("Only an examiner may skip or move a test.")
    await sittings.change_test(context, sitter, sitter.sitting_id, key, wanted)
