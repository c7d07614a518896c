from typing import Annotated
from uuid import UUID

from fastapi import Query

from halfsplit_api.access.auth.callers import Examiner
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.fields import Paging
from halfsplit_api.base.web.routing import MAX_BODY_BYTES, make_router
from halfsplit_api.delivery.batteries.offline import kits, logs, tablets
from halfsplit_api.delivery.batteries.offline.schemas import (
    MAX_SEALED_BYTES,
    BlankRequest,
    CheckIn,
    CreatedTablet,
    KitRequest,
    LogReceipt,
    NewTablet,
    OfflineKit,
    OfflinePlace,
    SealedLog,
    StandbyRequest,
    Tablet,
    TabletPage,
    TabletRenewal,
    TabletStanding,
)
from halfsplit_api.delivery.batteries.offline.tablets import TabletCaller

router = make_router("tablets")
# A kit is stored nowhere, and a log is known by its steps. So neither needs an Idempotency-Key.
kit_router = make_router("tablets", creates=False)
log_router = make_router("tablets", max_body=MAX_SEALED_BYTES + MAX_BODY_BYTES, creates=False)


@router.post("/tablets", status_code=201)
async def prepare_tablet(context: AppContext, caller: Examiner, body: NewTablet) -> CreatedTablet:
    return await tablets.add(context, caller, body)


@router.get("/tablets")
async def list_tablets(
    context: AppContext, caller: Examiner, paging: Annotated[Paging, Query()]
) -> TabletPage:
    """The caller's own or, for an administrator, all. Those that last longest come first."""
    return await tablets.list_page(context, caller, paging)


@router.patch("/tablets/{tablet_id}")
async def renew_tablet(
    context: AppContext, caller: Examiner, tablet_id: UUID, body: TabletRenewal
) -> Tablet:
    """Refusals (409): `tablet_expired`, `tablet_revoked`, `tablet_of_another`."""
    return await tablets.renew(context, caller, tablet_id, body.days)


@router.delete("/tablets/{tablet_id}", status_code=204)
async def revoke_tablet(context: AppContext, caller: Examiner, tablet_id: UUID) -> None:
    """It forgets its people when it next reaches the server. Its logs are still taken, flagged."""
    await tablets.revoke(context, caller, tablet_id)


@kit_router.post("/tablets/{tablet_id}/sittings/{sitting_id}")
async def pack_sitting(
    context: AppContext, caller: Examiner, tablet_id: UUID, sitting_id: UUID, body: KitRequest
) -> OfflinePlace:
    """Its waiting tests, with new seeds. Refusals (409): a renewal's, and `sitting_closed`."""
    return await kits.for_sitting(context, caller, tablet_id, sitting_id, body)


@kit_router.post("/tablets/{tablet_id}/blank-places")
async def pack_blank_place(
    context: AppContext, caller: Examiner, tablet_id: UUID, body: BlankRequest
) -> OfflinePlace:
    """Its first log makes the person and the sitting. Refusals: a renewal's and a battery's."""
    return await kits.blank(context, caller, tablet_id, body)


@log_router.post("/offline-logs")
async def import_offline_log(context: AppContext, caller: Examiner, body: SealedLog) -> LogReceipt:
    """One entry of a tablet's file of unsent tests. It does what `POST /tablet/logs` does."""
    return await logs.receive(context, caller, body)


@kit_router.post("/tablet/check-in")
async def check_tablet_in(
    context: AppContext, caller: TabletCaller, body: CheckIn
) -> TabletStanding:
    return await tablets.check_in(context, caller, body)


@kit_router.post("/tablet/session")
async def stand_by_for_session(
    context: AppContext, caller: TabletCaller, body: StandbyRequest
) -> OfflineKit:
    """What a running test needs to go on with no network. Refused for a quiz or at home (403)."""
    return await kits.standby_session(context, caller, body)


@kit_router.post("/tablet/sitting")
async def stand_by_for_sitting(
    context: AppContext, caller: TabletCaller, body: StandbyRequest
) -> OfflinePlace:
    """The same for the tests that a sitting has left."""
    return await kits.standby_sitting(context, caller, body)


@log_router.post("/tablet/logs")
async def send_offline_log(
    context: AppContext, caller: TabletCaller, body: SealedLog
) -> LogReceipt:
    """The server replays it, and stores each step once however often it comes.

    Refusals: `unreadable_log` (422); `step_gap`, `unknown_definition` (409).
    """
    return await logs.receive(context, caller, body)
