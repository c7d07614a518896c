"""The questions of one session, and its clock."""

import numpy as np

from halfsplit_engine.adaptive import POOL_EXHAUSTED, Assessment
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.items import QuizItem, QuizOutcome
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.contract.instruments.quiz.results import Accuracy, QuestionRecord, QuizResult
from halfsplit_engine.contract.instruments.quiz.rich import Formatted
from halfsplit_engine.contract.results import Counts, Flag
from halfsplit_engine.contract.scores import Measurement
from halfsplit_engine.contract.service import LoggedStep, Shown
from halfsplit_engine.contract.steps import Outcome, Verdict, make_item, make_outcome
from halfsplit_engine.instruments.plugin import Findings, Stage
from halfsplit_engine.instruments.quiz.bank import LEVELS
from halfsplit_engine.instruments.quiz.feedback import feedback
from halfsplit_engine.instruments.quiz.findings import quiz_flags, quiz_result, quiz_score
from halfsplit_engine.instruments.quiz.knowledge_findings import with_knowledge
from halfsplit_engine.instruments.quiz.marking import Mark, category, mark, part_earned
from halfsplit_engine.instruments.quiz.plan import Plan
from halfsplit_engine.instruments.quiz.showing import Layout, shown_fields, was_shown
from halfsplit_engine.irt.estimation import Answer

_LONGEST_FORMATTED = 4000  # characters of JSON, since a result holds every question


def _for_reports(shown: QuizItem) -> Formatted | None:
    if not (shown.rich or shown.picture):
        return None
    formatted = Formatted(text="", picture=shown.picture, rich=shown.rich)
    return formatted if len(formatted.model_dump_json()) <= _LONGEST_FORMATTED else None


class Questions(Stage):
    skip_needs_examiner = True  # or a pupil could answer only what they know

    def __init__(self, plan: Plan, setup: Setup) -> None:
        self._plan, self._bank, self._setup = plan, plan.bank, setup
        self._clock_ms = 0.0
        self._assessment = Assessment(plan.policy(lambda: self._clock_ms), setup.seed)
        self._open: Shown | None = None  # a question that has had a step but no answer
        self._interrupted = False
        self.records: list[QuestionRecord] = []

    def present(self) -> Shown | None:
        if self._open is not None:
            item, secret = self._bank.index[self._open.item.id], self._open.secret
            return self._show(self._bank.question(item), Layout.of(secret), secret["why"])
        seed = self._seed_due()
        if (chosen := self._assessment.choose() if seed is None else seed) is None:
            return None
        question = self._bank.question(chosen)
        rng = np.random.default_rng([self._setup.seed, len(self.records), 1])
        layout = Layout.drawn(question, rng.shuffle)
        why = self._plan.why(self._assessment.belief, chosen) if seed is None else "seed"
        return self._show(question, layout, why)

    def _seed_due(self) -> int | None:
        scored = len(self._assessment.asked)
        for turn, item in self._plan.seeds[len(self.records) - scored :][:1]:
            if turn <= scored and self._ending() is None:
                return item
        return None

    def show_again(self, entry: LoggedStep) -> Shown | None:
        return self.present()

    def judge(self, entry: LoggedStep) -> Outcome:
        if entry.step.actions() == ["check_time"]:
            self._wait(entry)
            return self._outcome("in_progress" if self._open else "unanswered")
        if self._is_past(entry.server_ms - self._bank.rules.grace_ms):
            self._wait(entry)
            return self._outcome("unanswered", QuizOutcome(late=True))
        question, layout = self._asked(entry)[1], Layout.of(entry.shown.secret)
        given = mark(question, layout, entry.step, self._setup.language, self._bank.rules)
        record = self._close(entry, "correct" if given.credit == 1 else "incorrect", given)
        if self._plan.settings.mode == "exam":
            return self._outcome("recorded")
        told = feedback(question, layout.order, given, self._setup.language, record.points)
        return self._outcome(record.verdict, QuizOutcome(feedback=told))

    def skip(self, entry: LoggedStep) -> None:
        if self._is_past(entry.server_ms - self._bank.rules.grace_ms):
            self._wait(entry)
        else:
            self._close(entry, "unanswered", Mark() if entry.step.skip == "unable" else None)

    def interrupt(self, entry: LoggedStep) -> None:
        self._interrupted |= entry.step.stop is None
        self._wait(entry)

    def findings(self, has_ended: bool) -> Findings:
        result, flags, score = self._result(has_ended)
        verdicts: list[str] = [
            it.verdict for it in self.records if self._bank.index[it.id] not in self._bank.seeds
        ]
        counts = Counts(**{verdict: verdicts.count(verdict) for verdict in Counts.model_fields})
        return Findings(counts, result, flags, score)

    def _show(self, question: Question, layout: Layout, why: str) -> Shown:
        limit_ms = self._plan.limit_ms
        content = QuizItem(
            **shown_fields(question, layout),
            topic=question.topic,
            mode=self._plan.settings.mode,
            number=len(self.records) + 1,
            max_length=self._plan.length + len(self._plan.seeds),
            time_left_ms=None if limit_ms is None else limit_ms - self._clock_ms,
        )
        item = make_item(question.id, "test", quiz=content)
        return Shown(item=item, secret=layout.secret | {"why": why})

    def _asked(self, entry: LoggedStep) -> tuple[int, Question]:
        shown, layout = entry.shown.item.body(QuizItem), Layout.of(entry.shown.secret)
        item = self._bank.index.get(entry.shown.item.id)
        if item is not None and was_shown(ours := self._bank.question(item), layout, shown):
            return item, ours
        raise Refused("other_items", f"Question {shown.number} is missing or worded differently.")

    def _is_past(self, server_ms: float) -> bool:
        return self._plan.limit_ms is not None and server_ms >= self._plan.limit_ms

    def _wait(self, entry: LoggedStep) -> None:
        """A step that holds no answer. The question stays open, unless the quiz ends on it."""
        self._clock_ms = max(self._clock_ms, entry.server_ms)
        self._open = entry.shown
        if entry.step.stop is not None or self._is_past(self._clock_ms):
            self._record(entry, "unanswered", Mark(), score=None)

    def _close(
        self,
        entry: LoggedStep,
        verdict: Accuracy,
        given: Mark | None,
    ) -> QuestionRecord:
        """Without a mark, the question is used up but not scored."""
        self._clock_ms = max(self._clock_ms, entry.server_ms)
        (item, question), score = self._asked(entry), None
        part = part_earned(question, given.credit) if given else None
        if is_scored := item not in self._bank.seeds:
            self._assessment.ask(item)
        if is_scored and given is not None:
            top = int(self._plan.scale.scoring.bank.top_score[item])
            score = category(question, given.credit, top)
            self._assessment.observe(Answer(item, score, part if part and top == 1 else 0))
        return self._record(entry, verdict, given or Mark(), score, part)

    def _record(
        self,
        entry: LoggedStep,
        verdict: Accuracy,
        given: Mark,
        score: int | None,
        part: float | None = None,
    ) -> QuestionRecord:
        (item, _), shown = self._asked(entry), entry.shown.item.body(QuizItem)
        level, ability = LEVELS[self._bank.levels[item]], self._assessment.belief
        is_seed = item in self._bank.seeds
        difficulties = (
            self._bank.difficulty if is_seed else self._plan.scale.scoring.bank.difficulty
        )
        record = QuestionRecord(
            id=entry.shown.item.id,
            number=len(self.records) + 1,
            kind=shown.kind,
            text=shown.text,
            topic=shown.topic,
            level=level,
            difficulty=float(difficulties[item]),
            why=entry.shown.secret["why"],
            answer=given.answer,
            chosen=given.chosen,
            verdict=verdict,
            score=score,
            points=self._bank.rules.level_points[level] if verdict == "correct" and score else 0,
            elapsed_ms=entry.step.elapsed_ms,
            interrupted=self._interrupted,
            estimate=ability.estimate,
            standard_error=ability.standard_error,
            credit=part,
            passage=shown.passage.id if shown.passage else None,
            shown=_for_reports(shown),
        )
        self.records.append(record)
        self._open, self._interrupted = None, False
        return record

    def _ending(self) -> str | None:
        asked = self._assessment.asked
        reason = self._assessment.policy.stop(self._assessment.belief, asked)
        return reason or (POOL_EXHAUSTED if self._plan.is_exhausted(asked) else None)

    def _result(self, has_ended: bool = False) -> tuple[QuizResult, list[Flag], Measurement]:
        plan, ending = self._plan, self._ending() or ("rescored" if has_ended else None)
        result = quiz_result(plan, self._assessment.belief, self.records, ending)
        flags = quiz_flags(plan, result)
        if plan.knowledge is None:
            return result, flags, quiz_score(plan, result)
        fewest = min(plan.settings.min_length, plan.length)
        result, more_flags, score = with_knowledge(result, plan.knowledge, fewest, has_ended)
        return result, flags + more_flags, score

    def _outcome(self, verdict: Verdict, detail: QuizOutcome | None = None) -> Outcome:
        detail = detail or QuizOutcome()
        if self._ending() is not None:
            result, *_ = self._result()
            detail = detail.model_copy(update={"summary": result.summary()})
        return make_outcome(verdict, quiz=detail)
