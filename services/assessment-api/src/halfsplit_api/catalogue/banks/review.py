"""The one spelling in which questions are kept, and the faults that a valid one may still have."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.kit import logic
from halfsplit_engine.kit.cell_types import name_key

Fault = Literal["identical_options", "several_keys", "order_matters"]

# Postgres, XML or both refuse these.
_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufeff\ufffe\uffff]")
_REFERS_TO_ORDER = re.compile(
    r"(?i:\b(of the above|above answers|precedenti|вище|вищезазначен|попередн\w+ (відпов|варіант)))"
    r"|^(?i:both |sia |і )?[A-EА-Д](, ?[A-EА-Д])*(,| and| or| e| che| і| та| й) [A-EА-Д]\b"
)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def tidy(fields: dict[str, Any]) -> Question:
    """A question without stray space, control characters or settings that its kind ignores."""
    fields = _tidied(fields)
    fields["topic"] = " ".join((fields.get("topic") or "").split()) or None
    fields["code"] = _name(fields.get("code") or "") or None
    for links in ("prerequisites", "skills", "tags", "enemies"):
        names = map(_name, fields.get(links) or ())
        fields[links] = list(dict.fromkeys(filter(None, names))) or None
    if fields["kind"] not in ("single", "multiple"):
        fields["shuffle"] = True
    if fields["kind"] != "short_answer":
        fields["case_sensitive"] = False
    return Question.model_validate(fields)


def _name(typed: str) -> str:
    return " ".join(unicodedata.normalize("NFC", typed).split())


def _tidied(value: Any, name: str = "") -> Any:
    if isinstance(value, str):
        text = printable(value).strip()
        if name == "alt":
            return " ".join(text.split())
        return text or None if name == "feedback" else text
    if isinstance(value, dict):
        return {key: _tidied(inner, key) for key, inner in value.items()}
    return [_tidied(inner) for inner in value] if isinstance(value, list) else value


def option_that_refers_to_order(texts: Iterable[str]) -> str | None:
    """Such as "All of the above" or "A and C", which shuffling would make wrong."""
    return next((text for text in texts if _REFERS_TO_ORDER.search(text)), None)


def picture_ids(question: Question) -> set[str]:
    pictures = [question.picture, *(option.picture for option in question.options)]
    return {picture.id for picture in pictures if picture}


def fingerprint(question: Question) -> str:
    """The same for two questions that a pupil could not tell apart."""
    options = sorted(option.text for option in question.options)
    shown = (question.text.split(), options, sorted(picture_ids(question)))
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:32]


def faults(question: Question) -> Iterator[tuple[Fault, str]]:
    shown = Counter((option.text, option.picture) for option in question.options)
    if repeated := [text for (text, _), count in shown.items() if count > 1]:
        yield "identical_options", repeated[0]
    if question.kind == "single" and sum(option.correct for option in question.options) > 1:
        yield "several_keys", ""
    if (
        question.shuffle
        and not question.is_item
        and (text := option_that_refers_to_order(text for text, _ in shown))
    ):
        yield "order_matters", text


def logic_fault(condition: str, earlier: Mapping[str, Question]) -> str | None:
    """The part that cannot be kept, if any. `earlier` has the items by their `name_key`."""
    try:
        named = list(logic.references(logic.parse(condition)))
    except logic.BadLogic as error:
        return error.at or condition
    for reference in named:
        item, option = earlier.get(name_key(reference.name)), reference.option
        if item and item.kind == "checklist":
            is_known = option and name_key(option) in map(name_key, item.option_codes)
        else:
            is_known = option is None and (
                item is not None or name_key(reference.name) == "respondent"
            )
        if not is_known:
            return f"[{reference.name}({option})]" if option else f"[{reference.name}]"
    return None
