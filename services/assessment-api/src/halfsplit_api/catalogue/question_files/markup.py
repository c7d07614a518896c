"""A file's texts, in HTML, Markdown or none, as formatted text with TeX; and back."""

import re
from dataclasses import dataclass
from html.entities import html5
from textwrap import dedent

from markdown_it import MarkdownIt

from halfsplit_api.catalogue.banks.formatting import TEX_DELIMITER, Json, media_of, plain_text
from halfsplit_api.catalogue.question_files.html_reader import read_blocks
from halfsplit_api.catalogue.question_files.html_writer import AddressOf, write_blocks, write_runs
from halfsplit_api.catalogue.question_files.notices import Skip
from halfsplit_engine.contract.instruments.quiz.rich import (
    MAX_TEXT,
    QuestionPicture,
    RichBlock,
    TextRun,
    media_in,
)

_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
_STRAY_BRACKET = re.compile(r"""<(?!/?[A-Za-z][\w:-]*+(?:[\s/](?:[^<>"]|"[^"]*+")*+)?>)""")
_COMMON_TAG = re.compile(
    r"</(p|div|span|a|b|i|u|s|em|strong|su[bp]|li|td|pre|code|font|h\d|math|audio|video|svg|ruby)>"
    r"|<(br ?/?>|img\s|iframe\s)|&#(\d+|x[\da-f]+);",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(\w{2,31};)")
_ONLY_WORDS = re.compile(r"\s*+(?:<p>)?+([^<&\xa0]*+)(?:</p>)?+\s*+")
_CODE = r"<(pre|code)\b(?:(?!<(?:pre|code)\b).)*?</\1>"
_DOLLARS = re.compile(_CODE + r"|\$\$(.+?)\$\$", re.DOTALL)
# As Pandoc tells them from money: no space inside the signs, and no digit after.
_ONE_DOLLAR = re.compile(r"(?<![\w\\$])\$(?=\S)([^$\n]{1,500})(?<=\S)\$(?![\w$])")
_TEX = re.compile(r"\\[(\[](?:(?!\\[(\[]).)*?\\[)\]]", re.DOTALL)
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@dataclass
class Rich:
    text: str
    blocks: list[Json] | None = None

    @property
    def media(self) -> list[Json]:
        """The `picture` or `audio` of each run that has one."""
        return [run.get("picture") or run["audio"] for run in media_of(self.blocks or [])]

    def __bool__(self) -> bool:
        return bool(self.text or (self.blocks and self.media))

    def then(self, other: "Rich") -> "Rich":
        if not (self and other):
            return self or other
        if not (self.blocks or other.blocks):
            return Rich(f"{self.text}\n{other.text}")
        own = (it.blocks or [{"runs": [{"text": it.text}]}] for it in (self, other))
        return _of_blocks([block for blocks in own for block in blocks])


def _of_blocks(blocks: list[Json]) -> Rich:
    return Rich(plain_text(blocks).strip(), blocks or None)


def with_picture(text: Rich, address: str | None) -> Rich:
    picture = {"runs": [{"picture": {"id": address, "alt": ""}}]}
    return text.then(Rich("", [picture])) if address else text


def with_tex(text: str) -> str:
    """`$x^2$` and `$$x^2$$`, as people type formulas where there is no markup."""

    def formula(found: re.Match[str]) -> str:
        is_money = found[1][0].isdigit() and not re.search(r"[\\^_=]|\d[a-z]\b", found[1])
        return found[0] if is_money else f"\\({found[1]}\\)"

    return _ONE_DOLLAR.sub(formula, _with_brackets(text)) if "$" in text else text


def _with_brackets(source: str) -> str:
    if "$$" not in source:
        return source
    return _DOLLARS.sub(lambda found: f"\\({found[2]}\\)" if found[2] else found[0], source)


def read_markup(source: str, markup: str, language: str = "en") -> Rich:
    """`markup` is one of Moodle's names. Its automatic format is text that may hold HTML."""
    if markup in ("plain", "plain_text"):
        return Rich(source.strip())
    if markup == "markdown":
        if len(source) > 2 * MAX_TEXT:
            raise Skip("invalid_question", "the text is too long")
        source = _TEX.sub(_hidden_from_markdown, dedent(_with_brackets(source)))
        return read_html(_MARKDOWN.render(source), language)
    source = _in_language(_with_brackets(source), language)
    if markup == "html":
        return read_html(source, language)
    if _COMMON_TAG.search(source) or any(name in html5 for name in _ENTITY.findall(source)):
        indented = re.sub(r"(?<=\n)[ \t]+(?=[^<\s])", lambda it: "\xa0" * len(it[0]), source)
        return read_html(re.sub(r"(?<!>)\n(?!<)", "<br>", indented), language)
    return Rich(source.strip())


def _hidden_from_markdown(tex: re.Match[str]) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", lambda sign: f"&#{ord(sign[0])};", tex[0])


_TRANSLATIONS = (
    r"\{mlang ([\w, ]{1,40})\}((?:(?!\{mlang).)*+)\{mlang\}",
    r"""<span(?=[^<>]{0,200}multilang)[^<>]{0,200}?\blang=["']([\w-]+)[^<>]{0,200}>"""
    r"((?:<span(?![^<>]{0,200}multilang)(?:(?!</?span).)*+</span>|(?!</?span).)*+)</span>",
    r"""<lang lang=["']([\w-]+)["']>((?:(?!</?lang).)*+)</lang>""",
)


def _in_language(source: str, language: str) -> str:
    """Of translations side by side, Moodle shows the reader's, or else the first."""
    for one in _TRANSLATIONS if "lang" in source else ():

        def chosen(found: re.Match[str], one: str = one) -> str:
            texts: list[tuple[str, str]] = re.findall(one, found[0], re.DOTALL)
            return next((text for named, text in texts if language in named.lower()), texts[0][1])

        source = re.sub(rf"{one}(?:\s*+{one})*+", chosen, source, flags=re.DOTALL)
    return source


def read_html(source: str, language: str = "en") -> Rich:
    if words := _ONLY_WORDS.fullmatch(source):
        return Rich(" ".join(words[1].split()))
    source = _COMMENT.sub("", _in_language(source, language))
    # A bare "<", as in \(a<b\), would otherwise swallow the text after it.
    return _of_blocks(read_blocks(_STRAY_BRACKET.sub("&lt;", source)))


def write_markup(
    text: str,
    rich: list[RichBlock] | None,
    picture: QuestionPicture | None,
    address_of: AddressOf,
    as_html: bool = False,
) -> tuple[str, str]:
    """The format's name and the source. Moodle draws TeX in HTML but not in plain text."""
    if not (as_html or rich or picture or TEX_DELIMITER.search(text)):
        return "plain", text
    source = (
        write_blocks(rich, address_of) if rich else write_runs([TextRun(text=text)], address_of)
    )
    if picture and picture not in media_in(rich):
        source += f"<p>{write_runs([TextRun(picture=picture)], address_of)}</p>"
    return "html", source
