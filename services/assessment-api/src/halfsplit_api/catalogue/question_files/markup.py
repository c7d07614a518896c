"""HTML and Markdown as plain text with TeX, noting whatever plain text cannot keep."""

import html
import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from textwrap import dedent

from markdown_it import MarkdownIt

from halfsplit_api.catalogue.question_files.notices import Skip, WarningCode
from halfsplit_engine.contract.instruments.quiz.questions import MAX_TEXT
from halfsplit_engine.kit.scripts import in_script

TEX_DELIMITER = re.compile(r"\\[(\[]|\$\$")

_BLOCKS = {"p", "div", "ul", "ol", "li", "pre", "blockquote", "table", "tr", "caption", "hr"}
_BLOCKS |= {"dl", "dt", "dd", "figure", "figcaption", "section", *(f"h{n}" for n in range(1, 7))}
_UNSHOWABLE = {"audio", "video", "iframe", "object", "embed", "applet", "svg", "canvas", "input"}
_UNSHOWABLE |= {"select", "textarea", "script"}
_EMPTY = {"br", "hr", "img", "col", "wbr", "meta", "link"}
_MAX_DEPTH = 100

_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
_STRAY_BRACKET = re.compile(r"""<(?!/?[A-Za-z][\w:-]*+(?:[\s/](?:[^<>"]|"[^"]*+")*+)?>)""")
_COMMON_TAG = re.compile(
    r"</(p|div|span|a|b|i|u|s|em|strong|su[bp]|li|td|pre|code|font|h\d|math|audio|video|svg)>"
    r"|<(br ?/?>|img\s|iframe\s)|&(nbsp|lt|gt|amp|quot|#\d+);",
    re.IGNORECASE,
)
_DOLLARS = re.compile(r"\$\$(.+?)\$\$", re.DOTALL)
_TEX = re.compile(r"\\[(\[](?:(?!\\[(\[]).)*?\\[)\]]", re.DOTALL)
_MEDIA_LINK = re.compile(r"@@PLUGINFILE@@|FILEBASE|\.(mp3|mp4|ogg|wav|webm|m4a)$", re.IGNORECASE)
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@dataclass
class Rich:
    text: str
    pictures: list[tuple[str, str]] = field(default_factory=list)  # address and description
    emphasised: bool = False
    warnings: set[WarningCode] = field(default_factory=set)


def read_markup(source: str, markup: str) -> Rich:
    """`markup` is one of Moodle's names. Its automatic format is text that may hold HTML."""
    if markup in ("plain", "plain_text"):
        return Rich(source.strip())
    source = _DOLLARS.sub(r"\\(\1\\)", source)
    if markup == "markdown":
        if len(source) > 2 * MAX_TEXT:
            raise Skip("invalid_question", "the text is too long")
        return read_html(_MARKDOWN.render(_TEX.sub(_hidden_from_markdown, dedent(source))))
    if markup == "html":
        return read_html(source)
    if _COMMON_TAG.search(source):
        return read_html(re.sub(r"(?<!>)\n(?!<)", "<br>", source))
    return Rich(source.strip())


def _hidden_from_markdown(tex: re.Match[str]) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", lambda sign: f"&#{ord(sign[0])};", tex[0])


def read_html(source: str) -> Rich:
    reader = _Reader()
    # A bare "<", as in \(a<b\), would otherwise swallow the text after it.
    reader.feed(_STRAY_BRACKET.sub("&lt;", _COMMENT.sub("", source)))
    reader.close()
    return reader.finish()


def write_markup(text: str, picture: tuple[str, str] | None = None) -> tuple[str, str]:
    """The format's name and the source. Moodle draws TeX in HTML but not in plain text."""
    if not picture and not TEX_DELIMITER.search(text):
        return "plain", text
    source = html.escape(text, quote=False).replace("$", "&#36;").replace("\n", "<br>")
    source = f'<span style="white-space: pre-wrap">{source}</span>'
    if picture:
        address, description = (html.escape(part).replace("$", "&#36;") for part in picture)
        source += f'<br><img src="{address}" alt="{description}">'
    return "html", source


@dataclass
class _Open:
    tag: str
    start: int  # in the pieces of text
    keeps_space: bool
    attributes: dict[str, str]
    children: int = 0


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rich = Rich("")
        self.pieces: list[str] = []
        self.open = [_Open("", 0, False, {})]
        self.tex: str | None = None

    def finish(self) -> Rich:
        while len(self.open) > 1:
            self._close(self.open.pop())
        self.rich.text = "".join(self.pieces).strip()
        return self.rich

    def handle_data(self, data: str) -> None:
        if not self.open[-1].keeps_space:
            data = re.sub(r"[ \t\n\xa0]+", " ", data)
            if not self.pieces or self.pieces[-1][-1] in " \n":
                data = data.lstrip(" ")
        self._write(data)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = tag.rpartition(":")[2]
        attributes = {name: value or "" for name, value in attrs}
        style = attributes.get("style", "")
        self._check(tag, attributes)
        self._note_formatting(tag, style)
        if tag in ("li", "td", "th", "tr"):
            self._close_sibling(tag)
        if tag == "br" or tag in _BLOCKS:
            self._new_line(always=tag == "br")
        if tag == "img":
            self._picture(attributes)
        elif tag == "li":
            self._write(self._bullet())
        elif tag in ("td", "th"):
            if self.open[-1].children:
                self.handle_data(" | ")
            self.open[-1].children += 1
        if tag not in _EMPTY:
            keeps_space = self.open[-1].keeps_space or tag == "pre" or "pre-wrap" in style
            self.open.append(_Open(tag, len(self.pieces), keeps_space, attributes))

    def handle_endtag(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        if self._inside(tag):
            while (element := self.open.pop()).tag != tag:
                self._close(element)
            self._close(element)

    def _inside(self, *tags: str) -> bool:
        return any(element.tag in tags for element in self.open)

    def _close_sibling(self, tag: str) -> None:
        """HTML lets these end tags be left out."""
        siblings = {"li": ("li",), "tr": ("td", "th", "tr")}.get(tag, ("td", "th"))
        while self.open[-1].tag in siblings:
            self._close(self.open.pop())

    def _check(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self.open) > _MAX_DEPTH:
            raise Skip("malformed", f"markup nested over {_MAX_DEPTH} deep")
        if tag in _UNSHOWABLE or (tag == "a" and _MEDIA_LINK.search(attributes.get("href", ""))):
            raise Skip("unsupported_content", attributes.get("href") or f"<{tag}>")
        merged = any(attributes.get(span, "1") != "1" for span in ("colspan", "rowspan"))
        if merged or (tag == "table" and self._inside("table")):
            raise Skip("unsupported_content", "<table>")

    def _note_formatting(self, tag: str, style: str) -> None:
        if tag == "table":
            self.rich.warnings.add("table_as_text")
        if tag in ("u", "ins", "mark") or "underline" in style:
            self.rich.warnings.add("formatting_lost")
            self.rich.emphasised = True
        if tag in ("b", "strong", "i", "em") or re.search("bold|italic|color", style):
            self.rich.emphasised = True

    def _picture(self, attributes: dict[str, str]) -> None:
        if tex := attributes.get("data-equation-content"):  # Canvas draws formulas as pictures
            self._write(f"\\({tex}\\)")
        else:
            self.rich.pictures.append((attributes.get("src", ""), attributes.get("alt", "")))

    def _bullet(self) -> str:
        parent = self.open[-1]
        parent.children += 1
        if parent.tag != "ol":
            return "• "
        start = parent.attributes.get("start", "1")
        number = parent.children - 1 + (int(start[:6]) if start.isdecimal() else 1)
        kind = parent.attributes.get("type", "1")
        style = re.search(r"(lower|upper)-(alpha|latin|roman)", parent.attributes.get("style", ""))
        if style:
            kind = "i" if style[2] == "roman" else "a"
            kind = kind.upper() if style[1] == "upper" else kind
        labels = {"a": "a b c d e f g h i j k l", "i": "i ii iii iv v vi vii viii ix x xi xii"}
        if kind.lower() not in labels:
            return f"{number}. "
        if not 1 <= number <= 12:
            raise Skip("unsupported_content", "<ol>")
        label = labels[kind.lower()].split()[number - 1]
        return f"{label.upper() if kind.isupper() else label}. "

    def _close(self, element: _Open) -> None:
        tag, style = element.tag, element.attributes.get("style", "")
        if tag in ("sup", "sub") or re.search(r"vertical-align: ?su(per|b)", style):
            self._write(_script(self._take(element), raised=tag == "sup" or "super" in style))
        elif tag in ("s", "strike", "del") or "line-through" in style:
            self._write("".join(f"{c}\u0336" for c in self._take(element) if c != "\u0336"))
        elif tag == "a":
            self._link(element)
        elif tag == "style":
            self._take(element)
        elif tag == "annotation" and "tex" in element.attributes.get("encoding", "").lower():
            self.tex = self._take(element)
        elif tag == "math":
            self._take(element)
            if not self.tex:
                raise Skip("unsupported_content", "MathML")
            self._write(f"\\({self.tex}\\)")
            self.tex = None
        if tag in _BLOCKS:
            self._new_line()

    def _link(self, element: _Open) -> None:
        address, label = element.attributes.get("href", ""), self._take(element)
        is_worth_showing = address.startswith("http") and address not in label
        self._write(f"{label} ({address})" if is_worth_showing else label)

    def _take(self, element: _Open) -> str:
        text = "".join(self.pieces[element.start :])
        del self.pieces[element.start :]
        if len(text) > MAX_TEXT:
            raise Skip("invalid_question", "the text is too long")
        return text

    def _write(self, text: str) -> None:
        if text:
            self.pieces.append(text)

    def _new_line(self, always: bool = False) -> None:
        if not self.pieces:
            return
        parent, last = self.open[-1], self.pieces[-1]
        if self._inside("td", "th") or (parent.tag == "li" and len(self.pieces) == parent.start):
            self.handle_data(" ")
            return
        if not parent.keeps_space:
            self.pieces[-1] = last.rstrip(" ") or last
        if always or not last.endswith("\n"):
            self.pieces.append("\n")


def _script(text: str, raised: bool) -> str:
    """Never on the line: 10 squared would read as 102."""
    if (small := in_script(text, raised)) is not None:
        return small
    if TEX_DELIMITER.search(text):
        raise Skip("unsupported_content", "<sup>" if raised else "<sub>")
    escaped = re.sub(r"([{}%&#$_])", r"\\\1", text)
    return f"\\({{}}{'^' if raised else '_'}{{\\text{{{escaped}}}}}\\)"
