"""Recalibrating the tower from its sessions' moves."""

from collections.abc import Iterator

import numpy as np

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.calibration import CalibrationRequest, CalibrationResult
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.tower import ProblemRecord, TowerOptions
from halfsplit_engine.contract.knowledge import KnowledgeMixture
from halfsplit_engine.instruments.plugin import OnProgress
from halfsplit_engine.instruments.shared.knowledge_calibration import Subject, calibrate_knowledge
from halfsplit_engine.instruments.shared.mixtures import level_mixture, prior_parts
from halfsplit_engine.instruments.shared.recalibration import usable_sessions
from halfsplit_engine.instruments.tower.attempt import scored_moves
from halfsplit_engine.instruments.tower.board import parse_position
from halfsplit_engine.instruments.tower.content import Problem, TowerContent
from halfsplit_engine.instruments.tower.model import TowerModel
from halfsplit_engine.kst.fitting.em import Rates
from halfsplit_engine.kst.fitting.levels import LevelMixture, OnDiagram
from halfsplit_engine.kst.fitting.mixture import MixtureModel
from halfsplit_engine.kst.fitting.sample import Sample
from halfsplit_engine.kst.trials import Trial


def calibrate(request: CalibrationRequest, on_progress: OnProgress) -> CalibrationResult:
    if request.answers_file is not None:
        raise Refused("needs_sessions", "The tower is calibrated from its sessions' moves.")
    model = TowerModel(TowerContent.model_validate(request.definition.content))
    sessions, findings = usable_sessions(request, on_progress)
    people = [_attempts(model, session.result.result["records"]) for session in sessions]
    sample = Sample.of_attempts(len(model.ids), people)
    return calibrate_knowledge(request, tower_subject, sample, findings, on_progress)


def tower_subject(stored: JsonObject) -> Subject:
    model = TowerModel(current := TowerContent.model_validate(stored))

    def content(rates: Rates, states: LevelMixture, mixture: KnowledgeMixture) -> JsonObject:
        first_slip, later_slip = np.split(rates.slip, 2)
        problems = [
            Problem(
                id=name,
                first_slip=first_slip[item],
                later_slip=later_slip[item],
                guess=rates.guess[item],
                difficulty=states.difficulty[item],
            )
            for item, name in enumerate(model.ids)
        ]
        fitted = {"problems": problems, "prior": prior_parts(states), "mixture": mixture}
        return current.model_copy(update=fitted).model_dump(mode="json")

    population = OnDiagram(level_mixture(model.diagram, model.difficulty, current.prior))
    process = model.process
    rates = Rates(np.concatenate([process.first_slip, process.later_slip]), process.guess)
    parameters = MixtureModel(model.ids, population, rates, current.mixture)
    return Subject("solution_process", parameters, model.policy("default", TowerOptions()), content)


def _attempts(model: TowerModel, records: list[JsonObject]) -> Iterator[list[Trial]]:
    for record in map(ProblemRecord.model_validate, records):
        if (start := parse_position(record.id)) in model.process.item:
            yield [model.trial(start, *move) for move in scored_moves(start, record)]
