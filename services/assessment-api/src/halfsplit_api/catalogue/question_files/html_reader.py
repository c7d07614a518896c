"""HTML as formatted text. Until they are found, a picture's or recording's `id` is its address."""

import re
from dataclasses import dataclass, field
from html import escape
from html.parser import HTMLParser
from typing import get_args

from mathml_to_latex.converter import MathMLToLaTeX

from halfsplit_api.catalogue.banks.formatting import Json
from halfsplit_api.catalogue.question_files.html_styles import Look
from halfsplit_api.catalogue.question_files.notices import Skip
from halfsplit_engine.contract.instruments.quiz.rich import (
    MAX_INDENT,
    MAX_RUNS,
    MAX_TEXT,
    Colour,
    Style,
)

ROMAN = [
    "i",
    "ii",
    "iii",
    "iv",
    "v",
    "vi",
    "vii",
    "viii",
    "ix",
    "x",
    "xi",
    "xii",
    "xiii",
    "xiv",
    "xv",
    "xvi",
    "xvii",
    "xviii",
    "xix",
    "xx",
]
LABELS = {"a": list("abcdefghijklmnopqrstuvwxyz"), "i": ROMAN}

_BLOCKS = {"p", "div", "ul", "ol", "li", "pre", "blockquote", "caption", "hr", "center"}
_BLOCKS |= {"dl", "dt", "dd", "figure", "figcaption", "section", *(f"h{n}" for n in range(1, 7))}
_UNSHOWABLE = {"video", "iframe", "object", "embed", "applet", "svg", "canvas", "input", "select"}
_UNSHOWABLE |= {"textarea"}
_UNSEEN = {"script", "style", "head", "title", "template", "noscript", "rp"}
_EMPTY = {"br", "hr", "img", "col", "wbr", "meta", "link", "source", "track"}
_AROUND = {"rt": "()", "q": "“”"}
_MATHML = "math semantics mrow mstyle mi mn mo mtext mspace mfrac msqrt mroot msup msub msubsup "
_MATHML += "mover munder munderover mfenced mtable mtr mtd"
_MAX_DEPTH = 100
_KEPT_SPACE = "\x1f"  # for a no-break one, until the spaces around it have been collapsed
_WHITE = (255, 255, 255)

_RECORDING = re.compile(r"\.(mp3|og[ga]|wav|m4a|flac)(\?|$)", re.IGNORECASE)
_FILE_LINK = re.compile(r"@@PLUGINFILE@@|FILEBASE|\.(mp4|webm)$", re.IGNORECASE)


@dataclass
class _Open:
    tag: str = ""
    attributes: dict[str, str] = field(default_factory=dict)
    styles: frozenset[Style] = frozenset()
    keeps_space: bool = False
    is_hidden: bool = False
    is_symbols: bool = False
    background: tuple[int, ...] = _WHITE
    indent: int = 0
    children: int = 0
    text: str = ""  # of a link


def read_blocks(source: str) -> list[Json]:
    reader = _Reader()
    reader.feed(source)
    reader.close()
    return reader.finish()


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[Json] = []
        self.open = [_Open()]
        self.runs: list[Json] | None = None  # of the paragraph or cell that is being written
        self.rows: list[list[Json]] | None = None
        self.marker: str | None = None
        self.formula: list[str] | None = None
        self.tex = ""
        self.size = self.count = 0

    def finish(self) -> list[Json]:
        while len(self.open) > 1:
            self._close()
        self._end_block()
        return [block for block in self.blocks if block.get("runs") or block.get("rows")]

    def _inside(self, *tags: str) -> _Open | None:
        return next((it for it in reversed(self.open) if it.tag in tags), None)

    def handle_data(self, data: str) -> None:
        top = self.open[-1]
        if self.formula is not None:
            is_tex = top.tag == "annotation" and "tex" in top.attributes.get("encoding", "").lower()
            self.tex += data * is_tex
            self.formula.append(escape(data) * (not top.is_hidden))
            return
        if top.is_hidden or self._inside("audio"):
            return
        if top.is_symbols and re.search("[A-Za-z\uf000-\uf0ff]", data):
            raise Skip("unsupported_content", "the font Symbol")
        if not top.keeps_space:
            data = re.sub(r"[ \t\r\n]+", " ", data).replace("\xa0", _KEPT_SPACE)
            if not self.runs or self.runs[-1].get("text", "x")[-1] in " \n":
                data = data.lstrip(" ")
        elif top.tag == "pre" and self.runs is None:
            data = data.removeprefix("\n")
        self._write(data)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag, attributes = _name(tag), {name: value or "" for name, value in attrs}
        if len(self.open) > _MAX_DEPTH:
            raise Skip("malformed", f"markup nested over {_MAX_DEPTH} deep")
        # HTML lets these end tags be left out.
        siblings = {"li": ("li",), "tr": ("td", "th", "tr"), "td": ("td", "th"), "th": ("td", "th")}
        while self.open[-1].tag in siblings.get(tag, ()):
            self._close()
        element = self._opened(tag, attributes)
        if self.formula is not None or (tag == "math" and not element.is_hidden):
            self._begin_formula(element)
        elif not element.is_hidden:
            self._begin(element)
        if tag not in _EMPTY:
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        if element := self._inside(_name(tag)):
            while self._close() is not element:
                pass

    def _opened(self, tag: str, attributes: dict[str, str]) -> _Open:
        parent, look = self.open[-1], Look(tag, attributes)
        background = look.background or parent.background
        inherited = parent.styles - set(get_args(Colour)) if look.colour else parent.styles
        is_nested = tag in ("ul", "ol") and self._inside("ul", "ol")
        indent = look.indent + bool(is_nested or tag in ("blockquote", "dd"))
        is_unseen = tag in _UNSEEN or tag.startswith("annotation") or look.colour == background
        return _Open(
            tag,
            attributes,
            styles=inherited | look.styles,
            keeps_space=parent.keeps_space or look.keeps_space,
            is_hidden=parent.is_hidden or look.is_hidden or is_unseen,
            is_symbols=parent.is_symbols or look.is_symbol_font,
            background=background,
            indent=parent.indent + (indent if tag in _BLOCKS else 0),
        )

    def _begin(self, element: _Open) -> None:
        tag, attributes = element.tag, element.attributes
        address = attributes.get("href" if tag == "a" else "src", "")
        is_recording = tag == "a" and _RECORDING.search(address)
        if tag in _UNSHOWABLE or (tag == "a" and _FILE_LINK.search(address) and not is_recording):
            raise Skip("unsupported_content", address or f"<{tag}>")
        if tag in _BLOCKS:
            self._end_block()
        if tag == "br":
            self._break_line()
        elif tag == "img" and (tex := attributes.get("data-equation-content")):  # Canvas's formulas
            self._write(f"\\({tex}\\)")
        elif tag == "img":
            self._add({"picture": {"id": address, "alt": attributes.get("alt", "")}})
        elif is_recording or tag in ("audio", "source"):
            self._recording(self._inside("audio") or element, address)
        elif tag == "li":
            self._begin_item(element)
        elif tag in ("table", "tr", "td", "th"):
            self._begin_in_table(element)
        elif tag in _AROUND:
            self._write(_AROUND[tag][0])

    def _recording(self, player: _Open, address: str) -> None:
        """A player may list one recording in several formats."""
        if address and not player.children:
            player.children = 1
            self._add({"audio": {"id": address, "alt": player.attributes.get("title", "")}})

    def _begin_item(self, item: _Open) -> None:
        parent = self._inside("ul", "ol") or _Open()
        parent.children += 1
        self.marker, start = "•", parent.attributes.get("start", "1")
        if parent.tag == "ol":
            number = parent.children - 1 + (int(start[:6]) if start.isdecimal() else 1)
            kind = Look("ol", parent.attributes).numbering
            labels = LABELS.get(kind.lower())
            if labels and not 1 <= number <= len(labels):
                raise Skip("unsupported_content", "<ol>")
            label = labels[number - 1] if labels else str(number)
            self.marker = f"{label.upper() if kind.isupper() else label}."
        if self._inside("td", "th"):
            self._write(f"{self.marker} ")
            self.marker = None

    def _begin_in_table(self, element: _Open) -> None:
        if element.tag == "table":
            if self.rows is not None:
                raise Skip("unsupported_content", "a table inside a table")
            self._end_block()
            self.rows = []
        elif self.rows is not None:
            self._count(0)
            if element.tag == "tr" or not self.rows:
                self.rows.append([])
            if element.tag != "tr":
                self.runs = []
                cell: Json = {"runs": self.runs, "is_heading": element.tag == "th" or None}
                for name, span in (("columns", "colspan"), ("rows", "rowspan")):
                    cells = element.attributes.get(span, "")[:3]
                    cell[name] = int(cells) if cells.isdecimal() and int(cells) > 1 else None
                self.rows[-1].append(cell)

    def _begin_formula(self, element: _Open) -> None:
        self.formula = [] if self.formula is None else self.formula
        self._count(0)
        if not element.is_hidden:
            kept = element.attributes.keys() & {"open", "close", "separators", "mathvariant"}
            named = "".join(f' {name}="{escape(element.attributes[name])}"' for name in kept)
            self.formula.append(f"<{element.tag}{named}>")

    def _end_formula(self, pieces: list[str]) -> None:
        mathml, tex, self.formula, self.tex = "".join(pieces), self.tex, None, ""
        if not tex:
            # The converter passes over what it doesn't know.
            if not set(re.findall(r"<([^/ >]+)", mathml)) <= set(_MATHML.split()):
                raise Skip("unsupported_content", "MathML")
            try:
                tex = MathMLToLaTeX().convert(mathml)
            except Exception as error:  # It has no class for all that it raises.
                raise Skip("unsupported_content", "MathML") from error
        self._write(f"\\({tex}\\)")

    def _close(self) -> _Open:
        element = self.open[-1]
        tag, address = element.tag, element.attributes.get("href", "")
        if self.formula is not None:
            self.formula.append(f"</{tag}>" * (not element.is_hidden))
            if tag == "math":
                self._end_formula(self.formula)
        elif element.is_hidden:
            pass
        elif tag in _AROUND:
            self._write(_AROUND[tag][1])
        elif tag == "a" and address.startswith("http") and address not in element.text:
            self._write(f" ({address})")
        elif tag == "audio" and not element.children:
            raise Skip("unsupported_content", "<audio>")
        elif tag in _BLOCKS:
            self._end_block()
        self.open.pop()
        if tag in ("td", "th", "table") and not element.is_hidden:
            self._end_block()
        if tag == "table" and not element.is_hidden and self.rows is not None:
            self.blocks.append({"kind": "table", "rows": [row for row in self.rows if row]})
            self.rows = None
        return element

    def _count(self, characters: int) -> None:
        self.size, self.count = self.size + characters, self.count + 1
        if self.size > 2 * MAX_TEXT or self.count > 4 * MAX_RUNS:
            raise Skip("invalid_question", "the text is too long")

    def _add(self, run: Json) -> None:
        self._count(len(run.get("text", "")))
        if self.runs is None:
            self.runs, top = [], self.open[-1]
            follows_marker = not self.marker and self._inside("li") is not None
            block = {
                "kind": "code" if self._inside("pre") else "paragraph",
                "runs": self.runs,
                "marker": self.marker,
                "indent": min(top.indent + follows_marker, MAX_INDENT) or None,
            }
            self.blocks.append(block)
            self.marker = None
        last = self.runs[-1] if self.runs else {}
        is_in_tex = "code" not in (last.get("styles") or ()) and _ends_in_tex(last.get("text", ""))
        if "text" in run and "text" in last and (is_in_tex or last["styles"] == run["styles"]):
            last["text"] += run["text"]
        else:
            self.runs.append(run)

    def _write(self, text: str) -> None:
        if link := self._inside("a"):
            link.text += text
        styles = self.open[-1].styles - ({"code"} if self._inside("pre") else set())
        if text and (self.runs is not None or text.strip(" \n")):
            self._add({"text": text, "styles": sorted(styles) or None})
        elif text and self.open[-1].keeps_space and "\n" not in text:
            self._add({"text": text, "styles": None})

    def _break_line(self) -> None:
        if self.runs:
            if not self.open[-1].keeps_space and self.runs[-1].get("text", "").strip(" "):
                self.runs[-1]["text"] = self.runs[-1]["text"].rstrip(" ")
            self._add({"text": "\n", "styles": self.runs[-1].get("styles")})

    def _end_block(self) -> None:
        if self._inside("td", "th"):
            if self.runs and not self.runs[-1].get("text", "").endswith("\n"):
                self._break_line()
            return
        runs, self.runs = self.runs or [], None
        while runs and "text" in runs[-1] and not (last := runs[-1]["text"].rstrip()):
            runs.pop()
        if runs and "text" in runs[-1]:
            runs[-1]["text"] = last
        for run in runs:
            run.update({"text": run["text"].replace(_KEPT_SPACE, " ")} if "text" in run else {})


def _name(tag: str) -> str:
    return "span" if tag == "o:p" else tag.rpartition(":")[2]


def _ends_in_tex(text: str) -> bool:
    """A formula stays in one run, whatever styles begin inside it."""
    return max(text.rfind("\\("), text.rfind("\\[")) > max(text.rfind("\\)"), text.rfind("\\]"))
