from typing import Annotated
from uuid import UUID

from fastapi import Query

from halfsplit_api.access.auth.callers import Administrator
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.operations.webhooks import service
from halfsplit_api.operations.webhooks.schemas import (
    CreatedWebhook,
    DeliveryPage,
    DeliveryQuery,
    NewWebhook,
    Webhook,
)

router = make_router("webhooks", prefix="/api/v1/webhooks")


@router.post("", status_code=201)
async def add_webhook(
    context: AppContext, caller: Administrator, body: NewWebhook
) -> CreatedWebhook:
    """Refusals: `address_refused`, `call_failed` (422); `too_many_webhooks` (409)."""
    return await service.add(context, caller, body)


@router.get("")
async def list_webhooks(context: AppContext, caller: Administrator) -> list[Webhook]:
    return await service.list_all(context, caller)


@router.delete("/{webhook_id}", status_code=204)
async def delete_webhook(context: AppContext, caller: Administrator, webhook_id: UUID) -> None:
    """With its deliveries, sent or not."""
    await service.delete(context, caller, webhook_id)


@router.get("/{webhook_id}/deliveries")
async def list_deliveries(
    context: AppContext,
    caller: Administrator,
    webhook_id: UUID,
    query: Annotated[DeliveryQuery, Query()],
) -> DeliveryPage:
    """Newest first. They are kept for 30 days."""
    return await service.list_deliveries(context, caller, webhook_id, query)


@router.post("/{webhook_id}/resend", status_code=204)
async def resend_undelivered(context: AppContext, caller: Administrator, webhook_id: UUID) -> None:
    """Each delivery whose last try failed is tried now, and then for another day."""
    await service.resend(context, caller, webhook_id, None)


@router.post("/{webhook_id}/deliveries/{delivery_id}/resend", status_code=204)
async def resend_delivery(
    context: AppContext, caller: Administrator, webhook_id: UUID, delivery_id: UUID
) -> None:
    """With the same id and body, whether or not it has arrived."""
    await service.resend(context, caller, webhook_id, delivery_id)
