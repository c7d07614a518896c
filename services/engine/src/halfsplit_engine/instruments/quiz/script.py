"""A quiz's answers so far: marked, scored and recorded."""

from halfsplit_engine.adaptive import POOL_EXHAUSTED, Assessment
from halfsplit_engine.contract.instruments.quiz.items import QuizItem
from halfsplit_engine.contract.instruments.quiz.results import Accuracy, QuestionRecord
from halfsplit_engine.contract.instruments.quiz.rich import Formatted
from halfsplit_engine.contract.results import Counts
from halfsplit_engine.contract.service import LoggedStep
from halfsplit_engine.instruments.plugin import Findings
from halfsplit_engine.instruments.quiz.bank import LEVELS
from halfsplit_engine.instruments.quiz.course import Course
from halfsplit_engine.instruments.quiz.findings import quiz_flags, quiz_result, quiz_score
from halfsplit_engine.instruments.quiz.knowledge_findings import with_knowledge
from halfsplit_engine.instruments.quiz.marking import Mark, category, part_earned
from halfsplit_engine.instruments.quiz.plan import Plan
from halfsplit_engine.irt.estimation import Answer

_LONGEST_FORMATTED = 4000  # characters of JSON, since a result holds every question


def _for_reports(shown: QuizItem) -> Formatted | None:
    if not (shown.rich or shown.picture):
        return None
    formatted = Formatted(text="", picture=shown.picture, rich=shown.rich)
    return formatted if len(formatted.model_dump_json()) <= _LONGEST_FORMATTED else None


class Script:
    """What the pupil has handed over."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._bank = plan, plan.bank
        self.assessment = Assessment(plan.policy(), plan.seed)
        self.records: list[QuestionRecord] = []

    def close(self, entry: LoggedStep, given: Mark | None, interrupted: bool) -> QuestionRecord:
        """Without a mark, the question is used up but not scored."""
        item, score = self._bank.index[entry.shown.item.id], None
        question = self._bank.question(item)
        part = part_earned(question, given.credit) if given else None
        if is_scored := item < len(self._bank):
            self.assessment.ask(item)
        if is_scored and given is not None:
            top = int(self._plan.scale.scoring.bank.top_score[item])
            score = category(question, given.credit, top)
            self.assessment.observe(Answer(item, score, part if part and top == 1 else 0))
        verdict: Accuracy = "correct" if given and given.credit == 1 else "incorrect"
        verdict = "unanswered" if entry.step.skip else verdict
        return self._record(entry, verdict, given or Mark(), interrupted, score, part)

    def leave_open(self, entry: LoggedStep, interrupted: bool) -> None:
        """The quiz ended on this question."""
        self._record(entry, "unanswered", Mark(), interrupted)

    def _record(
        self,
        entry: LoggedStep,
        verdict: Accuracy,
        given: Mark,
        interrupted: bool,
        score: int | None = None,
        part: float | None = None,
    ) -> QuestionRecord:
        item, shown = self._bank.index[entry.shown.item.id], entry.shown.item.body(QuizItem)
        level, ability = LEVELS[self._bank.levels[item]], self.assessment.belief
        on_scale = self._plan.scale.scoring.bank if item < len(self._bank) else self._bank
        record = QuestionRecord(
            id=entry.shown.item.id,
            number=shown.number,
            kind=shown.kind,
            text=shown.text,
            topic=shown.topic,
            level=level,
            difficulty=float(on_scale.difficulty[item]),
            why=entry.shown.secret["why"],
            answer=given.answer,
            chosen=given.chosen,
            verdict=verdict,
            score=score,
            points=self._bank.rules.level_points[level] if verdict == "correct" and score else 0,
            elapsed_ms=entry.step.elapsed_ms,
            interrupted=interrupted,
            estimate=ability.estimate,
            standard_error=ability.standard_error,
            credit=part,
            passage=shown.passage.id if shown.passage else None,
            dropped=item >= self._bank.seeds.stop or None,
            shown=_for_reports(shown),
        )
        self.records.append(record)
        return record

    def own_ending(self) -> str | None:
        """By the policy's rules."""
        asked = self.assessment.asked
        reason = self.assessment.policy.stop(self.assessment.belief, asked)
        return reason or (POOL_EXHAUSTED if self._plan.is_exhausted(asked) else None)

    def findings(self, ending: str | None, is_cut_short: bool, has_ended: bool) -> Findings:
        plan, assessment = self._plan, self.assessment
        course = Course(plan, assessment.belief, assessment.asked, self.records, ending)
        if is_cut_short and plan.is_marked_in_full:
            course = course.marked_in_full()
        result = quiz_result(course)
        flags, score = quiz_flags(course, result), quiz_score(plan, result)
        if plan.knowledge:
            result, more_flags, score = with_knowledge(result, plan.knowledge, course, has_ended)
            flags += more_flags
        verdicts: list[str] = [it.verdict for it in self.records if self._bank.is_scored(it.id)]
        counts = Counts(**{verdict: verdicts.count(verdict) for verdict in Counts.model_fields})
        return Findings(counts, result, flags, score)
