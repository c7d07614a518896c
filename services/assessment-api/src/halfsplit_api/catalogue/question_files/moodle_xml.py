"""Reading Moodle's XML format."""

import re
from collections import defaultdict
from functools import partial
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from halfsplit_api.catalogue.question_files import cloze, moodle
from halfsplit_api.catalogue.question_files.collecting import ImportedBank, check_count
from halfsplit_api.catalogue.question_files.entry import (
    FULL_CREDIT,
    Answer,
    Entry,
    FindFile,
    embedded,
)
from halfsplit_api.catalogue.question_files.markup import Rich, with_picture
from halfsplit_api.catalogue.question_files.notices import Place, Skip
from halfsplit_api.catalogue.question_files.numbers import middle_and_tolerance, read_number
from halfsplit_api.catalogue.question_files.packages import inner_html, walk_xml
from halfsplit_api.catalogue.question_files.words import meaning
from halfsplit_engine.contract.instruments.quiz.answers import GAP, AcceptedNumber
from halfsplit_engine.contract.instruments.quiz.questions import MAX_TOPIC

_CATEGORY = re.compile(rb"""<question\s+type=["']category["']""")


def read_moodle_xml(data: bytes, bank: ImportedBank, find_file: FindFile) -> None:
    check_count(len(re.findall(rb"<question[\s>]", data)) - len(_CATEGORY.findall(data)))
    category, number = "", 0
    categories: list[str] = []  # of the imported questions
    for element, ancestors in walk_xml(data):
        if element.tag != "question" or len(ancestors) != 1:
            continue
        kind, is_hidden = element.get("type", ""), _switch(element, "hidden")
        place = Place(unit="question", number=(number := number + (kind != "category")))
        if kind == "category":
            category = element.findtext("category/text", "")
            bank.end_passage()
        elif kind == "description" and not is_hidden:
            read = partial(_read_description, element=element)
            bank.describe(place, find_file, read, is_sure="passage" in _tags(element))
        else:
            with bank.entry(place, element.findtext("name/text", ""), find_file) as entry:
                if is_hidden:
                    raise Skip("hidden")
                _Reader(entry, element).read(kind)
            categories += [category] * (len(bank.questions) - len(categories))
        element.clear()
    topics = {path: " ".join(name.split()) for path, name in moodle.topics_of(categories).items()}
    bank.questions = [
        question.model_copy(update={"topic": topics[path][:MAX_TOPIC].strip() or None})
        for question, path in zip(bank.questions, categories, strict=True)
    ]


def _switch(element: Element, name: str) -> bool | None:
    text = element.findtext(name, "").strip().lower()
    return text in ("1", "true") if text else None


def _tags(element: Element) -> list[str]:
    return [tag.text or "" for tag in element.iterfind("tags/tag/text")]


def _read_description(entry: Entry, element: Element) -> Rich:
    return _Reader(entry, element).stem()


def _with_files(rich: Rich, holder: Element | None) -> Rich:
    """Each text has its own files, so two options may each hold an `image.png` of their own."""
    files = {
        f"@@PLUGINFILE@@{file.get('path', '/')}{file.get('name')}": file.text or ""
        for file in (holder.iterfind("file") if rich.blocks and holder is not None else ())
    }
    for held in rich.media if files else ():
        if (encoded := files.get(name := unquote(held["id"].partition("?")[0]))) is not None:
            held["id"] = embedded(name, encoded)
    return rich


class _Reader:
    def __init__(self, entry: Entry, element: Element) -> None:
        self.entry, self.element, self.holder = entry, element, element.find("questiontext")
        self.markup = "html" if self.holder is None else self.holder.get("format", "html")

    def _source(self, holder: Element | None) -> tuple[str, str]:
        text = None if holder is None else holder.find("text")
        if holder is None or text is None:
            return "", "plain"
        if len(text):  # HTML that was written without CDATA
            return inner_html(text), "html"
        return text.text or "", holder.get("format", self.markup)

    def _shown(self, holder: Element | None) -> Rich:
        return _with_files(self.entry.read(*self._source(holder)), holder)

    def _told(self, holder: Element | None) -> Rich:
        return _with_files(self.entry.feedback(*self._source(holder)), holder)

    def _in_stem(self, source: str) -> Rich:
        return _with_files(self.entry.read(source, self._source(self.holder)[1]), self.holder)

    def stem(self) -> Rich:
        address = self.element.findtext("image", "").strip()  # before Moodle 2
        encoded = address and self.element.findtext("image_base64")
        return with_picture(
            self._shown(self.holder), embedded(address, encoded) if encoded else address
        )

    def read(self, kind: str) -> None:
        entry, element = self.entry, self.element
        of_gaps = {"cloze": self._cloze, "multianswer": self._cloze}
        of_gaps |= dict.fromkeys(("gapselect", "ddwtos"), self._word_bank)
        others = {
            "multichoice": self._choice,
            "multichoiceset": self._all_or_nothing,
            "oumultiresponse": self._each_alike,
            "truefalse": self._true_false,
            "shortanswer": self._short_answer,
            "numerical": self._numerical,
            "ordering": self._ordering,
        } | dict.fromkeys(("matching", "match", "ddmatch"), self._matching)
        if (read := of_gaps.get(kind) or others.get(kind)) is None:
            raise Skip("unsupported_kind", kind)
        if kind in others:
            entry.ask(self.stem())
        read()
        general, right, wrong = (
            self._told(element.find(f"{name}feedback"))
            for name in ("general", "correct", "incorrect")
        )
        entry.explain(
            general, *(None if it.text in moodle.STOCK_FEEDBACK else it for it in (right, wrong))
        )
        if element.findtext("hint/text"):
            entry.warn("feedback_lost")
        moodle.read_tags(entry, _tags(element))

    def _answers(self, typed: bool = False) -> list[Answer]:
        return [
            Answer(
                Rich(holder.findtext("text", "").strip()) if typed else self._shown(holder),
                read_number(holder.get("fraction", "0")),
                self._told(holder.find("feedback")),
            )
            for holder in self.element.iterfind("answer")
        ]

    @property
    def _shuffle(self) -> bool | None:
        return _switch(self.element, "shuffleanswers")

    def _choice(self) -> None:
        several = _switch(self.element, "single") is False
        moodle.read_choice(self.entry, self._answers(), several, self._shuffle, _tags(self.element))

    def _all_or_nothing(self) -> None:
        answers = self._answers()
        keys = [answer for answer in answers if answer.credit > 0]
        for key in keys:
            key.credit = FULL_CREDIT / len(keys)
        self.entry.choice(answers, several=True, shuffle=self._shuffle)

    def _each_alike(self) -> None:
        self._all_or_nothing()
        self.entry.fields["partial_credit"] = True

    def _true_false(self) -> None:
        sides = {meaning("truth", it.shown.text): it for it in self._answers(typed=True)}
        keys = [side for side, answer in sides.items() if answer.credit > 0]
        if None in sides or len(keys) != 1:
            raise Skip("no_answer")
        comments = {side: answer.feedback for side, answer in sides.items()}
        self.entry.true_false(keys == ["true"], comments.get("true"), comments.get("false"))

    def _short_answer(self) -> None:
        moodle.read_short_answer(self.entry, self._answers(typed=True))
        self.entry.fields["case_sensitive"] = bool(_switch(self.element, "usecase"))

    def _numerical(self) -> None:
        if unit := self.element.findtext("units/unit/unit_name"):
            if self.element.findtext("unitgradingtype", "0").strip() != "0":
                raise Skip("unsupported_scoring", "the unit is marked too")
            self.entry.warn("units_ignored", unit)
        pairs = zip(self._answers(typed=True), self.element.iterfind("answer"), strict=True)
        self.entry.numerical([(answer, _number(answer, holder)) for answer, holder in pairs])

    def _matching(self) -> None:
        def answer(holder: Element | None) -> Rich:
            text, markup = self._source(holder)
            is_marked = holder is not None and holder.get("format")
            return self.entry.read(text, markup if is_marked else "moodle")

        pairs = self.element.iterfind("subquestion")
        self.entry.matching([(self._shown(it), answer(it.find("answer"))) for it in pairs])

    def _ordering(self) -> None:
        holders = self.element.findall("answer")
        holders.sort(key=lambda holder: read_number(holder.get("fraction", "0")))
        grading = self.element.findtext("gradingtype", "").strip().upper()
        if grading not in ("", "ABSOLUTE_POSITION", "ALL_OR_NOTHING"):
            self.entry.warn("scoring_differs", grading)
        self.entry.ordering([*map(self._shown, holders)], in_part=grading != "ALL_OR_NOTHING")

    def _cloze(self) -> None:
        cloze.read_cloze(self.entry, self._source(self.holder)[0], self._in_stem)

    def _word_bank(self) -> None:
        """`[[3]]` is a gap whose key is the third word. It offers that word's group."""
        words = [*self.element.iterfind("selectoption"), *self.element.iterfind("dragbox")]
        shown = [self.entry.read(it.findtext("text", "")) for it in words]
        groups = defaultdict(list)
        for word, text in zip(words, shown, strict=True):
            groups[word.findtext("group")].append(text)
        gaps: list[Entry] = []

        def marked(found: re.Match[str]) -> str:
            if (key := int(found[1]) - 1) >= len(words):
                raise Skip("answer_not_found", found[0])
            offered = {it.text: it for it in groups[words[key].findtext("group")]}
            answers = [Answer(it, FULL_CREDIT * (it == shown[key])) for it in offered.values()]
            gaps.append(self.entry.gap())
            # In the file's order, the words would often give the keys away.
            gaps[-1].choice(answers, several=False, shuffle=True)
            return f"[[{len(gaps)}]]"

        self.entry.ask(self._in_stem(GAP.sub(marked, self._source(self.holder)[0])))
        self.entry.gaps(gaps)


def _number(answer: Answer, holder: Element) -> AcceptedNumber | None:
    if answer.shown.text == "*":
        return None
    value = read_number(answer.shown.text)
    tolerance = abs(read_number(holder.findtext("tolerance", "").strip() or "0"))
    if low := holder.get("low"):
        span = AcceptedNumber(low=read_number(low), high=read_number(holder.get("high", "")))
        if middle_and_tolerance(span) == (value, tolerance):
            return span
    return AcceptedNumber(value=value, tolerance=tolerance)
