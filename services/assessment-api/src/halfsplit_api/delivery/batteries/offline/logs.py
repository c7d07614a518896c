"""A log comes back from a tablet. Its person and sitting are found or made, then its session."""

from contextlib import suppress
from datetime import datetime
from functools import partial
from uuid import UUID, uuid5

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.auth.callers import Account, Actor, Staff, on_behalf_of
from halfsplit_api.access.sharing import ownership
from halfsplit_api.access.test_takers import codes
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.test_takers.schemas import Personal
from halfsplit_api.access.test_takers.tables import test_takers as people
from halfsplit_api.access.users.tables import users
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_bulk
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.catalogue import in_use
from halfsplit_api.catalogue.instruments.service import Offer
from halfsplit_api.catalogue.instruments.tables import definitions
from halfsplit_api.delivery.batteries import sittings
from halfsplit_api.delivery.batteries.offline import sealing, tablets
from halfsplit_api.delivery.batteries.offline.schemas import Log, LogReceipt, Newcomer, SealedLog
from halfsplit_api.delivery.batteries.offline.sealing import Voucher
from halfsplit_api.delivery.batteries.offline.tablets import Preparation
from halfsplit_api.delivery.batteries.schemas import TestChange
from halfsplit_api.delivery.batteries.stored import StoredSitting
from halfsplit_api.delivery.batteries.tables import sitting_slots
from halfsplit_api.delivery.batteries.tables import sittings as sitting_rows
from halfsplit_api.sessions import creation, late, offline, passes, steps
from halfsplit_api.sessions.console import observations
from halfsplit_api.sessions.stored import LateBatch, Pinned, State, StoredSession
from halfsplit_engine.contract.service import Doubt, LoggedStep

_DROPPED = LogReceipt(fate="dropped", status=None)


async def receive(context: Context, caller: Staff | Preparation, sealed: SealedLog) -> LogReceipt:
    log, voucher, entries = await in_bulk(sealing.opened, context.keys, sealed)
    is_own = caller.kind == "user" or caller.id == voucher.tablet_id
    if voucher.organisation_id != caller.organisation_id or not is_own:
        raise sealing.UnreadableLog
    tablet = Actor("tablet", voucher.tablet_id, voucher.organisation_id)
    if await tablets.erased_among(context, tablet, [voucher.test_taker_id]):
        return _DROPPED
    # If the person is erased meanwhile, this is a 404, and the next try is dropped.
    examiner = await _examiner(context, caller, voucher)
    await _find_or_make(context, examiner, voucher, log.newcomer)
    if log.skipped is not None and voucher.sitting_id and voucher.key:
        with suppress(ApiError):  # The test has begun, or its sitting is closed.
            wanted = TestChange(skipped=log.skipped)
            await sittings.change_test(context, tablet, voucher.sitting_id, voucher.key, wanted)
    given = await _as_tablet_log(context, tablet, examiner, log, voucher, entries)
    if (session := await offline.receive(context, tablet, given)) is None:
        return LogReceipt(fate="stored", status=None)
    await _keep_the_rest(tablet, session, log)
    meant = await steps.read(context, tablet, voucher.session_id)
    return LogReceipt(
        fate="stored" if session.id == meant.id else "apart", status=meant.state.status
    )


async def _examiner(context: Context, caller: Staff | Preparation, voucher: Voucher) -> Account:
    """For one whose account a restore has lost, it is whoever brings the log or has the tablet."""
    if await context.database.first(select(users.c.id).filter_by(id=voucher.examiner_id)):
        return await on_behalf_of(context, voucher.examiner_id)
    if isinstance(caller, Preparation):
        return await on_behalf_of(context, caller.row["created_by"])
    return caller


async def _find_or_make(
    context: Context, examiner: Account, voucher: Voucher, newcomer: Newcomer | None
) -> None:
    person, sitting_id = voucher.test_taker_id, voucher.sitting_id
    async with context.database.write() as connection:
        await ownership.take_turn(connection, examiner)
        if not await passes.take_turn(connection, [person]):
            if await connection.scalar(tablets.erasures(examiner, [person])):
                raise NotFound("test-taker")
            await _add_person(context, connection, examiner, voucher, newcomer)
        is_there = await connection.scalar(select(sitting_rows.c.id).filter_by(id=sitting_id))
        if sitting_id and voucher.sitting and not is_there:
            await sittings.insert(
                context, connection, examiner, sitting_id, person, voucher.sitting
            )


async def _add_person(
    context: Context,
    connection: AsyncConnection,
    examiner: Account,
    voucher: Voucher,
    newcomer: Newcomer | None,
) -> None:
    """Someone met on the day, or whose record a restore has lost."""
    code, pinned = newcomer.code if newcomer else None, _pinned(voucher, newcomer)
    taken = select(people.c.id).filter_by(
        code_index=codes.index(context.keys, examiner, code or "")
    )
    if code and await connection.scalar(taken):  # Only the examiner knows if it is the same person.
        code = f"{code[:50]} ({codes.generate()})"
    personal = Personal(
        gender=None,
        nationality=None,
        **pinned.model_dump(include={"age_years", "age_months", "years_of_schooling"}),
    )
    await test_takers.insert(
        context, connection, examiner, "added", code, personal, voucher.test_taker_id
    )
    await ownership.claim(connection, examiner, people, [voucher.test_taker_id])


def _pinned(voucher: Voucher, newcomer: Newcomer | None) -> Pinned:
    if newcomer is None or voucher.pinned.age_years is not None:
        return voucher.pinned
    age, form = newcomer.age_years, voucher.blank_form
    facts = {"age_years": age, "form_suits_age": form is None or form.suits(age)}
    return voucher.pinned.model_copy(update=facts)


async def _offer(context: Context, tablet: Actor, voucher: Voucher) -> Offer:
    name, pinned = voucher.definition_hash, voucher.pinned
    if await context.database.first(select(definitions.c.hash).filter_by(hash=name)):
        return Offer(name, voucher.form, pinned.setup.policy)
    with suppress(ApiError):
        offer = await in_use.offer(
            context, tablet, voucher.instrument, voucher.form, version=pinned.version
        )
        if offer.definition_hash == name:
            return offer
    detail = "The version of the test that this log was given under is not in this database."
    raise ApiError(409, "unknown_definition", detail)


async def _is_revoked(
    context: Context, examiner: Account, voucher: Voucher, began_at: datetime
) -> bool:
    """One that a restore has lost is not: only an examiner can bring its logs."""
    found = await tablets.find(context, voucher.tablet_id)
    if found and (found.state == "revoked" or began_at > found.row["expires_at"]):
        return True
    may_test = select(users.c.id).where(users.c.id == examiner.id, tablets.MAY_TEST)
    is_hidden = await tablets.hidden_among(context, examiner, [voucher.test_taker_id])
    return bool(is_hidden or not await context.database.first(may_test))


async def _as_tablet_log(
    context: Context,
    tablet: Actor,
    examiner: Account,
    log: Log,
    voucher: Voucher,
    entries: list[LoggedStep],
) -> offline.TabletLog:
    # A tablet's clock can be wrong, but the test was given between these two.
    began_at = min(max(log.began_at, voucher.not_before), context.now())
    if_new: list[Doubt] = []
    if voucher.sitting_id and voucher.key:
        sitting = await StoredSitting.find(context, tablet, voucher.sitting_id)
        if all(test.key != voucher.key for test in sitting.record.waiting):
            if_new.append("twice")
    prepared = creation.Prepared(
        voucher.test_taker_id,
        voucher.instrument,
        await _offer(context, tablet, voucher),
        _pinned(voucher, log.newcomer),
        State(pending=None, log_digest=""),
        examiner.id,
        began_at,
    )
    return offline.TabletLog(
        tablet_id=voucher.tablet_id,
        session_id=voucher.session_id,
        prepared=prepared,
        seq=log.seq,
        entries=entries,
        has_ended=log.has_ended,
        has_notes=bool(log.notes),
        device=log.device,
        doubts=["revoked"] if await _is_revoked(context, examiner, voucher, began_at) else [],
        doubts_if_new=if_new,
        entered=partial(_enter_in_sitting, context, tablet, voucher),
    )


async def _enter_in_sitting(
    context: Context, tablet: Actor, voucher: Voucher, connection: AsyncConnection, session_id: UUID
) -> None:
    """It is opened again if it was closed, so that the new test shows on Today."""
    if not await connection.scalar(select(sitting_rows.c.id).filter_by(id=voucher.sitting_id)):
        return
    assert voucher.sitting_id
    sitting = await StoredSitting.read(context, connection, tablet, voucher.sitting_id)
    last = select(func.max(sitting_slots.c.position)).filter_by(sitting_id=sitting.id)
    slot = {"sitting_id": sitting.id, "position": 1 + (await connection.scalar(last) or 0)}
    await connection.execute(sitting_slots.insert().values(**slot, session_id=session_id))
    waiting = [test for test in sitting.record.waiting if test.key != voucher.key]
    await sitting.update(connection, {"due_on": None, "closed_at": None}, waiting=waiting)


async def _keep_the_rest(tablet: Actor, session: StoredSession, log: Log) -> None:
    now = session.context.now()
    for note in log.notes:
        made_at = min(max(note.made_at, session.row["created_at"]), now)
        store = partial(observations.store, tablet, session, uuid5(session.id, note.key))
        try:
            await store(note.body, made_at)
        except ApiError as error:
            if error.problem.code != "unknown_item":
                raise
            await store(note.body.model_copy(update={"item_id": None}), made_at)
    for batch in log.late:
        await late.keep(tablet, session, LateBatch(received_at=now, **dict(batch)))
