"""The prerequisite diagram as SVG."""

from xml.etree.ElementTree import Element, SubElement, tostring

from halfsplit_engine.contract.excerpts import excerpt
from halfsplit_engine.files.structures.named import NamedStructure
from halfsplit_engine.kit.cell_types import tidy_name
from halfsplit_engine.kit.graph_drawing import lay_out
from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.prerequisites import Prerequisites
from halfsplit_engine.kst.relations import direct
from halfsplit_engine.kst.structure import items_of

_MOST_IN_ROW = 14
_LONGEST_LABEL = 28
_LETTER_WIDTH, _LINE_HEIGHT, _PADDING, _ROW_GAP = 8.5, 18, 12, 44
_INK, _GREY, _FILL = "#1f2933", "#66727f", "#d7eeea"


def draw_structure(named: NamedStructure) -> str:
    """Prerequisites stand above. Items mastered together share a box; an alternative is dashed."""
    structure = named.structure
    required = structure.required()
    links = direct(required)
    if isinstance(structure, Diagram) and isinstance(structure.rules, Prerequisites):
        for item, needed in enumerate(structure.rules.needs):
            links[list(needed), item] |= ~required[list(needed), item]
    groups = {group[0]: group for group in map(items_of, required & required.T)}
    parents = {
        str(item): [str(needed) for needed in items_of(links[:, item]) if needed in groups]
        for item in groups
    }
    layout = lay_out(parents, _MOST_IN_ROW)
    labels = [excerpt(tidy_name(name), _LONGEST_LABEL) for name in named.items]
    box_width = _LETTER_WIDTH * max(map(len, labels)) + 2 * _PADDING
    box_height = _LINE_HEIGHT * max(map(len, groups.values())) + _PADDING
    across, down = box_width + _PADDING, box_height + _ROW_GAP
    width, height = round(layout.width * across), layout.rows * down

    root = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}")
    root.attrib |= {"width": str(width), "height": str(height), "font-family": "sans-serif"}
    _add(root, "rect", width=width, height=height, fill="white")
    for edge in layout.routes:
        dashes = "none" if required[int(edge[0]), int(edge[1])] else "5 4"
        path = layout.path(edge, (across, down), box_height)
        _add(root, "path", d=path, fill="none", stroke=_GREY, stroke_dasharray=dashes)
    for item, group in groups.items():
        column, row = layout.places[str(item)]
        box = _add(root, "g", transform=f"translate({column * across:.1f} {(row + 0.5) * down})")
        SubElement(box, "title").text = tidy_name(", ".join(named.items[at] for at in group))
        frame = _add(box, "rect", width=box_width, height=box_height, fill=_FILL, stroke=_INK)
        frame.attrib |= {"x": str(-box_width / 2), "y": str(-box_height / 2), "rx": "6"}
        for line, member in enumerate(group):
            y = (line - (len(group) - 1) / 2) * _LINE_HEIGHT + 5
            _add(box, "text", y=y, text_anchor="middle", font_size=14).text = labels[member]
    return tostring(root, encoding="unicode")


def _add(parent: Element, tag: str, **attributes: str | float) -> Element:
    return SubElement(parent, tag, {k.replace("_", "-"): str(v) for k, v in attributes.items()})
