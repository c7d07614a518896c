"""Draws a contact sheet of every matrix template, with each option's error type.

Run it as `python -m benchmarks.matrices_sheet FOLDER [--seed N]`.
"""

from pathlib import Path
from random import Random

import typer

from halfsplit_engine.instruments.matrices.generator.clones import Clone, draw_clone
from halfsplit_engine.instruments.matrices.templates import TEMPLATES
from tests.engine.instruments.matrices.pictures import placed, rasterise

WIDTH, HEIGHT, COLUMNS, ROWS = 820, 385, 3, 5


def _box(x: int, y: int, width: int = 100, height: int = 100, fill: str = "none") -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}" stroke="#888"/>'


def _label(text: str, x: int, y: int, size: int = 14) -> str:
    return f'<text x="{x}" y="{y}" font-size="{size}" font-family="DejaVu Sans Mono">{text}</text>'


def _panel(name: str, clone: Clone) -> str:
    item = clone.item
    parts = [_label(name, 0, -8, 20)]
    side = 2 if item.layout == "2x2" else 3
    for index, cell in enumerate(item.cells):
        x, y = 104 * (index % side), 104 * (index // side)
        parts += [placed(cell, x, y), _box(x, y, cell.width, cell.height)]
    x, y = (item.gap.x, item.gap.y) if item.gap else (104 * (side - 1), 104 * (side - 1))
    parts.append(_box(x, y, fill="#eee"))
    across = (len(item.options) + 1) // 2
    for index, (option, error) in enumerate(zip(item.options, clone.errors, strict=True)):
        x, y = 355 + 110 * (index % across), 30 + 135 * (index // across)
        label = error.split("_")[0] if error else "KEY"
        parts += [placed(option, x, y), _box(x, y), _label(label, x, y + 117)]
    return "".join(parts)


def main(folder: Path, seed: int = 1) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rng = Random(seed)
    panels = [_panel(name, draw_clone(template, rng)) for name, template in TEMPLATES.items()]
    for page, start in enumerate(range(0, len(panels), COLUMNS * ROWS), start=1):
        content = "".join(
            f'<g transform="translate({20 + WIDTH * (index % COLUMNS)} '
            f'{40 + HEIGHT * (index // COLUMNS)})">{panel}</g>'
            for index, panel in enumerate(panels[start : start + COLUMNS * ROWS])
        )
        rasterise(content, WIDTH * COLUMNS, HEIGHT * ROWS, 0.8).save(folder / f"sheet-{page}.png")


if __name__ == "__main__":
    typer.run(main)
