"""Checks on a clone that use only its drawings. The tests and the benchmark share them."""

from collections import Counter

import numpy as np

from tests.engine.instruments.matrices.pictures import pixels
from tests.engine.instruments.matrices.reading import Reader
from tests.engine.instruments.matrices.solver import FORM, STYLE, is_figure, solve

LUMA = np.array([0.299, 0.587, 0.114], dtype=np.float32)
# Of 100 x 100 pixels, this many must differ by an eighth of the range from black to white.
LEAST_VISIBLE_DIFFERENCE = 50


def faults(clone):
    """What is wrong with a clone, in words."""
    found = []
    if (solutions := solve(clone.item)) != [clone.key]:
        found.append(f"the solver accepts {solutions}, and the key is {clone.key}")
    if (closest := closest_pair(clone.item.options)) < LEAST_VISIBLE_DIFFERENCE:
        found.append(f"two options differ in only {closest} pixels")
    for error, seen in zip(clone.errors, errors_seen(clone.item, clone.key), strict=True):
        if error is not None and error not in seen:
            found.append(f"an option labelled {error} looks like {seen}")
    return found


def closest_pair(drawings):
    """Counted in greyscale, so that no difference rests on hue."""
    grey = pixels(drawings) @ LUMA
    differing = (np.abs(grey[:, None] - grey) > 32).sum(axis=(2, 3))
    return differing[np.triu_indices(len(drawings), 1)].min()


def errors_seen(item, key):
    """For each option, the error types whose definition it meets."""
    if item.layout == "single":
        colours = {path.fill for path in item.cells[0].paths}
        return [
            {"incomplete_correlate", "wrong_principle"}
            if option.paths and {path.fill for path in option.paths} <= colours
            else {"difference"}
            for option in item.options
        ]
    reader = Reader()
    cells = [reader.layers(cell) for cell in item.cells]
    options = [reader.layers(option) for option in item.options]
    figures = [is_figure(layer) for layer in zip(*cells, options[key], strict=True)]
    stock = set().union(*(_elements(cell, figures) for cell in cells))
    beside = [item.cells[-1], item.cells[-2 if item.layout == "2x2" else -3]]

    def error(drawing, option):
        if drawing in beside:
            return "repetition"
        if len(option) != len(figures) or not _elements(option, figures) <= stock:
            return "difference"
        deviations = _deviations(option, options[key], figures)
        return "incomplete_correlate" if deviations == 1 else "wrong_principle"

    return [{error(*pair)} for pair in zip(item.options, options, strict=True)]


def _elements(layers, figures):
    """The shapes, parts, fills and lines that a drawing is made of, however they are arranged."""
    found = set()
    for layer, figure in zip(layers, figures, strict=True):
        found |= {(name, layer[name]) for name in STYLE}
        found |= {("shape", layer["shape"])} if figure else layer["parts"]
    return found


def _deviations(option, key, figures):
    count = 0
    for ours, right, figure in zip(option, key, figures, strict=True):
        count += sum(ours[name] != right[name] for name in (STYLE + FORM if figure else STYLE))
        count += 0 if figure else len(ours["parts"] ^ right["parts"])
    return count


def blind_scores(clone):
    """Each strategy's chance of picking the key without seeing the matrix."""
    options = clone.item.options
    reader = Reader()
    traits = [_traits(reader, option) for option in options]
    counts = Counter(trait for each in traits for trait in each)
    # An option agrees with the others on the traits that it has, and on those that it lacks.
    agreement = np.array([sum(2 * counts[t] - len(options) for t in each) for each in traits])
    images = pixels(options, 0.5).reshape(len(options), -1)
    distance = np.abs(images[:, None] - images).sum(axis=(1, 2))
    length = np.array([len(option.model_dump_json()) for option in options])
    merits = {
        "most typical by attributes": agreement,
        "least typical by attributes": -agreement,
        "most typical by pixels": -distance,
        "least typical by pixels": distance,
        "most ink": -images.sum(axis=1),
        "least ink": images.sum(axis=1),
        "longest data": length,
        "shortest data": -length,
    }
    best = {name: merit == merit.max() for name, merit in merits.items()}
    return {name: chosen[clone.key] / chosen.sum() for name, chosen in best.items()}


def _traits(reader, option):
    traits = set()
    for depth, layer in enumerate(reader.layers(option)):
        traits |= {(depth, name, layer[name]) for name in STYLE + FORM}
        if layer["shape"] is None:
            traits |= layer["parts"]
    return traits
