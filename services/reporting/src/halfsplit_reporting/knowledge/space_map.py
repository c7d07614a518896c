"""The items of a knowledge space as cards in layers, joined to their prerequisites."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from halfsplit_engine.kit.graph_drawing import untangle
from halfsplit_reporting.blocks import chart, table
from halfsplit_reporting.charts import marks, svg
from halfsplit_reporting.charts.svg import GREY, INK, WIDTH, at, label, line, shape
from halfsplit_reporting.knowledge.standing import MARKS, Standings
from halfsplit_reporting.schemas import Block
from halfsplit_reporting.wording import Wording

_CARD_WIDTH, _CARD_HEIGHT, _ROW_HEIGHT, _GUTTER, _TOP = 52, 54, 75, 30, 24
FILLS = {"mastered": svg.PALE_TEAL, "ready": svg.PALE_AMBER}


@dataclass(frozen=True)
class Node:
    name: str
    layer: int
    parents: Sequence[str]
    drawing: Element  # 44 wide and 34 high, around the origin
    scored: bool


def frame(width: float, height: float, fill: str, scored: bool) -> Element:
    return shape(
        "rect",
        x=-width / 2,
        y=-height / 2,
        width=width,
        height=height,
        rx=height / 8,
        fill=fill,
        stroke=INK if scored else GREY,
        stroke_width=2.2 if scored else 1,
        stroke_dasharray="none" if scored else "3 2.5",
    )


def _card(item: str, node: Node, standings: Standings) -> list[Element]:
    if item not in standings.result.mastery:
        return [at(0, -11, node.drawing), label(0, 16, node.name, "middle", font_weight="bold")]
    place = standings.of(item)
    corner = _CARD_WIDTH / 2 - 5
    return [
        frame(_CARD_WIDTH, _CARD_HEIGHT, FILLS.get(place, svg.WHITE), node.scored),
        at(0, -7, node.drawing, scale=0.95),
        label(0, 18, node.name, "middle", font_size=13),
        at(corner, -corner, MARKS[place]()),
    ]


def _drawing(nodes: Mapping[str, Node], standings: Standings, say: Wording) -> list[Element]:
    levels = sorted({node.layer for node in nodes.values()})
    layers = untangle(
        [[item for item, node in nodes.items() if node.layer == level] for level in levels],
        {item: node.parents for item, node in nodes.items()},
    )
    parts, places = [label(2, 10, say("map.layers"))], {}
    for row, (level, layer) in enumerate(zip(levels, layers, strict=True)):
        y = _TOP + _CARD_HEIGHT / 2 + row * _ROW_HEIGHT
        parts.append(label(12, y, str(level), "middle", font_weight="bold"))
        pitch = min(84, (WIDTH - _GUTTER - 4) / len(layer))
        for column, item in enumerate(layer):
            places[item] = ((WIDTH + _GUTTER - 4) / 2 + (column - (len(layer) - 1) / 2) * pitch, y)
    for item, node in nodes.items():
        x, y = places[item]
        for parent_x, parent_y in (places[parent] for parent in node.parents):
            ends = [(x, y - _CARD_HEIGHT / 2), (parent_x, parent_y + _CARD_HEIGHT / 2)]
            parts.append(line(ends, GREY, 1.2))
    return parts + [
        at(*places[item], *_card(item, node, standings)) for item, node in nodes.items()
    ]


def space_map(nodes: Mapping[str, Node], standings: Standings, say: Wording) -> list[Block]:
    """The map, and the same facts as a table. A node that is no item, like a goal, has no card."""
    frames = [
        (frame(20, 16, svg.WHITE, scored=True), say("map.asked")),
        (frame(20, 16, svg.WHITE, scored=False), say("map.inferred")),
    ]
    rows = len({node.layer for node in nodes.values()})
    key, height = marks.legend(frames + standings.key(say), _TOP + rows * _ROW_HEIGHT - 8)
    drawn = svg.picture(WIDTH, height, _drawing(nodes, standings, say) + key, say("map.alt"))

    items = [item for item in nodes if item in standings.result.mastery]
    groups = {
        name: [item for item in items if standings.of(item) == name]
        for name in standings.possible()
    }

    def names(group: list[str], scored: bool) -> str:
        return ", ".join(nodes[item].name for item in group if nodes[item].scored == scored) or "–"

    return [
        chart(say("map.chart"), drawn),
        table(
            say("map.table"),
            [say("map.standing"), say("map.asked"), say("map.inferred")],
            [
                [say(f"standing.{name}"), names(group, True), names(group, False)]
                for name, group in groups.items()
            ],
        ),
    ]
