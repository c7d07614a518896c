"""The questions of one session, against its clock."""

from abc import abstractmethod

import numpy as np

from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.items import QuizItem, QuizOutcome, Sheet
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.contract.instruments.quiz.results import QuizResult
from halfsplit_engine.contract.service import LoggedStep, Shown
from halfsplit_engine.contract.steps import Outcome, Verdict, make_item, make_outcome
from halfsplit_engine.instruments.plugin import Findings, Stage
from halfsplit_engine.instruments.quiz.clock import Clock
from halfsplit_engine.instruments.quiz.feedback import feedback
from halfsplit_engine.instruments.quiz.marking import Mark, mark
from halfsplit_engine.instruments.quiz.plan import Plan
from halfsplit_engine.instruments.quiz.script import Script
from halfsplit_engine.instruments.quiz.showing import Layout, as_shown, shown_fields


class Questions(Stage):
    """What an adaptive quiz and a fixed exam share."""

    skip_needs_examiner = True  # or a pupil could answer only what they know

    def __init__(self, plan: Plan, setup: Setup) -> None:
        self._plan, self._bank, self._setup = plan, plan.bank, setup
        self._clock = Clock(plan.settings.time_limit_seconds, plan.bank.rules.grace_ms)
        self._was_stopped = False

    @abstractmethod
    def findings(self, has_ended: bool) -> Findings: ...

    @abstractmethod
    def size_in_bytes(self) -> int:
        """Of the answers so far."""

    @abstractmethod
    def _take(self, entry: LoggedStep) -> Outcome:
        """A step of the pupil's that came in time."""

    @abstractmethod
    def _wait(self, entry: LoggedStep) -> None:
        """A step that holds no answer. The question stays open, unless the quiz ends on it."""

    @abstractmethod
    def _ending(self) -> str | None: ...

    def show_again(self, entry: LoggedStep) -> Shown | None:
        return self.present()

    def judge(self, entry: LoggedStep) -> Outcome:
        self._clock.note(entry)
        if entry.step.actions() == ["check_time"]:
            self._wait(entry)
            return self._outcome("unanswered" if self._clock.is_up else "in_progress")
        if self._clock.is_too_late:
            self._wait(entry)
            return self._outcome("unanswered", QuizOutcome(late=True))
        return self._take(entry)

    def interrupt(self, entry: LoggedStep) -> None:
        self._clock.note(entry)
        self._was_stopped = entry.step.stop is not None
        self._wait(entry)

    def interrupt_between_items(self, entry: LoggedStep) -> None:
        self._clock.note(entry)
        self._was_stopped = entry.step.stop is not None

    def _drawn(self, question: Question, turn: int) -> Layout:
        return Layout.drawn(question, np.random.default_rng([self._setup.seed, turn, 1]).shuffle)

    def _show(
        self, question: Question, layout: Layout, why: str, number: int, sheet: Sheet | None = None
    ) -> Shown:
        content = QuizItem(
            **shown_fields(question, layout),
            topic=question.topic,
            mode=self._plan.settings.mode,
            number=number,
            max_length=self._plan.length + len(self._plan.seeds),
            time_left_ms=self._clock.countdown_ms,
            sheet=sheet,
        )
        item = make_item(question.id, "test", quiz=content)
        return Shown(item=item, secret=layout.secret | {"why": why})

    def _asked(self, entry: LoggedStep) -> tuple[Question, Layout]:
        shown = entry.shown.item.body(QuizItem)
        if (item := self._bank.index.get(entry.shown.item.id)) is not None:
            question = self._bank.question(item)
            if layout := as_shown(question, Layout.of(entry.shown.secret), shown):
                return question, layout
        raise Refused("other_items", f"Question {shown.number} is missing or worded differently.")

    def _outcome(self, verdict: Verdict, detail: QuizOutcome | None = None) -> Outcome:
        detail = detail or QuizOutcome()
        if self._ending() is not None:
            result = self.findings(has_ended=False).result
            assert isinstance(result, QuizResult)
            detail = detail.model_copy(update={"summary": result.summary()})
        return make_outcome(verdict, quiz=detail)


class AdaptiveQuestions(Questions):
    def __init__(self, plan: Plan, setup: Setup) -> None:
        super().__init__(plan, setup)
        self._script = Script(plan)
        self._open: Shown | None = None  # a question that has had a step but no answer
        self._interrupted = False

    def present(self) -> Shown | None:
        assessment, turn = self._script.assessment, len(self._script.records)
        if self._clock.is_up:
            return None
        if self._open is not None:
            item, secret = self._bank.index[self._open.item.id], self._open.secret
            return self._show(self._bank.question(item), Layout.of(secret), secret["why"], turn + 1)
        seed = self._seed_due()
        if (chosen := assessment.choose() if seed is None else seed) is None:
            return None
        question = self._bank.question(chosen)
        why = self._plan.why(assessment.belief, chosen) if seed is None else "seed"
        return self._show(question, self._drawn(question, turn), why, turn + 1)

    def _seed_due(self) -> int | None:
        scored = len(self._script.assessment.asked)
        for turn, item in self._plan.seeds[len(self._script.records) - scored :][:1]:
            if turn <= scored and self._ending() is None:
                return item
        return None

    def _take(self, entry: LoggedStep) -> Outcome:
        (question, layout), language = self._asked(entry), self._setup.language
        given = mark(question, layout, entry.step, language, self._bank.rules)
        record = self._script.close(entry, given, self._interrupted)
        self._open, self._interrupted = None, False
        if self._plan.settings.mode == "exam":
            return self._outcome("recorded")
        told = feedback(question, layout.order, given, language, record.points)
        return self._outcome(record.verdict, QuizOutcome(feedback=told))

    def skip(self, entry: LoggedStep) -> None:
        self._clock.note(entry)
        if self._clock.is_too_late:
            self._wait(entry)
            return
        self._asked(entry)
        given = Mark() if entry.step.skip == "unable" else None
        self._script.close(entry, given, self._interrupted)
        self._open, self._interrupted = None, False

    def _wait(self, entry: LoggedStep) -> None:
        self._open = entry.shown
        self._interrupted |= entry.step.event is not None
        if self._was_stopped or self._clock.is_up:
            self._asked(entry)
            self._script.leave_open(entry, self._interrupted)

    def _ending(self) -> str | None:
        return self._script.own_ending() or ("time" if self._clock.is_up else None)

    def findings(self, has_ended: bool) -> Findings:
        ending = self._ending()
        is_cut_short = ending == "time" or (self._was_stopped and ending is None)
        if has_ended and not is_cut_short:
            ending = ending or "rescored"
        return self._script.findings(ending, is_cut_short, has_ended)

    def size_in_bytes(self) -> int:
        return sum(2048 + 2 * len(record.text) for record in self._script.records)
