"""One item as a picture: the matrix on the left, and its options at the same scale."""

from xml.etree.ElementTree import Element

from halfsplit_engine.contract.instruments.matrices import Drawing, MatricesItem
from halfsplit_reporting.charts import marks
from halfsplit_reporting.charts.svg import GREY, INK, RULE, WIDTH, at, label, picture, shape
from halfsplit_reporting.schemas import Picture

_SCALE = 0.48
_TILE = 100 * _SCALE
_LEFT, _TOP, _OPTIONS_LEFT, _OPTION_PITCH, _ROW_PITCH = 4, 10, 188, 58, 78


def _box(x: float, y: float, side: float, **style: str | float) -> Element:
    return shape("rect", x=x, y=y, width=side, height=side, **style)


def _tile(drawing: Drawing, x: float, y: float) -> list[Element]:
    paths = [
        shape(
            "path",
            d=path.d,
            fill=path.fill,
            stroke=path.stroke,
            stroke_width=path.stroke_width,
            stroke_dasharray=" ".join(map(str, path.dash)) if path.dash else "none",
        )
        for path in drawing.paths
    ]
    side = drawing.width * _SCALE
    clipped = shape(
        "svg",
        *paths,
        x=x,
        y=y,
        width=side,
        height=side,
        viewBox=f"0 0 {drawing.width} {drawing.height}",
        stroke_linecap="round",
        stroke_linejoin="round",
    )
    return [clipped, _box(x, y, side, fill="none", stroke=GREY, stroke_width=0.7)]


def _matrix(item: MatricesItem) -> tuple[list[Element], float]:
    """The parts, and the side of the square that they fill."""
    across = 2 if item.layout == "2x2" else 3
    places = [
        (_LEFT + column * (_TILE + 3), _TOP + row * (_TILE + 3))
        for row in range(across)
        for column in range(across)
    ]
    parts = [
        part
        for cell, place in zip(item.cells, places, strict=False)
        for part in _tile(cell, *place)
    ]
    (x, y), side = places[-1], across * (_TILE + 3) - 3
    if item.gap:
        x, y = _LEFT + item.gap.x * _SCALE, _TOP + item.gap.y * _SCALE
        side = item.cells[0].width * _SCALE
    parts.append(_box(x, y, _TILE, fill=RULE, stroke=GREY, stroke_width=0.7))
    return [*parts, label(x + _TILE / 2, y + _TILE / 2, "?", "middle", font_weight="bold")], side


def item_picture(item: MatricesItem, key: int, choice: int | None, alt: str) -> Picture:
    parts, side = _matrix(item)
    across = 5 if len(item.options) <= 5 else 4
    rows = -(-len(item.options) // across)
    top = _TOP + max(0, (side - rows * _ROW_PITCH + _ROW_PITCH - _TILE) / 2 - 6)
    for index, option in enumerate(item.options):
        row, column = divmod(index, across)
        x, y = _OPTIONS_LEFT + column * _OPTION_PITCH, top + row * _ROW_PITCH
        parts += _tile(option, x, y)
        parts.append(label(x + _TILE / 2, y + _TILE + 13, str(index + 1), "middle", font_size=12))
        if index == choice:
            parts.append(_box(x - 2, y - 2, _TILE + 4, fill="none", stroke=INK, stroke_width=3))
        if index in (key, choice):
            mark = marks.tick() if index == key else marks.cross()
            parts.append(at(x + _TILE - 6, y + _TILE + 13, mark, scale=0.85))
    return picture(WIDTH, side + _TOP + 6, parts, alt)
