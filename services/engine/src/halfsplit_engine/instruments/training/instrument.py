"""Training as a plug-in. Its definitions come from assessments, so it has no form to start."""

from collections.abc import Callable, Sequence

import numpy as np

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.definitions import Definition, Setup
from halfsplit_engine.contract.errors import check_choice
from halfsplit_engine.contract.instruments.training import (
    TRAINING,
    TRAINING_VERSION,
    PlanProgress,
    TrainingContent,
    TrainingRecord,
)
from halfsplit_engine.contract.results import Counts
from halfsplit_engine.instruments.matrices.instrument import INSTRUMENT as MATRICES
from halfsplit_engine.instruments.plugin import Findings, Form, Instrument, Run, read_options
from halfsplit_engine.instruments.tower.instrument import INSTRUMENT as TOWER
from halfsplit_engine.instruments.training.loop import TrainingLoop
from halfsplit_engine.instruments.training.matrices import MatricesSubject
from halfsplit_engine.instruments.training.quiz import QuizSubject
from halfsplit_engine.instruments.training.simulated import POPULATIONS, Trainee
from halfsplit_engine.instruments.training.subject import Subject
from halfsplit_engine.instruments.training.tower import TowerSubject

_SUBJECTS: dict[str, Callable[[JsonObject], Subject]] = {
    "tower": TowerSubject,
    "matrices": MatricesSubject,
    "quiz": QuizSubject,
}
_BUILT_IN: dict[str, Instrument] = {"tower": TOWER, "matrices": MATRICES}


class TrainingRun(Run):
    has_tutorial = False

    def __init__(self, subject: Subject, setup: Setup) -> None:
        self._loop = TrainingLoop(subject, read_options(PlanProgress, setup), setup)
        self.stages = [self._loop]

    def findings(self) -> Findings:
        # Counts are of test items, and training has none.
        return Findings(Counts(correct=0, incorrect=0, unanswered=0), self._loop.standing())


class TrainingForm(Form):
    def __init__(self, subject: Subject) -> None:
        self.subject = subject

    def begin(self, setup: Setup) -> TrainingRun:
        return TrainingRun(self.subject, setup)

    def simulate_taker(self, population: str, rng: np.random.Generator) -> Trainee:
        return Trainee(self.subject, population, rng)


class Training(Instrument):
    name = TRAINING
    version = TRAINING_VERSION
    family = "training"
    forms = ()
    policies = ("default",)
    populations = tuple(POPULATIONS)
    record = TrainingRecord

    @property
    def simulated_forms(self) -> Sequence[str]:
        return list(_BUILT_IN)

    def content(self, form: str) -> JsonObject:
        longest = _BUILT_IN[form].forms[-1].name
        return TrainingContent(assessed=_BUILT_IN[form].define(longest)).model_dump(mode="json")

    def compile(self, definition: Definition) -> TrainingForm:
        assessed = TrainingContent.model_validate(definition.content).assessed
        check_choice("instrument", assessed.instrument, _SUBJECTS)
        return TrainingForm(_SUBJECTS[assessed.instrument](assessed.content))


INSTRUMENT = Training()
