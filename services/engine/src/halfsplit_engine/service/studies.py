from fastapi import APIRouter

from halfsplit_engine.contract.studies import StudyRuns, StudyStatistics
from halfsplit_engine.studies import statistics

ROUTER = APIRouter()


@ROUTER.post("/studies/summarise")
def summarise_study(request: StudyRuns) -> StudyStatistics:
    return statistics.summarise_study(request)
