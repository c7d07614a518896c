"""What every fit by marginal maximum likelihood needs, whatever its model.

A cell is one outcome of one item or condition. A model gives each cell's log-probability at each
node of a grid of person effects. The gradient is that of the expected complete-data likelihood
(Fisher's identity), so it costs one E-step, in proportion to the answers given, and L-BFGS needs
far fewer of them than EM.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax

Floats = NDArray[np.float64]
Loss = Callable[[Floats], tuple[float, Floats]]  # with its gradient
OnShare = Callable[[float], None]  # told the share of the work that is done

_NUMBERS_AT_ONCE = 2**15  # stays in the processor's cache, so time stays linear in people
_FEWEST_AT_ONCE = 128
_DENSE_FROM = 0.15  # the share of cells that hold a count
_RULED_OUT = -25.0  # the log of a node's weight, beside that of the person's likeliest
_ROUNDS, _ITERATIONS_A_ROUND = 60, 30
_TYPICAL_EVALUATIONS = 40
_NEGLIGIBLE_GAIN = 1e-4
_LEVEL = 1e-3  # a slope of the loss, for each standard error
_LEAST_INFORMATION = _LEVEL / 10  # stopping short of the top leaves a flat ridge this curved


def unwatched(share: float) -> None:
    """For a caller that shows no progress."""


def standard_nodes(count: int) -> tuple[Floats, Floats]:
    """Points of a standard normal distribution, and their log weights."""
    nodes = np.linspace(-6, 6, count)
    return nodes, log_softmax(-(nodes**2) / 2)


def for_products(counts: "csr_array[np.float64]") -> "Floats | csr_array[np.float64]":
    """A dense product is so much quicker a cell that it wins until most cells are empty."""
    people, cells = counts.shape
    return counts.toarray() if counts.nnz > _DENSE_FROM * people * cells else counts


class Marginal:
    def __init__(
        self, counts: "csr_array[np.float64]", log_weights: Floats, levels: Floats | None = None
    ) -> None:
        """`counts` is people by cells; `log_weights` is the population's, at each node.

        With a rough level for each person, a batch holds people who rule out the same nodes.
        """
        people, cells = counts.shape
        self._log_weights = log_weights[:, None]
        order = np.arange(people) if levels is None else np.argsort(levels, kind="stable")
        # A batch also costs a table of cells by nodes, so it holds at least as many people.
        size = max(_NUMBERS_AT_ONCE // len(log_weights), cells, _FEWEST_AT_ONCE)
        self._people = [order[at : at + size] for at in range(0, people, size)]
        self._batches = [for_products(counts[each]) for each in self._people]

    def _posteriors(self, table: Floats, least: float) -> Iterator[tuple[float, slice, Floats]]:
        """Each batch's log-likelihood, its nodes, and their weights as rows, which sum quicker."""
        for batch in self._batches:
            weights = np.asarray(table.T @ batch.T)
            weights += self._log_weights
            weights -= (peak := weights.max(axis=0))
            [likely] = (~(weights.max(axis=1) < least)).nonzero()
            weights = weights[nodes := slice(likely[0], likely[-1] + 1)]
            np.exp(np.maximum(weights, -200, out=weights), out=weights)  # denormals are slow
            weights *= 1 / (total := weights.sum(axis=0))
            yield float((peak + np.log(total)).sum()), nodes, weights

    def expected_counts(self, table: Floats) -> tuple[float, Floats]:
        """The log-likelihood, and the answers expected in each cell at each node."""
        log_likelihood, expected = 0.0, np.zeros(table.shape[::-1])
        posteriors = self._posteriors(table, _RULED_OUT)
        for batch, (part, nodes, weights) in zip(self._batches, posteriors, strict=True):
            log_likelihood += part
            expected[nodes] += np.asarray(weights @ batch)
        return log_likelihood, np.ascontiguousarray(expected.T)

    def posteriors(self, table: Floats) -> Floats:
        """People by nodes."""
        rows = np.empty((sum(map(len, self._people)), table.shape[1]))
        for people, (*_, weights) in zip(
            self._people, self._posteriors(table, -np.inf), strict=True
        ):
            rows[people] = weights.T
        return rows


class Minimum(NamedTuple):
    values: Floats
    converged: bool
    at_bound: NDArray[np.bool_]


def minimise(
    loss: Loss,
    start: Floats,
    frame_at: Callable[[Floats], "csr_array[np.float64]"],
    bounds: tuple[Floats, Floats],
    on_share: OnShare,
) -> Minimum:
    """The search runs in y, where the parameters are `frame @ y`, and renews its frame each round.

    A good frame gives every y a standard error near 1 and leaves them uncorrelated. The row of a
    bounded parameter holds only its diagonal, so that the bounds stay a box.
    """
    evaluations = 0

    def framed_loss(
        y: Floats, origin: Floats, frame: "csr_array[np.float64]"
    ) -> tuple[float, Floats]:
        nonlocal evaluations
        evaluations += 1
        on_share(evaluations / (evaluations + _TYPICAL_EVALUATIONS))
        value, gradient = loss(origin + frame @ y)
        return value, np.asarray(gradient @ frame)

    values, before, converged = np.clip(start, *bounds), np.inf, False
    for _ in range(_ROUNDS):
        frame = frame_at(values)
        lowest, highest = (np.array(bounds) - values) / frame.diagonal()
        found = minimize(
            framed_loss,
            np.zeros(len(values)),
            args=(values, frame),
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(lowest, highest),
            options={
                "ftol": 1e-13,
                "gtol": _LEVEL / 2,
                "maxiter": _ITERATIONS_A_ROUND,
                "maxcor": 20,
            },
        )
        values = np.clip(values + frame @ found.x, *bounds)
        slope = np.abs(np.clip(found.x - found.jac, lowest, highest) - found.x).max()
        # A round that gains nothing stands at a kink, or on a plateau.
        if converged := bool(slope < _LEVEL or before - found.fun < _NEGLIGIBLE_GAIN):
            break
        before = found.fun
    return Minimum(values, converged, np.asarray(np.isclose(values, bounds).any(axis=0)))


def invert_information(information: Floats, unit: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """The covariance, and which parameters can move without changing the likelihood."""
    scale = np.outer(unit, unit)
    sizes, directions = np.linalg.eigh((information + information.T) / 2 * scale)
    known = sizes > _LEAST_INFORMATION
    covariance = directions[:, known] / sizes[known] @ directions[:, known].T * scale
    return covariance, (directions[:, ~known] ** 2).sum(axis=1) > 1e-3


def derivatives(function: Callable[[Floats], Floats], values: Floats, step: float = 1e-5) -> Floats:
    """By central differences, along a new first axis: one for each place on the last of `values`.

    Rows of `values` that do not affect each other, such as items, are all moved at once.
    """
    shifts = step * np.eye(values.shape[-1])
    return np.array([function(values + h) - function(values - h) for h in shifts]) / (2 * step)


def known(value: float) -> float | None:
    """None for NaN, which JSON lacks."""
    return float(value) if math.isfinite(value) else None


def information_criteria(log_likelihood: float, parameters: int, people: int) -> dict[str, float]:
    return {
        "aic": 2 * parameters - 2 * log_likelihood,
        "bic": parameters * math.log(people) - 2 * log_likelihood,
    }
