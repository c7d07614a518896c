"""Judging one answer against its question's key."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.items import QuizFeedback
from halfsplit_engine.contract.instruments.quiz.questions import AcceptedNumber, Question
from halfsplit_engine.contract.instruments.quiz.rules import QuizRules
from halfsplit_engine.contract.steps import Step
from halfsplit_engine.instruments.quiz.typed import comparable, read_number, readings, write_number


@dataclass(frozen=True)
class Mark:
    credit: Fraction = Fraction(0)  # 1 is right
    answer: list[str] = field(default_factory=list)
    chosen: list[int] = field(default_factory=list)  # in the bank's order
    remarks: list[str | None] = field(default_factory=list)


def mark(
    question: Question, order: Sequence[int], step: Step, language: Language, rules: QuizRules
) -> Mark:
    """`order` gives, for each place on the screen, the bank's option that was shown there."""
    if step.actions() == ["dont_know"]:
        return Mark()
    if question.options:
        is_multiple = question.kind == "multiple"
        places = step.answer("choices", list) if is_multiple else [step.answer("choice", int)]
        return _mark_choice(question, order, places)
    text = step.answer("text", str).strip()
    if not comparable(text):
        raise Refused("empty_answer", "Type an answer, or say that you don't know.")
    if question.kind == "numerical":
        number = read_number(text, language)
        remarks = [key.feedback for key in question.numbers if _accepts(key, number)]
    else:
        strictness = question.case_sensitive, rules.powers_count
        typed = readings(text, *strictness)
        remarks = [
            key.feedback
            for key in question.accepted
            if _agree(readings(key.text, *strictness), typed)
        ]
    return Mark(Fraction(bool(remarks)), [text], remarks=remarks[:1])


def feedback(
    question: Question, order: Sequence[int], given: Mark, points: int, language: Language
) -> QuizFeedback:
    return QuizFeedback(
        correct_choices=[at for at, option in enumerate(order) if question.options[option].correct],
        correct_answers=[key.text for key in question.accepted]
        + [_describe(key, language) for key in question.numbers],
        general=question.feedback,
        on_answer=[remark for remark in given.remarks if remark],
        points=points,
    )


def credit_for(question: Question, chosen: Sequence[int]) -> Fraction:
    """Each wrong pick cancels a right one, so ticking everything earns no more than it knows."""
    keys = [option.correct for option in question.options]
    if question.kind == "multiple":
        return Fraction(max(sum(1 if keys[option] else -1 for option in chosen), 0), sum(keys))
    top = question.top_score
    return Fraction(sum(top if keys[at] else question.options[at].score or 0 for at in chosen), top)


def _mark_choice(question: Question, order: Sequence[int], places: list[int]) -> Mark:
    if max(places) >= len(order):
        raise Refused(
            "no_such_option", f"Options run from 0 to {len(order) - 1}; there is no {max(places)}."
        )
    chosen = sorted({order[place] for place in places})
    picked = [question.options[option] for option in chosen]
    texts = [option.text or (option.picture.alt if option.picture else "") for option in picked]
    return Mark(credit_for(question, chosen), texts, chosen, [o.feedback for o in picked])


def _agree(key: list[str], typed: list[str]) -> bool:
    return typed[0] in key or key[0] in typed


def _accepts(key: AcceptedNumber, number: Fraction) -> bool:
    """In exact decimals: with floats, 0.4 would miss 0.3 ± 0.1."""
    if key.value is None:
        return Fraction(str(key.low)) <= number <= Fraction(str(key.high))
    return abs(number - Fraction(str(key.value))) <= Fraction(str(key.tolerance))


def _describe(key: AcceptedNumber, language: Language) -> str:
    parts = (key.low, key.high) if key.value is None else (key.value, key.tolerance or None)
    sign = " … " if key.value is None else " ± "
    return sign.join(write_number(part, language) for part in parts if part is not None)
