"""A calibration of a quiz from simulated answers, which the server fits once it is running."""

import math
import random
from uuid import UUID

from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.analysis.calibrations import service
from halfsplit_api.analysis.calibrations.schemas import FitRequest
from halfsplit_api.base.context import Context
from halfsplit_api.catalogue.banks import drafts
from halfsplit_api.catalogue.names import instrument_name
from halfsplit_engine.kit.spreadsheets import write_csv

_PEOPLE = 250
_ASKED = 40
_DIFFICULTIES = {"low": -1, "medium": 0, "high": 1}
_MISJUDGED_BY = 0.7  # the spread of true difficulties about their levels


async def queue_simulated_calibration(context: Context, teacher: Staff, bank_id: UUID) -> None:
    chance = random.Random(0)
    difficulties = [
        (question.id, chance.gauss(_DIFFICULTIES[question.level or "medium"], _MISJUDGED_BY))
        for question in await drafts.everything(context, bank_id)
    ]
    rows = [["person", "question", "score"]]
    for person in range(_PEOPLE):
        ability = chance.gauss()
        for name, difficulty in chance.sample(difficulties, _ASKED):
            is_right = chance.random() < 1 / (1 + math.exp(difficulty - ability))
            rows.append([str(person), name, str(int(is_right))])
    request = FitRequest(instrument=instrument_name(bank_id))
    await service.start(context, teacher, request, write_csv(rows))
