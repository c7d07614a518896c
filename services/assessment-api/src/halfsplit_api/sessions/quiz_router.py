from typing import Annotated
from uuid import UUID

from fastapi import Path, Response

from halfsplit_api.access.auth.callers import Participant
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.files import gives_file
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.sessions import quizzes
from halfsplit_engine.contract.instruments.quiz.results import QuizSummary

router = make_router("banks")


@router.get("/sessions/{session_id}/quiz-result")
async def get_quiz_result(
    context: AppContext, caller: Participant, session_id: UUID
) -> QuizSummary:
    """For quizzes only. It holds no question and no key.

    Refusals (409): `session_running`; `marks_held`, until a class's teacher releases them.
    """
    return await quizzes.own_result(context, caller, session_id)


@router.get("/sessions/{session_id}/pictures/{picture_id}", **gives_file("image/*"))
async def get_shown_picture(
    context: AppContext,
    caller: Participant,
    session_id: UUID,
    picture_id: Annotated[str, Path(pattern=r"^[0-9a-f]{1,64}$")],
) -> Response:
    """A picture of the open question or of an earlier one."""
    raster = await quizzes.shown_picture(context, caller, session_id, picture_id)
    return Response(raster.data, media_type=raster.media_type)
