from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import UUID, uuid4

from pydantic import BaseModel
from sqlalchemy import ColumnElement, RowMapping, Select, bindparam, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record, record_alone
from halfsplit_api.access.auth.callers import Actor, Staff, kept_for_each_caller
from halfsplit_api.access.sharing import ownership
from halfsplit_api.access.sharing.tables import TEST_TAKER
from halfsplit_api.access.test_takers import activity, codes
from halfsplit_api.access.test_takers.schemas import (
    NewTestTaker,
    Origin,
    Personal,
    TestTaker,
    TestTakerChange,
    TestTakerPage,
    TestTakerQuery,
)
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.base.storage.keys import Keys
from halfsplit_api.base.storage.readable import readable_page


def _visible(caller: Actor) -> Select[Any]:
    return select(test_takers, *activity.COLUMNS).where(caller.sees(test_takers, few=True))


@kept_for_each_caller
def _one(caller: Actor) -> Select[Any]:
    return _visible(caller).where(test_takers.c.id == bindparam("wanted"))


def read_personal(keys: Keys, person: UUID, sealed: bytes) -> Personal:
    return keys.open(test_takers.c.personal, person, sealed, Personal)


def _opened(keys: Keys, row: RowMapping | None) -> TestTaker:
    if row is None:
        raise NotFound("test-taker")
    return TestTaker(
        id=row["id"],
        code=codes.read(keys, row["id"], row["code"]),
        origin=row["origin"],
        created_at=row["created_at"],
        session_count=row["session_count"],
        last_session_at=row["last_session_at"],
        **dict(read_personal(keys, row["id"], row["personal"])),
    )


def sealed_columns(
    keys: Keys, caller: Actor, its_id: UUID, code: str, person: BaseModel
) -> dict[str, str | bytes]:
    """`person` is anything that has the fields of `Personal`."""
    personal = Personal.model_validate(dict(person), extra="ignore")
    return {
        "personal": keys.seal(test_takers.c.personal, its_id, personal),
        **codes.sealed(keys, caller, its_id, code),
    }


class CodeTaken(ApiError):
    def __init__(self) -> None:
        super().__init__(409, "code_taken", "Another test-taker already has this code.")


@contextmanager
def unique_code() -> Iterator[None]:
    try:
        yield
    except IntegrityError:
        raise CodeTaken from None


def _newcomer(context: Context, origin: Origin, code: str | None, personal: Personal) -> TestTaker:
    return TestTaker(
        id=uuid4(),
        code=code or codes.generate(),
        origin=origin,
        created_at=context.now(),
        session_count=0,
        last_session_at=None,
        **dict(personal),
    )


async def _store(
    context: Context, connection: AsyncConnection, actor: Actor, takers: Sequence[TestTaker]
) -> None:
    rows = [
        taker.model_dump(include={"id", "origin", "created_at"})
        | sealed_columns(context.keys, actor, taker.id, taker.code, taker)
        for taker in takers
    ]
    owned = {"organisation_id": actor.organisation_id, "created_by": actor.user_id}
    with unique_code():
        await connection.execute(test_takers.insert().values(owned), rows)


async def insert(
    context: Context,
    connection: AsyncConnection,
    actor: Actor,
    origin: Origin,
    code: str | None,
    personal: Personal,
    promised_id: UUID | None = None,
) -> TestTaker:
    taker = _newcomer(context, origin, code, personal)
    taker = taker.model_copy(update={"id": promised_id or taker.id})
    await _store(context, connection, actor, [taker])
    await record(context, connection, actor, "test_taker.add", taker.id)
    return taker


async def insert_pupils(
    context: Context, connection: AsyncConnection, actor: Actor, count: int
) -> list[UUID]:
    """The caller makes the audit entries."""
    unknown = Personal(age_years=None, gender=None, nationality=None, years_of_schooling=None)
    takers = [_newcomer(context, "pupil", None, unknown) for _ in range(count)]
    await _store(context, connection, actor, takers)
    return [taker.id for taker in takers]


async def add(context: Context, caller: Staff, new: NewTestTaker) -> TestTaker:
    personal = Personal(**new.model_dump(exclude={"code"}))
    async with context.database.write() as connection:
        taker = await insert(context, connection, caller, "added", new.code, personal)
        await ownership.claim(connection, caller, test_takers, [taker.id])
    return taker


async def find(context: Context, caller: Actor, test_taker_id: UUID) -> TestTaker:
    """For use inside another action, which makes its own audit entry."""
    return _opened(context.keys, await context.database.first(_one(caller), wanted=test_taker_id))


async def get(context: Context, caller: Actor, test_taker_id: UUID) -> TestTaker:
    taker = await find(context, caller, test_taker_id)
    await record_alone(context, caller, "test_taker.read", taker.id)
    return taker


def _listed(caller: Staff, query: TestTakerQuery) -> list[ColumnElement[bool]]:
    if query.origin:
        return [test_takers.c.origin == query.origin]
    if query.search.strip():
        return []
    singled_out = test_takers.c.id.in_(TEST_TAKER.granted(caller.id))
    return [test_takers.c.origin.not_in(["pupil", "app_user"]) | singled_out]


async def list_page(context: Context, caller: Staff, query: TestTakerQuery) -> TestTakerPage:
    # Ids first, or a late page would count the tests of everyone whom it skips.
    if query.search.strip():
        ranked = await codes.ranked(context, caller, query.search)
    else:
        ranked = (
            select(test_takers.c.id).where(caller.sees(test_takers)).order_by(*codes.NEWEST_FIRST)
        )
    page, total = await context.database.page(ranked.where(*_listed(caller, query)), query)
    ids = [row["id"] for row in page]
    rows = await context.database.all(
        select(test_takers, *activity.COLUMNS).where(test_takers.c.id.in_(ids))
    )
    rows.sort(key=lambda row: ids.index(row["id"]))
    await record_alone(context, caller, "test_taker.list", shown=len(rows))
    return TestTakerPage(**readable_page(rows, total, lambda row: _opened(context.keys, row)))


async def change(
    context: Context, caller: Actor, test_taker_id: UUID, wanted: TestTakerChange
) -> TestTaker:
    values = {
        name: value
        for name, value in wanted.model_dump(exclude_unset=True).items()
        if value is not None or name not in ("code", "age_years")
    }
    this_one = test_takers.c.id == test_taker_id
    locked = _visible(caller).where(this_one).with_for_update(of=test_takers, key_share=True)
    async with context.database.write() as connection:
        row = (await connection.execute(locked)).mappings().first()
        taker = _opened(context.keys, row).aged(wanted.age_years).model_copy(update=values)
        with unique_code():
            await connection.execute(
                test_takers.update()
                .where(this_one)
                .values(sealed_columns(context.keys, caller, taker.id, taker.code, taker))
            )
        await record(context, connection, caller, "test_taker.change", taker.id, fields=[*values])
    return taker
