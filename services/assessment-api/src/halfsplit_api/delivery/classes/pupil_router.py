from uuid import UUID

from fastapi import Request

from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.addresses import Origin, network_of
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.delivery.classes import attempts, joining, release
from halfsplit_api.delivery.classes.joining import PupilCaller
from halfsplit_api.delivery.classes.pupil_schemas import (
    AttemptRequest,
    OpenAttempt,
    PupilHome,
    ReviewedAnswer,
)
from halfsplit_api.delivery.classes.schemas import (
    ClassPreview,
    JoinCode,
    JoinRequest,
    PupilToken,
    ReturnRequest,
)
from halfsplit_engine.contract.instruments.quiz.results import QuizSummary

router = make_router("pupils", prefix="/api/v1/pupil")


@router.post("/class-preview")
async def preview_class(context: AppContext, body: JoinCode, request: Request) -> ClassPreview:
    """Refusals: `unknown_code` (404), `joining_closed` (409), `too_many_attempts` (429)."""
    return await joining.preview(context, body.code, network_of(request))


@router.post("/join", status_code=201)
async def join_class(
    context: AppContext, body: JoinRequest, request: Request, origin: Origin
) -> PupilToken:
    """Makes a new pupil. Safe to repeat with a `request_id`.

    Refusals: those of the preview; `nickname_taken` and `class_full` (409).
    """
    return await joining.join(context, body, network_of(request), origin)


@router.post("/return")
async def return_to_class(
    context: AppContext, body: ReturnRequest, request: Request, origin: Origin
) -> PupilToken:
    """Refusals: `unknown_code` (404), `too_many_attempts` (429)."""
    return await joining.come_back(context, body.return_code, network_of(request), origin)


@router.get("")
async def get_pupil_home(context: AppContext, caller: PupilCaller, origin: Origin) -> PupilHome:
    return await attempts.home(context, caller, origin)


@router.post("/assignments/{assignment_id}/attempts")
async def open_attempt(
    context: AppContext,
    caller: PupilCaller,
    assignment_id: UUID,
    origin: Origin,
    body: AttemptRequest | None = None,
) -> OpenAttempt:
    """Resumes the attempt under way, or else starts one.

    Refusals (409): `assignment_closed`, `not_open_yet`, `not_admitted`, `no_attempts_left`,
    `exam_in_progress`, `exam_open`.
    """
    request = body or AttemptRequest()
    return await attempts.start_or_resume(context, caller, assignment_id, request, origin)


@router.get("/results/{session_id}")
async def get_own_result(context: AppContext, caller: PupilCaller, session_id: UUID) -> QuizSummary:
    """Refusals (409): `session_running`, `marks_held`."""
    return await release.own_result(context, caller, session_id)


@router.get("/results/{session_id}/answers")
async def get_own_answers(
    context: AppContext, caller: PupilCaller, session_id: UUID
) -> list[ReviewedAnswer]:
    """With their keys. Refusals (409): those of the result, and `answers_held`."""
    return await release.own_answers(context, caller, session_id)
