"""The one spelling in which questions are kept, and the faults that a valid one may still have."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal

from halfsplit_api.catalogue.banks.formatting import settle
from halfsplit_engine.contract.instruments.quiz.answers import AnswerOption, TextGap
from halfsplit_engine.contract.instruments.quiz.questions import WITH_PARTS, Question
from halfsplit_engine.contract.instruments.quiz.rich import Formatted, media_in, runs_in
from halfsplit_engine.kit import logic
from halfsplit_engine.kit.cell_types import name_key

FaultCode = Literal["identical_options", "several_keys", "order_matters"]

# Postgres, XML or both refuse these.
_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufeff\ufffe\uffff]")
_LETTER = r"\(?[a-eа-д]\)?"
_AND = r"(?: ?[,&+/] ?|,? (?:and|or|nor|e|ed|o|che|né|і|й|та|або|ні) )"
_NAMES_OPTIONS = (
    r"both|neither|either|answers?|options?|choices?|rispost[ae]|opzion[ei]|entramb[ei]"
)
_NAMES_OPTIONS += r"|відповід\w+|варіант\w*"
_REFERS_TO_ORDER = re.compile(
    r"\b((the|all|none|both) (above|below)\b(?! \d)|above answers"
    r"|(previous|preceding) (answer|option|choice)"
    r"|precedenti|sopra (indicat|elencat)|вище|вищезазначен|попередн\w+ (відпов|варіант))"
    rf"|^((only|solo|sia|né|і|ні|лише|тільки) )?{_LETTER}({_AND}{_LETTER})+(\.?$| [^\W\d_]{{2}})"
    rf"|\b({_NAMES_OPTIONS})( of| la)? ({_LETTER}|[1-5])({_AND}({_LETTER}|[1-5]))+(?!\w)",
    re.IGNORECASE,
)
_NESTED = (str, dict, list)
_OPTIONAL = ("passage", "if_right", "if_wrong")


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def tidy(fields: dict[str, Any]) -> Question:
    """A question without stray space, control characters or settings that its kind ignores."""
    fields = _tidied(fields)
    fields["topic"] = " ".join((fields.get("topic") or "").split()) or None
    fields["code"] = _name(fields.get("code") or "") or None
    for links in ("prerequisites", "skills", "tags", "enemies"):
        names = map(_name, fields.get(links) or ())
        fields[links] = list(dict.fromkeys(filter(None, names))) or None
    if fields["kind"] not in ("single", "multiple", "gaps"):
        fields["shuffle"] = True
    if fields["kind"] != "short_answer":
        fields["case_sensitive"] = False
    if fields["kind"] not in ("multiple", *WITH_PARTS):
        fields["partial_credit"] = None
    if (passage := fields.get("passage")) and not passage.get("id"):
        shown = Formatted.model_validate(passage, extra="ignore").model_dump_json()
        passage["id"] = hashlib.sha256(shown.encode()).hexdigest()[:16]
    return Question.model_validate(fields)


def _name(typed: str) -> str:
    return " ".join(unicodedata.normalize("NFC", typed).split())


def _tidied(value: Any, name: str = "", is_run: bool = False) -> Any:
    if isinstance(value, str):
        if name == "alt":
            return " ".join(printable(value).split())
        text = printable(value) if is_run else printable(value).strip()
        return text or None if name == "feedback" else text
    if isinstance(value, dict):
        tidied = {
            key: _tidied(inner, key, name == "runs") if isinstance(inner, _NESTED) else inner
            for key, inner in value.items()
        }
        if tidied.get("rich") is not None:
            settle(tidied, "text", "rich")
        if tidied.get("feedback_rich") is not None:
            settle(tidied, "feedback", "feedback_rich")
        is_blank = name in _OPTIONAL and not any(map(tidied.get, Formatted.model_fields))
        return None if is_blank else tidied
    return [_tidied(inner, name) for inner in value] if isinstance(value, list) else value


@lru_cache(64)  # A question is checked as it is read, and again as it is kept.
def _refers_to_order(start: str) -> bool:
    return bool(_REFERS_TO_ORDER.search(start))


def option_that_refers_to_order(texts: Iterable[str]) -> str | None:
    """Such as "All of the above" or "A and C", which shuffling would make wrong."""
    return next((text for text in texts if _refers_to_order(text[:300])), None)


def picture_ids(question: Question) -> set[str]:
    """With its recordings."""
    return {each.id for each in media_in(question)}


def fingerprint(question: Question) -> str:
    """The same for two questions that a pupil could not tell apart."""
    options = sorted(map(look_of, [*question.options, *(question.prompts or ())]))
    gaps = [sorted(option.text for option in gap.options) for gap in question.gaps or ()]
    about = question.passage and question.passage.id
    shown = (look_of(question), options, gaps, about)
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:32]


def look_of(shown: Question | AnswerOption | Formatted) -> str:
    """Formatting counts, since options may differ in nothing else."""
    words = shown.text if "\n " in shown.text else " ".join(shown.text.split())  # as in a program
    if not (shown.rich or shown.picture):
        return words
    styled = [(it.text, it.styles, it.picture, it.audio) for it in runs_in(shown.rich)]
    marked = [run for run in styled if any(run[1:])]
    return f"{words}{shown.picture.id if shown.picture else ''}{marked or ''}"


def key_of(question: Question) -> object:
    """What earns the whole mark, whatever the order of the options."""
    if question.prompts:
        return {(look_of(it), question.options[it.option].text) for it in question.prompts}
    if question.kind == "ordering":
        return list(map(look_of, question.options))
    parts: Sequence[TextGap | Question] = question.gaps or [question]
    return [
        {look_of(it) for it in keyed.options if it.correct}
        | {it.text.casefold() for it in keyed.accepted if not it.credit}
        | {repr((it.value, it.tolerance, it.low, it.high)) for it in keyed.numbers if not it.credit}
        for keyed in parts
    ]


def twin_of_key(question: Question) -> str | None:
    """An option that is both right and wrong."""
    right = {look_of(option) for option in question.options if option.correct}
    return next(
        (it.text for it in question.options if not it.correct and look_of(it) in right), None
    )


def faults(question: Question) -> Iterator[tuple[FaultCode, str]]:
    texts = [option.text for option in question.options]
    shown = Counter(map(look_of, question.options) if len(set(texts)) < len(texts) else ())
    if repeated := [it.text for it in question.options if shown and shown[look_of(it)] > 1]:
        yield "identical_options", repeated[0]
    if question.kind == "single" and sum(option.correct for option in question.options) > 1:
        yield "several_keys", ""
    if (
        question.shuffle
        and question.kind in ("single", "multiple")
        and (text := option_that_refers_to_order(texts))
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
