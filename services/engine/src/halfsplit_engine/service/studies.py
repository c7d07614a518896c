from fastapi import APIRouter

from halfsplit_engine.contract.studies import StudyRuns, StudyStatistics
from halfsplit_engine.studies.statistics import summarise_task

ROUTER = APIRouter()


@ROUTER.post("/studies/summarise")
def summarise_study(request: StudyRuns) -> StudyStatistics:
    return StudyStatistics(tasks=[summarise_task(runs, request.groups) for runs in request.tasks])
