"""A question's key in words."""

from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.instruments.quiz.answers import AcceptedNumber, AnswerOption, TextGap
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.contract.instruments.quiz.rich import Formatted


def in_words(shown: AnswerOption | Formatted) -> str:
    return shown.text or (shown.picture.alt if shown.picture else "")


def write_number(value: float, language: Language) -> str:
    written = f"{value:.15g}"
    return written if language == "en" else written.replace(".", ",")


def key_beside(question: Question, language: Language) -> list[str]:
    """For someone who sees the question with its right options marked: what else they need."""
    if question.gaps:
        chosen = ([it.text for it in gap.options if it.correct] for gap in question.gaps)
        typed = (_typed(gap, language) for gap in question.gaps)
        return [" / ".join(one or other) for one, other in zip(chosen, typed, strict=True)]
    if question.prompts:
        return [question.options[prompt.option].text for prompt in question.prompts]
    if question.kind == "ordering":
        return list(map(in_words, question.options))
    return _typed(question, language)


def whole_key(question: Question, language: Language) -> list[str]:
    beside = key_beside(question, language)
    if question.prompts:
        pairs = zip(question.prompts, beside, strict=True)
        return [f"{in_words(prompt)} → {option}" for prompt, option in pairs]
    return beside or [in_words(option) for option in question.options if option.correct]


def _typed(keyed: Question | TextGap, language: Language) -> list[str]:
    texts = [key.text for key in keyed.accepted if not key.credit]
    return texts + [_describe(key, language) for key in keyed.numbers if not key.credit]


def _describe(key: AcceptedNumber, language: Language) -> str:
    parts = (key.low, key.high) if key.value is None else (key.value, key.tolerance or None)
    sign = " … " if key.value is None else " ± "
    return sign.join(write_number(part, language) for part in parts if part is not None)
