import asyncio
from typing import Annotated, Any
from uuid import UUID

from fastapi import Query, Request, Response

from halfsplit_api.access.auth.callers import Administrator, Examiner, Participant
from halfsplit_api.analysis.opinions import service as summaries
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.problems import ApiError
from halfsplit_api.base.web.addresses import Origin
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.catalogue.wordings import service as wording
from halfsplit_api.catalogue.wordings import wording_file
from halfsplit_api.delivery.questionnaires import follow_up
from halfsplit_api.delivery.questionnaires.schemas import (
    CurrentWording,
    FollowUp,
    NewWording,
    QuestionnaireSummary,
    SummaryQuery,
    WordingDraft,
)
from halfsplit_api.sessions.schemas import SessionTicket
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.questionnaire import QuestionnaireName

router = make_router("questionnaires")

_BYTES = {"schema": {"type": "string", "format": "binary"}}
_CSV: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": _BYTES}}}
_UPLOAD = {"requestBody": {"required": True, "content": {"application/octet-stream": _BYTES}}}
_WORDING = "/questionnaires/{name}/wordings/{language}"


def _csv_file(name: str, content: bytes) -> Response:
    disposition = f'attachment; filename="halfsplit-{name}.csv"'
    return Response(content, media_type="text/csv", headers={"Content-Disposition": disposition})


@router.post("/sessions/{session_id}/questionnaire")
async def begin_questionnaire(
    context: AppContext, caller: Participant, session_id: UUID, origin: Origin
) -> SessionTicket:
    """A token for the one UAS about this session, which is made at the first call.

    The session's own token may call this while `next-item` says `offer_questionnaire`. An examiner
    may at any time after the session. Refusals (409): `test_running`, `not_a_test`.
    """
    return await follow_up.begin(context, caller, session_id, origin)


@router.get("/sessions/{session_id}/questionnaire")
async def get_questionnaire(context: AppContext, caller: Examiner, session_id: UUID) -> FollowUp:
    return await follow_up.find(context, caller, session_id)


@router.get("/questionnaires/{name}/summary")
async def get_questionnaire_summary(
    context: AppContext,
    caller: Examiner,
    name: QuestionnaireName,
    query: Annotated[SummaryQuery, Query()],
) -> QuestionnaireSummary:
    return await summaries.summarise(context, caller, name, query, "summary.read")


@router.get("/questionnaires/{name}/summary.csv", response_class=Response, responses=_CSV)
async def get_questionnaire_summary_csv(
    context: AppContext,
    caller: Examiner,
    name: QuestionnaireName,
    query: Annotated[SummaryQuery, Query()],
) -> Response:
    summary = await summaries.summarise(context, caller, name, query, "summary.download")
    return _csv_file(f"{name}-summary", summaries.as_csv(summary))


@router.get(_WORDING)
async def get_wording(
    context: AppContext, caller: Examiner, name: QuestionnaireName, language: Language
) -> CurrentWording:
    """What a new session would show."""
    return await wording.current(context, caller, name, language)


@router.put(_WORDING)
async def load_wording(
    context: AppContext,
    caller: Administrator,
    name: QuestionnaireName,
    language: Language,
    body: NewWording,
) -> CurrentWording:
    """For new sessions only. Each item keeps its topic, direction and scoring."""
    return await wording.load(context, caller, name, language, body)


@router.delete(_WORDING, status_code=204)
async def restore_wording(
    context: AppContext, caller: Administrator, name: QuestionnaireName, language: Language
) -> None:
    """Back to Halfsplit's own."""
    await wording.restore(context, caller, name, language)


@router.get(f"{_WORDING}/file", response_class=Response, responses=_CSV)
async def get_wording_file(
    context: AppContext, caller: Examiner, name: QuestionnaireName, language: Language
) -> Response:
    current = await wording.current(context, caller, name, language)
    return _csv_file(f"{name}-{language}", wording_file.write(current))


@router.post(f"{_WORDING}/file", openapi_extra=_UPLOAD)
async def read_wording_file(
    context: AppContext,
    caller: Administrator,
    name: QuestionnaireName,
    language: Language,
    request: Request,
) -> WordingDraft:
    """Reads a CSV or XLSX file with columns `item` and `text`. Nothing is stored."""
    item_count = len((await wording.current(context, caller, name, language)).key.items)
    try:
        return await asyncio.to_thread(wording_file.read, await request.body(), item_count)
    except Refused as error:
        raise ApiError(422, error.code, str(error)) from error
