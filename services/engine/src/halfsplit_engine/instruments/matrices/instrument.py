"""The matrices test as a plug-in."""

from collections.abc import Mapping

import numpy as np

from halfsplit_engine.adaptive import Assessment
from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.definitions import Definition, FormInfo, Setup
from halfsplit_engine.contract.instruments.matrices import (
    MatricesOptions,
    MatricesResult,
    MatrixRecord,
)
from halfsplit_engine.instruments.matrices.content import (
    TYPICAL_LEVEL,
    MatricesContent,
    default_content,
    default_rules,
)
from halfsplit_engine.instruments.matrices.findings import matrices_findings
from halfsplit_engine.instruments.matrices.model import MatricesModel
from halfsplit_engine.instruments.matrices.simulated import MatricesTaker
from halfsplit_engine.instruments.matrices.solvers import POPULATIONS
from halfsplit_engine.instruments.matrices.stages import PRACTICE_DRAWINGS, Practice, Test
from halfsplit_engine.instruments.matrices.templates import FORMS
from halfsplit_engine.instruments.plugin import Findings, Form, Instrument, Run, read_options
from halfsplit_engine.instruments.stages import PracticeReview, instructions, instructions_again
from halfsplit_engine.kst.policies import POLICY_NAMES
from halfsplit_engine.kst.structure import Floats

_AGES = {"4-11": (4, 11), "12+": (12, None)}
_BYTES_PER_DRAWN_ITEM = 32 * 1024


class MatricesRun(Run):
    def __init__(self, model: MatricesModel, setup: Setup) -> None:
        policy = model.policy(setup.policy, read_options(MatricesOptions, setup))
        drawing = setup.seed % PRACTICE_DRAWINGS if setup.shares_practice else setup.seed
        first = Practice(model.content.practice, f"{drawing}/practice")
        again = first.failed_a_single_figure
        self._second = Practice(model.content.practice, f"{drawing}/practice again", again)
        self._review = PracticeReview(
            lambda: self._second.solved() or first.solved(),
            model.content.limits.practice_error_share,
        )
        self._test = Test(model, Assessment(policy, setup.seed))
        tutorial = [instructions(), first, instructions_again(again), self._second, self._review]
        self.stages = [*(tutorial if setup.tutorial else []), self._test]

    def findings(self) -> Findings:
        repeated = bool(self._second.attempts)
        return matrices_findings(self._test, self._review.flags(), repeated, self.log_has_ended)

    def size_in_bytes(self) -> int:
        drawings = _BYTES_PER_DRAWN_ITEM * len(self._test.attempts)
        return super().size_in_bytes() + self._test.assessment.belief.size_in_bytes + drawings


class MatricesForm(Form):
    def __init__(self, name: str, content: MatricesContent) -> None:
        self.name = name
        self.model = MatricesModel(content)

    def begin(self, setup: Setup) -> MatricesRun:
        return MatricesRun(self.model, setup)

    def simulate_taker(self, population: str, rng: np.random.Generator) -> MatricesTaker:
        solver = POPULATIONS[population](self.model, TYPICAL_LEVEL[self.name], rng)
        return MatricesTaker(self.model.ids, solver, rng)


class Matrices(Instrument):
    name = "matrices"
    version = "1"
    family = "test"
    forms = tuple(
        FormInfo(name=name, min_age=youngest, max_age=oldest, item_count=len(FORMS[name]))
        for name, (youngest, oldest) in _AGES.items()
    )
    policies = POLICY_NAMES
    populations = tuple(POPULATIONS)
    record = MatrixRecord
    result = MatricesResult
    circumstances = ("stop_probability", "stop_reason", "interval_coverage", "practice_repeated")

    def content(self, form: str) -> JsonObject:
        return default_content(form).model_dump(mode="json")

    def compile(self, definition: Definition) -> MatricesForm:
        return MatricesForm(definition.form, MatricesContent.model_validate(definition.content))

    def renewed(self, definition: Definition) -> Definition | None:
        content = MatricesContent.model_validate(definition.content)
        if content.mixture.graded:
            return None
        content = content.model_copy(update=default_rules(definition.form, content.items))
        return definition.model_copy(update={"content": content.model_dump(mode="json")})

    def summarise(self, measures: Mapping[str, Floats]) -> dict[str, float]:
        others = dict(measures)
        counts = np.array([others.pop("mastered"), others.pop("truly_mastered")])
        row = super().summarise(others)
        # People who are all alike, or one person, give no correlation.
        correlation = np.corrcoef(counts)[0, 1] if counts.std(axis=1).all() else 0.0
        return row | {"correlation": float(correlation)}


INSTRUMENT = Matrices()
