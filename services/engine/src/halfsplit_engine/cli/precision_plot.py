"""The plots of `halfsplit simulate --plot`."""

import sys
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.design import DesignFigures

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from halfsplit_engine.sessions.simulation import Measures

LABELS = ("settings", "compared")
_FORMATS = (".svg", ".png", ".pdf")
_BINS = 12
# Colour, marker and line, so that designs differ in print too.
_LOOKS = (("#14665e", "o", "-"), ("#9a5b00", "s", "--"), ("#1763c6", "^", "-."), ("#555", "x", ":"))


def check_plot(path: Path) -> None:
    """Before the simulation, which may take minutes."""
    if path.suffix.lower() not in _FORMATS:
        raise Refused("bad_option", f"--plot takes a file that ends in {', '.join(_FORMATS)}.")
    if not path.parent.is_dir():
        raise Refused("bad_option", f"--plot: there is no folder {path.parent}.")
    if not find_spec("matplotlib"):
        raise Refused(
            "bad_option",
            "--plot needs matplotlib, which is the extra `halfsplit[plot]`. "
            f"Get it with: {sys.executable} -m pip install matplotlib",
        )


def plot_precision(path: Path, task: str, measures: Mapping[tuple[str, str], "Measures"]) -> None:
    """A panel a population, a point a person, and a line through each design's binned means."""
    from matplotlib.figure import Figure

    designs, populations = (list(dict.fromkeys(names)) for names in zip(*measures, strict=True))
    figure = Figure(figsize=(1 + 4.5 * len(populations), 4.2), layout="constrained")
    panels = figure.subplots(1, len(populations), sharex=True, sharey=True, squeeze=False)[0]
    for (design, population), people in measures.items():
        panel = panels[populations.index(population)]
        colour, marker, dashes = _LOOKS[designs.index(design)]
        ability, error = people["estimate"], people["standard_error"]
        panel.scatter(ability, error, s=9, color=colour, marker=marker, alpha=0.2)
        bins = np.array_split(np.argsort(ability), min(_BINS, len(ability)))
        means = [[values[each].mean() for each in bins] for values in (ability, error)]
        panel.plot(*means, color=colour, marker=marker, ms=4, linestyle=dashes, label=design)
        panel.set(title=f"{task}: {population}", xlabel="Estimated ability")
    panels[0].set(ylabel="Standard error", ylim=(0, None))
    panels[0].legend(frameon=False, loc="lower right")
    _save(figure, path)


def plot_designs(path: Path, designs: Sequence[DesignFigures]) -> None:
    from matplotlib.figure import Figure

    names = {"mean_length": "Questions asked", "rmse": "Error (RMSE)", "bias": "Bias"}
    if any(design.decision_accuracy is not None for design in designs):
        names["decision_accuracy"] = "Right decisions"
    figure = Figure(figsize=(3.6 * (len(names) + 1), 3.6), layout="constrained")
    *panels, last = figure.subplots(1, len(names) + 1)
    for design, label, (colour, marker, dashes) in zip(designs, LABELS, _LOOKS, strict=False):
        look = {"color": colour, "linestyle": dashes, "label": label}
        for panel, (name, title) in zip(panels, names.items(), strict=True):
            values = [getattr(band, name) for band in design.by_ability]
            panel.plot(
                [it.ability for it in design.by_ability], values, marker=marker, ms=4, **look
            )
            panel.set(title=title, xlabel="True ability")
        exposures = [it.exposure for it in design.questions] + [0] * design.never_asked
        last.plot(range(1, len(exposures) + 1), exposures, **look)
    last.set(title="Exposure", xlabel="Questions, the most asked first", ylim=(0, 1.02))
    last.legend(frameon=False)
    _save(figure, path)


def _save(figure: "Figure", path: Path) -> None:
    try:
        figure.savefig(path, dpi=150)
    except OSError as failure:
        raise Refused(
            "bad_option", f"--plot: cannot write {path}: {failure.strerror}."
        ) from failure
