"""The penalised marginal likelihood of an item response model, as the optimiser sees it."""

import numpy as np
from scipy.sparse import csr_array

from halfsplit_engine.irt.answers import Answers
from halfsplit_engine.irt.items import Floats
from halfsplit_engine.irt.parameters import (
    FIRST_STEP,
    FIXED,
    GUESS,
    MEAN,
    POLYTOMOUS,
    SD,
    SLOPE,
    Layout,
)
from halfsplit_engine.irt.shrinkage import Shrinkage
from halfsplit_engine.marginal import (
    Marginal,
    derivatives,
    standard_nodes,
)

SLOPE_RANGE = (0.05, 10.0)
MAX_GUESS = 0.59
_LEAST_CURVATURE = 0.1
_LONG_TEST = 60  # beyond this many answers, a person's posterior can fall between 61 nodes


class Objective:
    def __init__(self, answers: Answers, layout: Layout, shrinkage: Shrinkage) -> None:
        self.layout, self.shrinkage, self.places = layout, shrinkage, layout.places()
        self.free = self.places != FIXED
        self.columns = np.flatnonzero(self.free.any(axis=0))
        self.nodes, log_weights = standard_nodes(
            61 if answers.per_person().max() <= _LONG_TEST else 121
        )
        self.counts = answers.indicator(int(layout.top_score.max()) + 1)
        totals = np.bincount(answers.person, answers.score, answers.people)
        self.marginal = Marginal(self.counts, log_weights, totals / answers.per_person().clip(1))
        self.centre, self.precision = self.pack(shrinkage.centre), self.pack(shrinkage.precision)
        # The search, its frame and the standard errors each begin where the other left off.
        self._last: tuple[bytes, float, Floats] | None = None

    def pack(self, table: Floats) -> Floats:
        packed = np.zeros(self.places.max() + 1)
        packed[self.places[self.free]] = table[self.free]
        return packed

    def unpack(self, packed: Floats) -> Floats:
        return np.where(self.free, packed[self.places], self.shrinkage.centre)

    def total(self, by_item: Floats) -> Floats:
        """Of a table over the free columns: a parameter that items share has their sum."""
        free = self.free[:, self.columns]
        return np.bincount(self.places[:, self.columns][free], by_item[free]).astype(float)

    def moved(self, table: Floats, columns: Floats) -> Floats:
        moved = table.copy()
        moved[:, self.columns] = columns
        return moved

    def slopes(self, table: Floats) -> Floats:
        """Of the log-probabilities: items by free columns by scores by nodes."""
        if self.layout.model not in POLYTOMOUS:
            return self.layout.right_or_wrong_slopes(table, self.nodes, self.columns)

        def at(columns: Floats) -> Floats:
            return self.layout.log_probabilities(self.moved(table, columns), self.nodes)

        return derivatives(at, table[:, self.columns]).swapaxes(0, 1)

    def expected_counts(self, table: Floats) -> tuple[float, Floats]:
        if self._last is None or self._last[0] != table.tobytes():
            logarithms = self.layout.log_probabilities(table, self.nodes)
            value, expected = self.marginal.expected_counts(logarithms.reshape(-1, len(self.nodes)))
            self._last = table.tobytes(), value, expected.reshape(logarithms.shape)
        return self._last[1:]

    def gradient(self, table: Floats, expected: Floats) -> Floats:
        return np.asarray(np.einsum("ipsn,isn->ip", self.slopes(table), expected))

    def loss(self, packed: Floats) -> tuple[float, Floats]:
        table, change, held = self.unpack(packed), packed - self.centre, self.shrinkage.held
        log_likelihood, expected = self.expected_counts(table)
        pull = self.precision * change + held @ change @ held
        gradient = self.total(self.gradient(table, expected))
        return float(pull @ change) / 2 - log_likelihood, pull - gradient

    def _fisher(self, table: Floats) -> Floats:
        """Each item's complete-data information in its free columns, with that of the priors."""
        slopes, expected = self.slopes(table), self.expected_counts(table)[1]
        fisher = np.einsum("ipsn,iqsn->ipq", slopes * expected[:, None], slopes)
        added = self.shrinkage.precision[:, self.columns] + _LEAST_CURVATURE
        # Near a guess of 0, the curvature in its square root comes from the gradient instead.
        gradient = np.einsum("ipsn,isn->ip", slopes, expected)
        added += (self.columns == GUESS) * np.abs(gradient) / (np.abs(table[:, [GUESS]]) + 1e-9)
        return np.asarray(fisher + added[..., None] * np.eye(len(self.columns)))

    def unit(self, table: Floats) -> Floats:
        """Rough standard errors."""
        return self.total(np.einsum("ipp->ip", self._fisher(table))) ** -0.5

    def frame(self, packed: Floats) -> "csr_array[np.float64]":
        """An item's first step follows its other parameters along the likelihood's ridge.

        That ridge is long and narrow in the 3PL, which otherwise takes ten times the iterations.
        """
        fisher, step = self._fisher(self.unpack(packed)), self.columns.tolist().index(FIRST_STEP)
        own = self.free[:, self.columns] & ~np.isin(self.columns, (FIRST_STEP, MEAN, SD))
        follows = -fisher[:, step] / fisher[:, step, [step]] * own
        unit = self.total(np.einsum("ipp->ip", fisher) + follows * fisher[:, step]) ** -0.5
        item, column = np.nonzero(own)
        leader, every = self.places[item, self.columns[column]], np.arange(len(unit))
        rows, columns = np.r_[every, self.places[item, FIRST_STEP]], np.r_[every, leader]
        return csr_array((np.r_[unit, follows[own] * unit[leader]], (rows, columns)))

    def bounds(self, positive: bool) -> tuple[Floats, Floats]:
        highest = np.full(self.places.shape, np.inf)
        highest[:, [SLOPE, SD]], highest[:, GUESS] = SLOPE_RANGE[1], np.sqrt(MAX_GUESS)
        lowest = -highest
        lowest[:, [SLOPE, SD] if positive else [SD]] = SLOPE_RANGE[0]
        if self.layout.anchored:
            lowest[:, SLOPE], highest[:, SLOPE] = np.log(SLOPE_RANGE)
        if self.layout.model == "graded":
            lowest[:, FIRST_STEP + 1 :], highest[:, FIRST_STEP + 1 :] = -6.0, 3.5
        return self.pack(lowest), self.pack(highest)
