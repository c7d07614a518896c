"""An organisation's retention periods, and what they would erase."""

from datetime import timedelta

from sqlalchemy import RowMapping, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record, record_alone
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.sharing.ownership import take_turn
from halfsplit_api.access.test_takers import codes
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.base.context import Context
from halfsplit_api.operations.privacy.expiry import expired
from halfsplit_api.operations.privacy.schemas import (
    DuePerson,
    Retention,
    RetentionChange,
    RetentionPeriods,
    RetentionPreview,
    RetentionRule,
    RulePreview,
)
from halfsplit_api.operations.privacy.tables import retention_rules
from halfsplit_api.sessions.tables import sessions

# Time to notice that 1 was typed for 120.
WAIT = timedelta(days=7)
_SHOWN = 10


def as_rule(row: RowMapping) -> RetentionRule:
    return RetentionRule.model_validate(dict(row), extra="ignore")


async def _current(connection: AsyncConnection, caller: Actor) -> list[RetentionRule]:
    query = select(retention_rules).where(caller.sees(retention_rules))
    rows = await connection.execute(query.order_by(retention_rules.c.origin))
    return [as_rule(row) for row in rows.mappings()]


async def _wanted(
    context: Context, connection: AsyncConnection, caller: Actor, periods: RetentionPeriods
) -> list[RetentionRule]:
    """A period that is new or shorter waits. One that is the same or longer keeps its start."""
    current: dict[str, RetentionRule] = {r.origin: r for r in await _current(connection, caller)}
    rules = []
    for origin, months in periods.model_dump(exclude_none=True).items():
        before = current.get(origin)
        starts_at = before.starts_at if before and before.months <= months else context.now() + WAIT
        rules.append(RetentionRule(origin=origin, months=months, starts_at=starts_at))
    return rules


async def get(context: Context, caller: Actor) -> Retention:
    async with context.database.read() as connection:
        return Retention(rules=await _current(connection, caller))


async def change(
    context: Context, caller: Actor, wanted: RetentionPeriods | RetentionChange
) -> Retention:
    ours = {"organisation_id": caller.organisation_id, "checked_at": context.now()}
    async with context.database.write() as connection:
        await take_turn(connection, caller)
        before = {rule.origin: rule.months for rule in await _current(connection, caller)}
        unset = dict.fromkeys(RetentionPeriods.model_fields)
        periods = RetentionPeriods.model_validate(
            {**unset, **before, **wanted.model_dump(exclude_unset=True)}
        )
        rules = await _wanted(context, connection, caller, periods)
        await connection.execute(retention_rules.delete().where(caller.sees(retention_rules)))
        for rule in rules:
            await connection.execute(retention_rules.insert().values(**ours, **dict(rule)))
        await record(context, connection, caller, "retention.change", **dict(periods))
        return Retention(rules=await _current(connection, caller))


async def _preview(context: Context, caller: Actor, rule: RetentionRule) -> RulePreview:
    due = expired(caller, rule, max(context.now(), rule.starts_at))
    of_origin = caller.sees(test_takers), test_takers.c.origin == rule.origin
    [counts] = await context.database.all(
        select(
            due.with_only_columns(func.count(test_takers.c.id)).label("people"),
            select(func.count()).where(*of_origin).label("everyone"),
            select(func.count())
            .where(sessions.c.test_taker_id.in_(select(due.subquery())))
            .label("sessions"),
        )
    )
    newest = await context.database.all(
        due.add_columns(test_takers.c.code).order_by(test_takers.c.created_at.desc()).limit(_SHOWN)
    )
    return RulePreview(
        **dict(rule),
        people=counts["people"],
        sessions=counts["sessions"],
        kept=counts["everyone"] - counts["people"],
        newest=[
            DuePerson(id=row["id"], code=codes.read(context.keys, row["id"], row["code"]))
            for row in newest
        ],
    )


async def preview(context: Context, caller: Actor, periods: RetentionPeriods) -> RetentionPreview:
    async with context.database.read() as connection:
        rules = await _wanted(context, connection, caller, periods)
    previews = [await _preview(context, caller, rule) for rule in rules]
    await record_alone(context, caller, "retention.preview")
    return RetentionPreview(rules=previews)
