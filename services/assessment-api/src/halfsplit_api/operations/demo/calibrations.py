"""A calibration of each quiz from simulated answers, which the server fits once it is running."""

import math
import random

from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.analysis.calibrations import service
from halfsplit_api.analysis.calibrations.schemas import FitRequest
from halfsplit_api.base.context import Context
from halfsplit_api.catalogue.banks import drafts, offers
from halfsplit_api.catalogue.names import bank_id_of, engine_instrument
from halfsplit_engine.kit.spreadsheets import write_csv

_PEOPLE = 250
_ASKED = 40
_DIFFICULTIES = {"low": -1, "medium": 0, "high": 1}
_MISJUDGED_BY = 0.7  # the spread of true difficulties about their levels


async def queue_simulated_calibrations(context: Context, teacher: Staff) -> None:
    chance = random.Random(0)
    for version in await offers.latest_versions(context, teacher):
        if engine_instrument(version.instrument) != "quiz":
            continue
        questions = await drafts.everything(context, bank_id_of(version.instrument))
        difficulties = [
            (question.id, chance.gauss(_DIFFICULTIES[question.level or "medium"], _MISJUDGED_BY))
            for question in questions
        ]
        rows = [["person", "question", "score"]]
        for person in range(_PEOPLE):
            ability = chance.gauss()
            for name, difficulty in chance.sample(difficulties, min(_ASKED, len(questions))):
                is_right = chance.random() < 1 / (1 + math.exp(difficulty - ability))
                rows.append([str(person), name, str(int(is_right))])
        request = FitRequest(instrument=version.instrument)
        await service.start(context, teacher, request, write_csv(rows))
