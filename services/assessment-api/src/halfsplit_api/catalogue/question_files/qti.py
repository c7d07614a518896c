"""QTI 1.2 and 2.1 documents, alone or in a package."""

import re
from collections.abc import Iterable

from halfsplit_api.catalogue.question_files import qti1, qti2
from halfsplit_api.catalogue.question_files.collecting import FindFile, ImportedBank, check_count
from halfsplit_api.catalogue.question_files.notices import Place
from halfsplit_api.catalogue.question_files.packages import Package, walk_xml

ROOTS = ("questestinterop", "assessmentItem", "assessmentTest")

_ITEM = re.compile(rb"<(?:\w+:)?(?:item|assessmentItem)[\s>]")
_READERS = {"item": qti1.read_item, "assessmentItem": qti2.read_item}


def _check_count(documents: Iterable[bytes]) -> None:
    check_count(sum(len(_ITEM.findall(document)) for document in documents))


def read_qti(data: bytes, bank: ImportedBank, find_file: FindFile) -> None:
    _check_count([data])
    _read_document(data, bank, find_file)


def read_qti_package(package: Package, documents: dict[str, bytes], bank: ImportedBank) -> None:
    _check_count(documents.values())
    sections = {
        package.locate(element.get("href", ""), name): ancestors[-1].get("title")
        for name, data in documents.items()
        if b"assessmentItemRef" in data
        for element, ancestors in walk_xml(data, name)
        if element.tag == "assessmentItemRef" and ancestors
    }
    in_test_order = [name for name in sections if name in documents]
    for name in dict.fromkeys([*filter(None, in_test_order), *documents]):
        _read_document(documents[name], bank, package.finder(name), name, sections.get(name))


def _read_document(
    data: bytes,
    bank: ImportedBank,
    find_file: FindFile,
    name: str | None = None,
    topic: str | None = None,
) -> None:
    number = 0
    for element, ancestors in walk_xml(data, name or "The file"):
        if element.tag not in _READERS:
            continue
        place = Place(unit="question", number=(number := number + 1), part=name)
        titles = [a.get("title") for a in ancestors if a.tag == "section" and a.get("title")]
        with bank.entry(place, element.get("title", ""), find_file) as entry:
            entry.fields["topic"] = titles[-1] if titles else topic
            _READERS[element.tag](entry, element)
        element.clear()
