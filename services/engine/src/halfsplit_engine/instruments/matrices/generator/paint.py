"""Colours and line styles, and the one place where outlines become paths."""

from collections.abc import Iterable, Sequence

from halfsplit_engine.contract.instruments.matrices import DrawnPath
from halfsplit_engine.instruments.matrices.generator.geometry import Outline, hatching

CELL = 100
CENTRE = complex(CELL / 2, CELL / 2)

INK = "#1c1c1c"
WHITE = "#ffffff"
MIST = "#d9d9d9"
SILVER = "#c9c9c9"
GREY = "#a3a3a3"
SLATE = "#808080"
HATCHINGS = {"striped": (45,), "meshed": (45, 135)}

# Light, middle and dark: the colours of one item differ in lightness, so that none depends on hue.
PALETTES = (
    ("#ffe866", "#4fb0e8", "#b02a1e"),
    ("#ffe866", "#f0803c", "#1c55a3"),
    ("#cdeeff", "#f09a1a", "#0b6b4f"),
    ("#ffe9a8", "#3fbf9a", "#6b3a9e"),
)

OUTLINE_WIDTH = 2.0


def filled(outlines: Iterable[Outline], colour: str) -> DrawnPath:
    return DrawnPath(d=_joined(outlines), fill=colour, stroke="none", stroke_width=0)


def stroked(outlines: Iterable[Outline], width: float, colour: str = INK) -> DrawnPath:
    return DrawnPath(d=_joined(outlines), fill="none", stroke=colour, stroke_width=width)


def painted(
    outlines: Sequence[Outline], shade: str, width: float = OUTLINE_WIDTH, line_type: str = "solid"
) -> list[DrawnPath]:
    """Outlined shapes. `shade` is a colour, `none` or the name of a hatching."""
    body = DrawnPath(
        d=_joined(outlines),
        fill=WHITE if shade in HATCHINGS else shade,
        stroke=INK,
        stroke_width=width,
        dash=_dash(line_type, width, outlines[0]),
    )
    if shade not in HATCHINGS:
        return [body]
    lines = [hatching(outline, angle, 5.5) for outline in outlines for angle in HATCHINGS[shade]]
    return [body, stroked((line for each in lines for line in each), 1)]


def _dash(line_type: str, width: float, outline: Outline) -> list[float] | None:
    if line_type == "solid":
        return None
    period, inked = (2.1 * width, 0.02) if line_type == "dotted" else (5.5 * width, 0.52)
    # A whole number of dashes leaves no stub where the outline closes.
    length = outline.length()
    period = length / round(length / period)
    return [round(period * inked, 3), round(period * (1 - inked), 3)]


def _joined(outlines: Iterable[Outline]) -> str:
    return "".join(outline.path_data() for outline in outlines)
