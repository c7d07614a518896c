from typing import Annotated
from uuid import UUID

from fastapi import Path, Query

from halfsplit_api.access.auth.callers import Examiner
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.addresses import Origin
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.delivery.batteries import giving, lists, saved, sittings
from halfsplit_api.delivery.batteries.giving import SittingCaller
from halfsplit_api.delivery.batteries.schemas import (
    BatteryChange,
    NewBattery,
    NewSitting,
    SavedBattery,
    Sitting,
    SittingChange,
    SittingDoor,
    SittingLink,
    SittingLinkRequest,
    SittingPage,
    SittingQuery,
    TestChange,
    Today,
    TodayQuery,
)
from halfsplit_api.sessions.batteries import BatteryTask
from halfsplit_api.sessions.schemas import SessionTicket

router = make_router("sittings")

TestKey = Annotated[int, Path(ge=1, le=2**31 - 1)]


@router.get("/batteries")
async def list_batteries(context: AppContext, caller: Examiner) -> list[SavedBattery]:
    """The whole organisation's, by name."""
    return await saved.list_all(context, caller)


@router.post("/batteries", status_code=201)
async def save_battery(context: AppContext, caller: Examiner, body: NewBattery) -> SavedBattery:
    """Refusals: those of `POST /sessions`, naming the test (422); `too_many_batteries` (409)."""
    return await saved.add(context, caller, body)


@router.patch("/batteries/{battery_id}")
async def change_battery(
    context: AppContext, caller: Examiner, battery_id: UUID, body: BatteryChange
) -> SavedBattery:
    """Sittings and studies that were made from it stay as they are."""
    return await saved.change(context, caller, battery_id, body)


@router.delete("/batteries/{battery_id}", status_code=204)
async def delete_battery(context: AppContext, caller: Examiner, battery_id: UUID) -> None:
    await saved.delete(context, caller, battery_id)


@router.get("/today")
async def get_today(
    context: AppContext, caller: Examiner, query: Annotated[TodayQuery, Query()]
) -> Today:
    """What is due, running and waiting to be signed, of the people whom the caller sees."""
    return await lists.today(context, caller, query)


@router.post("/sittings", status_code=201)
async def create_sitting(context: AppContext, caller: Examiner, body: NewSitting) -> Sitting:
    """Refusals: those of `POST /sessions`, naming the test, and `too_many_tests` (422);
    `already_in_sitting`, `session_running` (409).
    """
    return await sittings.add(context, caller, body)


@router.get("/sittings")
async def list_sittings(
    context: AppContext, caller: Examiner, query: Annotated[SittingQuery, Query()]
) -> SittingPage:
    """Newest first."""
    return await lists.list_page(context, caller, query)


@router.get("/sittings/{sitting_id}")
async def get_sitting(context: AppContext, caller: Examiner, sitting_id: UUID) -> Sitting:
    return await sittings.get(context, caller, sitting_id)


@router.patch("/sittings/{sitting_id}")
async def change_sitting(
    context: AppContext, caller: Examiner, sitting_id: UUID, body: SittingChange
) -> Sitting:
    """Refusal, on closing it: `sitting_running` (409)."""
    return await sittings.change(context, caller, sitting_id, body)


@router.delete("/sittings/{sitting_id}", status_code=204)
async def delete_sitting(context: AppContext, caller: Examiner, sitting_id: UUID) -> None:
    """Refusal: `sitting_begun` (409)."""
    await sittings.delete(context, caller, sitting_id)


@router.post("/sittings/{sitting_id}/tests", status_code=201)
async def add_sitting_test(
    context: AppContext, caller: Examiner, sitting_id: UUID, body: BatteryTask
) -> Sitting:
    """It goes last. Refusals: `too_many_tests` (422), `sitting_closed` (409)."""
    return await sittings.add_test(context, caller, sitting_id, body)


@router.patch("/sittings/{sitting_id}/tests/{test_key}")
async def change_sitting_test(
    context: AppContext, caller: Examiner, sitting_id: UUID, test_key: TestKey, body: TestChange
) -> Sitting:
    """Skips, restores or moves a test. Refusals (409): `test_not_waiting`, `sitting_closed`."""
    await sittings.change_test(context, caller, sitting_id, test_key, body)
    return await sittings.find(context, caller, sitting_id)


@router.post("/sittings/{sitting_id}/link")
async def get_sitting_link(
    context: AppContext,
    caller: Examiner,
    sitting_id: UUID,
    origin: Origin,
    body: SittingLinkRequest | None = None,
) -> SittingLink:
    """One link for all its tests, good for 30 days. Refusal: `sitting_closed` (409)."""
    return await giving.link(context, caller, sitting_id, body or SittingLinkRequest(), origin)


@router.get("/sitting")
async def get_sitting_door(context: AppContext, caller: SittingCaller) -> SittingDoor:
    return await giving.door(context, caller)


@router.post("/sitting/test")
async def open_sitting_test(
    context: AppContext, caller: SittingCaller, origin: Origin
) -> SessionTicket:
    """Resumes the test under way, or else begins the next. Refusal: `sitting_done` (409)."""
    return await giving.open_test(context, caller, origin)


@router.patch("/sitting/tests/{test_key}")
async def change_test_on_device(
    context: AppContext, caller: SittingCaller, test_key: TestKey, body: TestChange
) -> SittingDoor:
    """For the examiner's menu on the test-taker's device, and so refused at home (403)."""
    await giving.change_test(context, caller, test_key, body)
    return await giving.door(context, caller)
