"""Any of the tasks as a plug-in."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from halfsplit_engine.conditions.policies import POLICY_NAMES, Design
from halfsplit_engine.conditions.selection import Condition, Conditions
from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.definitions import Definition, FormInfo, Setup
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.tasks import TaskOptions, TaskResult, TrialRecord
from halfsplit_engine.instruments.plugin import (
    Findings,
    Form,
    Instrument,
    Run,
    Stage,
    read_options,
)
from halfsplit_engine.instruments.stages import PracticeReview, instructions
from halfsplit_engine.instruments.tasks.blocks import Dealer
from halfsplit_engine.instruments.tasks.content import TaskContent
from halfsplit_engine.instruments.tasks.findings import task_findings
from halfsplit_engine.instruments.tasks.redesign import redesigned
from halfsplit_engine.instruments.tasks.simulated import POPULATIONS, TaskTaker
from halfsplit_engine.instruments.tasks.stages import Practice, Rating, Test
from halfsplit_engine.instruments.tasks.task import Task

_RECORD_BYTES = 2048


class TaskRun(Run):
    def __init__(self, form: "TaskForm", setup: Setup) -> None:
        options = _options(form, setup)
        content = self.content = redesigned(form.task, form.content, options)
        self._setup, self._options = setup, options
        self._model = form.models[options.scoring]
        self._dealer = Dealer(form.task(content, setup.language, options.scoring), setup.seed)
        self._adaptive = content.adaptive_levels + content.harder_levels * options.harder_levels
        self._test = Test(self._dealer, self.design)
        self._rating = Rating()
        plan = [each for each in content.practice if each.level in self._adaptive]
        plan = plan or content.practice[:1]
        practice = Practice(self._dealer, plan)
        self._review = PracticeReview(lambda: practice.solved, content.limits.practice_errors)
        tutorial: list[Stage] = [instructions(), practice, self._review] if setup.tutorial else []
        self.stages = [*tutorial, self._test, *[self._rating] * options.pleasantness]

    def design(self) -> Design:
        task = self._dealer.task
        content = task.content
        levels = sorted({*content.fixed_levels, *self._adaptive})
        blocks = [
            Condition(level, content.length_at(level), task.shares(level))
            for level in map(self._dealer.showable, levels)
        ]
        target = self._options.target_standard_error or content.target_standard_error
        return Design(
            name=self._setup.policy,
            seed=self._setup.seed,
            model=self._model,
            conditions=Conditions(self._model, blocks),
            fixed=[levels.index(level) for level in content.fixed_levels],
            rounds=content.rounds,
            adaptive=[levels.index(level) for level in self._adaptive],
            safeguards=content.safeguards,
            target_standard_error=target,
        )

    def findings(self) -> Findings:
        stop_reason = self._test.stop_reason(self.log_has_ended)
        return task_findings(self._test, stop_reason, self._rating.value, self._review.flags())

    def size_in_bytes(self) -> int:
        beliefs = 2 * self._test.assessment.belief.log_likelihood.nbytes
        return super().size_in_bytes() + beliefs + _RECORD_BYTES * len(self._test.taken)


def _options(form: "TaskForm", setup: Setup) -> TaskOptions:
    """An option that would do nothing is refused, so that nobody believes that it did."""
    options, name = read_options(TaskOptions, setup), form.task.name
    if options.scoring not in form.models:
        raise Refused("bad_option", f"options.scoring: {name} has only the default scoring.")
    if options.harder_levels and not form.content.harder_levels:
        raise Refused("bad_option", f"options.harder_levels: {name} has none.")
    if options.harder_levels and setup.policy == "fixed":
        raise Refused("bad_option", "options.harder_levels: use the policy adaptive or top-up.")
    if options.target_standard_error is not None and setup.policy != "top-up":
        raise Refused("bad_option", "options.target_standard_error: use the policy top-up.")
    return options


class TaskForm(Form):
    def __init__(self, task: type[Task], content: TaskContent) -> None:
        self.task = task
        self.content = content
        self.models = {name: content.model(each) for name, each in content.calibrations.items()}

    def begin(self, setup: Setup) -> TaskRun:
        return TaskRun(self, setup)

    def simulate_taker(self, population: str, rng: np.random.Generator) -> TaskTaker:
        task = self.task(self.content, "en", "default")
        return TaskTaker(task, self.models["default"], population, rng)

    def baselines(self) -> dict[str, Form]:
        """As many trials as the fixed form has, all at the hardest level of the adaptive range."""
        content = self.content
        hardest = min(content.adaptive_levels, key=content.calibrations["default"].ability)
        rounds = round(content.fixed_length() / content.length_at(hardest))
        changed = content.model_copy(update={"fixed_levels": [hardest], "rounds": rounds})
        return {"always-hardest": TaskForm(self.task, changed)}


class TaskInstrument(Instrument):
    version = "1"
    family = "task"
    populations = tuple(POPULATIONS)
    record = TrialRecord
    result = TaskResult
    circumstances = (
        "scoring",
        "default_calibration",
        "scored_trials",
        "stop_reason",
        "target_standard_error",
        "device",
        "pleasantness",
    )
    breakdowns = ("levels",)
    unexported = ("valid", "calibrated_levels")

    def __init__(self, task: type[Task]) -> None:
        self.task = task
        self.name = task.name
        self.policies = sorted(POLICY_NAMES, key=lambda name: name != task.default_policy)
        length = task.defaults.fixed_length()
        self.forms = [FormInfo(name="standard", item_count=length)]

    def content(self, form: str) -> JsonObject:
        return self.task.defaults.model_dump(mode="json")

    def compile(self, definition: Definition) -> TaskForm:
        return TaskForm(self.task, TaskContent.model_validate(definition.content))

    def renewed(self, definition: Definition) -> Definition | None:
        content = TaskContent.model_validate(definition.content)
        if (renewed := content.under_rules_of(self.task.defaults)) == content:
            return None
        return definition.model_copy(update={"content": renewed.model_dump(mode="json")})

    def scored_content(self, definition: Definition) -> JsonObject:
        """Every language's letters and words are scored alike."""
        return {name: value for name, value in definition.content.items() if name != "symbols"}

    def summarise(self, measures: Mapping[str, NDArray[np.float64]]) -> dict[str, float]:
        """Over everyone, also those whose run would be flagged as not valid."""
        errors = measures["estimate"] - measures["ability"]
        return {
            "mean_trials": float(measures["trials"].mean()),
            "mean_standard_error": float(measures["standard_error"].mean()),
            "rmse": float(np.sqrt(np.mean(errors**2))),
            "mean_error": float(errors.mean()),
            "coverage": float(measures["covered"].mean()),
            "share_invalid": float(measures["invalid"].mean()),
        }
