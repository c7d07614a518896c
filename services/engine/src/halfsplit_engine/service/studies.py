from threading import Lock

from fastapi import APIRouter

from halfsplit_engine.contract.instruments.tasks import TaskForecast
from halfsplit_engine.contract.studies import ForecastRequest, StudyRuns, StudyStatistics
from halfsplit_engine.service.forecast import forecast

ROUTER = APIRouter()

# Each takes a second or so, and several at once would crowd out the steps.
_ONE_FORECAST = Lock()


@ROUTER.post("/studies/summarise")
def summarise_study(request: StudyRuns) -> StudyStatistics:
    from halfsplit_engine.studies import statistics  # which needs SciPy, as no test does

    return statistics.summarise_study(request)


@ROUTER.post("/studies/forecast")
def forecast_task(request: ForecastRequest) -> TaskForecast:
    with _ONE_FORECAST:
        return forecast(request)
