"""A tablet's preparation: who made it, how long it lasts, and what the tablet must forget."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, Any
from uuid import UUID, uuid4

from fastapi import Depends
from sqlalchemy import RowMapping, Select, select

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.audit.tables import audit_log
from halfsplit_api.access.auth.callers import Account, Actor, Staff, on_behalf_of
from halfsplit_api.access.auth.own_tokens import OwnToken
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.access.users.tables import examiner_name, users
from halfsplit_api.base import tokens
from halfsplit_api.base.context import AppContext, Context
from halfsplit_api.base.fields import Paging
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.delivery.batteries.offline import sealing
from halfsplit_api.delivery.batteries.offline.schemas import (
    CheckIn,
    CreatedTablet,
    NewTablet,
    Tablet,
    TabletPage,
    TabletStanding,
    TabletState,
)
from halfsplit_api.delivery.batteries.offline.tables import tablets
from halfsplit_api.delivery.batteries.stored import SittingRecord
from halfsplit_api.delivery.batteries.tables import sittings

# A tablet that turns up in a drawer can still hand in what it holds.
_TOKEN_LIFE = timedelta(days=3650)

MAY_TEST = users.c.active & (users.c.role != "reader")
_TABLETS = select(tablets, examiner_name, MAY_TEST.label("may_test")).join(
    users, users.c.id == tablets.c.created_by
)
_TOKEN = OwnToken("tablet", "a prepared tablet's token")


@dataclass(frozen=True)
class Preparation(Actor):
    """A tablet, as its row stood when the request came."""

    id: UUID
    organisation_id: UUID
    row: RowMapping
    state: TabletState

    def check_ready(self) -> None:
        if self.state != "ready":
            raise ApiError(409, f"tablet_{self.state}", f"This preparation is {self.state}.")


def _state(context: Context, row: RowMapping) -> TabletState:
    if row["revoked_at"] or not row["may_test"]:
        return "revoked"
    return "expired" if row["expires_at"] <= context.now() else "ready"


async def find(
    context: Context, tablet_id: UUID, query: Select[Any] = _TABLETS
) -> Preparation | None:
    row = await context.database.first(query.where(tablets.c.id == tablet_id))
    if row is None:
        return None
    return Preparation("tablet", tablet_id, row["organisation_id"], row, _state(context, row))


async def _seen(context: Context, caller: Staff, tablet_id: UUID) -> Preparation:
    if found := await find(context, tablet_id, _TABLETS.where(caller.sees(tablets))):
        return found
    raise NotFound("tablet")


async def own(context: Context, caller: Staff, tablet_id: UUID) -> Preparation:
    """Nobody adds to a colleague's tablet, since the colleague's PIN opens all that it holds."""
    found = await _seen(context, caller, tablet_id)
    if found.row["created_by"] != caller.id:
        raise ApiError(409, "tablet_of_another", "Another examiner prepared this tablet.")
    found.check_ready()
    return found


async def _calling(context: AppContext, token: Annotated[str, Depends(_TOKEN)]) -> Preparation:
    if found := await find(context, UUID(_TOKEN.claims(context, token)["sub"])):
        return found
    raise tokens.invalid_token()


TabletCaller = Annotated[Preparation, Depends(_calling)]


def _shown(context: Context, row: RowMapping) -> Tablet:
    return Tablet.model_validate({**row, "state": _state(context, row)}, extra="ignore")


async def add(context: Context, caller: Staff, new: NewTablet) -> CreatedTablet:
    tablet_id, now = uuid4(), context.now()
    async with context.database.write() as connection:
        await connection.execute(
            tablets.insert().values(
                id=tablet_id,
                organisation_id=caller.organisation_id,
                created_by=caller.id,
                name=new.name,
                created_at=now,
                expires_at=now + timedelta(days=new.days),
                heard_at=now,
            )
        )
        await record(context, connection, caller, "tablet.add", tablet_id, days=new.days)
    return CreatedTablet(
        **dict(_shown(context, (await _seen(context, caller, tablet_id)).row)),
        token=tokens.sign(context, "tablet", tablet_id.hex, now + _TOKEN_LIFE),
        public_key=sealing.public_key(context.keys, tablet_id),
    )


async def list_page(context: Context, caller: Staff, paging: Paging) -> TabletPage:
    theirs = _TABLETS.where(caller.sees(tablets)).order_by(
        tablets.c.expires_at.desc(), tablets.c.id
    )
    rows, total = await context.database.page(theirs, paging)
    return TabletPage(items=[_shown(context, row) for row in rows], total=total)


async def renew(context: Context, caller: Staff, tablet_id: UUID, days: int) -> Tablet:
    await own(context, caller, tablet_id)
    async with context.database.write() as connection:
        this_one = tablets.update().filter_by(id=tablet_id)
        await connection.execute(this_one.values(expires_at=context.now() + timedelta(days=days)))
        await record(context, connection, caller, "tablet.renew", tablet_id, days=days)
    return _shown(context, (await _seen(context, caller, tablet_id)).row)


async def revoke(context: Context, caller: Staff, tablet_id: UUID) -> None:
    await _seen(context, caller, tablet_id)
    async with context.database.write() as connection:
        this_one = tablets.update().filter_by(id=tablet_id, revoked_at=None)
        if (await connection.execute(this_one.values(revoked_at=context.now()))).rowcount:
            await record(context, connection, caller, "tablet.revoke", tablet_id)


def erasures(actor: Actor, people: list[UUID]) -> Select[Any]:
    """A missing row would not tell: a blank place has none yet, and a restore can lose one."""
    erased = select(audit_log.c.subject_id).filter_by(action="test_taker.erase")
    return erased.where(audit_log.c.subject_id.in_(people), actor.organisation_has(audit_log))


async def erased_among(context: Context, actor: Actor, people: list[UUID]) -> set[UUID]:
    return {row["subject_id"] for row in await context.database.all(erasures(actor, people))}


async def hidden_among(context: Context, examiner: Account, people: list[UUID]) -> set[UUID]:
    ours = select(test_takers.c.id).where(examiner.organisation_has(test_takers))
    hidden = ours.where(test_takers.c.id.in_(people), examiner.sees(test_takers).is_not(True))
    return {row["id"] for row in await context.database.all(hidden)}


async def _waiting(context: Context, tablet: Preparation, held: CheckIn) -> dict[UUID, list[int]]:
    ids = [place.sitting_id for place in held.places]
    query = select(*sittings.c["id", "record", "closed_at"]).where(sittings.c.id.in_(ids))
    left = {}
    for row in await context.database.all(query.where(tablet.sees(sittings))):
        plan = context.keys.open(sittings.c.record, row["id"], row["record"], SittingRecord)
        left[row["id"]] = [] if row["closed_at"] else [test.key for test in plan.waiting]
    return left


async def check_in(context: Context, tablet: Preparation, held: CheckIn) -> TabletStanding:
    async with context.database.write_aside() as connection:
        await connection.execute(
            tablets.update().filter_by(id=tablet.id).values(heard_at=context.now())
        )
    held = held if tablet.state == "ready" else CheckIn()
    people = [place.test_taker_id for place in held.places]
    examiner = await on_behalf_of(context, tablet.row["created_by"])
    gone = await erased_among(context, tablet, people)
    gone |= await hidden_among(context, examiner, people)
    return TabletStanding(
        state=tablet.state,
        expires_at=tablet.row["expires_at"],
        now=context.now(),
        people_gone=sorted(gone),
        waiting=await _waiting(context, tablet, held),
    )
