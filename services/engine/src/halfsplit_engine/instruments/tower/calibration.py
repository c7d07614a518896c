"""Recalibrating the tower from its sessions' moves, under pre-planning."""

from collections.abc import Iterator

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.calibration import CalibrationRequest, CalibrationResult
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.tower import ProblemRecord, TowerOptions
from halfsplit_engine.instruments.plugin import OnProgress
from halfsplit_engine.instruments.shared.knowledge import MixturePolicy
from halfsplit_engine.instruments.shared.knowledge_calibration import Subject, calibrate_knowledge
from halfsplit_engine.instruments.shared.mixtures import level_mixture, prior_parts
from halfsplit_engine.instruments.shared.recalibration import usable_sessions
from halfsplit_engine.instruments.tower.attempt import scored_moves
from halfsplit_engine.instruments.tower.board import Position, parse_position
from halfsplit_engine.instruments.tower.content import Problem, TowerContent
from halfsplit_engine.instruments.tower.model import TowerModel
from halfsplit_engine.kst.fitting.em import Rates
from halfsplit_engine.kst.fitting.levels import LevelMixture, OnDiagram
from halfsplit_engine.kst.fitting.moves import move_trials, rates_of, with_rates


def calibrate(request: CalibrationRequest, on_progress: OnProgress) -> CalibrationResult:
    if request.answers_file is not None:
        raise Refused("needs_sessions", "The tower is calibrated from its sessions' moves.")
    model = TowerModel(TowerContent.model_validate(request.definition.content))
    sessions, findings = usable_sessions(request, on_progress)
    people = [_moves(model, session.result.result["records"]) for session in sessions]
    trials = move_trials(model.process, people)
    return calibrate_knowledge(request, tower_subject(model), trials, findings, on_progress)


def tower_subject(model: TowerModel) -> Subject:
    def content(rates: Rates, mixture: LevelMixture) -> JsonObject:
        process = with_rates(model.process, rates)
        problems = [
            Problem(
                id=name,
                first_slip=process.first_slip[item],
                later_slip=process.later_slip[item],
                guess=process.guess[item],
                difficulty=mixture.difficulty[item],
            )
            for item, name in enumerate(model.ids)
        ]
        fitted = {"problems": problems, "prior": prior_parts(mixture)}
        return model.content.model_copy(update=fitted).model_dump(mode="json")

    population = OnDiagram(level_mixture(model.diagram, model.difficulty, model.content.prior))
    rates = rates_of(model.process)
    return Subject("solution_process", model.ids, population, rates, content, _policy)


def _policy(content: JsonObject) -> MixturePolicy:
    return TowerModel(TowerContent.model_validate(content)).policy("default", TowerOptions())


def _moves(
    model: TowerModel, records: list[JsonObject]
) -> Iterator[tuple[Position, Position, Position | None]]:
    for record in map(ProblemRecord.model_validate, records):
        if (start := parse_position(record.id)) in model.process.item:
            for current, after in scored_moves(start, record):
                yield start, current, after
