from uuid import UUID

from fastapi import Response

from halfsplit_api.access.auth.callers import Administrator, Examiner
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.files import gives_file
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.delivery.apps.own_records import Eraser
from halfsplit_api.operations.privacy import erasure, export, retention
from halfsplit_api.operations.privacy.schemas import (
    Retention,
    RetentionChange,
    RetentionPeriods,
    RetentionPreview,
)

router = make_router("privacy")


@router.get("/test-takers/{test_taker_id}/export", **gives_file(export.MEDIA_TYPE))
async def export_test_taker(context: AppContext, caller: Examiner, test_taker_id: UUID) -> Response:
    """A JSON file of all that is held about a person. For the owner or an administrator."""
    return await export.download(context, caller, test_taker_id)


@router.delete("/test-takers/{test_taker_id}", status_code=204)
async def erase_test_taker(context: AppContext, caller: Eraser, test_taker_id: UUID) -> None:
    """With all their sessions, for good. For the owner, an administrator, or their app's key.

    Refusal of a key: `tested_by_staff` (409).
    """
    await erasure.erase(context, caller, test_taker_id)


@router.get("/retention")
async def get_retention(context: AppContext, caller: Administrator) -> Retention:
    return await retention.get(context, caller)


@router.post("/retention/preview")
async def preview_retention(
    context: AppContext, caller: Administrator, body: RetentionPeriods
) -> RetentionPreview:
    """What these periods would erase. It changes nothing."""
    return await retention.preview(context, caller, body)


@router.put("/retention")
async def set_retention(
    context: AppContext, caller: Administrator, body: RetentionPeriods
) -> Retention:
    """A new or shorter period starts to erase after 7 days."""
    return await retention.change(context, caller, body)


@router.patch("/retention")
async def change_retention(
    context: AppContext, caller: Administrator, body: RetentionChange
) -> Retention:
    """Changes only the periods that it names."""
    return await retention.change(context, caller, body)
