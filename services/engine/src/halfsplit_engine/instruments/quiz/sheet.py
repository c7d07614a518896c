"""A fixed exam: the same questions for all, which count as they stand when it ends."""

from collections import defaultdict
from typing import NamedTuple

from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.items import QuizItem, Sheet, SheetAnswer, SheetMove
from halfsplit_engine.contract.service import LoggedStep, Shown
from halfsplit_engine.contract.steps import Outcome, Step, make_step
from halfsplit_engine.instruments.plugin import Findings
from halfsplit_engine.instruments.quiz.marking import Mark, mark
from halfsplit_engine.instruments.quiz.plan import Plan
from halfsplit_engine.instruments.quiz.script import Script
from halfsplit_engine.instruments.quiz.stage import Questions


class _Written(NamedTuple):
    entry: LoggedStep
    answer: SheetAnswer
    mark: Mark


class SheetQuestions(Questions):
    def __init__(self, plan: Plan, setup: Setup) -> None:
        super().__init__(plan, setup)
        self._number, self._is_handed_in = 1, False
        # By the question's id, since a dropped question changes the others' places.
        self._written: dict[str, _Written] = {}
        self._spent_ms: dict[str, float] = defaultdict(float)
        self._interrupted: set[str] = set()

    def present(self) -> Shown | None:
        if self._ending():
            return None
        item = min(self._number, len(self._bank)) - 1
        question = self._bank.question(item)
        written = self._written.get(question.id)
        answered = [name in self._written for name in self._bank.index][: len(self._bank)]
        sheet = Sheet(answered=answered, given=written.answer if written else None)
        return self._show(question, self._drawn(question, item), "on_paper", item + 1, sheet)

    def _take(self, entry: LoggedStep) -> Outcome:
        shown, step = entry.shown.item.body(QuizItem), entry.step
        if step.actions() != ["sheet"]:
            self._write(entry, step)
            self._number = min(shown.number + 1, shown.max_length)
        else:
            move = step.answer("sheet", SheetMove)
            if move.go_to and move.go_to > shown.max_length:
                raise Refused("no_such_question", f"The exam has {shown.max_length} questions.")
            if move.answer and (fields := move.answer.model_dump()):
                self._write(entry, make_step(step.elapsed_ms, **fields))
            elif move.answer:
                self._written.pop(entry.shown.item.id, None)
            self._number, self._is_handed_in = move.go_to or shown.number, move.hand_in
        self._spent_ms[entry.shown.item.id] += step.elapsed_ms
        return self._outcome("recorded")

    def _write(self, entry: LoggedStep, step: Step) -> None:
        given = mark(*self._asked(entry), step, self._setup.language, self._bank.rules)
        answer = SheetAnswer(**step.model_dump(include=set(SheetAnswer.model_fields)))
        self._written[entry.shown.item.id] = _Written(entry, answer, given)

    def _wait(self, entry: LoggedStep) -> None:
        if entry.step.event is not None:
            self._interrupted.add(entry.shown.item.id)

    def _ending(self) -> str | None:
        return "handed_in" if self._is_handed_in else "time" if self._clock.is_up else None

    def findings(self, has_ended: bool) -> Findings:
        script, ending = Script(self._plan), self._ending()
        in_order = sorted(self._written.values(), key=lambda it: _number_of(it.entry))
        for entry, _, given in in_order:
            name = entry.shown.item.id
            over_all_visits = entry.step.model_copy(update={"elapsed_ms": self._spent_ms[name]})
            entry = entry.model_copy(update={"step": over_all_visits})
            script.close(entry, given, name in self._interrupted)
        return script.findings(ending, bool(ending) or self._was_stopped, has_ended)

    def size_in_bytes(self) -> int:
        shown = (written.entry.shown.item.body(QuizItem) for written in self._written.values())
        return sum(8192 + 2 * len(each.text) + 8 * each.max_length for each in shown)


def _number_of(entry: LoggedStep) -> int:
    return entry.shown.item.body(QuizItem).number
