from fastapi import Request, Response

from halfsplit_api.access.auth.callers import Administrator, Examiner
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.files import TAKES_FILE, download, gives_file
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.base.web.uploads import read_file
from halfsplit_api.catalogue.wordings import service as wording
from halfsplit_api.catalogue.wordings import wording_file
from halfsplit_api.catalogue.wordings.schemas import CurrentWording, NewWording, WordingDraft
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.instruments.opinions import QuestionnaireName

router = make_router("questionnaires")

_WORDING = "/questionnaires/{name}/wordings/{language}"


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


@router.get(f"{_WORDING}/file", **gives_file("text/csv"))
async def get_wording_file(
    context: AppContext, caller: Examiner, name: QuestionnaireName, language: Language
) -> Response:
    current = await wording.current(context, caller, name, language)
    return download(wording_file.write(current), f"halfsplit-{name}-{language}", "csv")


@router.post(f"{_WORDING}/file", openapi_extra=TAKES_FILE)
async def read_wording_file(
    context: AppContext,
    caller: Administrator,
    name: QuestionnaireName,
    language: Language,
    request: Request,
) -> WordingDraft:
    """Reads a CSV or XLSX file with columns `item` and `text`. Nothing is stored."""
    item_count = len((await wording.current(context, caller, name, language)).key.items)
    return await read_file(lambda it: wording_file.read(it, item_count), await request.body(), None)
