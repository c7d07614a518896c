from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from halfsplit_api.base.events import EventType
from halfsplit_api.base.fields import Page, Paging
from halfsplit_api.base.outbound import WebAddress
from halfsplit_engine.contract.base import JsonObject, Schema

DeliveryStatus = Literal["waiting", "delivered", "failed"]


class NewWebhook(Schema):
    url: WebAddress
    events: list[EventType] = Field(min_length=1, max_length=20)


class Webhook(NewWebhook):
    id: UUID
    created_at: datetime
    waiting: int = 0
    failed: int = Field(default=0, description="Deliveries that were given up after a day.")


class CreatedWebhook(Webhook):
    secret: str = Field(repr=False, description="`whsec_...`, shown only now.")


class Target(Schema):
    url: str
    secret: str = Field(repr=False)


class Message(Schema):
    """What a receiver is sent."""

    type: EventType
    timestamp: datetime
    data: JsonObject


class Delivery(Message):
    id: UUID = Field(description="The `webhook-id` header, the same at each try.")
    status: DeliveryStatus
    tries: int
    tried_at: datetime | None
    due_at: datetime | None = Field(description="Of the next try.")
    failure: str | None = Field(description="Of the last try, such as `timeout` or `http_500`.")


class DeliveryPage(Page[Delivery]):
    pass


class DeliveryQuery(Paging):
    status: DeliveryStatus | None = None
