"""Moodle's embedded answers: `The capital is {1:SHORTANSWER:=Rome~%50%Roma}`."""

import html
import re
from collections.abc import Callable, Iterator

from halfsplit_api.catalogue.question_files import moodle
from halfsplit_api.catalogue.question_files.entry import FULL_CREDIT, Answer, Entry
from halfsplit_api.catalogue.question_files.markup import Rich
from halfsplit_api.catalogue.question_files.notices import Skip
from halfsplit_api.catalogue.question_files.numbers import (
    middle_and_tolerance,
    read_number,
    write_number,
)
from halfsplit_engine.contract.instruments.quiz.answers import GAP, TextGap
from halfsplit_engine.contract.instruments.quiz.questions import Question

# It ends at the next one's start at the latest, so unclosed ones cost linear time.
EMBEDDED = re.compile(
    r"\{(\d{0,4}):([A-Z_]{2,20}):((?:(?!\{\d{0,4}:[A-Z])[^\\}]|\\.){1,20000}+)\}", re.DOTALL
)

_ANSWER = re.compile(r"\s*(?:(=)|%(-?[\d.,]+)%)?((?:[^\\#]|\\.|&#)*+)(?:#(.*))?", re.DOTALL)


def _unescaped(text: str) -> str:
    return re.sub(r"""\\([\\}#~/"])""", r"\1", text).strip()


def _answers(entry: Entry, source: str, is_typed: bool) -> Iterator[Answer]:
    source = re.sub(r"&#(?=\w+;)", r"&\\#", source)  # which begins no feedback
    for part in filter(str.strip, re.split(r"(?<!\\)~", source)):
        if not (found := _ANSWER.fullmatch(part)):
            raise Skip("malformed", part)
        credit, text = FULL_CREDIT if found[1] else read_number(found[2] or "0"), found[3]
        shown = Rich(html.unescape(_unescaped(text))) if is_typed else entry.read(_unescaped(text))
        yield Answer(shown, credit, entry.feedback(_unescaped(found[4] or "")))


def _read_gap(gap: Entry, kind: str, source: str) -> None:
    if kind.startswith(("MULTICHOICE", "MC")):
        gap.choice([*_answers(gap, source, False)], False, kind.endswith("S"))
    elif kind.startswith(("SHORTANSWER", "SA", "MW")):
        moodle.read_short_answer(gap, [*_answers(gap, source, True)])
        gap.fields["case_sensitive"] = kind.endswith("C")
    elif kind in ("NUMERICAL", "NM"):
        gap.numerical([(it, moodle.read_numeric(it)) for it in _answers(gap, source, True)])
    else:
        raise Skip("unsupported_kind", kind)


def read_cloze(
    entry: Entry, source: str, read: Callable[[str], Rich], in_part: bool = True
) -> None:
    gaps: list[Entry] = []

    def marked(found: re.Match[str]) -> str:
        gaps.append(entry.gap(int(found[1] or 1) or 1))
        _read_gap(gaps[-1], found[2], found[3])
        return f"[[{len(gaps)}]]"

    entry.ask(read(EMBEDDED.sub(marked, source)))
    if not gaps:
        raise Skip("no_answer")
    entry.gaps(gaps, in_part)


def _escaped(text: str) -> str:
    return re.sub(r"([\\}#~])", r"\\\1", html.escape(text, quote=False))


def _write_gap(gap: TextGap, shuffle: bool) -> str:
    answers = [(it.text, 1 if it.correct else it.credit or 0, it.feedback) for it in gap.options]
    answers += [
        (moodle.write_short_answer(it.text), it.credit or 1, it.feedback) for it in gap.accepted
    ]
    for number in gap.numbers:
        written = ":".join(map(write_number, middle_and_tolerance(number)))
        answers.append((written, number.credit or 1, number.feedback))
    kind = "NUMERICAL" if gap.numbers else "SHORTANSWER" + "_C" * gap.case_sensitive
    kind = "MULTICHOICE" + "_S" * shuffle if gap.options else kind
    parts = (
        f"%{moodle.write_share(share)}%{_escaped(text)}" + (f"#{_escaped(told)}" if told else "")
        for text, share, told in answers
    )
    return f"{{{max(round(gap.weight), 1)}:{kind}:{'~'.join(parts)}}}"


def write_cloze(question: Question, source: str) -> str:
    gaps = question.gaps or []
    return GAP.sub(lambda found: _write_gap(gaps[int(found[1]) - 1], question.shuffle), source)
