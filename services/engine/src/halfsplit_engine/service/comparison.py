from fastapi import APIRouter

from halfsplit_engine.comparison import history, regression, standing
from halfsplit_engine.contract.change import ChangeReply, ChangeRequest
from halfsplit_engine.contract.norms import FittedSample, LocalSample, NormOutcome, StandingRequest

ROUTER = APIRouter()


@ROUTER.post("/change")
def compare_sessions(request: ChangeRequest) -> ChangeReply:
    found = history.comparisons(request.occasions, request.retests, request.trained_at)
    return ChangeReply(comparisons=found)


@ROUTER.post("/norms/fit")
def fit_norms(sample: LocalSample) -> FittedSample:
    return regression.fit_sample(sample)


@ROUTER.post("/norms/standing")
def find_standing(request: StandingRequest) -> NormOutcome:
    return standing.find_standing(request)
