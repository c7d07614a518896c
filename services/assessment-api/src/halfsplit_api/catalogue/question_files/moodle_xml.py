"""Moodle's XML format."""

import base64
import re
from collections.abc import Mapping, Sequence
from urllib.parse import unquote
from xml.etree.ElementTree import Element, SubElement, tostring

from halfsplit_api.catalogue.banks.images import Raster
from halfsplit_api.catalogue.question_files import moodle
from halfsplit_api.catalogue.question_files.collecting import (
    FULL_CREDIT,
    Answer,
    Entry,
    FindFile,
    ImportedBank,
    check_count,
    embedded,
)
from halfsplit_api.catalogue.question_files.markup import Rich, read_markup, write_markup
from halfsplit_api.catalogue.question_files.notices import Place, Skip, excerpt
from halfsplit_api.catalogue.question_files.numbers import ends, read_number, write_number
from halfsplit_api.catalogue.question_files.packages import inner_html, walk_xml
from halfsplit_api.catalogue.question_files.words import meaning
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.instruments.quiz.questions import (
    MAX_TOPIC,
    AcceptedNumber,
    Question,
    QuestionPicture,
)

_KINDS = ("multichoice", "multichoiceset", "truefalse", "shortanswer", "numerical")
_CATEGORY = re.compile(rb"""<question\s+type=["']category["']""")


def read_moodle_xml(data: bytes, bank: ImportedBank, find_file: FindFile) -> None:
    check_count(len(re.findall(rb"<question[\s>]", data)) - len(_CATEGORY.findall(data)))
    category, number = "", 0
    categories: list[str] = []  # of the imported questions
    for element, ancestors in walk_xml(data):
        if element.tag != "question" or len(ancestors) != 1:
            continue
        if element.get("type") == "category":
            category = element.findtext("category/text", "")
        else:
            place = Place(unit="question", number=(number := number + 1))
            with bank.entry(place, element.findtext("name/text", ""), find_file) as entry:
                _read_question(entry, element)
            categories += [category] * (len(bank.questions) - len(categories))
        element.clear()
    topics = {path: " ".join(name.split()) for path, name in moodle.topics_of(categories).items()}
    bank.questions = [
        question.model_copy(update={"topic": topics[path][:MAX_TOPIC].strip() or None})
        for question, path in zip(bank.questions, categories, strict=True)
    ]


def _source(holder: Element | None) -> tuple[str, str]:
    text = None if holder is None else holder.find("text")
    if holder is None or text is None:
        return "", "plain"
    if len(text):  # HTML that was written without CDATA
        return inner_html(text), "html"
    return text.text or "", holder.get("format", "moodle_auto_format")


def _shown(holder: Element | None) -> Rich:
    """Each text has its own files, so two options may each hold an `image.png` of their own."""
    rich = read_markup(*_source(holder))
    files = {
        f"@@PLUGINFILE@@{file.get('path', '/')}{file.get('name')}": file.text or ""
        for file in ([] if holder is None else holder.findall("file"))
    }
    for at, (address, description) in enumerate(rich.pictures):
        if (encoded := files.get(name := unquote(address.partition("?")[0]))) is not None:
            rich.pictures[at] = (embedded(name, encoded), description)
    return rich


def _switch(element: Element, name: str) -> bool | None:
    text = element.findtext(name, "").strip().lower()
    return text in ("1", "true") if text else None


def _read_question(entry: Entry, element: Element) -> None:
    kind = element.get("type", "")
    if kind not in _KINDS:
        raise Skip("unsupported_kind", kind)
    stem = _shown(element.find("questiontext"))
    if old_picture := element.findtext("image", "").strip():  # before Moodle 2
        encoded = element.findtext("image_base64")
        stem.pictures.append((embedded(old_picture, encoded) if encoded else old_picture, ""))
    entry.ask(stem)
    entry.fields["feedback"] = entry.feedback(*_source(element.find("generalfeedback")))
    if element.findtext("hint/text"):
        entry.warn("feedback_lost")
    holders = element.findall("answer")
    answers = [_answer(entry, holder, typed=not kind.startswith("multi")) for holder in holders]
    if kind == "truefalse":
        _read_true_false(entry, answers)
    elif kind == "shortanswer":
        moodle.read_short_answer(entry, answers)
        entry.fields["case_sensitive"] = bool(_switch(element, "usecase"))
    elif kind == "numerical":
        _read_units(entry, element)
        numbers = [(a, _number(a, h)) for a, h in zip(answers, holders, strict=True)]
        moodle.read_numerical(entry, numbers)
    else:
        _read_choice(entry, element, answers)
    moodle.read_tags(entry, [tag.text or "" for tag in element.findall("tags/tag/text")])


def _answer(entry: Entry, holder: Element, typed: bool) -> Answer:
    shown = Rich(holder.findtext("text", "").strip()) if typed else _shown(holder)
    credit = read_number(holder.get("fraction", "0"))
    return Answer(shown, credit, entry.feedback(*_source(holder.find("feedback"))))


def _read_choice(entry: Entry, element: Element, answers: list[Answer]) -> None:
    shuffle = _switch(element, "shuffleanswers")
    if element.get("type") == "multichoice":
        moodle.read_choice(entry, answers, _switch(element, "single") is False, shuffle)
        return
    keys = [answer for answer in answers if answer.credit > 0]  # all or nothing, as here
    for key in keys:
        key.credit = FULL_CREDIT / len(keys)
    entry.choice(answers, several=True, shuffle=shuffle)


def _read_true_false(entry: Entry, answers: list[Answer]) -> None:
    sides = {meaning("truth", answer.shown.text): answer for answer in answers}
    keys = [side for side, answer in sides.items() if answer.credit > 0]
    if None in sides or len(keys) != 1:
        raise Skip("no_answer")
    comments = {side: answer.feedback or "" for side, answer in sides.items()}
    entry.true_false(keys == ["true"], comments.get("true", ""), comments.get("false", ""))


def _read_units(entry: Entry, element: Element) -> None:
    if unit := element.findtext("units/unit/unit_name"):
        if element.findtext("unitgradingtype", "0").strip() != "0":
            raise Skip("unsupported_scoring", "the unit is marked too")
        entry.warn("units_ignored", unit)


def _number(answer: Answer, holder: Element) -> AcceptedNumber | None:
    if answer.shown.text == "*":
        return None
    value = read_number(answer.shown.text)
    tolerance = abs(read_number(holder.findtext("tolerance", "").strip() or "0"))
    if low := holder.get("low"):
        span = AcceptedNumber(low=read_number(low), high=read_number(holder.get("high", "")))
        if _middle_and_tolerance(span) == (value, tolerance):
            return span
    return AcceptedNumber(value=value, tolerance=tolerance)


def _middle_and_tolerance(number: AcceptedNumber) -> tuple[float, float]:
    if number.value is not None:
        return number.value, number.tolerance
    low, high = ends(number)
    return float((low + high) / 2), float((high - low) / 2)


def write_moodle_xml(
    questions: Sequence[Question], pictures: Mapping[str, Raster], language: Language
) -> bytes:
    parts = ['<?xml version="1.0" encoding="UTF-8"?>', "<quiz>"]
    for category, question in moodle.with_categories(questions):
        if category:
            element = Element("question", type="category")
            _add_text(SubElement(element, "category"), category)
            parts.append(tostring(element, "unicode"))
        parts.append(tostring(_write_question(question, pictures, language), "unicode"))
    return "\n".join([*parts, "</quiz>\n"]).encode()


def _add_text(holder: Element, text: str) -> None:
    SubElement(holder, "text").text = text


def _add_shown(
    holder: Element,
    text: str,
    picture: QuestionPicture | None = None,
    pictures: Mapping[str, Raster] = {},
) -> None:
    link = None
    if picture:
        raster = pictures[picture.id]
        name = f"{raster.id[:16]}.{raster.media_type.removeprefix('image/')}"
        file = SubElement(holder, "file", name=name, path="/", encoding="base64")
        file.text = base64.b64encode(raster.data).decode()
        link = (f"@@PLUGINFILE@@/{name}", picture.alt)
    markup, source = write_markup(text, link)
    holder.set("format", "plain_text" if markup == "plain" else markup)
    _add_text(holder, source)


def _add_answer(element: Element, credit: str, feedback: str | None) -> Element:
    answer = SubElement(element, "answer", fraction=credit)
    if feedback:
        _add_shown(SubElement(answer, "feedback"), feedback)
    return answer


def _write_question(
    question: Question, pictures: Mapping[str, Raster], language: Language
) -> Element:
    element = Element("question")
    _add_text(SubElement(element, "name"), excerpt(question.text) or question.id)
    _add_shown(SubElement(element, "questiontext"), question.text, question.picture, pictures)
    if question.feedback:
        _add_shown(SubElement(element, "generalfeedback"), question.feedback)
    if moodle.is_plain_true_false(question, language):
        element.set("type", "truefalse")
        for option, side in zip(question.options, ("true", "false"), strict=True):
            _add_text(_add_answer(element, str(100 * option.correct), option.feedback), side)
    elif question.options:
        element.set("type", "multichoice")
        SubElement(element, "single").text = str(question.kind != "multiple").lower()
        SubElement(element, "shuffleanswers").text = str(question.shuffle).lower()
        for option, credit in zip(question.options, moodle.write_credits(question), strict=True):
            answer = _add_answer(element, credit, option.feedback)
            _add_shown(answer, option.text, option.picture, pictures)
    else:
        _write_typed(element, question)
    if tags := moodle.write_tags(question, language):
        holder = SubElement(element, "tags")
        for tag in tags:
            _add_text(SubElement(holder, "tag"), tag)
    return element


def _write_typed(element: Element, question: Question) -> None:
    element.set("type", "numerical" if question.numbers else "shortanswer")
    if question.accepted:
        SubElement(element, "usecase").text = str(int(question.case_sensitive))
    for accepted in question.accepted:
        answer = _add_answer(element, "100", accepted.feedback)
        _add_text(answer, moodle.write_short_answer(accepted.text))
    for number in question.numbers:
        answer = _add_answer(element, "100", number.feedback)
        value, tolerance = _middle_and_tolerance(number)
        _add_text(answer, write_number(value))
        SubElement(answer, "tolerance").text = write_number(tolerance)
        if number.value is None:  # Moodle has no ranges, and passes over these attributes
            answer.attrib.update(low=write_number(number.low), high=write_number(number.high))
