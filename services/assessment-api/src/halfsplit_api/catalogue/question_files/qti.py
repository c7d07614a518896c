"""QTI documents, alone or in a package such as a Common Cartridge."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from xml.etree.ElementTree import Element

from halfsplit_api.catalogue.question_files import qti1, qti2
from halfsplit_api.catalogue.question_files.collecting import ImportedBank, check_count
from halfsplit_api.catalogue.question_files.entry import FindFile
from halfsplit_api.catalogue.question_files.notices import Notice, Place
from halfsplit_api.catalogue.question_files.packages import Package, walk_xml

ROOTS = ["questestinterop", "assessmentItem", "assessmentTest"]
ROOTS += ["qti-assessment-item", "qti-assessment-test"]

_ITEM = re.compile(rb"<(?:\w+:)?(?:item|assessmentItem|qti-assessment-item)[\s>]")
_QUIZ = re.compile(rb"""<(?:\w+:)?assessment\s[^<>]{0,2000}?\bident=["']([^"']+)""")
_KEEPS_ORDER = re.compile(rb"<shuffle_answers>\s*false")
_HEAD = 20
_READERS = {"item": qti1, "assessmentItem": qti2}


@dataclass
class _Document:
    data: bytes
    find_file: FindFile
    name: str | None = None
    section: Element | None = None  # of the test that names it
    keeps_order: bool = False


def _check_count(documents: Iterable[bytes]) -> None:
    check_count(sum(len(_ITEM.findall(document)) for document in documents))


def read_qti(data: bytes, bank: ImportedBank, find_file: FindFile) -> None:
    _check_count([data])
    _read_document(_Document(data, find_file), bank)


def _quiz_in(data: bytes) -> str | None:
    found = _QUIZ.search(data, 0, 20_000)
    return found[1].decode(errors="replace") if found else None


def read_qti_package(package: Package, documents: dict[str, bytes], bank: ImportedBank) -> None:
    """Canvas writes each quiz twice, once in full, and its questions again in their banks."""
    quizzes = {name: _quiz_in(data) for name, data in documents.items()}
    in_full = {quizzes[name] for name in documents if "non_cc_assessments" in name} - {None}
    names = [it for it in documents if "non_cc_assessments" in it or quizzes[it] not in in_full]
    _check_count(documents[name] for name in names)
    sections = {
        package.locate(element.get("href", ""), name): ancestors[-1]
        for name in names
        if re.search(rb"assessmentItemRef|assessment-item-ref", documents[name])
        for element, ancestors in walk_xml(documents[name], name)
        if element.tag == "assessmentItemRef" and ancestors
    }
    bank.holds_copies, section = True, None
    in_test_order = [name for name in sections if name in documents]
    for name in dict.fromkeys(
        [*filter(None, in_test_order), *sorted(names, key=lambda it: not quizzes[it])]
    ):
        about = package.locate(posixpath.join(quizzes[name] or "", "assessment_meta.xml"), name)
        about = about or package.locate("assessment_meta.xml", name)
        keeps_order = bool(quizzes[name] and about and _KEEPS_ORDER.search(package.read(about)))
        document = _Document(
            documents[name], package.finder(name), name, sections.get(name), keeps_order
        )
        if document.section is None or document.section is not section:
            bank.end_passage()
            _describe_section(document, bank, document.section, 1)
        section = document.section
        _read_document(document, bank)
    bank.end_passage()
    firsts: dict[tuple[str, str, str], Notice] = {}
    for skipped in bank.skipped:  # A question that several quizzes ask is named once.
        firsts.setdefault((skipped.code, skipped.text, skipped.value), skipped)
    bank.skipped = [*firsts.values()]


def _head(section: Element) -> Element:
    """What is said about a section comes before its items, which may be very many."""
    head = Element(section.tag, section.attrib)
    head.extend(section[:_HEAD])
    return head


def _describe_section(
    document: _Document, bank: ImportedBank, section: Element | None, number: int
) -> None:
    place = Place(unit="question", number=number, part=document.name)
    for shown in () if section is None else _head(section):
        is_for_pupils = shown.get("view", "all").lower() in ("all", "candidate")
        if shown.tag in ("rubricBlock", "rubric", "presentation_material") and is_for_pupils:
            reader = qti2 if shown.tag == "rubricBlock" else qti1
            bank.describe(place, document.find_file, partial(reader.shown, holder=shown))


def _has_material(section: Element) -> bool:
    return any(_head(section).find(tag) is not None for tag in ("rubric", "presentation_material"))


def _topic(document: _Document, ancestors: list[Element]) -> str | None:
    """The quiz's or bank's title, unless its sections have their own."""
    holders = [_head(it) for it in [document.section, *ancestors] if it is not None]
    titles = [it.get("title") or qti1.metadata(it, "bank_title") for it in holders]
    # A Canvas group of questions to draw from is no topic.
    is_group = [it.find("selection_ordering/selection/selection_extension") for it in holders]
    named = [
        title for title, group in zip(titles, is_group, strict=True) if title and group is None
    ]
    return named[-1] if named else None


def _read_document(document: _Document, bank: ImportedBank) -> None:
    number, section, topic = 0, None, _topic(document, [])
    for element, ancestors in walk_xml(document.data, document.name or "The file"):
        if (reader := _READERS.get(element.tag)) is None:
            continue
        place = Place(unit="question", number=(number := number + 1), part=document.name)
        if ancestors and ancestors[-1] is not section:
            was_described = section is not None and _has_material(section)
            section, earlier, topic = ancestors[-1], topic, _topic(document, ancestors)
            if topic != earlier or was_described:
                bank.end_passage()
            _describe_section(document, bank, section, number)
        if (description := reader.description_in(element)) is not None:
            bank.describe(place, document.find_file, partial(reader.shown, holder=description))
        else:
            with bank.entry(place, element.get("title", ""), document.find_file) as entry:
                entry.fields["topic"] = topic
                reader.read_item(entry, element)
                if document.keeps_order:
                    entry.fields["shuffle"] = False
        element.clear()
