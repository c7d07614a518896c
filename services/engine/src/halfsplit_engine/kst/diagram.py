"""A knowledge structure as a layered decision diagram.

Each layer decides one item, and each path from top to bottom is one state. Paths meet wherever the
items decided so far unlock the same later items. That folds the 765,350 states of the tower into
a few hundred nodes.
"""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.kst.structure import Booleans, Floats, State, StateList, Structure

MAX_WIDTH = 4096
MAX_NODES = 40_000
MAX_LISTED_STATES = 5_000_000
NO_EDGE = -1
_DENSE_LINK_CELLS = 4096  # up to here a plain product is quicker than a sparse one

Indices = NDArray[np.intp]


class Rules(Protocol):
    """What says which sets of items are states: prerequisites, or a skill map."""

    item_count: int

    def orders(self) -> list[list[int]]:
        """Orders in which to decide the items, the most promising first."""

    def walk(self, order: list[int]) -> tuple[Hashable, Callable[[Any, int, bool], Hashable]]:
        """The top node, and what leads from a node, an item and its mastery to a node or None."""

    def required(self) -> Booleans:
        """[p, q]: every state that holds q holds p."""


class TooWide(ValueError):
    """Too many combinations of prerequisites are open at once for a diagram."""

    def __init__(self, item: int, limit: int) -> None:
        self.item, self.limit = item, limit
        super().__init__(self.reason(str(item)))

    def reason(self, item_name: str) -> str:
        return (
            f"After item {item_name}, over {self.limit:,} combinations of prerequisites must "
            "be told apart. Split the structure or give its items fewer prerequisites."
        )


@dataclass(frozen=True)
class Layer:
    item: int
    children: Indices  # [node, mastered]: a node of the next layer, or NO_EDGE
    edges: slice  # this layer's part of any array over all the diagram's edges

    @cached_property
    def source(self) -> Indices:
        return np.nonzero(self.children != NO_EDGE)[0]

    @cached_property
    def mastered(self) -> Indices:
        return np.nonzero(self.children != NO_EDGE)[1]

    @cached_property
    def target(self) -> Indices:
        return self.children[self.source, self.mastered]

    @cached_property
    def edge_from(self) -> Indices:
        """[node, mastered]: the edge's place in this layer, where there is one."""
        return np.asarray(np.cumsum(self.children != NO_EDGE).reshape(-1, 2) - 1)


class WideLink:
    """A matrix that is 1 where a row and a column have the same node, kept as those nodes."""

    def __init__(self, rows: Indices, columns: Indices) -> None:
        self._rows, self._columns = rows, columns
        self._nodes = int(max(rows.max(), columns.max())) + 1

    @cached_property
    def T(self) -> "WideLink":  # noqa: N802 - as an array has
        return WideLink(self._columns, self._rows)

    def __matmul__(self, weights: Floats) -> Floats:
        width = weights.shape[1]
        cells = (self._columns * width)[:, None] + np.arange(width)
        by_node = np.bincount(cells.ravel(), weights.ravel(), self._nodes * width)
        return np.asarray(by_node.reshape(-1, width)[self._rows], np.float64)


class Diagram(Structure):
    def __init__(self, rules: Rules, max_width: int = MAX_WIDTH) -> None:
        self.rules = rules
        self.item_count = rules.item_count
        self.layers = _narrow_layers(rules, max_width)
        self.edge_item = np.concatenate(
            [np.full(len(layer.source), layer.item) for layer in self.layers]
        )
        self.edge_mastered = np.concatenate([layer.mastered for layer in self.layers])
        # Whether the edge's node also has the other edge.
        self.edge_is_choice = np.concatenate(
            [(layer.children[layer.source] != NO_EDGE).all(axis=1) for layer in self.layers]
        )
        self.node_count = sum(len(layer.children) for layer in self.layers) + 1
        self.completions = self._count_completions()
        self.state_count = self.completions[0][0]

    def _count_completions(self) -> list[list[int]]:
        """Paths from each node to the bottom, in exact integers since they outgrow floats."""
        counts = [[1]]
        for layer in reversed(self.layers):
            below = [*counts[-1], 0]  # NO_EDGE indexes the 0
            counts.append([below[low] + below[high] for low, high in layer.children.tolist()])
        return counts[::-1]

    @cached_property
    def links(self) -> list[Floats | WideLink]:
        """Between neighbouring layers: [lower edge, upper edge] is 1 where the two meet."""
        return [
            np.equal.outer(lower.source, upper.target).astype(np.float64)
            if len(lower.source) * len(upper.target) <= _DENSE_LINK_CELLS
            else WideLink(lower.source, upper.target)
            for upper, lower in pairwise(self.layers)
        ]

    def path(self, state: State) -> list[int] | None:
        """The edges that spell the state, or None if it is not one."""
        node, edges = 0, []
        for layer in self.layers:
            mastered = int(state[layer.item])
            if layer.children[node, mastered] == NO_EDGE:
                return None
            edges.append(layer.edges.start + layer.edge_from.item(node, mastered))
            node = layer.children[node, mastered]
        return edges

    def __contains__(self, state: State) -> bool:
        node = 0
        for layer in self.layers:
            node = layer.children.item(node, int(state[layer.item]))
            if node == NO_EDGE:
                return False
        return True

    def cheapest_state(self, cost: Floats) -> State:
        if (unconstrained := cost < 0) in self:
            return unconstrained
        below, choices = np.zeros(1), []
        for layer in reversed(self.layers):
            totals = np.append(below, np.inf)[layer.children] + (0, cost[layer.item])
            choices.append(totals.argmin(axis=1))
            below = totals.min(axis=1)
        state, node = np.zeros(self.item_count, dtype=bool), 0
        for layer, choice in zip(self.layers, reversed(choices), strict=True):
            state[layer.item] = choice[node]
            node = layer.children[node, choice[node]]
        return state

    def required(self) -> Booleans:
        return self.rules.required()

    def matrix(self) -> Booleans:
        return self.list_states(np.empty((len(self.edge_item), 0)))[0].matrix()

    def list_states(self, edge_weights: Floats) -> tuple[StateList, Floats]:
        """Every state, with the product of the weights on its path, summed over weight columns."""
        if self.state_count > MAX_LISTED_STATES:
            raise ValueError(f"{self.state_count:,} states are too many to list.")
        nodes = np.zeros(1, dtype=np.intp)
        states = np.zeros((1, self.item_count), dtype=bool)
        extensions = []
        for layer in self.layers:
            prefix, mastered = np.nonzero(layer.children[nodes] != NO_EDGE)
            edge = layer.edge_from[nodes[prefix], mastered]
            states = states[prefix]
            states[:, layer.item] = mastered
            nodes = layer.target[edge]
            extensions.append((prefix, layer.edges.start + edge))
        total = np.zeros(self.state_count)
        for column in edge_weights.T:
            product = np.ones(1)
            for prefix, edge in extensions:
                product = product[prefix] * column[edge]
            total += product
        return StateList(states), total


def _narrow_layers(rules: Rules, max_width: int) -> list[Layer]:
    """The layers in the first order that keeps within the limits."""
    first, *others = rules.orders()
    try:
        return _build_layers(rules, first, max_width)
    except TooWide:
        for order in others:
            with suppress(TooWide):
                return _build_layers(rules, order, max_width)
        raise


def _build_layers(rules: Rules, order: list[int], max_width: int) -> list[Layer]:
    top, decide = rules.walk(order)
    nodes, room = [top], MAX_NODES
    layers: list[Layer] = []
    for item in order:
        next_nodes: dict[Hashable, int] = {}
        children = np.full((len(nodes), 2), NO_EDGE, dtype=np.intp)
        for index, node in enumerate(nodes):
            for mastered in (0, 1):
                if (child := decide(node, item, bool(mastered))) is not None:
                    children[index, mastered] = next_nodes.setdefault(child, len(next_nodes))
            if len(next_nodes) > min(max_width, room):
                raise TooWide(item, max_width if max_width <= room else MAX_NODES)
        first_edge = layers[-1].edges.stop if layers else 0
        edge_count = int(np.count_nonzero(children != NO_EDGE))
        layers.append(Layer(item, children, slice(first_edge, first_edge + edge_count)))
        nodes, room = list(next_nodes), room - len(next_nodes)
    return layers
