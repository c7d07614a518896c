from typing import Annotated
from uuid import UUID

from fastapi import Query, Response

from halfsplit_api.access.auth.callers import Examiner
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.files import MEDIA_TYPES, download, gives_file
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.delivery.classes import (
    allowing,
    assigning,
    assignments,
    gradebook,
    overriding,
    regrading,
    results,
    service,
    term,
    under_way,
)
from halfsplit_api.delivery.classes.assignment_schemas import (
    AllowanceChange,
    Assignment,
    AssignmentChange,
    NewAssignment,
)
from halfsplit_api.delivery.classes.result_schemas import (
    ClassResults,
    GradebookQuery,
    Live,
    NewOverride,
    Regrade,
    RegradeRequest,
    ResultsQuery,
    Term,
)

router = make_router("classes", prefix="/api/v1/classes")


@router.post("/{class_id}/assignments", status_code=201)
async def add_assignment(
    context: AppContext, caller: Examiner, class_id: UUID, body: NewAssignment
) -> Assignment:
    """Refusals (422): `unknown_instrument` if unpublished, `unknown_form`, `unknown_policy`,
    `unknown_question`, `no_such_time`, `closes_before_opening`.
    """
    return await assigning.add(context, caller, class_id, body)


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
    """Attempts under way follow a new time limit or closing time."""
    return await assigning.change(context, caller, class_id, assignment_id, body)


@router.delete("/{class_id}/assignments/{assignment_id}", status_code=204)
async def delete_assignment(
    context: AppContext, caller: Examiner, class_id: UUID, assignment_id: UUID
) -> None:
    """Refusal: `assignment_started` (409)."""
    await assigning.delete(context, caller, class_id, assignment_id)


@router.put("/{class_id}/assignments/{assignment_id}/retakes/{pupil_id}", status_code=204)
async def allow_retake(
    context: AppContext, caller: Examiner, class_id: UUID, assignment_id: UUID, pupil_id: UUID
) -> None:
    """Lets the pupil start one attempt, even with none left. If the quiz has closed, it opens
    again for that attempt. One who has attempts left uses one of those. Refusal: `never_started`
    (409), for a pupil with no attempt who is not admitted or for whom the quiz has closed.
    """
    await allowing.allow_retake(context, caller, class_id, assignment_id, pupil_id)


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


@router.get("/{class_id}/term")
async def get_term(context: AppContext, caller: Examiner, class_id: UUID) -> Term:
    """Every pupil's mark on every assignment, and the class's topics on each."""
    return await term.get(context, caller, class_id)


@router.patch("/{class_id}/assignments/{assignment_id}/allowances", status_code=204)
async def change_allowances(
    context: AppContext,
    caller: Examiner,
    class_id: UUID,
    assignment_id: UUID,
    body: AllowanceChange,
) -> None:
    """Extra time, other dates, more attempts, reading aloud or admission. The results list them."""
    await allowing.change(context, caller, class_id, assignment_id, body)


@router.get("/{class_id}/assignments/{assignment_id}/live")
async def watch_assignment(
    context: AppContext, caller: Examiner, class_id: UUID, assignment_id: UUID
) -> Live:
    return await under_way.watch(context, caller, class_id, assignment_id)


@router.post("/{class_id}/assignments/{assignment_id}/regrade")
async def regrade_assignment(
    context: AppContext, caller: Examiner, class_id: UUID, assignment_id: UUID, body: RegradeRequest
) -> Regrade:
    """Each attempt whose result changes gets a revision. Safe to repeat.

    Refusals (422): `unknown_question`, `bad_correction`, `nothing_left`.
    """
    return await regrading.regrade(context, caller, class_id, assignment_id, body)


@router.put("/{class_id}/assignments/{assignment_id}/marks/{pupil_id}", status_code=204)
async def override_mark(
    context: AppContext,
    caller: Examiner,
    class_id: UUID,
    assignment_id: UUID,
    pupil_id: UUID,
    body: NewOverride,
) -> None:
    """It counts in place of any attempt's own mark. Earlier overrides stay in the results."""
    await overriding.add(context, caller, class_id, assignment_id, pupil_id, body)
