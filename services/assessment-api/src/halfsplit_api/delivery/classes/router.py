from typing import Annotated
from uuid import UUID

from fastapi import Query, Response

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Examiner
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.addresses import Origin
from halfsplit_api.base.web.files import MEDIA_TYPES, download, gives_file
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.delivery.classes import assignments, gradebook, results, roster, service
from halfsplit_api.delivery.classes.schemas import (
    Assignment,
    AssignmentChange,
    ClassChange,
    ClassPage,
    ClassQuery,
    ClassResults,
    GradebookQuery,
    NewAssignment,
    NewClass,
    Pupil,
    PupilChange,
    ResultsQuery,
    ReturnCode,
    SchoolClass,
)

router = make_router("classes", prefix="/api/v1/classes")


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
    return await roster.change(context, caller, class_id, pupil_id, body)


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


@router.post("/{class_id}/assignments", status_code=201)
async def add_assignment(
    context: AppContext, caller: Examiner, class_id: UUID, body: NewAssignment
) -> Assignment:
    """Refusals (422): `unknown_instrument` if unpublished, `unknown_form`, `unknown_policy`."""
    return await assignments.add(context, caller, class_id, body)


@router.get("/{class_id}/assignments")
async def list_assignments(
    context: AppContext, caller: Examiner, class_id: UUID
) -> list[Assignment]:
    """Newest first."""
    return await assignments.list_all(context, caller, class_id)


@router.patch("/{class_id}/assignments/{assignment_id}")
async def change_assignment(
    context: AppContext,
    caller: Examiner,
    class_id: UUID,
    assignment_id: UUID,
    body: AssignmentChange,
) -> Assignment:
    return await assignments.change(context, caller, class_id, assignment_id, body)


@router.delete("/{class_id}/assignments/{assignment_id}", status_code=204)
async def delete_assignment(
    context: AppContext, caller: Examiner, class_id: UUID, assignment_id: UUID
) -> None:
    """Refusal: `assignment_started` (409)."""
    await assignments.delete(context, caller, class_id, assignment_id)


@router.put("/{class_id}/assignments/{assignment_id}/retakes/{pupil_id}", status_code=204)
async def allow_retake(
    context: AppContext, caller: Examiner, class_id: UUID, assignment_id: UUID, pupil_id: UUID
) -> None:
    """One more attempt at an exam."""
    await assignments.allow_retake(context, caller, class_id, assignment_id, pupil_id)


@router.get("/{class_id}/assignments/{assignment_id}/results")
async def get_class_results(
    context: AppContext,
    caller: Examiner,
    class_id: UUID,
    assignment_id: UUID,
    query: Annotated[ResultsQuery, Query()],
) -> ClassResults:
    return await results.get(context, caller, class_id, assignment_id, query.attempt)


@router.get("/{class_id}/gradebook", **gives_file("text/csv", MEDIA_TYPES["xlsx"]))
async def export_gradebook(
    context: AppContext, caller: Examiner, class_id: UUID, query: Annotated[GradebookQuery, Query()]
) -> Response:
    file = await gradebook.export(context, caller, class_id, query)
    named = (await service.get(context, caller, class_id)).name
    return download(file, f"gradebook-{class_id.hex[:8]}", query.format, f"gradebook {named}")
