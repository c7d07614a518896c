"""Small questionnaires, and a respondent who answers as the test says."""

from halfsplit_engine.contract.instruments.questionnaire.results import QuestionnaireResult
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.instruments.registry import compile_definition
from tests.engine.instruments.quiz.sitting import Sitting


def item(code, kind="rating", values=(0, 1, 2, 3), flagged=None, parameters=None, **asking):
    options = [
        {
            "text": f"Option {at}",
            "value": None if kind == "choice" else it,
            "flagged": at == flagged,
        }
        for at, it in enumerate(values if kind in ("rating", "choice", "checklist") else ())
    ]
    fields = {"id": code, "code": code, "kind": kind, "text": f"About {code}"}
    return fields | {"options": options, "asking": asking, "parameters": parameters}


def compiled(*items, settings=(), **own):
    content = QuizContent(
        questions=items, model="graded", settings=dict(settings, questionnaire=own)
    )
    return compile_definition(content.definition("1"))


def reply(name, given):
    if isinstance(given, dict):
        return {"id": name} | given
    return {"id": name, "choices": given if isinstance(given, list) else [given]}


class Respondent(Sitting):
    def __init__(self, form, policy="fixed", **options):
        super().__init__(form, policy, **options)

    @property
    def page(self):
        shown = self.session.present()
        return shown and shown.item.questionnaire

    @property
    def asked(self):
        return [item.id for item in self.page.items] if self.page else []

    @property
    def result(self):
        return QuestionnaireResult(**self.session.result().result)

    def give(self, then="next", **given):
        self.send(page={"replies": [reply(*each) for each in given.items()], "then": then})
        return self

    def finish(self, given):
        while self.asked:
            self.give(**{name: given[name] for name in self.asked if name in given})
        return self
