"""Judging one answer against its question's key."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.answers import (
    AcceptedNumber,
    AcceptedText,
    AnswerOption,
    TextGap,
)
from halfsplit_engine.contract.instruments.quiz.items import PartAnswer
from halfsplit_engine.contract.instruments.quiz.keys import in_words
from halfsplit_engine.contract.instruments.quiz.questions import WITH_PARTS, Question
from halfsplit_engine.contract.instruments.quiz.rules import QuizRules
from halfsplit_engine.contract.steps import Step
from halfsplit_engine.instruments.quiz.showing import Layout
from halfsplit_engine.instruments.quiz.typed import comparable, read_number, readings

Key = AnswerOption | AcceptedText | AcceptedNumber


@dataclass(frozen=True)
class Mark:
    credit: Fraction = Fraction(0)  # 1 is right
    answer: list[str] = field(default_factory=list)
    chosen: list[int] = field(default_factory=list)  # in the bank's order
    met: Sequence[Key] = ()  # whose feedback is due
    parts_right: list[bool] | None = None


def mark(
    question: Question, layout: Layout, step: Step, language: Language, rules: QuizRules
) -> Mark:
    if step.actions() == ["dont_know"]:
        return Mark()
    if question.kind in WITH_PARTS:
        return _mark_parts(question, layout, step.answer("parts", list), language, rules)
    if question.options:
        is_multiple = question.kind == "multiple"
        places = step.answer("choices", list) if is_multiple else [step.answer("choice", int)]
        chosen = sorted({_option_at(layout.order, place) for place in places})
        picked = [question.options[option] for option in chosen]
        return Mark(credit_for(question, chosen), [*map(in_words, picked)], chosen, picked)
    if not comparable(text := step.answer("text", str)):
        raise Refused("empty_answer", "Type an answer, or say that you don't know.")
    return _mark_typed(question, text.strip(), language, rules)


def _exact(share: float | None) -> Fraction:
    return Fraction(share or 0).limit_denominator(10_000)


def _earned(option: AnswerOption) -> Fraction:
    return Fraction(1) if option.correct else _exact(option.credit)


def credit_for(question: Question, chosen: Sequence[int]) -> Fraction:
    """Unless options say otherwise, each wrong pick cancels a right one."""
    options = question.options
    if question.kind != "multiple":
        return sum((_earned(options[at]) for at in chosen), Fraction())
    keys = {at for at, option in enumerate(options) if option.correct}
    if keys == set(chosen):
        return Fraction(1)
    usual = Fraction(1, len(keys))
    each = (_exact(options[at].credit) or (usual if at in keys else -usual) for at in chosen)
    return min(max(sum(each, Fraction()), Fraction()), Fraction(99, 100))


def category(question: Question, credit: Fraction, top: int) -> int:
    """Of a model that scores the question from 0 to `top`."""
    if question.kind == "single" and top > 1 and credit < 1:
        return sum(credit >= _exact(step) for step in question.credits)
    return int(credit * top)


def part_earned(question: Question, credit: Fraction) -> float | None:
    """None unless the answer is partly right, and that counts."""
    needs_consent = question.kind == "multiple" or question.kind in WITH_PARTS
    counts = question.partial_credit or not needs_consent
    return float(credit) if counts and 0 < credit < 1 else None


def _option_at(order: Sequence[int], place: int) -> int:
    if place >= len(order):
        detail = f"Options run from 0 to {len(order) - 1}; there is no {place}."
        raise Refused("no_such_option", detail)
    return order[place]


def _mark_typed(keyed: Question | TextGap, text: str, language: Language, rules: QuizRules) -> Mark:
    """The best of the answers that it matches."""
    met: list[AcceptedText | AcceptedNumber]
    if keyed.numbers:
        number = read_number(text, language)
        met = [key for key in keyed.numbers if _accepts(key, number)]
    else:
        strictness = keyed.case_sensitive, rules.powers_count
        typed = readings(text, *strictness)
        met = [key for key in keyed.accepted if _agree(readings(key.text, *strictness), typed)]
    best = sorted(met, key=lambda key: -(key.credit or 1))[:1]
    return Mark(_exact(best[0].credit or 1) if best else Fraction(), [text], met=best)


def _mark_gap(
    gap: TextGap, order: list[int], given: PartAnswer, language: Language, rules: QuizRules
) -> Mark:
    if gap.options and given.choice is not None:
        option = gap.options[_option_at(order, given.choice)]
        return Mark(_earned(option), [option.text], met=[option])
    if not gap.options and given.text and comparable(given.text):
        return _mark_typed(gap, given.text.strip(), language, rules)
    return Mark(answer=["–"])


def _mark_parts(
    question: Question,
    layout: Layout,
    parts: list[PartAnswer],
    language: Language,
    rules: QuizRules,
) -> Mark:
    gaps, options = question.gaps or [], question.options
    is_typed = [not gap.options for gap in gaps] or [False] * len(question.prompts or options)
    if len(parts) != len(is_typed) or any(
        (it.choice if typed else it.text) is not None
        for it, typed in zip(parts, is_typed, strict=True)
    ):
        detail = f"Send {len(is_typed)} parts, with `text` for a typed gap and else `choice`."
        raise Refused("wrong_answer_kind", detail)
    if gaps:
        each = zip(gaps, layout.of_gaps, parts, strict=True)
        marks = [_mark_gap(*it, language, rules) for it in each]
        return _joined(marks, [_exact(gap.weight) for gap in gaps])
    chosen = [None if it.choice is None else _option_at(layout.order, it.choice) for it in parts]
    if not question.prompts and set(chosen) != set(layout.order):
        raise Refused("wrong_answer_kind", "Give each option one place.")
    keys = [it.option for it in question.prompts] if question.prompts else range(len(options))
    marks = []
    for place, (at, key) in enumerate(zip(chosen, keys, strict=True)):
        # Two options that look the same are the same to the pupil.
        is_right = at is not None and options[at] == options[key]
        words = "–" if at is None else in_words(options[at])
        before = f"{in_words(question.prompts[place])} → " if question.prompts else ""
        marks.append(Mark(Fraction(is_right), [before + words]))
    whole = _joined(marks, [Fraction(1)] * len(marks))
    return replace(whole, chosen=[-1 if at is None else at for at in chosen])


def _joined(marks: Sequence[Mark], weights: Sequence[Fraction]) -> Mark:
    earned = sum(
        (it.credit * weight for it, weight in zip(marks, weights, strict=True)), Fraction()
    )
    return Mark(
        earned / sum(weights),
        [words for it in marks for words in it.answer],
        met=[key for it in marks for key in it.met],
        parts_right=[it.credit == 1 for it in marks],
    )


def _agree(key: list[str], typed: list[str]) -> bool:
    return typed[0] in key or key[0] in typed


def _accepts(key: AcceptedNumber, number: Fraction) -> bool:
    """In exact decimals: with floats, 0.4 would miss 0.3 ± 0.1."""
    if key.value is None:
        return Fraction(str(key.low)) <= number <= Fraction(str(key.high))
    return abs(number - Fraction(str(key.value))) <= Fraction(str(key.tolerance))
