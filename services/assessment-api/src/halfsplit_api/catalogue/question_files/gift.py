"""Moodle's GIFT text format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from halfsplit_api.catalogue.banks.formatting import TEX_DELIMITER
from halfsplit_api.catalogue.banks.review import printable
from halfsplit_api.catalogue.question_files import cloze, moodle
from halfsplit_api.catalogue.question_files.collecting import ImportedBank, check_count
from halfsplit_api.catalogue.question_files.entry import BLANK, FULL_CREDIT, Answer, Entry, FindFile
from halfsplit_api.catalogue.question_files.markup import Rich
from halfsplit_api.catalogue.question_files.notices import Place, Skip
from halfsplit_engine.contract.instruments.quiz.answers import MAX_PARTS

# While a question is split, each escaped sign is a control character, which no text holds.
_SIGNS, _STAND_INS = "\\:#={}~n", "\x01\x02\x03\x04\x05\x06\x07\x08"
_ESCAPE = re.compile(r"\\([\\:#={}~n])")
_RESTORE = str.maketrans(_STAND_INS, "\\:#={}~\n")
_TEX_COMMAND_IN_N = re.compile("\x08(?=(eq?|eg|u|abla|ot|otin|[lg]eq|mid)(?![a-zA-Z]))")
_MARKUP = re.compile(r"\[(html|plain|markdown|moodle)\]")
_WEIGHT = re.compile(r"\s*%(-?[0-9]+(?:[.,][0-9]+)?)%")
_SEVERAL_GAPS = re.compile(r"[^{}]*+\{[=~#][^{}]*+\}(?:[^{}\n]*+\{[=~#][^{}]*+\})++[^{}]*+")
# A note or a language, such as F# or C#, and not the start of feedback.
_SHARP = re.compile(r"[^#]*(?<![\w\]])[A-GJa-gj]#(?![^\W\d_]{2}|\[)")
_EQUATION = re.compile(r"=[^\W\d_]=|[+*/^²()]")
_TRUTH = {"T": True, "TRUE": True, "F": False, "FALSE": False}


@dataclass
class _Block:
    line: int
    category: str
    tags: list[str]
    opens_category: bool
    lines: list[str] = field(default_factory=list)
    is_open: bool = False


def read_gift(text: str, bank: ImportedBank, find_file: FindFile) -> None:
    blocks = list(_blocks(printable(text)))
    topics = moodle.topics_of(block.category for block in blocks)
    for block in blocks:
        source, title = "\n".join(block.lines), ""
        place, label = Place(unit="line", number=block.line), source[:500].translate(_RESTORE)
        if source.startswith("::") and "::" in source[2:]:
            title, source = source[2:].split("::", 1)
        if block.opens_category:
            bank.end_passage()
        if "{" not in source and "}" not in source:
            read = partial(_read_description, source=source)
            bank.describe(place, find_file, read, is_sure="passage" in block.tags)
            continue
        with bank.entry(place, title.translate(_RESTORE) or label, find_file) as entry:
            entry.fields["topic"] = topics[block.category]
            _read_question(entry, source, block.tags)
            moodle.read_tags(entry, block.tags)


def _blocks(text: str) -> Iterator[_Block]:
    """Empty lines part questions, except between the answers of one."""
    block, category, after_gap, count = None, "", True, 0
    tags: list[str] = []
    is_new = False
    for number, as_typed in enumerate(text.split("\n"), 1):
        line = as_typed.strip()
        if line.startswith("//"):
            found = re.findall(r"\[tag:([^][]+)\]", line)
            (tags if after_gap or block is None else block.tags).extend(found)
        elif line[:10].upper() == "$CATEGORY:":
            category, after_gap, is_new = line[10:], True, True
        elif not line:
            after_gap = True
        else:
            if block is None or (after_gap and not (block.is_open and line[0] in "=~#}")):
                check_count(count := count + 1)
                yield (block := _Block(number, category, tags, is_new))
                tags, is_new = [], False
            if block.lines and not block.is_open:  # A program's indentation is part of its meaning.
                line = as_typed.rstrip()
            line = _ESCAPE.sub(lambda sign: _STAND_INS[_SIGNS.index(sign[1])], line)
            block.lines.append(line)
            if "{" in line or "}" in line:
                block.is_open = line.rfind("{") > line.rfind("}")
            after_gap = False


def _piece(source: str, markup: str) -> tuple[str, str]:
    """A text without its escapes, and its own markup or else the question's."""
    source = source.strip()
    if named := _MARKUP.match(source):
        source, markup = source[named.end() :], named[1]
    if TEX_DELIMITER.search(source.translate(_RESTORE)):
        source = _TEX_COMMAND_IN_N.sub(r"\\n", source)  # \neq, typed without a second backslash
    return source.translate(_RESTORE), markup


def _read_description(entry: Entry, source: str) -> Rich:
    return entry.read(*_piece(source, "moodle"))


def _read_question(entry: Entry, source: str, tags: list[str]) -> None:
    if cloze.EMBEDDED.search(source):
        text, markup = _piece(source, "moodle")
        cloze.read_cloze(entry, text, lambda marked: entry.read(marked, markup))
        return
    before, opening, rest = source.partition("{")
    answers, closing, after = rest.partition("}")
    if opening and not closing:
        raise Skip("malformed", "no closing }")
    if _SEVERAL_GAPS.fullmatch(source.strip()):
        _read_gaps(entry, source, tags)
        return
    if extra := re.search("[{}]", before + answers + after):
        raise Skip("unescaped_sign", extra[0])
    stem, markup = _piece(before + BLANK + after if after.strip() else before, "moodle")
    answers, _, general = answers.strip().partition("####")
    if not answers.strip():
        raise Skip("unsupported_kind", "essay")
    entry.ask(entry.read(stem, markup))
    entry.explain(entry.feedback(*_piece(general, markup)))
    pairs = answers.split("=")[1:]
    is_matching = len(pairs) > 1 and all("->" in pair.partition("#")[0] for pair in pairs)
    if is_matching and "~" not in answers and "short-answer" not in tags:
        sides = ([entry.read(*_piece(it, markup)) for it in pair.split("->", 1)] for pair in pairs)
        entry.matching([(prompt, answer) for prompt, answer in sides])
    else:
        entry.fields["case_sensitive"] = "case-sensitive" in tags
        _read_answers(entry, answers.strip(), markup, tags)


def _read_gaps(entry: Entry, source: str, tags: list[str]) -> None:
    """Moodle takes one gap a question, but teachers write more."""
    pieces, gaps = re.split("[{}]", source, maxsplit=2 * MAX_PARTS + 2), []
    marked = (f"[[{at // 2 + 1}]]" if at % 2 else piece for at, piece in enumerate(pieces))
    stem, markup = _piece("".join(marked), "moodle")
    entry.ask(entry.read(stem, markup))
    for answers in pieces[1::2]:
        gaps.append(entry.gap())
        _read_answers(gaps[-1], answers.strip(), markup, tags)
        if gaps[-1].fields["kind"] == "multiple":
            raise Skip("unsupported_kind", "several picks in one gap")
    entry.gaps(gaps)


def _read_answers(entry: Entry, source: str, markup: str, tags: list[str]) -> None:
    first, *comments = source.split("#", 2)
    if not first:
        numbers = _answers(entry, source[1:].strip(), markup, typed=True)
        entry.numerical([(answer, moodle.read_numeric(answer)) for answer in numbers])
    elif (is_true := _TRUTH.get(first.strip().upper())) is not None:
        wrong, right = (entry.feedback(*_piece(text, markup)) for text in [*comments, "", ""][:2])
        entry.true_false(is_true, *((right, wrong) if is_true else (wrong, right)))
    elif "~" in source:
        shuffle = False if "keep-order" in tags else True if "shuffle" in tags else None
        options = _answers(entry, source, markup, typed=False)
        has_whole_key = any(option.is_right for option in options)
        several = "=" not in source and (not has_whole_key or "multiple" in tags)
        moodle.read_choice(entry, options, several, shuffle, tags)
    else:
        moodle.read_short_answer(entry, _answers(entry, source, markup, typed=True))


def _answers(entry: Entry, source: str, markup: str, typed: bool) -> list[Answer]:
    if not source.startswith(("=", "~")):
        source = f"={source}" if typed else f"~{source}"
    _refuse_stray_signs(source)
    answers = []
    for sign, body in re.findall(r"([=~])([^=~]*)", source):
        credit = float(FULL_CREDIT if sign == "=" else 0)
        if weight := _WEIGHT.match(body):
            credit, body = float(weight[1].replace(",", ".")), body[weight.end() :]
        if "#" in body and not (weight and typed) and _SHARP.match(body):
            raise Skip("unescaped_sign", "#")
        text, _, comment = body.partition("#")
        text, own_markup = _piece(text, markup)
        shown = Rich(text) if typed else entry.read(text, own_markup)
        answers.append(Answer(shown, credit, entry.feedback(*_piece(comment, markup))))
    return answers


def _refuse_stray_signs(source: str) -> None:
    """Read by the letter, `~x = 5` is a wrong answer and a right one. Its layout gives it away."""
    one_a_line, spaced = re.search(r"\n[=~]", source), re.search(r"\s[=~]", source)
    stray = re.search(r"[^\n](=)", source) if one_a_line else None
    if spaced or ("~" not in source and _EQUATION.search(source)):
        stray = stray or re.search(r"\S([=~])", source)
    if stray:
        raise Skip("unescaped_sign", stray[1])
