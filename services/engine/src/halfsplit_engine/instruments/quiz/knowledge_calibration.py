"""Recalibrating a quiz that is given as a knowledge space. Its structure stays as it is."""

import numpy as np

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.calibration import CalibrationRequest, CalibrationResult
from halfsplit_engine.contract.instruments.quiz.knowledge import (
    FittedQuestion,
    KnowledgeCalibration,
)
from halfsplit_engine.instruments.plugin import OnProgress
from halfsplit_engine.instruments.quiz.bank import QuizBank
from halfsplit_engine.instruments.quiz.knowledge import KnowledgeModel
from halfsplit_engine.instruments.quiz.past_answers import past_answers
from halfsplit_engine.instruments.shared.knowledge_calibration import Subject, calibrate_knowledge
from halfsplit_engine.instruments.shared.mixtures import level_mixture, prior_parts
from halfsplit_engine.kst.fitting.em import Rates, Trials
from halfsplit_engine.kst.fitting.levels import LevelMixture, OnDiagram

_LABEL_LENGTH = 120


def calibrate_knowledge_quiz(
    request: CalibrationRequest, on_progress: OnProgress
) -> CalibrationResult:
    current = request.definition.content
    model = _model(current)
    top_scores = {question["id"]: 1 for question in current["questions"]}
    answers, findings = past_answers(request, top_scores, on_progress)
    index = {name: item for item, name in enumerate(model.ids)}
    item = np.array([index.get(name, -1) for name in answers.item_ids])[answers.item]
    person, correct, item = (
        answers.person[item >= 0],
        answers.score[item >= 0] == 1,
        item[item >= 0],
    )
    trials = Trials(person, item, item, item, correct, np.ones(answers.people))
    # A question that nobody has answered keeps its defaults, so no report calls it calibrated.
    fitted = np.union1d(item, np.flatnonzero(model.calibrated)).tolist()

    def content(rates: Rates, mixture: LevelMixture) -> JsonObject:
        questions = {
            model.ids[at]: FittedQuestion(
                slip=rates.slip[at], guess=rates.guess[at], difficulty=mixture.difficulty[at]
            )
            for at in fitted
        }
        knowledge = KnowledgeCalibration(questions=questions, prior=prior_parts(mixture))
        return current | {"knowledge": knowledge.model_dump(mode="json")}

    subject = Subject(
        method="blim",
        ids=model.ids,
        population=OnDiagram(level_mixture(model.diagram, model.difficulty, model.prior_parts)),
        rates=Rates(model.rates.slip, model.rates.guess),
        content=content,
        policy=lambda changed: _model(changed).policy,
        labels={question.id: question.text[:_LABEL_LENGTH] for question in model.questions},
    )
    return calibrate_knowledge(request, subject, trials, findings, on_progress)


def _model(content: JsonObject) -> KnowledgeModel:
    model = QuizBank(content).knowledge
    assert model is not None
    return model
