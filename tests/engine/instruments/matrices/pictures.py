"""Renders drawings to pixels with a real SVG renderer, the one inside Typst."""

import io

import numpy as np
import typst
from PIL import Image

_PAGE = b"""#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.svg), format: "svg", width: float(sys.inputs.width) * 1pt)"""
_FONTS = typst.Fonts(include_system_fonts=False)


def placed(drawing, x, y):
    paths = "".join(
        f'<path d="{path.d}" fill="{path.fill}" stroke="{path.stroke}" '
        f'stroke-width="{path.stroke_width}" '
        f'stroke-dasharray="{" ".join(map(str, path.dash or ["none"]))}"/>'
        for path in drawing.paths
    )
    return f'<svg x="{x}" y="{y}" width="{drawing.width}" height="{drawing.height}">{paths}</svg>'


def rasterise(content, width, height, scale=1.0):
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'stroke-linecap="round" stroke-linejoin="round">{content}</svg>'
    )
    inputs = {"svg": svg, "width": str(width)}
    png = typst.compile(_PAGE, format="png", ppi=72 * scale, sys_inputs=inputs, font_paths=_FONTS)
    return Image.open(io.BytesIO(png)).convert("RGB")


def pixels(drawings, scale=1.0):
    """An array of drawing, row, column and colour channel, for drawings of one size."""
    width, height = drawings[0].width, drawings[0].height
    column = "".join(placed(each, 0, height * index) for index, each in enumerate(drawings))
    image = np.asarray(rasterise(column, width, height * len(drawings), scale), dtype=np.int16)
    return image.reshape(len(drawings), -1, *image.shape[1:])
