"""These routes import what they need when they are called, since giving a test needs no SciPy."""

from fastapi import APIRouter

from halfsplit_engine.contract.change import ChangeReply, ChangeRequest
from halfsplit_engine.contract.norms import FittedSample, LocalSample, NormOutcome, StandingRequest

ROUTER = APIRouter()


@ROUTER.post("/change")
def compare_sessions(request: ChangeRequest) -> ChangeReply:
    from halfsplit_engine.comparison import history

    found = history.comparisons(request.occasions, request.retests, request.trained_at)
    return ChangeReply(comparisons=found)


@ROUTER.post("/norms/fit")
def fit_norms(sample: LocalSample) -> FittedSample:
    from halfsplit_engine.comparison import regression

    return regression.fit_sample(sample)


@ROUTER.post("/norms/standing")
def find_standing(request: StandingRequest) -> NormOutcome:
    from halfsplit_engine.comparison import standing

    return standing.find_standing(request)
