"""A bank in Moodle's XML format."""

import base64
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from halfsplit_api.catalogue.banks.images import Raster
from halfsplit_api.catalogue.question_files import cloze, moodle
from halfsplit_api.catalogue.question_files.markup import write_markup
from halfsplit_api.catalogue.question_files.notices import excerpt
from halfsplit_api.catalogue.question_files.numbers import middle_and_tolerance, write_number
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.instruments.quiz.answers import (
    AcceptedNumber,
    AcceptedText,
    AnswerOption,
)
from halfsplit_engine.contract.instruments.quiz.questions import Passage, Question, feedback_on
from halfsplit_engine.contract.instruments.quiz.rich import Formatted, QuestionPicture

_Key = AnswerOption | AcceptedText | AcceptedNumber


def write_moodle_xml(
    questions: Sequence[Question], pictures: Mapping[str, Raster], language: Language
) -> bytes:
    parts = ['<?xml version="1.0" encoding="UTF-8"?>', "<quiz>"]
    for part in moodle.in_sections(questions):
        writer = _Writer(pictures)
        if isinstance(part, str):
            writer.element.set("type", "category")
            _add_text(SubElement(writer.element, "category"), part)
        else:
            writer.write(part, language)
        parts.append(tostring(writer.element, "unicode"))
    return "\n".join([*parts, "</quiz>\n"]).encode()


def _add_text(holder: Element, text: str) -> None:
    SubElement(holder, "text").text = text


class _Writer:
    def __init__(self, pictures: Mapping[str, Raster]) -> None:
        self.element, self._pictures = Element("question"), pictures

    def _set(self, name: str, value: object) -> None:
        SubElement(self.element, name).text = str(value)

    def _add_shown(self, holder: Element, shown: Question | AnswerOption | Formatted) -> None:
        def address_of(held: QuestionPicture) -> str:
            raster = self._pictures[held.id]
            name = f"{raster.id[:16]}.{raster.media_type.partition('/')[2].replace('mpeg', 'mp3')}"
            if holder.find(f"file[@name='{name}']") is None:
                file = SubElement(holder, "file", name=name, path="/", encoding="base64")
                file.text = base64.b64encode(raster.data).decode()
            return f"@@PLUGINFILE@@/{name}"

        gapped = shown if isinstance(shown, Question) and shown.gaps else None
        markup, source = write_markup(
            shown.text, shown.rich, shown.picture, address_of, bool(gapped)
        )
        holder.set("format", "plain_text" if markup == "plain" else markup)
        _add_text(holder, cloze.write_cloze(gapped, source) if gapped else source)

    def _add_feedback(self, holder: Element, name: str, on: Question | _Key) -> None:
        if told := feedback_on(on):
            self._add_shown(SubElement(holder, name), told)

    def _add_answer(self, credit: str, key: _Key) -> Element:
        answer = SubElement(self.element, "answer", fraction=credit)
        self._add_feedback(answer, "feedback", key)
        return answer

    def write(self, part: Question | Passage, language: Language) -> None:
        element = self.element
        _add_text(SubElement(element, "name"), excerpt(part.text) or part.id)
        self._add_shown(SubElement(element, "questiontext"), part)
        if isinstance(part, Passage):
            kind, tags = "description", ["passage"]
        else:
            self._add_feedback(element, "generalfeedback", part)
            for name, told in (("correct", part.if_right), ("incorrect", part.if_wrong)):
                if told:
                    self._add_shown(SubElement(element, f"{name}feedback"), told)
            kind, tags = self._write_answers(part, language), moodle.write_tags(part, language)
        element.set("type", kind)
        if tags:
            holder = SubElement(element, "tags")
            for tag in tags:
                _add_text(SubElement(holder, "tag"), tag)

    def _write_answers(self, question: Question, language: Language) -> str:
        """Gives Moodle's name for its kind."""
        if question.gaps:
            return "cloze"
        if question.prompts:
            for prompt, option in moodle.pairs_of(question):
                pair = SubElement(self.element, "subquestion")
                self._add_shown(pair, prompt or Formatted(text=""))
                _add_text(SubElement(pair, "answer", format="plain_text"), option.text)
            return "matching"
        if question.kind == "ordering":
            self._set("selecttype", "ALL")
            self._set(
                "gradingtype", "ABSOLUTE_POSITION" if question.partial_credit else "ALL_OR_NOTHING"
            )
            for place, option in enumerate(question.options, 1):
                self._add_shown(self._add_answer(str(place), option), option)
            return "ordering"
        if moodle.is_plain_true_false(question, language):
            for option, side in zip(question.options, ("true", "false"), strict=True):
                _add_text(self._add_answer(str(100 * option.correct), option), side)
            return "truefalse"
        if not question.options:
            return self._write_typed(question)
        self._set("single", str(question.kind != "multiple").lower())
        self._set("shuffleanswers", str(question.shuffle).lower())
        for option, credit in zip(question.options, moodle.write_credits(question), strict=True):
            self._add_shown(self._add_answer(credit, option), option)
        return "multichoice"

    def _write_typed(self, question: Question) -> str:
        if question.accepted:
            self._set("usecase", int(question.case_sensitive))
        for accepted in question.accepted:
            answer = self._add_answer(moodle.write_share(accepted.credit or 1), accepted)
            _add_text(answer, moodle.write_short_answer(accepted.text))
        for number in question.numbers:
            answer = self._add_answer(moodle.write_share(number.credit or 1), number)
            value, tolerance = middle_and_tolerance(number)
            _add_text(answer, write_number(value))
            SubElement(answer, "tolerance").text = write_number(tolerance)
            if number.value is None:  # Moodle has no ranges, and passes over these attributes
                answer.attrib.update(low=write_number(number.low), high=write_number(number.high))
        return "numerical" if question.numbers else "shortanswer"
