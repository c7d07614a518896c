"""The likelihood on a diagram: a prior times two weights an item.

This is exact whenever each observation bears on one item. The cost follows the diagram's edges
and not its states.
"""

from collections.abc import Sequence
from math import log
from typing import Self

import numpy as np

from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.likelihood import Evidence, Impossible, Likelihood, Pooled
from halfsplit_engine.kst.priors import Prior
from halfsplit_engine.kst.structure import Floats, State

_RESCALE_EVERY = 12  # layers: often enough against underflow, seldom enough to cost nothing


class DiagramLikelihood(Likelihood):
    def __init__(
        self, prior: Prior, item_weights: Floats | None = None, log_scale: float = 0.0
    ) -> None:
        """`item_weights[q]` is the evidence so far if q is not mastered, and if it is.

        `log_scale` is the factor that was taken out of those weights.
        """
        self._prior = prior
        self._diagram = prior.diagram
        if item_weights is None:
            item_weights = np.ones((prior.diagram.item_count, 2))
        self._item_weights = item_weights
        self._log_scale = log_scale

    @property
    def structure(self) -> Diagram:
        return self._diagram

    @property
    def size_in_bytes(self) -> int:
        return self._item_weights.nbytes

    @property
    def log_evidence(self) -> float:
        return self._log_scale + self._forward(self._edge_weights())[1]

    def updated(self, evidence: Evidence) -> Self:
        if len(evidence.items) != 1:
            raise ValueError("Evidence that couples items needs a DenseLikelihood.")
        [item] = evidence.items
        if_not, if_mastered = self._item_weights[item].tolist()
        if_not *= evidence.if_not
        if_mastered *= evidence.if_mastered
        if not (largest := max(if_not, if_mastered)) > 0:
            raise Impossible
        weights = self._item_weights.copy()
        weights[item] = if_not / largest, if_mastered / largest
        return type(self)(self._prior, weights, self._log_scale + log(largest))

    def _edge_weights(self) -> Floats:
        evidence = self._item_weights[self._diagram.edge_item, self._diagram.edge_mastered]
        return np.asarray(self._prior.edge_weights * evidence[:, None])

    def _forward(self, weights: Floats) -> tuple[Floats, float]:
        """The weight of all paths down to and through each edge, and the log of their total.

        Each layer is known only up to a factor, which cancels within the layer.
        """
        layers = self._diagram.layers
        forward = weights.copy()
        above, log_scale = forward[layers[0].edges], 0.0
        for depth, link in enumerate(self._diagram.links, start=1):
            if depth % _RESCALE_EVERY == 0:
                log_scale += _rescale(above)
            here = forward[layers[depth].edges]
            here *= link @ above
            above = here
        return forward, log_scale + _rescale(above)

    @classmethod
    def pooled(cls, group: Sequence[Self], log_shares: Floats) -> Pooled:
        """One pass serves them all, side by side, for little more than the cost of one."""
        log_factors = log_shares + [each._log_scale for each in group]
        weights = np.hstack([each._edge_weights() for each in group])
        first, columns = group[0], weights.shape[1] // len(group)
        top, bottom = first._diagram.layers[0].edges, first._diagram.layers[-1].edges
        weights[top] *= np.exp(log_factors - log_factors.max()).repeat(columns)
        forward, log_total = first._forward(weights)
        with np.errstate(divide="ignore"):
            log_weights = np.log(forward[bottom].sum(axis=0).reshape(-1, columns).sum(axis=1))
        mastery = first._backward(weights, forward)
        return Pooled(log_weights + log_total + log_factors.max(), mastery)

    def _marginals(self) -> Floats:
        weights = self._edge_weights()
        return self._backward(weights, self._forward(weights)[0])

    def _backward(self, weights: Floats, through: Floats) -> Floats:
        """Each item's probability. It uses up `through`, the result of the pass down."""
        diagram = self._diagram
        below = weights[diagram.layers[-1].edges]
        for depth in reversed(range(len(diagram.links))):
            edges = diagram.layers[depth].edges
            onward = diagram.links[depth].T @ below
            if depth % _RESCALE_EVERY == 0:
                _rescale(onward)
            through[edges] *= onward
            below = onward * weights[edges]
        mass = through.sum(axis=1)
        mastered = np.bincount(diagram.edge_item, mass * diagram.edge_mastered)
        return np.divide(mastered, np.bincount(diagram.edge_item, mass), dtype=np.float64)

    def probability_of(self, state: State) -> float:
        if (path := self._diagram.path(state)) is None:
            return 0.0
        weights = self._edge_weights()
        with np.errstate(divide="ignore"):
            log_weight = np.log(weights[path]).sum(axis=0)
        return min(1.0, float(np.exp(log_weight - self._forward(weights)[1]).sum()))

    def likeliest_state(self) -> State:
        """Branch and bound. With a one-part prior the bound is exact and the first path wins."""
        layers = self._diagram.layers
        with np.errstate(divide="ignore"):
            log_weights = np.log(self._edge_weights())
        best_onward = self._best_onward(log_weights)
        best: tuple[int, ...] = ()
        best_score = -np.inf
        stack = [(np.inf, 0, best, np.zeros(log_weights.shape[1]))]
        while stack:
            bound, node, decided, so_far = stack.pop()
            if bound <= best_score + 1e-11:
                continue
            if len(decided) == len(layers):
                best, best_score = decided, bound
                continue
            layer, branches = layers[len(decided)], []
            for edge in np.flatnonzero(layer.source == node):
                extended = so_far + log_weights[layer.edges.start + edge]
                bound = np.logaddexp.reduce(extended + best_onward[layer.edges.start + edge])
                branches.append(
                    (bound, layer.target[edge], (*decided, layer.mastered[edge]), extended)
                )
            stack += sorted(branches, key=lambda branch: branch[0])
        if not best:
            raise Impossible
        state = np.zeros(len(layers), dtype=bool)
        state[[layer.item for layer in layers]] = best
        return state

    def _best_onward(self, log_weights: Floats) -> Floats:
        """For each edge and component, the best log weight of a path from its end to the bottom."""
        onward = np.empty_like(log_weights)
        from_node = np.zeros((1, log_weights.shape[1]))
        for layer in reversed(self._diagram.layers):
            onward[layer.edges] = from_node[layer.target]
            first_edges = np.flatnonzero(np.diff(layer.source, prepend=-1))
            from_node = np.maximum.reduceat(
                onward[layer.edges] + log_weights[layer.edges], first_edges
            )
        return onward

    def size_distribution(self) -> Floats:
        weights = self._edge_weights()
        # [edge, component, items mastered so far]
        mass = np.ones((len(self._diagram.layers[0].source), weights.shape[1], 1))
        for depth, layer in enumerate(self._diagram.layers):
            if depth:
                arriving = self._diagram.links[depth - 1] @ mass.reshape(len(mass), -1)
                mass = arriving.reshape(-1, *mass.shape[1:])
            mass *= weights[layer.edges, :, None]
            grown = np.zeros((*mass.shape[:2], depth + 2))
            mastered = layer.mastered == 1
            grown[~mastered, :, :-1] = mass[~mastered]
            grown[mastered, :, 1:] = mass[mastered]
            _rescale(grown)
            mass = grown
        return np.asarray(mass.sum(axis=(0, 1)))


def _rescale(mass: Floats) -> float:
    """Scale in place to a total of 1, and return the log of the old total."""
    if not (total := mass.sum()) > 0:
        raise Impossible
    mass /= total
    return float(np.log(total))
