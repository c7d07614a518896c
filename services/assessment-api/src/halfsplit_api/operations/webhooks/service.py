"""Webhooks and their deliveries, as an administrator manages them."""

import base64
import secrets
from uuid import UUID, uuid4

import httpx
from sqlalchemy import ColumnElement, RowMapping, case, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.access.sharing import ownership
from halfsplit_api.base import outbound
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.operations.webhooks.schemas import (
    CreatedWebhook,
    Delivery,
    DeliveryPage,
    DeliveryQuery,
    Message,
    NewWebhook,
    Target,
    Webhook,
)
from halfsplit_api.operations.webhooks.tables import deliveries, webhooks

MAX_WEBHOOKS = 10

_STATUS = case(
    (deliveries.c.due_at.is_not(None), "waiting"),
    (deliveries.c.failure.is_not(None), "failed"),
    else_="delivered",
)


async def add(context: Context, caller: Staff, new: NewWebhook) -> CreatedWebhook:
    await outbound.permitted(context, url := httpx.URL(new.url))
    made = CreatedWebhook(
        id=uuid4(),
        created_at=context.now(),
        url=new.url,
        events=list(dict.fromkeys(new.events)),
        secret="whsec_" + base64.b64encode(secrets.token_bytes(32)).decode(),
    )
    target = context.keys.seal(webhooks.c.target, made.id, Target(url=new.url, secret=made.secret))
    async with context.database.write() as connection:
        await ownership.take_turn(connection, caller)
        ours = await connection.scalars(select(webhooks.c.id).where(caller.sees(webhooks)))
        if len(ours.all()) >= MAX_WEBHOOKS:
            raise ApiError(409, "too_many_webhooks", f"The limit is {MAX_WEBHOOKS} webhooks.")
        await connection.execute(
            webhooks.insert()
            .values(id=made.id, organisation_id=caller.organisation_id, created_at=made.created_at)
            .values(events=" ".join(made.events), target=target)
        )
        await record(context, connection, caller, "webhook.add", made.id, host=url.host)
    return made


async def list_all(context: Context, caller: Staff) -> list[Webhook]:
    counts = (
        select(func.count())
        .where(deliveries.c.webhook_id == webhooks.c.id, _STATUS.in_([it]))
        .label(it)
        for it in ("waiting", "failed")
    )
    query = select(webhooks, *counts).where(caller.sees(webhooks)).order_by(webhooks.c.created_at)

    def opened(row: RowMapping) -> Webhook:
        url = context.keys.open(webhooks.c.target, row["id"], row["target"], Target).url
        shown = {**row, "url": url, "events": row["events"].split()}
        return Webhook.model_validate(shown, extra="ignore")

    return list(map(opened, await context.database.all(query)))


async def _find(
    connection: AsyncConnection, caller: Staff, webhook_id: UUID, lock: bool = False
) -> None:
    query = select(webhooks.c.id).where(caller.sees(webhooks)).filter_by(id=webhook_id)
    if not await connection.scalar(query.with_for_update() if lock else query):
        raise NotFound("webhook")


async def delete(context: Context, caller: Staff, webhook_id: UUID) -> None:
    async with context.database.write() as connection:
        await _find(connection, caller, webhook_id, lock=True)
        await connection.execute(deliveries.delete().filter_by(webhook_id=webhook_id))
        await connection.execute(webhooks.delete().filter_by(id=webhook_id))
        await record(context, connection, caller, "webhook.delete", webhook_id)


async def list_deliveries(
    context: Context, caller: Staff, webhook_id: UUID, query: DeliveryQuery
) -> DeliveryPage:
    async with context.database.read() as connection:
        await _find(connection, caller, webhook_id)
    matching = select(deliveries, _STATUS.label("status")).filter_by(webhook_id=webhook_id)
    if query.status:
        matching = matching.where(_STATUS.in_([query.status]))
    newest_first = matching.order_by(deliveries.c.created_at.desc(), deliveries.c.id)
    rows, total = await context.database.page(newest_first, query)
    sent = ({**row, **dict(Message.model_validate_json(row["body"]))} for row in rows)
    items = [Delivery.model_validate(each, extra="ignore") for each in sent]
    return DeliveryPage(items=items, total=total)


async def resend(
    context: Context, caller: Staff, webhook_id: UUID, delivery_id: UUID | None
) -> None:
    """One delivery, or else all that have not been delivered."""
    now = context.now()
    which: ColumnElement[bool] = (
        deliveries.c.id == delivery_id if delivery_id else deliveries.c.failure.is_not(None)
    )
    again = deliveries.update().filter_by(webhook_id=webhook_id).where(which)
    async with context.database.write() as connection:
        await _find(connection, caller, webhook_id)
        queued = await connection.execute(again.values(queued_at=now, due_at=now, tries=0))
        if delivery_id and not queued.rowcount:
            raise NotFound("delivery")
        await record(context, connection, caller, "webhook.resend", webhook_id)
