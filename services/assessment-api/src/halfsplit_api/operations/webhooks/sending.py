"""The outbox: an event is written with its result, and a job for each webhook sends it."""

import asyncio
from datetime import timedelta
from typing import Any
from uuid import uuid4

from sqlalchemy import RowMapping, Select, String, bindparam, select
from standardwebhooks import Webhook as Signer

from halfsplit_api.base import outbound
from halfsplit_api.base.context import Context
from halfsplit_api.base.events import Event
from halfsplit_api.base.jobs.retries import next_try
from halfsplit_api.base.jobs.running import Attempt
from halfsplit_api.base.storage.database import Change
from halfsplit_api.operations.webhooks.schemas import Message, Target
from halfsplit_api.operations.webhooks.tables import deliveries, webhooks

JOB = "webhook"
KEPT = timedelta(days=30)
SWEEP_SECONDS = 60 * 60
_AT_ONCE = 8  # to one receiver

_GIVEN = deliveries.c["id", "test_taker_id", "created_at", "body", "queued_at", "due_at", "tries"]
_TO_SUBSCRIBERS = deliveries.insert().from_select(
    [deliveries.c.webhook_id, *_GIVEN],
    select(webhooks.c.id, *(bindparam(f"new_{it.name}", type_=it.type) for it in _GIVEN))
    .where(webhooks.c.organisation_id == bindparam("organisation"))
    .where(webhooks.c.events.contains(bindparam("type", type_=String)))
    # Or a webhook that is being deleted would fail the result's transaction.
    .with_for_update(read=True, key_share=True),
)


def note(event: Event) -> list[Change]:
    ids = {"session_id": event.session_id, "test_taker_id": event.test_taker_id, **event.more}
    data = {name: it if isinstance(it, int) else str(it) for name, it in ids.items() if it}
    row = {
        "id": uuid4(),
        "test_taker_id": None if event.type == "person.erased" else event.test_taker_id,
        "body": Message(type=event.type, timestamp=event.at, data=data).model_dump_json(),
        "tries": 0,
        **dict.fromkeys(("created_at", "queued_at", "due_at"), event.at),
    }
    chosen = {"organisation": event.organisation_id, "type": event.type}
    return [(_TO_SUBSCRIBERS, {f"new_{name}": it for name, it in row.items()} | chosen)]


def waiting(context: Context) -> Select[Any]:
    return select(webhooks.c.id).join(deliveries).where(deliveries.c.due_at <= context.now())


async def _send(context: Context, row: RowMapping) -> None:
    target = context.keys.open(webhooks.c.target, row["webhook_id"], row["target"], Target)
    now, failure = context.now(), None
    headers = {
        "content-type": "application/json",
        "webhook-id": str(row["id"]),
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(target.secret).sign(str(row["id"]), now, row["body"]),
    }
    try:
        await outbound.call(context, "POST", target.url, headers=headers, content=row["body"])
    except outbound.CallFailed as error:
        failure = error.cause
    tries = row["tries"] + 1
    due_at = next_try(context.now(), row["queued_at"], tries) if failure else None
    # A resend that came meanwhile has another `queued_at`, and stays due.
    as_read = {name: row[name] for name in ("webhook_id", "id", "queued_at")}
    tried = {"tries": tries, "tried_at": now, "failure": failure, "due_at": due_at}
    async with context.database.write() as connection:
        await connection.execute(deliveries.update().filter_by(**as_read).values(tried))


async def work(job: Attempt) -> None:
    context = job.context
    ours = select(deliveries, webhooks.c.target).join(webhooks).where(webhooks.c.id == job.id)
    ours = ours.order_by(deliveries.c.due_at).limit(_AT_ONCE)
    while rows := await context.database.all(ours.where(deliveries.c.due_at <= context.now())):
        await asyncio.gather(*(_send(context, row) for row in rows))


async def sweep(context: Context) -> None:
    is_old = deliveries.c.queued_at < context.now() - KEPT
    async with context.database.write() as connection:
        await connection.execute(deliveries.delete().where(is_old, deliveries.c.due_at.is_(None)))
