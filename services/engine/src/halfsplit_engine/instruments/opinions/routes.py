from typing import cast

from fastapi import APIRouter

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.opinions import SummaryReply, SummaryRequest
from halfsplit_engine.instruments.opinions.plugin import Opinion
from halfsplit_engine.instruments.registry import find_instrument

ROUTER = APIRouter()


@ROUTER.post("/questionnaires/summarise")
def summarise_questionnaires(request: SummaryRequest) -> SummaryReply:
    questionnaire = cast(Opinion, find_instrument(request.questionnaire))
    key = questionnaire.key
    possible = {None, *range(1, key.points + 1)}
    for answers in (submission.answers for group in request.groups for submission in group):
        if len(answers) != len(key.items) or not possible.issuperset(answers):
            detail = f"Each submission holds {len(key.items)} answers from 1 to {key.points}."
            raise Refused("bad_answers", detail)
    return SummaryReply(key=key, groups=[questionnaire.pool(key, each) for each in request.groups])
