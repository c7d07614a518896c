from typing import Annotated

from fastapi import Query, Response

from halfsplit_api.access.auth.callers import Examiner
from halfsplit_api.analysis.opinions import service
from halfsplit_api.analysis.opinions.schemas import QuestionnaireSummary, SummaryQuery
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.files import download, gives_file
from halfsplit_api.base.web.routing import make_router
from halfsplit_engine.contract.instruments.opinions import QuestionnaireName

router = make_router("questionnaires")


@router.get("/questionnaires/{name}/summary")
async def get_questionnaire_summary(
    context: AppContext,
    caller: Examiner,
    name: QuestionnaireName,
    query: Annotated[SummaryQuery, Query()],
) -> QuestionnaireSummary:
    return await service.summarise(context, caller, name, query, "summary.read")


@router.get("/questionnaires/{name}/summary.csv", **gives_file("text/csv"))
async def get_questionnaire_summary_csv(
    context: AppContext,
    caller: Examiner,
    name: QuestionnaireName,
    query: Annotated[SummaryQuery, Query()],
) -> Response:
    summary = await service.summarise(context, caller, name, query, "summary.download")
    return download(service.as_csv(summary), f"halfsplit-{name}-summary", "csv")
