"""A knowledge-space quiz's own questions, with clues drawn from their keys."""

from fractions import Fraction
from math import floor, log10
from random import Random
from typing import Any

from halfsplit_engine.contract.base import JsonObject, Language
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.items import QuizItem, QuizOutcome
from halfsplit_engine.contract.instruments.quiz.keys import write_number
from halfsplit_engine.contract.instruments.quiz.questions import WITH_PARTS, Question
from halfsplit_engine.contract.instruments.quiz.rules import QuizRules
from halfsplit_engine.contract.instruments.training import QuizHelp
from halfsplit_engine.contract.service import Shown
from halfsplit_engine.contract.steps import Outcome, Step, make_outcome
from halfsplit_engine.instruments.quiz.bank import QuizBank
from halfsplit_engine.instruments.quiz.feedback import feedback
from halfsplit_engine.instruments.quiz.marking import Mark, mark
from halfsplit_engine.instruments.quiz.showing import Layout, shown_fields
from halfsplit_engine.instruments.quiz.simulated import right_parts
from halfsplit_engine.instruments.training.subject import Exercise, Subject
from halfsplit_engine.kst.structure import State

_EXCERPT = 120
_SHORTEST_HINTED_ANSWER = 3


def _right_text(question: Question) -> str:
    return next(accepted.text for accepted in question.accepted if not accepted.credit)


def _right_number(question: Question) -> float:
    key = next(number for number in question.numbers if not number.credit)
    return next(number for number in (key.value, key.low) if number is not None)


def _bracket(number: float) -> list[float]:
    """Zero and the next power of ten, which tells the sign and the size and no digit."""
    reach = float(f"1e{min(floor(log10(abs(number) or 1)) + 1, 308)}")
    return [-reach if number <= 0 else 0, reach if number >= 0 else 0]


def _clues(question: Question) -> list[dict[str, Any]]:
    """The weakest first. None gives the answer away."""
    about = question.skills or ([question.topic] if question.topic else [])
    clues: list[dict[str, Any]] = [{"about": about}] if about else []
    wrong = sum(not option.correct for option in question.options)
    if question.kind == "multiple" and wrong:
        clues.append({"right_options": len(question.options) - wrong})
    if wrong > 1 and question.kind not in WITH_PARTS:
        clues.append({"options_removed": (wrong + 1) // 2})
    if question.accepted and len(text := _right_text(question).strip()) >= _SHORTEST_HINTED_ANSWER:
        clues.append({"begins_with": text[0]})
    if question.numbers:
        clues.append({"between": _bracket(_right_number(question))})
    return clues


class QuizExercise(Exercise):
    def __init__(
        self, question: Question, layout: Layout, language: Language, rules: QuizRules
    ) -> None:
        self._question, self._language, self._rules = question, language, rules
        self._order, self._of_gaps = layout
        self._clues = _clues(question)
        self._tried: list[int] = []  # wrong options, in the bank's order
        self._remarks: list[str] = []
        self.hint_count = len(self._clues)
        self.secret = layout.secret

    def _earned(self, level: int) -> dict[str, Any]:
        clues = self._clues[:level] if level <= self.hint_count else []
        return {name: value for clue in clues for name, value in clue.items()}

    def _offered(self, level: int) -> list[int]:
        options = self._question.options
        wrong = [at for at in dict.fromkeys(self._tried + self._order) if not options[at].correct]
        removed = wrong[: self._earned(level).get("options_removed", 0)]
        return [at for at in self._order if at not in removed]

    def _layout(self, level: int) -> Layout:
        """Options are taken away only where one is to be chosen."""
        order = self._order if self._question.kind in WITH_PARTS else self._offered(level)
        return Layout(order, self._of_gaps)

    def view(self, level: int) -> QuizItem:
        return QuizItem(
            **shown_fields(self._question, self._layout(level)),
            mode="practice",
            number=1,
            max_length=1,
        )

    def help(self, level: int) -> QuizHelp:
        if level <= self.hint_count:
            return QuizHelp(remarks=self._remarks, **self._earned(level))
        on_keys = Mark(Fraction(1), met=[it for it in self._question.options if it.correct])
        solution = feedback(self._question, self._order, on_keys, self._language)
        return QuizHelp(remarks=self._remarks, solution=solution)

    def answer(self, step: Step, level: int) -> Outcome:
        question, layout = self._question, self._layout(level)
        given = mark(question, layout, step, self._language, self._rules)
        if given.credit == 1:
            told = feedback(question, layout.order, given, self._language)
            return make_outcome("correct", quiz=QuizOutcome(feedback=told))
        chosen = () if question.kind in WITH_PARTS else given.chosen
        wrong = [at for at in chosen if not question.options[at].correct]
        self._tried += wrong
        self._remarks = [remark for at in wrong if (remark := question.options[at].feedback)]
        return Outcome(verdict="incorrect")


class QuizSubject(Subject):
    name = "quiz"
    has_variants = False

    def __init__(self, content: JsonObject) -> None:
        bank = QuizBank(content)
        if bank.knowledge is None:
            raise Refused("not_trainable", "Only a knowledge-space quiz has an outer fringe.")
        self._model = bank.knowledge
        self._index, self._rules = bank.index, bank.rules
        self.ids, self.title = self._model.ids, bank.design.title

    def ready(self, state: State) -> list[int]:
        fringe = self._model.diagram.outer_fringe(state)
        return sorted(fringe, key=lambda item: self._model.difficulty[item])

    def describe(self, item: int) -> dict[str, Any]:
        text = self._model.questions[item].text
        return {"text": text[:_EXCERPT] + "…" * (len(text) > _EXCERPT)}

    def draw(self, item: int, turn: int, seed: str, language: Language) -> QuizExercise:
        question = self._model.questions[item]
        return QuizExercise(
            question, Layout.drawn(question, Random(seed).shuffle), language, self._rules
        )

    def resume(self, shown: Shown, language: Language) -> QuizExercise:
        return QuizExercise(self._question(shown), Layout.of(shown.secret), language, self._rules)

    def simulated_answer(self, shown: Shown, right: bool) -> dict[str, Any]:
        question = self._question(shown)
        if not right:
            return {"dont_know": True}
        if question.kind in WITH_PARTS:
            return {"parts": right_parts(question, Layout.of(shown.secret))}
        if question.accepted:
            return {"text": _right_text(question)}
        if question.numbers:
            return {"text": write_number(_right_number(question), "en")}
        keys = [(it.text, it.picture) for it in question.options if it.correct]
        offered = shown.item.body(QuizItem).options
        places = [at for at, it in enumerate(offered) if (it.text, it.picture) in keys]
        return {"choices": places} if question.kind == "multiple" else {"choice": places[0]}

    def _question(self, shown: Shown) -> Question:
        return self._model.questions[self._index[shown.item.id]]
