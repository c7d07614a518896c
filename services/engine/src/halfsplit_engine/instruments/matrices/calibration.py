"""Recalibrating the matrices' slips, guesses and prior. The map of skills stays as it is."""

from collections.abc import Sequence

import numpy as np

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.calibration import CalibrationRequest, CalibrationResult
from halfsplit_engine.contract.instruments.matrices import MatricesOptions, MatrixRecord
from halfsplit_engine.instruments.matrices.content import MatricesContent
from halfsplit_engine.instruments.matrices.model import MatricesModel
from halfsplit_engine.instruments.plugin import OnProgress
from halfsplit_engine.instruments.shared.knowledge import MixturePolicy
from halfsplit_engine.instruments.shared.knowledge_calibration import (
    Subject,
    calibrate_knowledge,
    uploaded_scores,
)
from halfsplit_engine.instruments.shared.mixtures import level_mixture, prior_parts
from halfsplit_engine.instruments.shared.recalibration import PastSession, usable_sessions
from halfsplit_engine.kst.fitting.blim import answer_trials
from halfsplit_engine.kst.fitting.em import Rates
from halfsplit_engine.kst.fitting.levels import LevelMixture, OverSkills
from halfsplit_engine.kst.structure import Floats


def calibrate(request: CalibrationRequest, on_progress: OnProgress) -> CalibrationResult:
    current = MatricesContent.model_validate(request.definition.content)
    model = MatricesModel(current)
    if request.answers_file is not None:
        scores, findings = uploaded_scores(request.answers_file, model.ids)
    else:
        sessions, findings = usable_sessions(request, on_progress)
        scores = _scores(sessions, model.ids)

    def content(rates: Rates, mixture: LevelMixture) -> JsonObject:
        items = [
            item.model_copy(update={"slip": slip, "guess": guess})
            for item, (slip, guess) in zip(current.items, np.transpose(rates).tolist(), strict=True)
        ]
        skills = [
            skill.model_copy(update={"difficulty": difficulty})
            for skill, difficulty in zip(current.skills, mixture.difficulty.tolist(), strict=True)
        ]
        fitted = {"items": items, "skills": skills, "prior": prior_parts(mixture)}
        return current.model_copy(update=fitted).model_dump(mode="json")

    mixture = level_mixture(model.diagram, model.difficulty, current.prior)
    population = OverSkills(mixture, model.structure.needs)
    rates = Rates(model.blim.slip, model.blim.guess)
    subject = Subject("blim", model.ids, population, rates, content, _policy)
    trials = answer_trials(scores, np.ones(len(scores)))
    return calibrate_knowledge(request, subject, trials, findings, on_progress)


def _policy(content: JsonObject) -> MixturePolicy:
    model = MatricesModel(MatricesContent.model_validate(content))
    return model.policy("default", MatricesOptions())


def _scores(sessions: Sequence[PastSession], ids: list[str]) -> Floats:
    scores = np.full((len(sessions), len(ids)), np.nan)
    for person, session in enumerate(sessions):
        for record in map(MatrixRecord.model_validate, session.result.result["records"]):
            is_scored = record.choice is not None or record.skip_reason == "unable"
            if is_scored and record.id in ids:
                scores[person, ids.index(record.id)] = record.verdict == "correct"
    return scores
