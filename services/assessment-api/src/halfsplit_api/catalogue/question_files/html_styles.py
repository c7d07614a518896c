"""What an HTML element's tag and style mean for the text inside it."""

import colorsys
import re

from PIL import ImageColor

from halfsplit_engine.contract.instruments.quiz.rich import Style

_OF_TAGS: dict[str, Style] = {
    **dict.fromkeys(("b", "strong", "h1", "h2", "h3", "h4", "h5", "h6"), "bold"),
    **dict.fromkeys(("i", "em", "cite", "var", "dfn"), "italic"),
    **dict.fromkeys(("u", "ins"), "underline"),
    **dict.fromkeys(("s", "strike", "del"), "strike"),
    **dict.fromkeys(("code", "tt", "kbd", "samp"), "code"),
    "sup": "raised",
    "sub": "lowered",
    "mark": "highlight",
}
_OF_RULES: dict[Style, tuple[str, str]] = {
    "bold": ("font-weight", "bold|[6-9]00"),
    "italic": ("font-style", "italic|oblique"),
    "underline": ("text-decoration(-line)?", "underline"),
    "strike": ("text-decoration(-line)?", "line-through"),
    "overline": ("text-decoration(-line)?", "overline"),
    "raised": ("vertical-align", "super"),
    "lowered": ("vertical-align", "sub"),
}
# Each up to this hue, in degrees.
_HUES: dict[int, Style] = {15: "red", 68: "orange", 170: "green", 255: "blue", 335: "purple"}
_UNSEEN_CLASS = re.compile(r"\b(screenreader-only|sr-only|accesshide|visually-hidden|d-none)\b")
_PIXELS = {"px": 1, "pt": 4 / 3, "em": 16, "rem": 16, "cm": 38, "in": 96}
PIXELS_AN_INDENT = 35


class Look:
    def __init__(self, tag: str, attributes: dict[str, str]) -> None:
        self._tag, self._attributes = tag, attributes
        rules = (it.partition(":") for it in attributes.get("style", "")[:2000].lower().split(";"))
        self._rules = {name.strip(): value.strip() for name, _, value in rules if value}

    def _says(self, name: str, value: str) -> bool:
        return any(
            re.fullmatch(name, own) and re.search(value, it) for own, it in self._rules.items()
        )

    @property
    def styles(self) -> set[Style]:
        found = {_OF_TAGS[self._tag]} if self._tag in _OF_TAGS else set()
        if self._rules:
            found |= {style for style, rule in _OF_RULES.items() if self._says(*rule)}
        if self._tag == "span" and self._says("border-top", "solid"):
            found.add("overline")
        if self._tag in ("span", "font") and _hue(self.background):
            found.add("highlight")
        return found | set(filter(None, [_hue(self.colour)]))

    @property
    def colour(self) -> tuple[int, ...] | None:
        return _rgb(self._rules.get("color") or self._attributes.get("color"))

    @property
    def background(self) -> tuple[int, ...] | None:
        named = self._rules.get("background-color") or self._rules.get("background")
        return _rgb(named or self._attributes.get("bgcolor"))

    @property
    def is_hidden(self) -> bool:
        return (
            "hidden" in self._attributes
            or bool(_UNSEEN_CLASS.search(self._attributes.get("class", "")))
            or self._says("display|visibility", "none|hidden")
            or self._says("font-size|opacity", r"^0[a-z%]*$")
        )

    @property
    def keeps_space(self) -> bool:
        return self._tag == "pre" or self._says("white-space", "pre(-wrap)?$")

    @property
    def is_symbol_font(self) -> bool:
        """In which a p is drawn as a pi."""
        font = self._rules.get("font-family") or self._attributes.get("face", "").lower()
        return font.strip("'\" ").startswith(("symbol", "wingdings"))

    @property
    def indent(self) -> int:
        lengths = (self._rules.get(it, "") for it in ("margin-left", "padding-left", "text-indent"))
        found = (re.match(r"(-?\d{1,4}(?:\.\d+)?)(px|pt|r?em|cm|in)", it) for it in lengths)
        pixels = sum(float(it[1]) * _PIXELS[it[2]] for it in found if it)
        of_class = re.search(r"indent-([1-8])\b", self._attributes.get("class", ""))
        return max(round(pixels / PIXELS_AN_INDENT), int(of_class[1]) if of_class else 0)

    @property
    def numbering(self) -> str:
        """As `type` names it."""
        named = self._rules.get("list-style-type") or self._rules.get("list-style", "")
        if style := re.search(r"(lower|upper)-(alpha|latin|roman)", named):
            letter = "i" if style[2] == "roman" else "a"
            return letter.upper() if style[1] == "upper" else letter
        return self._attributes.get("type", "1")


def _rgb(named: str | None) -> tuple[int, ...] | None:
    try:
        return ImageColor.getrgb(named.removesuffix("!important").strip())[:3] if named else None
    except ValueError:
        return None


def _hue(rgb: tuple[int, ...] | None) -> Style | None:
    """None for the blacks and greys that editors put on everything."""
    if rgb is None or max(rgb) - min(rgb) < 64:
        return None
    degrees = 360 * colorsys.rgb_to_hsv(*rgb)[0]
    return next((name for end, name in _HUES.items() if degrees < end), "red")
