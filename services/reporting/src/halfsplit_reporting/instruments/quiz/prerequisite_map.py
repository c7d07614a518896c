"""A knowledge-space quiz's questions as boxes, joined to their prerequisites."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element

from halfsplit_engine.contract.instruments.quiz.knowledge import MappedQuestion
from halfsplit_engine.kit.graph_drawing import lay_out
from halfsplit_reporting.charts import marks, svg
from halfsplit_reporting.charts.svg import GREY, WIDTH, at, label, shape
from halfsplit_reporting.knowledge.space_map import FILLS, frame
from halfsplit_reporting.knowledge.standing import MARKS, Standings
from halfsplit_reporting.schemas import Picture
from halfsplit_reporting.wording import Wording

_MOST_IN_ROW, _ROWS_A_PICTURE = 7, 14  # more rows would not fit on a page
_BOX_WIDTH, _BOX_HEIGHT, _ROW_HEIGHT = 48, 30, 58
_PITCH_RANGE = (62, 110)
_LONGEST_CODE = 4


def names_of(questions: Sequence[MappedQuestion]) -> dict[str, str]:
    """The teacher's codes if they all fit in a box, and otherwise places in the bank."""
    coded = all(0 < len(question.code or "") <= _LONGEST_CODE for question in questions)
    return {q.id: str(q.code if coded else q.number) for q in questions}


def map_pictures(
    questions: Sequence[MappedQuestion], standings: Standings, scored: set[str], say: Wording
) -> list[Picture]:
    """Questions that are mastered together share a box. A tall map continues in more pictures."""
    groups: dict[str, list[str]] = defaultdict(list)
    for question in questions:
        groups[question.mastered_with or question.id].append(question.id)
    layout = lay_out({q.id: q.needs for q in questions if q.id in groups}, _MOST_IN_ROW)
    narrowest, widest = _PITCH_RANGE
    pitch = min(max(WIDTH / layout.width, narrowest), widest)
    scale = min(1, WIDTH / (pitch * layout.width))
    left, names = (WIDTH - scale * pitch * layout.width) / 2, names_of(questions)
    key = [
        (frame(20, 16, svg.WHITE, scored=True), say("knowledge.asked")),
        (frame(20, 16, svg.WHITE, scored=False), say("knowledge.inferred")),
        *standings.key(say),
    ]

    pictures = []
    for first in range(0, layout.rows, _ROWS_A_PICTURE):
        rows = range(first, min(first + _ROWS_A_PICTURE, layout.rows))
        paths = [
            layout.path(edge, (pitch, _ROW_HEIGHT), _BOX_HEIGHT)
            for edge, route in layout.routes.items()
            if route[0][1] < rows.stop and route[-1][1] >= first
        ]
        parts = [shape("path", d=" ".join(paths), fill="none", stroke=GREY, stroke_width=1.2)]
        parts += [
            at(x * pitch, (row + 0.5) * _ROW_HEIGHT, *_box(groups[item], names, standings, scored))
            for item, (x, row) in layout.places.items()
            if row in rows
        ]
        drawn = at(left, -first * _ROW_HEIGHT * scale, *parts, scale=scale)
        is_last = rows.stop == layout.rows
        legend, height = marks.legend(key * is_last, len(rows) * _ROW_HEIGHT * scale)
        pictures.append(svg.picture(WIDTH, height, [drawn, *legend], say("knowledge.map_alt")))
    return pictures


def _box(
    group: Sequence[str], names: Mapping[str, str], standings: Standings, scored: set[str]
) -> list[Element]:
    place, right, top = standings.of(group[0]), _BOX_WIDTH / 2 - 2, -_BOX_HEIGHT / 2
    name = names[group[0]] + "…" * (len(group) > 1)
    return [
        frame(_BOX_WIDTH, _BOX_HEIGHT, FILLS.get(place, svg.WHITE), not scored.isdisjoint(group)),
        label(0, 1, name, "middle", font_size=13),
        at(right, top, MARKS[place]()),
    ]
