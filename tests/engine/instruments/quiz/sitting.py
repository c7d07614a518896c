"""Small banks, and a pupil who answers as the test says."""

from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.contract.instruments.quiz.results import QuizResult
from halfsplit_engine.contract.service import LoggedStep
from halfsplit_engine.contract.steps import make_step
from halfsplit_engine.instruments.registry import compile_definition
from halfsplit_engine.sessions.session import Session


def single(number, **fields):
    options = [{"text": "right", "correct": True, "feedback": "Well done"}]
    options += [{"text": f"wrong {n}", "feedback": f"Not {n}"} for n in range(3)]
    question = {"id": f"q{number}", "kind": "single", "text": f"Question {number}"}
    return question | {"options": options, "feedback": "Because"} | fields


def tagged(size=54):
    levels = ("low", "medium", "high")
    return [single(n, level=levels[n % 3], topic=f"Topic {n // 3 % 3}") for n in range(size)]


def compiled(questions=None, model="rasch", network=None, **settings):
    content = QuizContent(
        questions=questions or tagged(), model=model, network=network, settings=settings
    )
    return compile_definition(content.definition("1"))


class Sitting:
    def __init__(self, form, policy="default", seed=1, language="en", **options):
        self.form = form
        self.setup = Setup(seed=seed, policy=policy, language=language, options=options)
        self.session, self.log = Session(form, self.setup), []

    @property
    def item(self):
        shown = self.session.present()
        return shown and shown.item.quiz

    @property
    def result(self):
        return QuizResult(**self.session.result().result)

    @property
    def flags(self):
        return {flag.code for flag in self.session.result().flags}

    def send(self, at=0, elapsed_ms=4000, **action):
        step = make_step(elapsed_ms, **action)
        entry = LoggedStep(shown=self.session.present(), step=step, server_ms=at)
        outcome = self.session.apply(entry)
        self.log.append(entry)
        return outcome

    def answer(self, right=True, **timing):
        texts = [option.text for option in self.item.options]
        return self.send(choice=texts.index("right" if right else "wrong 0"), **timing)

    def finish(self, knows=lambda item: item.number % 2):
        while self.item:
            outcome = self.answer(knows(self.item))
        return outcome
