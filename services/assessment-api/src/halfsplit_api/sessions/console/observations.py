"""The examiner's notes. The test-taker's device can add one, and read none."""

from datetime import datetime
from uuid import UUID, uuid4

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record, record_alone
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.access.users.tables import examiner_name, users
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, Forbidden, NotFound
from halfsplit_api.sessions import steps
from halfsplit_api.sessions.console.schemas import NewObservation, Observation, ObservationChange
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_api.sessions.tables import observations, sessions
from halfsplit_reporting.schemas import ObservationFacts

MAX_OBSERVATIONS = 300  # on one session


async def _placed(session: StoredSession, new: NewObservation) -> ObservationFacts:
    """With its item's phase, and its place among that phase's items in the order shown."""
    note = ObservationFacts(behaviour=new.behaviour, text=new.text)
    if new.item_id is None:
        return note
    shown = [*(entry.shown for entry in await session.history()), session.state.pending]
    phases = {each.item.id: each.item.phase for each in shown if each}
    if (phase := phases.get(new.item_id)) is None:
        raise ApiError(422, "unknown_item", "This session has shown no item with that `item_id`.")
    number = [name for name in phases if phases[name] == phase].index(new.item_id) + 1
    return note.model_copy(update={"phase": phase, "item_number": number})


async def _lock(connection: AsyncConnection, session_id: UUID) -> None:
    """Waits for an erasure that is under way, and then finds nothing."""
    locked = (
        select(sessions.c.id).filter_by(id=session_id).with_for_update(read=True, key_share=True)
    )
    if await connection.scalar(locked) is None:
        raise NotFound("session")


async def add(
    context: Context, caller: steps.Caller, session_id: UUID, new: NewObservation
) -> UUID:
    session = await steps.read(context, caller, session_id)
    if not isinstance(caller, Actor) and (not session.row["created_by"] or session.pinned.at_home):
        raise Forbidden("This test is taken without an examiner, so its device takes no notes.")
    await store(steps.actor_of(caller, session), session, note_id := uuid4(), new, context.now())
    return note_id


async def store(
    actor: Actor, session: StoredSession, note_id: UUID, new: NewObservation, made_at: datetime
) -> None:
    """Once for each `note_id`."""
    context, session_id, note = session.context, session.id, await _placed(session, new)
    count = select(func.count()).where(observations.c.session_id == session_id)
    count = count.where(observations.c.id != note_id)
    async with context.database.write() as connection:
        await _lock(connection, session_id)
        if (await connection.execute(count)).scalar_one() >= MAX_OBSERVATIONS:
            detail = f"A test takes {MAX_OBSERVATIONS} observations."
            raise ApiError(409, "too_many_observations", detail)
        insert = context.database.upsert(observations).values(
            id=note_id,
            session_id=session_id,
            created_by=actor.user_id,
            created_at=made_at,
            note=context.keys.seal(observations.c.note, note_id, note),
        )
        if (await connection.execute(insert.on_conflict_do_nothing())).rowcount:
            await record(context, connection, actor, "observation.add", session_id)


async def of_session(session: StoredSession) -> list[Observation]:
    author = select(examiner_name).where(users.c.id == observations.c.created_by).label("author")
    theirs = select(observations, author).where(observations.c.session_id == session.id)
    keys, order = session.context.keys, observations.c["created_at", "id"]
    return [
        Observation(
            **{name: row[name] for name in ("id", "created_at", "author")},
            **dict(keys.open(observations.c.note, row["id"], row["note"], ObservationFacts)),
        )
        for row in await session.context.database.all(theirs.order_by(*order))
    ]


async def list_all(context: Context, caller: Staff, session_id: UUID) -> list[Observation]:
    found = await of_session(await steps.read(context, caller, session_id))
    await record_alone(context, caller, "observation.list", session_id)
    return found


async def change(
    context: Context, caller: Staff, session_id: UUID, note_id: UUID, wanted: ObservationChange
) -> None:
    await steps.read(context, caller, session_id)
    column, this_one = observations.c.note, {"id": note_id, "session_id": session_id}
    async with context.database.write() as connection:
        locked = select(column).filter_by(**this_one).with_for_update()
        if (sealed := await connection.scalar(locked)) is None:
            raise NotFound("observation")
        note = context.keys.open(column, note_id, sealed, ObservationFacts)
        if not (note.behaviour or wanted.text):
            raise ApiError(422, "empty_observation", "It would say nothing. Delete it instead.")
        sealed = context.keys.seal(column, note_id, note.model_copy(update=dict(wanted)))
        await connection.execute(observations.update().filter_by(**this_one).values(note=sealed))
        await record(context, connection, caller, "observation.change", session_id)


async def delete(context: Context, caller: Staff, session_id: UUID, note_id: UUID) -> None:
    await steps.read(context, caller, session_id)
    async with context.database.write() as connection:
        this_one = observations.delete().filter_by(id=note_id, session_id=session_id)
        if not (await connection.execute(this_one)).rowcount:
            raise NotFound("observation")
        await record(context, connection, caller, "observation.delete", session_id)
