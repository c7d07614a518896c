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
        # In an unfinished test, the best guess about a doubtful item is mostly the prior's.
        if self.partial and self.is_uncertain(item):
            return "uncertain"
        if item in self.result.mastered:
            return "mastered"
        # The fringe of such guesses is no advice on what to teach.
        return "ready" if item in self.result.ready_to_learn and not self.partial else "not_yet"

    def is_queried(self, item: str) -> bool:
        """Whether its mark gets a question mark beside it."""
        return not self.partial and self.is_uncertain(item)

    def possible(self) -> list[str]:
        return [name for name in MARKS if not (self.partial and name == "ready")]

    def key(self, say: Wording) -> list[tuple[Element, str]]:
        return [(MARKS[name](), say(f"standing.{name}")) for name in self.possible()]


def profile(standings: Standings, groups: Mapping[str, Sequence[str]], say: Wording) -> Picture:
    """A row for each named group of items, with a mark for each item."""
    left, row_height = 92, 27
    pitch = min(43, (WIDTH - left - 84) / max(map(len, groups.values())))
    mastery = standings.result.mastery
    parts, described = [], []
    for row, (name, items) in enumerate(groups.items()):
        y = (row + 0.5) * row_height + 2
        in_order = sorted(
            items, key=lambda item: (standings.of(item) != "mastered", -mastery[item])
        )
        found = [standings.of(item) for item in in_order]
        tally = (f"{say(f'standing.{each}')} {found.count(each)}" for each in dict.fromkeys(found))
        described.append(f"{name}: {', '.join(tally)}.")
        parts.append(label(left - 12, y, name, "end"))
        if not standings.partial:
            share = say("out_of", part=found.count("mastered"), whole=len(items))
            parts.append(label(WIDTH - 6, y, share, "end"))
        for column, item in enumerate(in_order):
            x = left + 12 + column * pitch
            parts.append(at(x, y, MARKS[standings.of(item)](), scale=1.15))
            if standings.is_queried(item):
                parts.append(at(x + 14, y - 4, marks.question(), scale=0.85))
    bottom = len(groups) * row_height + 10
    key, height = marks.legend(standings.key(say), bottom + 6)
    parts += [line([(4, bottom), (WIDTH - 4, bottom)], GREY, 0.5), *key]
    return picture(WIDTH, height, parts, " ".join(described))
