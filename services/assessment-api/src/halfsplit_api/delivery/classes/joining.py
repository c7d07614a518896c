"""How pupils get in: once by the class's code, and afterwards by their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated
from uuid import UUID, uuid4

from fastapi import Depends
from sqlalchemy import RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record, record_alone
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.auth.own_tokens import OwnToken
from halfsplit_api.access.restores import holds
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.test_takers.codes import comparable
from halfsplit_api.base import tokens
from halfsplit_api.base.context import AppContext, Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.delivery.classes import codes
from halfsplit_api.delivery.classes.assignment_schemas import MAX_PUPILS
from halfsplit_api.delivery.classes.roster import Identity, identity_of
from halfsplit_api.delivery.classes.schemas import ClassPreview, JoinRequest, PupilToken
from halfsplit_api.delivery.classes.tables import classes, pupils
from halfsplit_api.sessions import passes
from halfsplit_api.sessions.passes import Pass, PassHolder, Subject
from halfsplit_api.sessions.typed_codes import throttled

TOKEN_LIFETIME = timedelta(days=180)

_ACTIVE_PUPILS = (
    select(pupils, classes.c.organisation_id, *classes.c["name", "language", "time_zone"])
    .join(classes)
    .where(~pupils.c.removed, ~classes.c.archived)
)
_TOKEN = OwnToken("pupil", "a pupil's token")


@dataclass(frozen=True)
class Member(PassHolder):
    id: UUID
    row: RowMapping  # with the class's name and language
    only: UUID | None  # the one assignment that a learning platform has let them in to
    way_back = "&pupil=1"


async def active_pupil(connection: AsyncConnection, pupil_id: UUID) -> RowMapping:
    found = await connection.execute(_ACTIVE_PUPILS.where(pupils.c.id == pupil_id))
    if (row := found.mappings().first()) is None:
        raise tokens.invalid_token()
    return row


async def member_with(context: AppContext, token: Annotated[str, Depends(_TOKEN)]) -> Member:
    claims = _TOKEN.claims(context, token)
    held = await passes.admit(context, claims)
    async with context.database.read() as connection:
        row = await active_pupil(connection, held.subject.id)
    only = UUID(claims["only"]) if "only" in claims else None
    return Member("pupil", row["id"], row["organisation_id"], row, only, pass_id=held.id)


PupilCaller = Annotated[Member, Depends(member_with)]


async def _pass_of(context: Context, pupil: RowMapping) -> Pass | None:
    """Their return code works only while they have one."""
    async with context.database.read() as connection:
        return await passes.find(connection, Subject("pupil", pupil["id"]))


def _token(context: Context, pupil: RowMapping, held: Pass, origin: str) -> PupilToken:
    expires_at = context.now().replace(microsecond=0) + TOKEN_LIFETIME
    return PupilToken(
        token=held.token(context, expires_at),
        expires_at=expires_at,
        number=pupil["number"],
        **dict(identity_of(context, pupil).way_back(origin)),
    )


async def _joinable(context: Context, code: str, network: str) -> RowMapping:
    query = select(classes).where(classes.c.join_code_index == codes.index(context, "join", code))
    row = await throttled(context, network, lambda: context.database.first(query))
    await holds.check(context, row["organisation_id"])
    if row["archived"] or not row["joining_open"]:
        detail = "This class takes no new pupils. If you have joined it, use your return code."
        raise ApiError(409, "joining_closed", detail)
    return row


async def preview(context: Context, code: str, network: str) -> ClassPreview:
    row = await _joinable(context, code, network)
    return ClassPreview(name=row["name"], language=row["language"])


async def lock_class(connection: AsyncConnection, class_id: UUID) -> None:
    """Newcomers take turns, so that a request and its repeat cannot both find nobody."""
    await connection.execute(
        select(classes.c.id).filter_by(id=class_id).with_for_update(key_share=True)
    )


async def present(connection: AsyncConnection, class_id: UUID) -> Sequence[RowMapping]:
    """Nobody else joins until the transaction ends."""
    await lock_class(connection, class_id)
    found = await connection.execute(select(pupils).filter_by(class_id=class_id, removed=False))
    return found.mappings().all()


async def join(context: Context, request: JoinRequest, network: str, origin: str) -> PupilToken:
    row = await _joinable(context, request.code, network)
    code = codes.return_code_for(
        context, row["id"], request.request_id or uuid4(), request.nickname
    )
    identity = Identity(nickname=request.nickname, return_code=code)
    code_index = codes.index(context, "return", code)
    async with context.database.write() as connection:
        classmates = await present(connection, row["id"])
        pupil = next((one for one in classmates if one["return_code_index"] == code_index), None)
        if pupil is None:
            check_size(len(classmates) + 1)
            _check_nickname(context, classmates, request.nickname)
            newcomer = Actor("anonymous", None, row["organisation_id"])
            [added] = await add_pupils(context, connection, newcomer, row["id"], [identity])
            for action in ("test_taker.add", "pupil.join"):
                await record(context, connection, newcomer, action, added)
            pupil = await active_pupil(connection, added)
    if (held := await _pass_of(context, pupil)) is None:
        raise tokens.invalid_token()
    return _token(context, pupil, held, origin)


def check_size(pupil_count: int) -> None:
    if pupil_count > MAX_PUPILS:
        raise ApiError(409, "class_full", f"A class holds at most {MAX_PUPILS} pupils.")


def _check_nickname(context: Context, classmates: Sequence[RowMapping], nickname: str) -> None:
    taken = (comparable(identity_of(context, one).nickname) for one in classmates)
    if nickname and comparable(nickname) in taken:
        detail = "A pupil of this class has this nickname. If that is you, use your return code."
        raise ApiError(409, "nickname_taken", detail)


async def add_pupils(
    context: Context,
    connection: AsyncConnection,
    actor: Actor,
    class_id: UUID,
    identities: Sequence[Identity],
) -> list[UUID]:
    """Their passes have no maker, so that they outlast any teacher's access."""
    count, nobody = len(identities), Actor("anonymous", None, actor.organisation_id)
    numbered = await connection.execute(
        classes.update()
        .where(classes.c.id == class_id)
        .values(last_pupil_number=classes.c.last_pupil_number + count)
        .returning(classes.c.last_pupil_number)
    )
    ids = await test_takers.insert_pupils(context, connection, nobody, count)
    rows = [
        {"id": pupil_id, "number": number, **identity.sealed(context, pupil_id)}
        for number, (pupil_id, identity) in enumerate(
            zip(ids, identities, strict=True), numbered.scalar_one() - count + 1
        )
    ]
    is_listed = actor.kind != "anonymous"  # by a teacher or a learning platform
    shared = {"class_id": class_id, "joined_at": context.now(), "imported": is_listed}
    await connection.execute(pupils.insert().values(**shared, removed=False), rows)
    await passes.issue_all(context, connection, nobody, {Subject("pupil", it): it for it in ids})
    return ids


async def come_back(context: Context, code: str, network: str, origin: str) -> PupilToken:
    query = _ACTIVE_PUPILS.where(pupils.c.return_code_index == codes.index(context, "return", code))

    async def look_up() -> tuple[RowMapping, Pass] | None:
        if (row := await context.database.first(query)) and (held := await _pass_of(context, row)):
            return row, held
        return None

    row, held = await throttled(context, network, look_up)
    await holds.check(context, row["organisation_id"])
    pupil = Actor("pupil", row["id"], row["organisation_id"])
    await record_alone(context, pupil, "pupil.return", row["id"])
    return _token(context, row, held, origin)
