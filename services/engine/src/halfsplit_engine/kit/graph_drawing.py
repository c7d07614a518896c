"""Where to draw the nodes and edges of a graph without cycles, so that few edges cross."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import fmean

_SWEEPS = 4
_LANE = 0.2  # the width that an edge takes in a row that it passes, where a node takes 1

Place = tuple[float, int]  # from the left in node widths, and the row


def untangle(
    layers: Sequence[Sequence[str]], parents: Mapping[str, Sequence[str]]
) -> list[list[str]]:
    """The barycentre method: sweep down and up, sorting each layer by its neighbours' places."""
    ordered = [list(layer) for layer in layers]
    children: dict[str, list[str]] = {node: [] for layer in layers for node in layer}
    for node, above in parents.items():
        for parent in above:
            children[parent].append(node)
    place: dict[str, float] = {}

    def settle(layer: list[str]) -> None:
        place.update({node: (index + 0.5) / len(layer) for index, node in enumerate(layer)})

    def sweep(sequence: list[list[str]], neighbours: Mapping[str, Sequence[str]]) -> None:
        for layer in sequence:
            layer.sort(key=lambda node: fmean(place[n] for n in neighbours.get(node) or [node]))
            settle(layer)

    for layer in ordered:
        settle(layer)
    for _ in range(_SWEEPS):
        sweep(ordered[::-1], children)
        sweep(ordered, parents)
    return ordered


@dataclass(frozen=True)
class Layout:
    places: dict[str, Place]
    routes: dict[tuple[str, str], list[Place]]  # by parent and child: a place in each row
    width: float
    rows: int

    def path(self, edge: tuple[str, str], pitch: tuple[float, float], node_height: float) -> str:
        """SVG path data. The middle of row r is at (r + 0.5) times the vertical pitch."""
        across, down = pitch
        parts = []
        for (left, row), (right, _) in pairwise(self.routes[edge]):
            start, end = f"{left * across:.1f}", f"{right * across:.1f}"
            bend, reach = (row + 1) * down, (down - node_height) / 2
            parts.append(
                f"{start},{bend - reach} C{start},{bend} {end},{bend} {end},{bend + reach}"
            )
        return "M" + " L".join(parts)


def lay_out(parents: Mapping[str, Sequence[str]], most_in_row: int) -> Layout:
    """Each node goes below its parents. Edges go round the nodes of the rows that they pass."""
    row_of = _rows(parents, most_in_row)
    above: dict[str, list[str]] = {node: [] for node in parents}
    chains = {}
    for child in parents:
        for parent in parents[child]:
            passed = {
                f"\0{parent}\0{child}\0{r}": r for r in range(row_of[parent] + 1, row_of[child])
            }
            row_of |= passed
            chains[parent, child] = chain = [parent, *passed, child]
            for upper, lower in pairwise(chain):
                above.setdefault(lower, []).append(upper)
    layers: list[list[str]] = [[] for _ in range(max(row_of.values()) + 1)]
    for node, row in row_of.items():
        layers[row].append(node)

    layers = untangle(layers, above)
    widths = [[1 if node in parents else _LANE for node in layer] for layer in layers]
    width, places = max(map(sum, widths)), {}
    for row, (layer, own) in enumerate(zip(layers, widths, strict=True)):
        margin = (width - sum(own)) / 2
        for node, size, right in zip(layer, own, accumulate(own), strict=True):
            places[node] = (margin + right - size / 2, row)
    routes = {edge: [places[node] for node in chain] for edge, chain in chains.items()}
    return Layout({node: places[node] for node in parents}, routes, width, len(layers))


def _rows(parents: Mapping[str, Sequence[str]], most_in_row: int) -> dict[str, int]:
    row_of: dict[str, int] = {}
    filled: dict[int, int] = defaultdict(int)
    stack = list(reversed(list(parents)))
    while stack:
        if missing := [parent for parent in parents[stack[-1]] if parent not in row_of]:
            stack.append(missing[0])
        elif (node := stack.pop()) not in row_of:
            row = max((row_of[parent] + 1 for parent in parents[node]), default=0)
            while filled[row] >= most_in_row:
                row += 1
            row_of[node] = row
            filled[row] += 1
    return row_of
