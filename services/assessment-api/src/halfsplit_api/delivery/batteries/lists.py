"""Lists of sittings, and the Today page."""

from datetime import timedelta
from typing import Any

from sqlalchemy import Select, func, select

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.fields import Paging
from halfsplit_api.base.storage.readable import readable, readable_page
from halfsplit_api.delivery.batteries.schemas import SittingPage, SittingQuery, Today, TodayQuery
from halfsplit_api.delivery.batteries.stored import STATE, summary_of, visible
from halfsplit_api.delivery.batteries.tables import sitting_slots, sittings
from halfsplit_api.sessions import alerts, links, listing
from halfsplit_api.sessions.tables import NOT_TRAINING, sessions


async def _page(context: Context, query: Select[Any], paging: Paging) -> SittingPage:
    rows, total = await context.database.page(query.order_by(sittings.c.id), paging)
    return SittingPage(**readable_page(rows, total, lambda row: summary_of(context, row)))


async def list_page(context: Context, caller: Staff, query: SittingQuery) -> SittingPage:
    matching = visible(caller).order_by(sittings.c.created_at.desc())
    if query.test_taker_id:
        matching = matching.where(sittings.c.test_taker_id == query.test_taker_id)
    if query.session_id:
        holding = select(sitting_slots.c.sitting_id).filter_by(session_id=query.session_id)
        matching = matching.where(sittings.c.id.in_(holding))
    page = await _page(context, matching, query)
    await record_alone(context, caller, "sitting.list", query.test_taker_id)
    return page


async def today(context: Context, caller: Staff, query: TodayQuery) -> Today:
    day, paging = query.day or context.now().date(), Paging()
    is_due = func.coalesce(sittings.c.due_on, day) <= day
    still_open = visible(caller).where(sittings.c.closed_at.is_(None))
    still_open = still_open.order_by(sittings.c.due_on.nulls_last(), sittings.c.created_at)
    lists = {
        "due": (STATE == "planned") & is_due,
        "under_way": (STATE == "under_way") & is_due,
        "to_sign": STATE == "to_sign",
        "upcoming": (STATE != "to_sign") & ~is_due,
    }
    # After this long its link has ended, and it is no longer today's work.
    oldest = context.now() - timedelta(days=context.settings.link_days) - links.TIME_TO_FINISH
    single = (
        listing.visible(caller)
        .where(sessions.c.status == "running", sessions.c.created_at > oldest, NOT_TRAINING)
        .where(sessions.c.created_by.is_not(None), sessions.c.test_taker_id.is_not(None))
        .where(~select(sitting_slots).filter_by(session_id=sessions.c.id).exists())
        .order_by(sessions.c.created_at.desc())
    )
    rows = await context.database.all(single.limit(paging.limit))
    pages = {name: await _page(context, still_open.where(it), paging) for name, it in lists.items()}
    await record_alone(context, caller, "sitting.list")
    singles = readable(rows, lambda row: listing.opened(context, row))
    return Today(**pages, single_tests=singles, flagged=await alerts.waiting(context, caller))
