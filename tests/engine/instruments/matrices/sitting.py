from functools import cache

from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.service import LoggedStep
from halfsplit_engine.contract.steps import Step
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.sessions.session import Session

MATRICES = INSTRUMENTS["matrices"]


@cache
def compiled(form):
    return MATRICES.compile(MATRICES.define(form))


class Sitting:
    """Takes a matrices session, knowing the keys."""

    def __init__(self, form="4-11", policy="default", tutorial=False, seed=7, **options):
        self.setup = Setup(seed=seed, policy=policy, tutorial=tutorial, options=options)
        self.session = Session(compiled(form), self.setup)
        self.log = []
        self.shown = self.session.present()

    def send(self, elapsed_ms=4000, **action):
        entry = LoggedStep(
            shown=self.shown, step=Step(elapsed_ms=elapsed_ms, **action), server_ms=0
        )
        outcome = self.session.apply(entry)
        self.log.append(entry)
        self.shown = self.session.present()
        return outcome

    def answer(self, right, elapsed_ms=4000):
        wrong = (self.shown.secret["key"] + 1) % len(self.shown.secret["errors"])
        return self.send(elapsed_ms, choice=self.shown.secret["key"] if right else wrong)

    def finish(self, solves):
        while self.shown:
            self.answer(solves(self.shown.item.id))
        return self.session.result()

    @property
    def flags(self):
        return {flag.code for flag in self.session.result().flags}
