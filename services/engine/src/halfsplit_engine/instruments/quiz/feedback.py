"""What a pupil is told after an answer, in practice mode."""

from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.instruments.quiz.items import QuizFeedback
from halfsplit_engine.contract.instruments.quiz.keys import key_beside
from halfsplit_engine.contract.instruments.quiz.questions import Question, feedback_on
from halfsplit_engine.instruments.quiz.marking import Mark, part_earned


def feedback(
    question: Question, order: list[int], given: Mark, language: Language, points: int = 0
) -> QuizFeedback:
    on_the_whole = question.if_right if given.credit == 1 else question.if_wrong
    on_answer = [*filter(None, [*map(feedback_on, given.met), on_the_whole])]
    every = [*on_answer, *filter(None, [feedback_on(question)])]
    return QuizFeedback(
        correct_choices=[at for at, option in enumerate(order) if question.options[option].correct],
        correct_answers=key_beside(question, language),
        general=question.feedback,
        on_answer=[remark.text for remark in on_answer if remark.text],
        points=points,
        credit=part_earned(question, given.credit),
        parts_right=given.parts_right,
        formatted=every if any(it.rich or it.picture for it in every) else None,
    )
