from uuid import UUID

from halfsplit_api.access.auth.callers import Administrator
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.addresses import Origin
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.delivery.classes.lms import platforms
from halfsplit_api.delivery.classes.lms.schemas import NewPlatform, Platform, PlatformChange

router = make_router("platforms", prefix="/api/v1/platforms")


@router.post("", status_code=201)
async def add_platform(
    context: AppContext, caller: Administrator, body: NewPlatform, origin: Origin
) -> Platform:
    """Give the platform its `registration_url`, or its other addresses and then send its details.

    Refusal: `too_many_platforms` (409).
    """
    return await platforms.add(context, caller, body, origin)


@router.get("")
async def list_platforms(
    context: AppContext, caller: Administrator, origin: Origin
) -> list[Platform]:
    return await platforms.list_all(context, caller, origin)


@router.patch("/{platform_id}")
async def change_platform(
    context: AppContext,
    caller: Administrator,
    platform_id: UUID,
    body: PlatformChange,
    origin: Origin,
) -> Platform:
    return await platforms.change(context, caller, platform_id, body, origin)


@router.delete("/{platform_id}", status_code=204)
async def delete_platform(context: AppContext, caller: Administrator, platform_id: UUID) -> None:
    """Its links stop working and no more marks are sent. Its classes stay."""
    await platforms.delete(context, caller, platform_id)


@router.post("/{platform_id}/resend", status_code=204)
async def resend_marks(context: AppContext, caller: Administrator, platform_id: UUID) -> None:
    """Each mark whose last try failed is tried now, and then for another day."""
    await platforms.resend(context, caller, platform_id)
