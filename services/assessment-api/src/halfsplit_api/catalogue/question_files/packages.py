"""XML documents, and the ZIP packages that hold them and their pictures."""

import io
import posixpath
import re
from collections.abc import Iterator
from html import escape
from html.entities import html5
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, tostring

from defusedxml.ElementTree import XMLParser, iterparse

from halfsplit_api.catalogue.question_files.entry import FindFile
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kit.archives import DAMAGED_ARCHIVE, open_archive

MAX_DEPTH = 100
MAX_TAGS = 6_000_000

_HTML_ENTITY = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)(\w{2,31};)")
_CDATA_OR_ENTITY = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|" + _HTML_ENTITY.pattern, re.DOTALL)
_PACKAGE_ROOTS = ("$IMS-CC-FILEBASE$/", "$IMS_CC_FILEBASE$/", "@@PLUGINFILE@@/")


def local_name(name: str) -> str:
    return name.rpartition("}")[2]


def _camel_case(name: str) -> str:
    return re.sub("-([a-z])", lambda found: found[1].upper(), name)


def _by_number(found: re.Match[bytes]) -> bytes:
    """HTML's entities are not XML's, though people type them there."""
    signs = found[1] and html5.get(found[1].decode())
    return "".join(f"&#{ord(sign)};" for sign in signs).encode() if signs else found[0]


def walk_xml(data: bytes, name: str = "The file") -> Iterator[tuple[Element, list[Element]]]:
    """Each element as it ends, without its namespace, and its ancestors."""
    if data.count(b"<") > MAX_TAGS:
        raise Refused("file_too_large", f"{name} has more than {MAX_TAGS:,} tags. Split it.")
    ancestors: list[Element] = []
    if _HTML_ENTITY.search(data):
        data = _CDATA_OR_ENTITY.sub(_by_number, data)
    file, parser = io.BytesIO(data.lstrip()), XMLParser(target=TreeBuilder())
    try:
        for event, element in iterparse(file, ("start", "end"), parser):
            if event == "end":
                yield ancestors.pop(), ancestors
                continue
            element.tag = local_name(element.tag)
            if element.tag.startswith("qti-"):  # QTI 3 is QTI 2 with other spellings.
                element.tag = _camel_case(element.tag.removeprefix("qti-"))
                element.attrib = {_camel_case(name): value for name, value in element.items()}
            ancestors.append(element)
            if len(ancestors) > MAX_DEPTH:
                raise ParseError(f"elements are nested over {MAX_DEPTH} deep")
    except (ParseError, ValueError, LookupError) as error:
        raise Refused("bad_xml", f"{name} is not XML that can be read: {error}.") from error
    finally:  # The parser refers to itself, and would keep all it has read until a collection.
        vars(parser).clear()
        file.close()


def inner_html(element: Element) -> str:
    for inner in element.iter():
        inner.attrib = {local_name(name): value for name, value in inner.items()}
    children = (tostring(child, "unicode", method="html") for child in element)
    return escape(element.text or "") + "".join(children)


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = open_archive(data)
        self._read: dict[str, bytes] = {}
        self.size = sum(member.file_size for member in self._archive.infolist())
        self.names = [
            name
            for name in self._archive.namelist()
            if not name.endswith("/") and not posixpath.basename(name).startswith(".")
        ]
        self._by_folded_name = {name.casefold(): name for name in self.names}
        self._exact = set(self.names)

    def read(self, name: str) -> bytes:
        try:
            return self._archive.read(name)
        except DAMAGED_ARCHIVE as error:
            raise Refused("damaged_file", f"{name} is damaged or has a password.") from error

    def locate(self, address: str, beside: str) -> str | None:
        """The member that a document's link points to."""
        path = unquote(address.partition("?")[0]).replace("\\", "/")
        for root in _PACKAGE_ROOTS:
            path = path.removeprefix(root)
        for folder in (posixpath.dirname(beside), "", "web_resources"):
            name = posixpath.normpath(posixpath.join(folder, path)).lstrip("/")
            if found := name if name in self._exact else self._by_folded_name.get(name.casefold()):
                return found
        return None

    def finder(self, beside: str) -> FindFile:
        def find(address: str) -> bytes | None:
            if (name := self.locate(address, beside)) and name not in self._read:
                self._read[name] = self.read(name)
            return self._read[name] if name else None

        return find

    def relations(self, name: str) -> dict[str, str]:
        """The members that a part of an Office file refers to, by id."""
        base = posixpath.basename(name)
        if not (listing := self.locate(f"_rels/{base}.rels", name)):
            return {}
        links = (link for link, _ in walk_xml(self.read(listing), listing))
        found = {link.get("Id", ""): self.locate(link.get("Target", ""), name) for link in links}
        return {key: member for key, member in found.items() if member}


def rows_under_drawings(workbook: bytes) -> dict[str, set[int]]:
    """By sheet, the rows on which a picture, chart or equation floats. No cell holds those."""
    package, book = Package(workbook), "xl/workbook.xml"
    parts = package.relations(book)
    rows: dict[str, set[int]] = {}
    for sheet, _ in walk_xml(package.read(book), book):
        ids = [value for key, value in sheet.items() if local_name(key) == "id"]
        if sheet.tag != "sheet" or not ids or ids[0] not in parts:
            continue
        for member in package.relations(parts[ids[0]]).values():
            if "drawings/" in member and member.endswith(".xml"):
                found = rows.setdefault(sheet.get("name", ""), set())
                found.update(_middle_rows(package.read(member), member))
    return rows


def _middle_rows(drawing: bytes, name: str) -> Iterator[int]:
    for anchor, _ in walk_xml(drawing, name):
        if anchor.tag.endswith("Anchor"):
            corners = [row.text or "" for row in anchor.findall("*/row")]
            numbers = [int(text[:9]) + 1 for text in corners if text.isdecimal()]
            # A corner that strays into the next row does not make the picture that row's.
            yield from {min(numbers), sum(numbers) // len(numbers)} if numbers else ()
