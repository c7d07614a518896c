"""Moodle's GIFT text format."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from halfsplit_api.catalogue.banks.images import Raster
from halfsplit_api.catalogue.banks.review import option_that_refers_to_order, printable
from halfsplit_api.catalogue.question_files import moodle
from halfsplit_api.catalogue.question_files.collecting import (
    BLANK,
    FULL_CREDIT,
    Answer,
    Entry,
    FindFile,
    ImportedBank,
    check_count,
)
from halfsplit_api.catalogue.question_files.markup import (
    TEX_DELIMITER,
    Rich,
    read_markup,
    write_markup,
)
from halfsplit_api.catalogue.question_files.notices import Place, Skip
from halfsplit_api.catalogue.question_files.numbers import (
    read_accepted_number,
    write_accepted_number,
)
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.instruments.quiz.questions import (
    AcceptedNumber,
    Question,
    QuestionPicture,
)

# While a question is split, each escaped sign is a control character, which no text holds.
_SIGNS, _STAND_INS = "\\:#={}~n", "\x01\x02\x03\x04\x05\x06\x07\x08"
_ESCAPE = re.compile(r"\\([\\:#={}~n])")
_RESTORE = str.maketrans(_STAND_INS, "\\:#={}~\n")
_TEX_COMMAND_IN_N = re.compile("\x08(?=(eq?|eg|u|abla|ot|otin|[lg]eq|mid)(?![a-zA-Z]))")
_MARKUP = re.compile(r"\[(html|plain|markdown|moodle)\]")
_WEIGHT = re.compile(r"\s*%(-?[0-9]+(?:[.,][0-9]+)?)%")
_TRUTH = {"T": True, "TRUE": True, "F": False, "FALSE": False}


@dataclass
class _Block:
    line: int
    category: str
    tags: list[str]
    lines: list[str] = field(default_factory=list)
    is_open: bool = False


def read_gift(text: str, bank: ImportedBank, find_file: FindFile) -> None:
    blocks = list(_blocks(printable(text)))
    topics = moodle.topics_of(block.category for block in blocks)
    for block in blocks:
        source = "\n".join(block.lines)
        place = Place(unit="line", number=block.line)
        with bank.entry(place, source[:500].translate(_RESTORE), find_file) as entry:
            entry.fields["topic"] = topics[block.category]
            _read_question(entry, source, block.tags)
            moodle.read_tags(entry, block.tags)


def _blocks(text: str) -> Iterator[_Block]:
    """Empty lines part questions, except between the answers of one."""
    block, category, after_gap, count = None, "", True, 0
    tags: list[str] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith("//"):
            found = re.findall(r"\[tag:([^][]+)\]", line)
            (tags if after_gap or block is None else block.tags).extend(found)
        elif line[:10].upper() == "$CATEGORY:":
            category, after_gap = line[10:], True
        elif not line:
            after_gap = True
        else:
            if block is None or (after_gap and not (block.is_open and line[0] in "=~#}")):
                check_count(count := count + 1)
                yield (block := _Block(number, category, tags))
                tags = []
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


def _read_question(entry: Entry, source: str, tags: list[str]) -> None:
    if source.startswith("::") and "::" in source[2:]:
        title, source = source[2:].split("::", 1)
        entry.label = title.translate(_RESTORE)
    before, opening, rest = source.partition("{")
    answers, closing, after = rest.partition("}")
    if not opening:
        raise Skip("unsupported_kind", "description")
    if not closing:
        raise Skip("malformed", "no closing }")
    if extra := re.search("[{}]", before + answers + after):
        raise Skip("unescaped_sign", extra[0])
    stem, markup = _piece(before + BLANK + after if after.strip() else before, "moodle")
    answers, _, general = answers.strip().partition("####")
    if not answers.strip():
        raise Skip("unsupported_kind", "essay")
    if "~" not in answers and "->" in answers and "short-answer" not in tags:
        before_feedback = [part.partition("#")[0] for part in answers.split("=")[1:]]
        if len(before_feedback) > 1 and all("->" in part for part in before_feedback):
            raise Skip("unsupported_kind", "matching")
    entry.ask(read_markup(stem, markup))
    entry.fields["feedback"] = entry.feedback(*_piece(general, markup))
    entry.fields["case_sensitive"] = "case-sensitive" in tags
    _read_answers(entry, answers.strip(), markup, tags)


def _read_answers(entry: Entry, source: str, markup: str, tags: list[str]) -> None:
    first, *comments = source.split("#", 2)
    if not first:
        numbers = _answers(entry, source[1:].strip(), markup, typed=True)
        moodle.read_numerical(entry, [(answer, _number(answer.shown.text)) for answer in numbers])
    elif (is_true := _TRUTH.get(first.strip().upper())) is not None:
        wrong, right = (entry.feedback(*_piece(text, markup)) for text in [*comments, "", ""][:2])
        entry.true_false(is_true, *((right, wrong) if is_true else (wrong, right)))
    elif "~" in source:
        shuffle = False if "keep-order" in tags else True if "shuffle" in tags else None
        options = _answers(entry, source, markup, typed=False)
        moodle.read_choice(entry, options, "=" not in source, shuffle)
    else:
        moodle.read_short_answer(entry, _answers(entry, source, markup, typed=True))


def _number(text: str) -> AcceptedNumber | None:
    return read_accepted_number(text.replace(":", "±")) if text.strip("*") else None


def _answers(entry: Entry, source: str, markup: str, typed: bool) -> list[Answer]:
    if not source.startswith(("=", "~")):
        source = f"={source}" if typed else f"~{source}"
    _refuse_stray_signs(source)
    answers = []
    for sign, body in re.findall(r"([=~])([^=~]*)", source):
        credit = float(FULL_CREDIT if sign == "=" else 0)
        if weight := _WEIGHT.match(body):
            credit, body = float(weight[1].replace(",", ".")), body[weight.end() :]
        text, _, comment = body.partition("#")
        text, own_markup = _piece(text, markup)
        shown = Rich(text) if typed else read_markup(text, own_markup)
        answers.append(Answer(shown, credit, entry.feedback(*_piece(comment, markup))))
    return answers


def _refuse_stray_signs(source: str) -> None:
    """Read by the letter, `~x = 5` is a wrong answer and a right one. Its layout gives it away."""
    one_a_line = re.search(r"\n[=~]", source)
    spaced = "~" not in source or re.search(r"\s[=~]", source)
    stray = re.search(r"[^\n](=)", source) if one_a_line else None
    stray = stray or (re.search(r"\S([=~])", source) if spaced else None)
    if stray:
        raise Skip("unescaped_sign", stray[1])


def write_gift(
    questions: Sequence[Question], pictures: Mapping[str, Raster], language: Language
) -> bytes:
    blocks = []
    for category, question in moodle.with_categories(questions):
        if category:
            blocks.append(f"$CATEGORY: {category}")
        tags = " ".join(f"[tag:{tag}]" for tag in _tags(question, language))
        stem = _shown(question.text, question.picture, pictures)
        lines = [f"// {tags}"] if tags else []
        lines.append(f"{stem} {{{'#' if question.numbers else ''}")
        lines += [f"\t{answer}" for answer in _write_answers(question, pictures, language)]
        if question.feedback:
            lines.append(f"\t####{_shown(question.feedback)}")
        blocks.append("\n".join([*lines, "}"]))
    return ("\n\n".join(blocks) + "\n").encode("utf-8-sig")


def _tags(question: Question, language: Language) -> list[str]:
    needed = {
        "keep-order": not question.shuffle,
        "shuffle": question.shuffle
        and option_that_refers_to_order(option.text for option in question.options),
        "case-sensitive": question.case_sensitive,
        "short-answer": any("->" in accepted.text for accepted in question.accepted),
    }
    return moodle.write_tags(question, language) + [tag for tag in needed if needed[tag]]


def _write_answers(
    question: Question, pictures: Mapping[str, Raster], language: Language
) -> Iterator[str]:
    if moodle.is_plain_true_false(question, language):
        wrong, right = sorted(question.options, key=lambda option: option.correct)
        comments = [_shown(option.feedback or "") for option in (wrong, right)]
        truth = "TRUE" if question.options[0].correct else "FALSE"
        yield "#".join([truth, *comments]) if wrong.feedback or right.feedback else truth
    elif question.options:
        for option, credit in zip(question.options, moodle.write_credits(question), strict=True):
            sign = f"~%{credit}%" if question.kind == "multiple" else "~="[option.correct]
            if sign == "=" and option is not question.options[0] and _all_right(question):
                sign = "~%100%"  # without a tilde it would be a short answer
            yield sign + _shown(option.text, option.picture, pictures) + _comment(option.feedback)
    for accepted in question.accepted:
        text = _escape(moodle.write_short_answer(accepted.text))
        yield f"={'[plain]' if text[0] in '[%' else ''}{text}{_comment(accepted.feedback)}"
    for number in question.numbers:
        yield f"={write_accepted_number(number, ':')}{_comment(number.feedback)}"


def _all_right(question: Question) -> bool:
    return all(option.correct for option in question.options)


def _comment(feedback: str | None) -> str:
    return f"#{_shown(feedback)}" if feedback else ""


def _shown(
    text: str, picture: QuestionPicture | None = None, pictures: Mapping[str, Raster] = {}
) -> str:
    embedded = (pictures[picture.id].data_url(), picture.alt) if picture else None
    markup, source = write_markup(text, embedded)
    return f"[{markup}]{_escape(source)}"


def _escape(text: str) -> str:
    return re.sub(r"([\\:#={}~])", r"\\\1", text).replace("\n", "\\n")
