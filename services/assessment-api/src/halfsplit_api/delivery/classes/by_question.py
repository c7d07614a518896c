"""A class's answers to each question, beside its key."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import exp
from statistics import fmean
from typing import NamedTuple

from halfsplit_api.delivery.classes.keyed import Keyed
from halfsplit_api.delivery.classes.result_schemas import ClassQuestion, GivenAnswer, KeyedOption
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.instruments.quiz.keys import in_words, whole_key
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.contract.instruments.quiz.results import QuestionRecord, QuizResult

WRONG_ANSWERS_SHOWN = 5
FEWEST_AGAINST_A_KEY = 3


class Answered(NamedTuple):
    record: QuestionRecord
    otherwise: float  # the pupil's ability by their other answers

    @property
    def words(self) -> tuple[str, ...]:
        record = self.record
        return tuple(sorted(record.answer) if record.kind == "multiple" else record.answer)


def _answered(record: QuestionRecord, result: QuizResult) -> Answered:
    """One Newton step takes this answer out of the estimate."""
    chance = 1 / (1 + exp(record.difficulty - result.estimate))
    surprise = 0 if record.score is None else (record.verdict == "correct") - chance
    return Answered(record, result.estimate - surprise * min(result.standard_error, 1) ** 2)


def likelier_key(answers: Sequence[Answered]) -> list[str] | None:
    """A hard question draws wrong answers too, but from weaker pupils than those who are right."""
    right = [it.otherwise for it in answers if it.record.verdict == "correct"]
    wrong = [it for it in answers if it.record.verdict != "correct"]
    for words, count in Counter(it.words for it in wrong if it.words).most_common(1):
        theirs = fmean(it.otherwise for it in wrong if it.words == words)
        to_beat = max(fmean(it.otherwise for it in answers), fmean(right or [theirs]))
        if count >= max(FEWEST_AGAINST_A_KEY, len(right) + 1) and theirs >= to_beat - 1e-9:
            return list(words)
    return None


def _line(
    question: Question, is_dropped: bool, answers: Sequence[Answered], language: Language
) -> ClassQuestion:
    wrong = Counter(it.words for it in answers if it.record.verdict != "correct")
    return ClassQuestion(
        **{name: getattr(question, name) for name in ("id", "text", "topic", "kind")},
        level=answers[0].record.level if answers else question.level or "medium",
        asked=len(answers),
        right=len(answers) - wrong.total(),
        mean_seconds=fmean([it.record.elapsed_ms for it in answers] or [0]) / 1000,
        wrong_answers=[
            GivenAnswer(answer=list(answer), pupils=count)
            for answer, count in wrong.most_common(WRONG_ANSWERS_SHOWN)
        ],
        key=whole_key(question, language),
        options=[KeyedOption(text=in_words(it), correct=it.correct) for it in question.options],
        dropped=is_dropped,
        likelier_key=None if is_dropped else likelier_key(answers),
    )


def by_question(
    results: Sequence[QuizResult], keyed: Keyed, language: Language
) -> list[ClassQuestion]:
    """A question that was reworded between versions has a line for each wording."""
    answers: dict[tuple[str, str], list[Answered]] = defaultdict(list)
    answers.update({name: [] for name in keyed.for_everyone()})
    for result in results:
        for record in result.records:
            if record.score is not None or (record.dropped and record.verdict != "unanswered"):
                answers[record.id, record.text].append(_answered(record, result))
    lines = [
        _line(*found, given, language)
        for name, given in answers.items()
        if (found := keyed.find(*name))
    ]
    return sorted(lines, key=lambda line: (line.right - line.asked, line.right))
