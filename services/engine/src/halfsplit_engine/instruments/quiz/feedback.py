"""What a pupil is told after an answer, in practice mode."""

from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.instruments.quiz.answers import AcceptedNumber, TextGap
from halfsplit_engine.contract.instruments.quiz.items import QuizFeedback
from halfsplit_engine.contract.instruments.quiz.questions import Question, feedback_on
from halfsplit_engine.instruments.quiz.marking import Mark, in_words, part_earned
from halfsplit_engine.instruments.quiz.typed import write_number


def feedback(
    question: Question, order: list[int], given: Mark, language: Language, points: int = 0
) -> QuizFeedback:
    on_the_whole = question.if_right if given.credit == 1 else question.if_wrong
    on_answer = [*filter(None, [*map(feedback_on, given.met), on_the_whole])]
    every = [*on_answer, *filter(None, [feedback_on(question)])]
    return QuizFeedback(
        correct_choices=[at for at, option in enumerate(order) if question.options[option].correct],
        correct_answers=_keys(question, language),
        general=question.feedback,
        on_answer=[remark.text for remark in on_answer if remark.text],
        points=points,
        credit=part_earned(question, given.credit),
        parts_right=given.parts_right,
        formatted=every if any(it.rich or it.picture for it in every) else None,
    )


def _keys(question: Question, language: Language) -> list[str]:
    if question.gaps:
        chosen = ([it.text for it in gap.options if it.correct] for gap in question.gaps)
        typed = (_typed(gap, language) for gap in question.gaps)
        return [" / ".join(one or other) for one, other in zip(chosen, typed, strict=True)]
    if question.prompts:
        return [question.options[prompt.option].text for prompt in question.prompts]
    if question.kind == "ordering":
        return list(map(in_words, question.options))
    return _typed(question, language)


def _typed(keyed: Question | TextGap, language: Language) -> list[str]:
    texts = [key.text for key in keyed.accepted if not key.credit]
    return texts + [_describe(key, language) for key in keyed.numbers if not key.credit]


def _describe(key: AcceptedNumber, language: Language) -> str:
    parts = (key.low, key.high) if key.value is None else (key.value, key.tolerance or None)
    sign = " … " if key.value is None else " ± "
    return sign.join(write_number(part, language) for part in parts if part is not None)
