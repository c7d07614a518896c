"""Any question file, known by its content and never by its name."""

import re
from collections.abc import Callable, Collection
from functools import partial

from halfsplit_api.catalogue.question_files import qti
from halfsplit_api.catalogue.question_files.aiken import ANSWER_LINE, read_aiken
from halfsplit_api.catalogue.question_files.collecting import ImportedBank
from halfsplit_api.catalogue.question_files.entry import FindFile
from halfsplit_api.catalogue.question_files.gift import read_gift
from halfsplit_api.catalogue.question_files.item_sheet import read_items
from halfsplit_api.catalogue.question_files.moodle_xml import read_moodle_xml
from halfsplit_api.catalogue.question_files.packages import Package
from halfsplit_api.catalogue.question_files.parameter_columns import Reading
from halfsplit_api.catalogue.question_files.parameter_table import read_parameters
from halfsplit_api.catalogue.question_files.redcap import read_dictionary
from halfsplit_api.catalogue.question_files.spreadsheet import read_spreadsheet
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kit.archives import ZIP_SIGNATURE, check_size, open_archive
from halfsplit_engine.kit.encodings import decode_text, encoding_of

MAX_LINES = 2_000_000

_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_PIECE = 250_000  # characters, since a search holds up every other thread
_XML_ROOT = re.compile(
    rb"[\xef\xbb\xbf\xff\xfe\s]*+(?:(?><\?.*?\?>|<!--.*?-->|<!DOCTYPE[^[>]*(?:\[.*?\])?\s*>)\s*+)*+"
    rb"<(?:\w+:)?([\w-]+)",
    re.DOTALL,
)
_GIFT_SIGN = re.compile(
    r"(?<!\\)\{\s*+(?:[=~#}]|(?:T|F|TRUE|FALSE)\s*+[#}])|^[ \t]*+(?:\$CATEGORY:|::)",
    re.IGNORECASE | re.MULTILINE,
)
_QUESTION_FILES = (".csv", ".tsv", ".xlsx", ".gift", ".txt", ".xml")
_UNKNOWN = (
    "No questions were found. The file must be GIFT, Aiken, Moodle XML, QTI, or a CSV "
    "or XLSX table whose header has the columns `question` and `answer`, or item parameters "
    "such as `a` and `b`. A questionnaire is a table with `question` and `options`, or a REDCap "
    "data dictionary."
)


def read_bank(
    data: bytes,
    language: Language = "en",
    reading: Reading | None = None,
    for_questionnaire: bool = False,
    known_topics: Collection[str] = (),
) -> ImportedBank:
    """`language` words the options of true/false questions. Raises `Refused` for the whole file."""
    check_size(len(data))
    bank = ImportedBank(language, reading=reading or Reading(), is_questionnaire=for_questionnaire)
    if data.startswith(ZIP_SIGNATURE) and "xl/workbook.xml" not in open_archive(data).namelist():
        _read_package(Package(data), bank)
    else:
        _read_file(data, bank, lambda _: None)
    bank.end_passage()
    bank.match_topics(known_topics)
    if bank.questions:
        bank.is_questionnaire = bank.questions[0].is_item
    return bank


def _xml_root(data: bytes) -> str | None:
    found = _XML_ROOT.match(data[:50_000].replace(b"\0", b""))  # UTF-16 pads ASCII with zeros
    return found[1].decode() if found else None


def _read_package(package: Package, bank: ImportedBank) -> None:
    members = [name for name in package.names if name.lower().endswith((".xml", ".qti", ".dat"))]
    documents = {name: package.read(name) for name in members}
    if documents := {
        name: data for name, data in documents.items() if _xml_root(data) in qti.ROOTS
    }:
        bank.format = "qti"
        qti.read_qti_package(package, documents, bank)
        return
    names = [name for name in package.names if name.lower().endswith(_QUESTION_FILES)]
    if len(names) != 1:
        raise Refused(
            "unknown_format",
            "A ZIP file must be a QTI package or Common Cartridge, or hold one question file and "
            "its pictures. Save any other kind of spreadsheet as XLSX or CSV.",
        )
    data = package.read(names[0])
    if data.startswith(ZIP_SIGNATURE):
        check_size(package.size + Package(data).size)
    _read_file(data, bank, package.finder(names[0]))


def _read_file(data: bytes, bank: ImportedBank, find_file: FindFile) -> None:
    root = _xml_root(data)
    if root == "quiz":
        bank.format = "moodle_xml"
        read_moodle_xml(data, bank, find_file)
    elif root in qti.ROOTS:
        bank.format = "qti"
        qti.read_qti(data, bank, find_file)
    else:
        bank.format = "xlsx" if data.startswith(ZIP_SIGNATURE) else "csv"
        if bank.format == "csv" and not data.startswith(_OLD_WORKBOOK):
            bank.encoding = bank.reading.encoding or encoding_of(data)
            data = decode_text(data, bank.encoding).encode("utf-8-sig")
        # Parameters come last, since a line of any text can look like their header.
        if not (
            _has_header(partial(read_spreadsheet, find_file=find_file), data, bank)
            or _has_header(read_dictionary, data, bank)
            or _has_header(read_items, data, bank)
            or (bank.format == "csv" and _read_text(decode_text(data), bank, find_file))
            or _has_header(read_parameters, data, bank)
        ):
            raise Refused("unknown_format", _UNKNOWN)


def _has_header(
    read: Callable[[bytes, ImportedBank], None], data: bytes, bank: ImportedBank
) -> bool:
    try:
        read(data, bank)
    except Refused as error:
        if error.code != "no_header":
            raise
        bank.warnings.clear()  # about the sheets that this reader passed over
        return False
    return True


def _read_text(text: str, bank: ImportedBank, find_file: FindFile) -> bool:
    if text.count("\n") > MAX_LINES:
        detail = f"The file has more than {MAX_LINES:,} lines, counting the empty ones. Split it."
        raise Refused("too_many_empty_rows", detail)
    sample = text[:_PIECE]
    answer_lines, gift_signs = len(ANSWER_LINE.findall(sample)), len(_GIFT_SIGN.findall(sample))
    if answer_lines > gift_signs:
        bank.format = "aiken"
        read_aiken(text, bank, find_file)
    elif any(_GIFT_SIGN.search(text, at, at + _PIECE) for at in range(0, len(text), _PIECE)):
        bank.format = "gift"
        read_gift(text, bank, find_file)
    return bank.format != "csv"
