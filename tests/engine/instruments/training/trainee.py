"""Takes training sessions one after another, as a plan does."""

from functools import cache

from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.instruments.training import PlanStanding, TrainingContent
from halfsplit_engine.contract.service import LoggedStep
from halfsplit_engine.contract.steps import make_step
from halfsplit_engine.instruments.registry import INSTRUMENTS, compile_definition
from halfsplit_engine.sessions.session import Session


def training_on(definition):
    return compile_definition(TrainingContent(assessed=definition).definition())


@cache
def built_in(instrument, form):
    return training_on(INSTRUMENTS[instrument].define(form))


class Trainee:
    def __init__(self, form, seed=1, **progress):
        self.form = form
        self.setup = Setup(seed=seed, policy="default", options=progress)
        self.session, self.log = Session(form, self.setup), []
        self.shown = self.session.present()

    @property
    def item(self):
        return self.shown.item

    @property
    def standing(self):
        return PlanStanding(**self.session.result().result)

    def having(self, standing):
        return [item.id for item in self.standing.having(standing)]

    def send(self, **action):
        entry = LoggedStep(shown=self.shown, step=make_step(1000, **action), server_ms=0)
        outcome = self.session.apply(entry)
        self.log.append(LoggedStep.model_validate_json(entry.model_dump_json()))
        self.shown = self.session.present()
        return outcome

    def attempt(self, right=True):
        while True:
            outcome = self.send(**self.form.subject.simulated_answer(self.shown, right))
            if outcome.verdict != "in_progress":
                return outcome

    def ask_for_everything(self):
        """The item at each level of help, up to the worked solution."""
        items = []
        while not self.item.training.worked:
            self.send(hint=True)
            items.append(self.item)
        return items

    def next_session(self):
        return Trainee(self.form, self.setup.seed + 1, **self.standing.progress.model_dump())
