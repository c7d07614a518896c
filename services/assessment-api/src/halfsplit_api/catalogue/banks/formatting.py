"""The plain text that stands beside a formatted one, and which of the two is kept."""

import re
from collections.abc import Iterator
from typing import Any

from halfsplit_engine.kit.scripts import in_script

Json = dict[str, Any]

TEX_DELIMITER = re.compile(r"\\[(\[]|\$\$")
_LINES = {"strike": "\u0336", "overline": "\u0305"}


def runs_of(blocks: list[Json]) -> Iterator[Json]:
    for block in blocks:
        yield from block.get("runs") or ()
        for row in block.get("rows") or ():
            yield from (run for cell in row for run in cell.get("runs") or ())


def media_of(blocks: list[Json]) -> list[Json]:
    return [run for run in runs_of(blocks) if run.get("picture") or run.get("audio")]


def _script(text: str, raised: bool) -> str:
    """Never on the line: 10 squared would read as 102."""
    if (small := in_script(text, raised)) is not None:
        return small
    sign = "^" if raised else "_"
    if TEX_DELIMITER.search(text):
        return f"{sign}({text})"
    escaped = re.sub(r"([{}%&#$_])", r"\\\1", text)
    return f"\\({{}}{sign}{{\\text{{{escaped}}}}}\\)"


def _plain_run(run: Json, names_pictures: bool) -> str:
    if held := run.get("audio") or run.get("picture"):
        sign = "♪" if run.get("audio") else "▣"
        return f"[{held.get('alt') or sign}]" if names_pictures or run.get("audio") else ""
    text, styles = str(run.get("text", "")), run.get("styles") or ()
    for line in (_LINES[style] for style in styles if style in _LINES):
        text = "".join(sign + line for sign in text)
    is_script = "raised" in styles or "lowered" in styles
    return _script(text, "raised" in styles) if is_script else text


def plain_text(blocks: list[Json]) -> str:
    """A lone picture is not named in it, since that is also the text's `picture`."""
    several, lines = len(media_of(blocks)) > 1, []

    def joined(holder: Json) -> str:
        return "".join(_plain_run(run, several) for run in holder.get("runs") or ())

    for block in blocks:
        for row in block.get("rows") or ():
            lines.append(" | ".join(" ".join(joined(cell).split()) for cell in row))
        if text := joined(block):
            indent, marker = "    " * (block.get("indent") or 0), block.get("marker")
            lines.append(
                indent + (f"{marker} " if marker else "") + text.replace("\n", "\n" + indent)
            )
    return "\n".join(lines).strip("\n").rstrip()


def _is_plain(blocks: list[Json], text: str) -> bool:
    """One paragraph says no more than its text does."""
    filled = [block for block in blocks if block.get("rows") or any(map(_shows, runs_of([block])))]
    return (
        len(filled) <= 1
        and not text.startswith((" ", "\t"))
        and all(
            it.get("kind", "paragraph") == "paragraph" and not it.get("marker") for it in filled
        )
        and not any(run.get("styles") or run.get("audio") for run in runs_of(filled))
    )


def _shows(run: Json) -> bool:
    return bool(run.get("text", "").strip() or run.get("audio"))


def settle(holder: Json, plain: str, rich: str) -> None:
    """A text that differs from its formatting was edited by an app that knows of none, and wins."""
    blocks = holder[rich]
    text, media = plain_text(blocks), media_of(blocks)
    if holder.get(plain) and "".join(holder[plain].split()) != "".join(text.split()):
        holder[rich] = None
        return
    holder[plain] = text.strip() or (None if plain == "feedback" else "")
    pictures = [run["picture"] for run in media if run.get("picture")]
    is_under_the_text = False
    if pictures and plain == "text" and not holder.get("picture"):
        holder["picture"] = pictures[0]
        is_under_the_text = len(media) == 1 and [*runs_of(blocks)][-1] is media[0]
    if _is_plain(blocks, text) and (is_under_the_text or not media):
        holder[rich] = None
