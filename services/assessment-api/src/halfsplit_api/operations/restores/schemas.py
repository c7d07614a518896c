from datetime import datetime

from pydantic import Field

from halfsplit_engine.contract.base import Schema


class RestoreHold(Schema):
    known_until: datetime = Field(
        description="The backup's last audit entry. Whatever changed later has been undone."
    )
    restored_at: datetime


class RestoreReview(Schema):
    hold: RestoreHold | None = Field(description="None unless a restore is waiting for review.")


class FinishedReview(Schema):
    keep_links: bool = Field(
        description="False ends every test-taker's link and return code, and each class's code."
    )
