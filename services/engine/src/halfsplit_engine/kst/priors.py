"""Priors over the states of a diagram."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.structure import Floats, State
from halfsplit_engine.numerics import expit

_GRID_REACH = 3.0  # standard deviations
_GRID_STEP = 1.25  # in units of `spread`, the scale on which a level's states change


@dataclass(frozen=True)
class Prior:
    """A mixture of walks down a diagram: column c holds component c's probability of each edge.

    The component's share is folded into the first layer.
    """

    diagram: Diagram
    edge_weights: Floats

    def draw(self, rng: np.random.Generator) -> State:
        top = self.edge_weights[self.diagram.layers[0].edges].sum(axis=0)
        weights = self.edge_weights[:, rng.choice(len(top), p=top)]
        state, node = np.zeros(self.diagram.item_count, dtype=bool), 0
        for layer in self.diagram.layers:
            leaving = weights[layer.edges][layer.source == node]
            choice = int(rng.random() * leaving.sum() >= leaving[0])
            mastered = layer.mastered[layer.source == node][choice]
            state[layer.item] = mastered
            node = layer.children[node, mastered]
        return state


def uniform_prior(diagram: Diagram) -> Prior:
    weights = [
        below[target] / above[source]
        for layer, above, below in zip(
            diagram.layers, diagram.completions, diagram.completions[1:], strict=False
        )
        for source, target in zip(layer.source, layer.target, strict=True)
    ]
    return Prior(diagram, np.array(weights)[:, None])


def level_prior(diagram: Diagram, difficulty: Floats, level: float, spread: float) -> Prior:
    """An unlocked item is mastered with probability logistic((level - difficulty) / spread).

    A large spread gives uneven profiles.
    """
    logit = (level - difficulty[diagram.edge_item]) / spread
    chance = expit(np.where(diagram.edge_mastered, logit, -logit))
    return Prior(diagram, np.where(diagram.edge_is_choice, chance, 1.0)[:, None])


def population_prior(
    diagram: Diagram, difficulty: Floats, mean: float, deviation: float, spread: float
) -> Prior:
    """`level_prior` mixed over normally distributed levels, on an even grid."""
    levels, weights = level_grid(mean, deviation, spread)
    parts = [level_prior(diagram, difficulty, level, spread) for level in levels]
    return mix(parts, weights.tolist())


def level_grid(mean: float, deviation: float, spread: float) -> tuple[Floats, Floats]:
    """The levels that stand for a normal distribution, and their relative weights."""
    half = int(np.ceil(_GRID_REACH * deviation / (_GRID_STEP * spread)))
    scores = np.linspace(-_GRID_REACH, _GRID_REACH, 2 * half + 1)
    return mean + deviation * scores, np.exp(-(scores**2) / 2)


def mix(parts: Sequence[Prior], shares: Sequence[float]) -> Prior:
    diagram = parts[0].diagram
    columns = [part.edge_weights.copy() for part in parts]
    for weights, share in zip(columns, shares, strict=True):
        weights[diagram.layers[0].edges] *= share / sum(shares)
    return Prior(diagram, np.hstack(columns))
