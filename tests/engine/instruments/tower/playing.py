from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.service import LoggedStep
from halfsplit_engine.contract.steps import Step
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.instruments.tower import board
from halfsplit_engine.sessions.session import Session

TOWER = INSTRUMENTS["tower"]
FORMS = {form.name: TOWER.compile(TOWER.define(form.name)) for form in TOWER.forms}


class Player:
    """Takes a tower session move by move."""

    def __init__(self, form="4-8", policy="fixed", tutorial=False, **options):
        setup = Setup(seed=7, policy=policy, tutorial=tutorial, options=options)
        self.session = Session(FORMS[form], setup)

    @property
    def item(self):
        shown = self.session.present()
        return shown and shown.item

    def send(self, elapsed_ms=2000, **action):
        step = Step(elapsed_ms=elapsed_ms, **action)
        return self.session.apply(LoggedStep(shown=self.session.present(), step=step, server_ms=0))

    def move(self, from_peg, to_peg, elapsed_ms=2000, **more):
        return self.send(elapsed_ms, move={"from_peg": from_peg, "to_peg": to_peg, **more})

    def make_move(self, optimal, elapsed_ms=2000):
        """Takes an optimal move, if there is no other kind."""
        tower = self.item.tower
        space, legal = board.goal_space(tuple(tower.goal)), board.legal_moves(tuple(tower.current))
        pick = min if optimal else max
        return self.move(*pick(legal, key=lambda move: space.distance[legal[move]]), elapsed_ms)

    def finish_problem(self, solve, elapsed_ms=2000):
        while (outcome := self.make_move(solve, elapsed_ms)).verdict == "in_progress":
            pass
        return outcome

    def solve(self, problems):
        for _ in range(problems):
            self.finish_problem(solve=True)

    def finish_test(self, solve):
        while self.item:
            self.finish_problem(solve)
        return self.session.result()

    @property
    def result(self):
        return self.session.result().result

    @property
    def flags(self):
        return {flag.code: flag for flag in self.session.result().flags}
