from typing import Annotated
from uuid import UUID

from fastapi import Query, Request

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Examiner
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.addresses import Origin
from halfsplit_api.base.web.files import TAKES_FILE
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.delivery.classes import (
    class_list,
    roster,
    service,
    under_way,
)
from halfsplit_api.delivery.classes.schemas import (
    ClassChange,
    ClassList,
    ClassListQuery,
    ClassPage,
    ClassQuery,
    JoiningCard,
    NewClass,
    Pupil,
    PupilChange,
    ReturnCode,
    SchoolClass,
)

router = make_router("classes", prefix="/api/v1/classes", max_body=class_list.MAX_FILE_BYTES)


@router.post("", status_code=201)
async def add_class(
    context: AppContext, caller: Examiner, body: NewClass, origin: Origin
) -> SchoolClass:
    return await service.add(context, caller, body, origin)


@router.get("")
async def list_classes(
    context: AppContext, caller: Examiner, query: Annotated[ClassQuery, Query()], origin: Origin
) -> ClassPage:
    """Newest first."""
    return await service.list_page(context, caller, query, origin)


@router.get("/{class_id}")
async def get_class(
    context: AppContext, caller: Examiner, class_id: UUID, origin: Origin
) -> SchoolClass:
    return await service.get(context, caller, class_id, origin)


@router.patch("/{class_id}")
async def change_class(
    context: AppContext, caller: Examiner, class_id: UUID, body: ClassChange, origin: Origin
) -> SchoolClass:
    return await service.change(context, caller, class_id, body, origin)


@router.post("/{class_id}/join-code")
async def renew_join_code(
    context: AppContext, caller: Examiner, class_id: UUID, origin: Origin
) -> SchoolClass:
    """The old code stops working. Pupils who have joined stay."""
    return await service.renew_code(context, caller, class_id, origin)


@router.get("/{class_id}/pupils")
async def list_pupils(context: AppContext, caller: Examiner, class_id: UUID) -> list[Pupil]:
    await service.get(context, caller, class_id)
    await record_alone(context, caller, "pupil.list", class_id)
    return await roster.members(context, caller, class_id)


@router.patch("/{class_id}/pupils/{pupil_id}")
async def change_pupil(
    context: AppContext, caller: Examiner, class_id: UUID, pupil_id: UUID, body: PupilChange
) -> Pupil:
    changed = await roster.change(context, caller, class_id, pupil_id, body)
    if body.extra_time_percent is not None or body.read_aloud is not None:
        await under_way.follow_terms(context, caller, class_id)
    return changed


@router.post("/{class_id}/pupils/{pupil_id}/return-code")
async def renew_return_code(
    context: AppContext, caller: Examiner, class_id: UUID, pupil_id: UUID, origin: Origin
) -> ReturnCode:
    """For a lost code. The old one, and every device that used it, stops working."""
    return await roster.renew_return_code(context, caller, class_id, pupil_id, origin)


@router.delete("/{class_id}/pupils/{pupil_id}", status_code=204)
async def remove_pupil(
    context: AppContext, caller: Examiner, class_id: UUID, pupil_id: UUID
) -> None:
    """Erases the nickname and label. The sessions stay, under the test-taker."""
    await roster.remove(context, caller, class_id, pupil_id)


@router.post("/{class_id}/class-list-preview", openapi_extra=TAKES_FILE)
async def preview_class_list(
    context: AppContext,
    caller: Examiner,
    class_id: UUID,
    request: Request,
    query: Annotated[ClassListQuery, Query()],
) -> ClassList:
    """The body is a CSV or XLSX file, or a pupil a line. Nothing is stored.

    Refusals (422): `no_such_column`, `several_sheets`, `too_many_rows` and those of any file.
    """
    return await class_list.preview(context, caller, class_id, query, await request.body())


@router.post("/{class_id}/class-list", openapi_extra=TAKES_FILE)
async def import_class_list(
    context: AppContext,
    caller: Examiner,
    class_id: UUID,
    request: Request,
    query: Annotated[ClassListQuery, Query()],
) -> ClassList:
    """Adds everyone or nobody. Safe to repeat.

    Refusals: those of the preview, and its `problem`.
    """
    return await class_list.add(context, caller, class_id, query, await request.body())


@router.get("/{class_id}/joining-cards")
async def list_joining_cards(
    context: AppContext, caller: Examiner, class_id: UUID, origin: Origin
) -> list[JoiningCard]:
    """Each pupil's return code, with which anyone can act as them."""
    await service.get(context, caller, class_id)
    return await roster.cards(context, caller, class_id, origin)
