"""The same log scored under another definition. A stored result never changes."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.users.tables import examiner_name, users
from halfsplit_api.base import events
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.catalogue import in_use
from halfsplit_api.catalogue.instruments import renewal
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.catalogue.instruments.service import Offer
from halfsplit_api.catalogue.names import is_bank
from halfsplit_api.sessions.briefs import keeping_brief
from halfsplit_api.sessions.schemas import NewRevision, Revision
from halfsplit_api.sessions.stored import COLUMNS, Scoring, StoredSession, step_key
from halfsplit_api.sessions.tables import revisions, sessions
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.formats import FORMAT
from halfsplit_engine.contract.results import RevisionReason, SessionResult
from halfsplit_engine.contract.service import LoggedStep, SessionRequest


class CannotRescore(ApiError):
    def __init__(self, detail: str) -> None:
        super().__init__(422, "cannot_rescore", detail)


class HasNoVersions(CannotRescore):
    def __init__(self, instrument: str) -> None:
        super().__init__(f"The {instrument} has no versions to choose from.")


@dataclass(frozen=True)
class _Rescored:
    """The engine client's `Source`."""

    session: StoredSession
    offer: Offer

    async def definition(self) -> Definition:
        return await instruments.definition_of(self.session.context, self.offer)

    async def history(self) -> list[LoggedStep]:
        return await self.session.counted_history()


async def read_again(session: StoredSession) -> StoredSession:
    context = session.context
    if (row := await context.database.first(select(*COLUMNS).filter_by(id=session.id))) is None:
        raise NotFound("session")
    return StoredSession.open(context, row)


async def latest_rules(session: StoredSession) -> Offer:
    """What its latest result was scored under, or else is to be, with today's rules."""
    scoring = session.adjusted.correction or session.scoring
    return Offer(
        definition_hash=await renewal.current_hash(session.context, scoring.definition_hash),
        form=session.row["form"],
        default_policy=session.pinned.setup.policy,
        version=scoring.version,
        calibration=session.scoring.calibration,
    )


async def score(session: StoredSession, offer: Offer) -> SessionResult:
    request = SessionRequest(
        **session.for_engine() | {"definition_hash": offer.definition_hash},
        history=await session.counted_history(),
    )
    try:
        return await session.context.engine.rescore(request, _Rescored(session, offer))
    except ApiError as error:
        if error.status_code != 422:
            raise
        detail = f"This session does not fit that version. {error.problem.detail}"
        raise CannotRescore(detail) from error


async def _is_unchanged(connection: AsyncConnection, session: StoredSession) -> bool:
    """Locks the session, so that a step, a revision or an erasure comes before or after."""
    watched = sessions.c["seq", "revised", "adjusted"]
    query = select(*watched).filter_by(id=session.id).with_for_update()
    return (await connection.execute(query)).first() == tuple(
        session.row[it.name] for it in watched
    )


async def store(
    actor: Actor,
    session: StoredSession,
    offer: Offer,
    result: SessionResult,
    reason: RevisionReason,
    note: str | None = None,
) -> bool:
    """False if the session has changed since it was read. Then read and score it again."""
    context, number = session.context, session.scoring.revision + 1
    keys, place = context.keys, step_key(session.id, number)
    scoring = Scoring(
        revision=number,
        reason=reason,
        note=note,
        made_at=context.now(),
        definition_hash=offer.definition_hash,
        version=offer.version,
        calibration=offer.calibration,
        counts=result.counts,
        score=result.score,
        speed=result.speed,
        inputs=result.inputs,
    )
    row = {
        "session_id": session.id,
        "number": number,
        "created_by": actor.user_id,
        "definition_hash": offer.definition_hash,
        "scoring": keys.seal(revisions.c.scoring, place, scoring),
        "result": keys.seal(revisions.c.result, place, result),
    }
    latest = {"revised": keys.seal(sessions.c.revised, session.id, scoring), "rules_format": FORMAT}
    # Answers that arrived late may have been the last that the test needed.
    ending: dict[str, object] = {"status": "completed"} if result.complete else {}
    if result.alerts and result.alerts > (await session.outcome()).alerts:
        ending["alerted_at"] = context.now()
    async with context.database.write() as connection:
        if not await _is_unchanged(connection, session):
            return False
        await instruments.keep_offered(context, connection, offer)
        await connection.execute(revisions.insert(), row)
        await connection.execute(sessions.update().filter_by(id=session.id).values(latest | ending))
        for change in keeping_brief(session, result):
            await connection.execute(*change)
        await events.announce(connection, session.event("session.rescored", number))
        detail = {"revision": number, "reason": reason}
        await record(context, connection, actor, "session.rescore", session.id, **detail)
    return True


async def note_rules(session: StoredSession, rules_format: int | None) -> None:
    async with session.context.database.write() as connection:
        if await _is_unchanged(connection, session):
            this_one = sessions.update().filter_by(id=session.id)
            await connection.execute(this_one.values(rules_format=rules_format))


async def target_for(actor: Actor, session: StoredSession, version: int | None) -> Offer:
    context, instrument = session.context, session.row["instrument"]
    if session.pinned.version is None:
        raise HasNoVersions(instrument)

    async def offer(number: int | None) -> Offer:
        form = None if is_bank(instrument) else session.row["form"]
        return await in_use.offer(context, actor, instrument, form, version=number)

    given, target = await offer(session.pinned.version), await offer(version)
    if given.time_limit_seconds != target.time_limit_seconds:
        detail = "That version has another time limit than this session was given."
        raise CannotRescore(detail)
    return target


async def rescore(actor: Actor, session: StoredSession, target: Offer, note: str) -> bool:
    """False if its latest result is under this definition already."""
    if session.row["status"] == "running":
        raise ApiError(409, "session_running", "Only a session that has ended can be rescored.")
    if session.adjusted.has_own_keys:
        raise CannotRescore("Its class has its own questions or keys for it. Regrade it there.")
    while session.scoring.definition_hash != target.definition_hash:
        if await store(actor, session, target, await score(session, target), "rescored", note):
            return True
        session = await read_again(session)
    return False


async def add(actor: Actor, session: StoredSession, new: NewRevision) -> Revision:
    await rescore(actor, session, await target_for(actor, session, new.version), new.note)
    return (await list_all(await read_again(session)))[-1]


async def scorings(session: StoredSession) -> list[tuple[Scoring, str | None]]:
    """Each with its author, from the first to the latest of this reading."""
    context, found = session.context, list[tuple[Scoring, str | None]]()
    author = select(examiner_name).where(users.c.id == revisions.c.created_by).label("author")
    query = select(*revisions.c["number", "scoring"], author).order_by(revisions.c.number)
    so_far = revisions.c.session_id == session.id, revisions.c.number <= session.scoring.revision
    for row in await context.database.all(query.where(*so_far)) if session.revised else ():
        place = step_key(session.id, row["number"])
        opened = context.keys.open(
            revisions.c.scoring, place, row["scoring"], Scoring, session.kind
        )
        found.append((opened, row["author"]))
    return [(session.first_scoring, None), *found]


async def list_all(session: StoredSession) -> list[Revision]:
    if session.row["status"] == "running":
        return []
    return [
        Revision.model_validate(
            {**dict(scoring), "number": scoring.revision, "author": author}, extra="ignore"
        )
        for scoring, author in await scorings(session)
    ]
