"""Recalibrating a quiz that is given as a knowledge space. Its structure stays as it is."""

from collections.abc import Collection
from functools import partial

import numpy as np

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.calibration import CalibrationRequest, CalibrationResult
from halfsplit_engine.contract.excerpts import excerpt
from halfsplit_engine.contract.instruments.quiz.bank import QuizSettings
from halfsplit_engine.contract.instruments.quiz.knowledge import (
    FittedQuestion,
    KnowledgeCalibration,
)
from halfsplit_engine.contract.knowledge import KnowledgeMixture
from halfsplit_engine.instruments.plugin import OnProgress
from halfsplit_engine.instruments.quiz.bank import QuizBank
from halfsplit_engine.instruments.quiz.past_answers import past_answers
from halfsplit_engine.instruments.shared.knowledge_calibration import Subject, calibrate_knowledge
from halfsplit_engine.instruments.shared.mixtures import level_mixture, prior_parts
from halfsplit_engine.kst.fitting.em import Rates
from halfsplit_engine.kst.fitting.levels import LevelMixture, population_of
from halfsplit_engine.kst.fitting.mixture import MixtureModel
from halfsplit_engine.kst.fitting.sample import Sample
from halfsplit_engine.kst.policies import of_length

_LABEL_LENGTH = 120


def calibrate_knowledge_quiz(
    request: CalibrationRequest, on_progress: OnProgress
) -> CalibrationResult:
    current = request.definition.content
    ids = quiz_subject(current).model.ids
    top_scores = {question["id"]: 1 for question in current["questions"]}
    answers, findings = past_answers(request, top_scores, on_progress)
    index = {name: item for item, name in enumerate(ids)}
    item = np.array([index.get(name, -1) for name in answers.item_ids])[answers.item]
    kept = item >= 0
    sample = Sample.of_answers(
        answers.people, len(ids), answers.person[kept], item[kept], answers.score[kept] == 1
    )
    subject_of = partial(quiz_subject, answered=set(answers.item_ids))
    return calibrate_knowledge(request, subject_of, sample, findings, on_progress)


def quiz_subject(stored: JsonObject, answered: Collection[str] = ()) -> Subject:
    """A question that was never `answered` keeps its defaults, so no report calls it calibrated."""
    model = QuizBank(stored).knowledge
    assert model is not None
    ids = model.ids

    def content(rates: Rates, states: LevelMixture, mixture: KnowledgeMixture) -> JsonObject:
        questions = {
            name: FittedQuestion(
                slip=rates.slip[at], guess=rates.guess[at], difficulty=states.difficulty[at]
            )
            for at, name in enumerate(ids)
            if name in answered or model.calibrated[at]
        }
        items = {name: mixture.items[name] for name in questions}
        knowledge = KnowledgeCalibration(
            questions=questions,
            prior=prior_parts(states),
            mixture=mixture.model_copy(update={"items": items}),
        )
        return stored | {"knowledge": knowledge.model_dump(mode="json")}

    population = population_of(level_mixture(model.diagram, model.difficulty, model.prior_parts))
    rates = Rates(model.rates.slip, model.rates.guess)
    settings = QuizSettings.model_validate(stored["settings"])
    fewest = min(settings.min_length, settings.max_length)
    return Subject(
        method="blim",
        model=MixtureModel(ids, population, rates, model.mixture),
        policy=of_length(model.policy, fewest, settings.max_length),
        content=content,
        labels={each.id: excerpt(each.text, _LABEL_LENGTH) for each in model.questions},
    )
