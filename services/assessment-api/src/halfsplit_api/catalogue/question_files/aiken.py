"""The Aiken text format: a question, lettered options and an `ANSWER:` line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import dropwhile, takewhile

from halfsplit_api.catalogue.question_files.collecting import ImportedBank, check_count
from halfsplit_api.catalogue.question_files.entry import Entry, FindFile
from halfsplit_api.catalogue.question_files.letters import keyed_answers, read_letters
from halfsplit_api.catalogue.question_files.markup import Rich, with_tex
from halfsplit_api.catalogue.question_files.notices import Place, Skip

ANSWER_LINE = re.compile(
    r"^[ \t]*+(?:answer|risposta|відповідь)[ \t]*+:(.*)", re.IGNORECASE | re.MULTILINE
)
_OPTION_LINE = re.compile(r"\(?([^\W\d_])(?:\)|\.(?=\s|$))(.*)")
_FEEDBACK_LINE = re.compile(
    r"(?:(?:answer[_ ])?explanation|feedback|spiegazione|пояснення|(score|points?))[ \t]*:[ \t]*",
    re.IGNORECASE,
)
_LONGEST_STEM = 50  # lines
_ALPHABETS = ("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "АБВГДЕЖЗИК", "АБВГҐДЕЄЖЗ", "АБВГДЕЄЖЗИ")
_FIRST_LETTERS = ("A", "А")


@dataclass
class _Block:
    line: int
    stem: list[str] = field(default_factory=list)
    options: list[tuple[str, list[str]]] = field(default_factory=list)
    answer: str | None = None
    feedback: list[str] = field(default_factory=list)


def read_aiken(text: str, bank: ImportedBank, find_file: FindFile) -> None:
    for block in list(_blocks(text)):
        stem = "\n".join(block.stem)
        with bank.entry(Place(unit="line", number=block.line), stem, find_file) as entry:
            entry.ask(Rich(with_tex(stem)))
            entry.explain(Rich(with_tex("\n".join(block.feedback))))
            _read_options(entry, block)


def _blocks(text: str) -> Iterator[_Block]:
    block, count, after_gap = None, 0, False
    lines = text.split("\n")
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line:
            after_gap = True
            continue
        if block and block.answer is not None and len(block.feedback) < _LONGEST_STEM:
            named = _FEEDBACK_LINE.match(line)
            if named or not (after_gap or _leads_to_options(lines, number)):
                block.feedback += (
                    [] if named and named[1] else [line[named.end() if named else 0 :]]
                )
                after_gap = False
                continue
        answer, option = ANSWER_LINE.match(line), _OPTION_LINE.match(line)
        lacks_its_answer = block and block.options and after_gap and not (answer or option)
        if block is None or block.answer is not None or lacks_its_answer:
            check_count(count := count + 1)
            yield (block := _Block(number))
        if answer:
            block.answer = answer[1].strip()
        elif option and block.stem and (block.options or option[1].upper() in _FIRST_LETTERS):
            block.options.append((option[1].upper(), [option[2].strip()]))
        else:
            # A program's indentation is part of its meaning.
            (block.options[-1][1] if block.options else block.stem).append(
                lines[number - 1].rstrip()
            )
        after_gap = False


def _leads_to_options(lines: list[str], start: int) -> bool:
    """Then it is the next question, with no empty line before it."""
    following = [line.strip() for line in lines[start : start + _LONGEST_STEM]]
    after_gap = next((line for line in dropwhile(bool, following) if line), "")
    return any(map(_OPTION_LINE.match, [*takewhile(bool, following), after_gap]))


def _read_options(entry: Entry, block: _Block) -> None:
    letters = "".join(letter for letter, _ in block.options)
    if not block.answer:
        raise Skip("no_answer")
    if len(letters) < 2:
        raise Skip("too_few_options")
    if not any(alphabet.startswith(letters) for alphabet in _ALPHABETS):
        raise Skip("malformed", f"options lettered {', '.join(letters[:30])}")
    options = {letter: Rich(with_tex("\n".join(lines).strip())) for letter, lines in block.options}
    keys = read_letters(block.answer, {letter: shown.text for letter, shown in options.items()})
    if not keys:
        raise Skip("answer_not_found", block.answer)
    entry.choice(keyed_answers(options, keys, several=len(keys) > 1), several=len(keys) > 1)
    entry.notice_true_false()
