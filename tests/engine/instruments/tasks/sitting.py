"""Taking a task through the engine, a step at a time."""

from functools import cache

import numpy as np

from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.service import LoggedStep
from halfsplit_engine.contract.steps import Step
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.instruments.tasks.simulated import TaskTaker
from halfsplit_engine.instruments.tasks.task import BlockKey
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take

TASKS = ("plt", "cpt", "flanker", "sternberg", "sopt", "nback")


@cache
def form_of(name):
    return INSTRUMENTS[name].compile(INSTRUMENTS[name].define("standard"))


class Guesser(TaskTaker):
    """Responds blindly, but at a believable pace and with every key."""

    def choose(self, block, key, demand):
        if self.task.withholding and self.rng.random() < 0.5:
            return None
        return int(self.rng.integers(block.responses))


class Sitting:
    def __init__(self, name, policy="fixed", seed=1, tutorial=False, language="en", **options):
        self.form = form_of(name)
        self.setup = Setup(
            seed=seed, policy=policy, tutorial=tutorial, language=language, options=options
        )
        self.session = Session(self.form, self.setup)
        self.task = self.form.task(self.form.content, language, "default")
        self.log = []

    @property
    def item(self):
        shown = self.session.present()
        return shown and shown.item

    @property
    def key(self):
        return BlockKey.model_validate(self.session.present().secret["key"])

    @property
    def result(self):
        return self.session.run.findings().result

    @property
    def flags(self):
        return {flag.code: flag.severity for flag in self.session.result().flags}

    def send(self, **action):
        step = Step.model_validate({"elapsed_ms": 1000, **action})
        entry = LoggedStep(shown=self.session.present(), step=step, server_ms=0)
        # As it would come back from the database.
        entry = LoggedStep.model_validate_json(entry.model_dump_json())
        outcome = self.session.apply(entry)
        self.log.append(entry)
        return outcome

    def right_responses(self):
        block, key, responses = self.item.block, self.key, []
        for _ in block.trials:
            demand = self.task.demand(block, key, responses)
            responses.append(max(demand.scores or demand.correct))
        return responses[block.answered :]

    def respond(self, responses, ms=500, **observed):
        trials = [
            {"response": each, "response_ms": None if each is None else ms, **observed}
            for each in responses
        ]
        return self.send(trials=trials)

    def every_block(self, responses=None, **observed):
        """Answers each block with `responses(block)`, or else rightly. Returns the blocks."""
        blocks = []
        while self.item and self.item.kind == "block":
            blocks.append(self.item.block)
            self.respond(responses(blocks[-1]) if responses else self.right_responses(), **observed)
        return blocks

    def simulate(self, population="typical", kind=TaskTaker):
        rng = np.random.default_rng([self.setup.seed, 99])
        taker = kind(self.task, self.form.models["default"], population, rng)
        self.log += take(self.session, taker)
        return self

    def levels(self):
        return [record.level for record in self.result.records if record.trial == 1]
