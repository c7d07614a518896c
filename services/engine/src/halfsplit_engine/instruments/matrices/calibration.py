"""Recalibrating the matrices' rates, prior and mixture. The map of skills stays as it is."""

from collections.abc import Sequence

import numpy as np

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.calibration import CalibrationRequest, CalibrationResult
from halfsplit_engine.contract.instruments.matrices import MatricesOptions, MatrixRecord
from halfsplit_engine.contract.knowledge import KnowledgeMixture
from halfsplit_engine.instruments.matrices.content import MatricesContent
from halfsplit_engine.instruments.matrices.model import MatricesModel
from halfsplit_engine.instruments.plugin import OnProgress
from halfsplit_engine.instruments.shared.knowledge_calibration import (
    Subject,
    calibrate_knowledge,
    uploaded_scores,
)
from halfsplit_engine.instruments.shared.mixtures import level_mixture, prior_parts
from halfsplit_engine.instruments.shared.recalibration import PastSession, usable_sessions
from halfsplit_engine.kst.fitting.em import Rates
from halfsplit_engine.kst.fitting.levels import LevelMixture, OverSkills
from halfsplit_engine.kst.fitting.mixture import MixtureModel
from halfsplit_engine.kst.fitting.sample import Sample
from halfsplit_engine.kst.structure import Floats


def calibrate(request: CalibrationRequest, on_progress: OnProgress) -> CalibrationResult:
    ids = [item["id"] for item in request.definition.content["items"]]
    if request.answers_file is not None:
        scores, findings = uploaded_scores(request.answers_file, ids)
    else:
        sessions, findings = usable_sessions(request, on_progress)
        scores = _scores(sessions, ids)
    sample = Sample.of_scores(scores)
    return calibrate_knowledge(request, matrices_subject, sample, findings, on_progress)


def matrices_subject(stored: JsonObject) -> Subject:
    model = MatricesModel(current := MatricesContent.model_validate(stored))

    def content(rates: Rates, states: LevelMixture, mixture: KnowledgeMixture) -> JsonObject:
        items = [
            item.model_copy(update={"slip": slip, "guess": guess})
            for item, (slip, guess) in zip(current.items, np.transpose(rates).tolist(), strict=True)
        ]
        skills = [
            skill.model_copy(update={"difficulty": difficulty})
            for skill, difficulty in zip(current.skills, states.difficulty.tolist(), strict=True)
        ]
        fitted = {"items": items, "skills": skills, "prior": prior_parts(states)}
        return current.model_copy(update=fitted | {"mixture": mixture}).model_dump(mode="json")

    states = level_mixture(model.diagram, model.difficulty, current.prior)
    population = OverSkills(states, model.structure.needs)
    rates = Rates(model.blim.slip, model.blim.guess)
    parameters = MixtureModel(model.ids, population, rates, current.mixture)
    return Subject("blim", parameters, model.policy("default", MatricesOptions()), content)


def _scores(sessions: Sequence[PastSession], ids: list[str]) -> Floats:
    scores = np.full((len(sessions), len(ids)), np.nan)
    for person, session in enumerate(sessions):
        for record in map(MatrixRecord.model_validate, session.result.result["records"]):
            is_scored = record.choice is not None or record.skip_reason == "unable"
            if is_scored and record.id in ids:
                scores[person, ids.index(record.id)] = record.verdict == "correct"
    return scores
