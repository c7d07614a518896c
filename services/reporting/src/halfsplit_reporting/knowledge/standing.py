"""Where each item stands in a result, and how that is drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal
from xml.etree.ElementTree import Element

from halfsplit_engine.contract.knowledge import KnowledgeResult
from halfsplit_reporting.charts import marks
from halfsplit_reporting.charts.svg import GREY, WIDTH, at, label, line, picture
from halfsplit_reporting.schemas import Picture
from halfsplit_reporting.wording import Wording

Standing = Literal["mastered", "ready", "not_yet", "uncertain"]

MARKS = {
    "mastered": marks.tick,
    "ready": marks.arrow,
    "not_yet": marks.dash,
    "uncertain": marks.question,
}
# An item is uncertain when its standing has more than this chance of being wrong.
_DOUBT = 0.2


@dataclass(frozen=True)
class Standings:
    result: KnowledgeResult
    partial: bool

    def is_uncertain(self, item: str) -> bool:
        mastery = self.result.mastery[item]
        return (1 - mastery if item in self.result.mastered else mastery) > _DOUBT

    def of(self, item: str) -> Standing:
        if self.is_uncertain(item):
            return "uncertain"
        if item in self.result.mastered:
            return "mastered"
        # In an unfinished test the fringe is mostly the prior's, and no advice on what to teach.
        return "ready" if item in self.result.surely_ready and not self.partial else "not_yet"

    def having(self, standing: Standing) -> list[str]:
        return [item for item in self.result.mastery if self.of(item) == standing]

    def possible(self) -> list[str]:
        return [name for name in MARKS if not (self.partial and name == "ready")]

    def key(self, say: Wording) -> list[tuple[Element, str]]:
        return [(MARKS[name](), say(f"standing.{name}")) for name in self.possible()]


def profile(standings: Standings, groups: Mapping[str, Sequence[str]], say: Wording) -> Picture:
    """A row for each named group of items, with a mark for each item."""
    left, row_height = 92, 27
    pitch = min(43, (WIDTH - left - 84) / max(map(len, groups.values())))
    mastery, scale = standings.result.mastery, min(1.15, pitch / 20)
    parts, described = [], []
    for row, (name, items) in enumerate(groups.items()):
        y = (row + 0.5) * row_height + 2
        found = [standings.of(item) for item in sorted(items, key=lambda item: -mastery[item])]
        tally = (f"{say(f'standing.{each}')} {found.count(each)}" for each in dict.fromkeys(found))
        described.append(f"{name}: {', '.join(tally)}.")
        parts.append(label(left - 12, y, name, "end"))
        if not standings.partial:
            share = say("out_of", part=found.count("mastered"), whole=len(items))
            parts.append(label(WIDTH - 6, y, share, "end"))
        for column, standing in enumerate(found):
            parts.append(at(left + 12 + column * pitch, y, MARKS[standing](), scale=scale))
    bottom = len(groups) * row_height + 10
    key, height = marks.legend(standings.key(say), bottom + 6)
    parts += [line([(4, bottom), (WIDTH - 4, bottom)], GREY, 0.5), *key]
    return picture(WIDTH, height, parts, " ".join(described))
