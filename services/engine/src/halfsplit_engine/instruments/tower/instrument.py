"""The tower as a plug-in."""

import numpy as np

from halfsplit_engine.adaptive import Assessment
from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.definitions import Definition, FormInfo, Setup
from halfsplit_engine.contract.instruments.tower import ProblemRecord, TowerOptions, TowerResult
from halfsplit_engine.instruments.plugin import Findings, Form, Instrument, Run, read_options
from halfsplit_engine.instruments.stages import PracticeReview, instructions
from halfsplit_engine.instruments.tower.board import problems_within
from halfsplit_engine.instruments.tower.content import TowerContent, default_content, default_rules
from halfsplit_engine.instruments.tower.findings import tower_findings
from halfsplit_engine.instruments.tower.model import TowerModel
from halfsplit_engine.instruments.tower.players import POPULATIONS
from halfsplit_engine.instruments.tower.simulated import TowerTaker
from halfsplit_engine.instruments.tower.stages import Practice, Test
from halfsplit_engine.kst.policies import POLICY_NAMES

_AGES = {"4-8": (4, 8), "9-13": (9, 13), "14+": (14, None)}
_MOST_MOVES = {"4-8": 5, "9-13": 6, "14+": 8}


class TowerRun(Run):
    def __init__(self, model: TowerModel, setup: Setup) -> None:
        options = read_options(TowerOptions, setup)
        assessment = Assessment(model.policy(setup.policy, options), setup.seed)
        practice = Practice(model.content)
        self._review = PracticeReview(practice.solved, model.content.limits.practice_error_share)
        self._test = Test(model, assessment, options.planning)
        tutorial = [instructions(), practice, self._review] if setup.tutorial else []
        self.stages = [*tutorial, self._test]

    def findings(self) -> Findings:
        return tower_findings(self._test, self._review.flags(), self.log_has_ended)

    def size_in_bytes(self) -> int:
        # The test also keeps the belief from before the open problem.
        return super().size_in_bytes() + 2 * self._test.assessment.belief.size_in_bytes


class TowerForm(Form):
    def __init__(self, content: TowerContent) -> None:
        self.model = TowerModel(content)

    def begin(self, setup: Setup) -> TowerRun:
        return TowerRun(self.model, setup)

    def simulate_taker(self, population: str, rng: np.random.Generator) -> TowerTaker:
        return TowerTaker(POPULATIONS[population](self.model, rng), rng)


class Tower(Instrument):
    name = "tower"
    version = "1"
    calibrates_from_files = False
    family = "test"
    forms = tuple(
        FormInfo(
            name=name,
            min_age=youngest,
            max_age=oldest,
            item_count=len(problems_within(_MOST_MOVES[name])),
        )
        for name, (youngest, oldest) in _AGES.items()
    )
    policies = POLICY_NAMES
    populations = tuple(POPULATIONS)
    record = ProblemRecord
    result = TowerResult
    circumstances = ("planning", "stop_probability", "stop_reason", "interval_coverage")
    unexported = ("goal",)

    def content(self, form: str) -> JsonObject:
        return default_content(_MOST_MOVES[form]).model_dump(mode="json")

    def compile(self, definition: Definition) -> TowerForm:
        return TowerForm(TowerContent.model_validate(definition.content))

    def renewed(self, definition: Definition) -> Definition | None:
        content = TowerContent.model_validate(definition.content)
        if content.mixture.graded:
            return None
        content = content.model_copy(update=default_rules(content.goal, content.problems))
        return definition.model_copy(update={"content": content.model_dump(mode="json")})


INSTRUMENT = Tower()
