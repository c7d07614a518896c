"""A model's parameters as one table for the optimiser: a row an item.

The columns are the slope, the square root of the guess, the sample's mean and SD, and the steps.
The mean and SD are the same in every row. Everything about an item then follows from its own row,
so one nudge to a column gives the derivatives of all items.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import expit, log_expit, log_softmax

from halfsplit_engine.adaptive import Indices
from halfsplit_engine.irt.items import Floats, Graded, ItemBank, Logistic, Mask, PartialCredit

Model = Literal["rasch", "2pl", "3pl", "graded", "gpcm"]
POLYTOMOUS = ("graded", "gpcm")

SLOPE, GUESS, MEAN, SD, FIRST_STEP = range(5)
FIXED = -1
_LEAST_PROBABILITY = 1e-100


class ItemValues(NamedTuple):
    """In the field's terms. A step that an item lacks is NaN."""

    discrimination: Floats
    guess: Floats
    difficulty: Floats  # the mean of the steps
    steps: Floats


@dataclass(frozen=True)
class Layout:
    """Without earlier parameters, steps are intercepts and a slope may be negative, as a wrong
    key makes it. With them, steps are difficulties and slopes logarithms, the terms of the priors.
    A graded item's later steps are logarithms of gaps, which keeps them in order.
    """

    model: Model
    top_score: Indices
    anchored: bool
    slip: Floats  # never fitted

    @property
    def has_step(self) -> Mask:
        return np.arange(self.top_score.max()) < self.top_score[:, None]

    def places(self) -> Indices:
        """Each cell's place among the free parameters, or FIXED."""
        size = len(self.top_score)
        own = np.zeros((size, FIRST_STEP + self.top_score.max()), bool)
        own[:, SLOPE], own[:, GUESS] = self.model != "rasch", self.model == "3pl"
        own[:, FIRST_STEP:] = self.has_step
        places = np.where(own, own.cumsum().reshape(own.shape) - 1, FIXED)
        if self.anchored:
            places[:, MEAN] = places.max() + 1
        if self.anchored or self.model == "rasch":
            places[:, SD] = places.max() + 1
        return places

    def table(self, discrimination: Floats, guess: Floats, steps: Floats) -> Floats:
        """The rows of these items, in a standard normal sample."""
        columns = steps if self.anchored else steps * discrimination[:, None]
        columns = np.where(self.has_step, columns, np.nan)
        if self.model == "graded":
            columns[:, 1:] = np.log(np.diff(columns))
        slope = np.log(discrimination) if self.anchored else discrimination
        sample = np.zeros_like(slope), np.ones_like(slope)
        return np.column_stack([slope, np.sqrt(guess), *sample, np.nan_to_num(columns)])

    def _lines(self, table: Floats) -> tuple[Floats, Floats]:
        """Step k's logit is slope * theta - offset k."""
        slope, steps = table[:, SLOPE], table[:, FIRST_STEP:]
        if self.model == "graded":
            steps = np.column_stack([steps[:, 0], np.exp(steps[:, 1:])]).cumsum(axis=1)
        if self.anchored:
            return np.exp(slope), steps * np.exp(slope)[:, None]
        return slope, steps

    def values(self, table: Floats) -> Floats:
        """The columns of `ItemValues`."""
        slope, offsets = self._lines(table)
        steps = np.where(self.has_step, offsets / slope[:, None], np.nan)
        return np.column_stack([slope, table[:, GUESS] ** 2, np.nanmean(steps, axis=1), steps])

    def log_probabilities(self, table: Floats, nodes: Floats) -> Floats:
        """Items by scores by standard normal nodes. Nobody has a score that an item lacks."""
        slope, offsets = self._lines(table)
        theta = table[:, [MEAN]] + table[:, [SD]] * nodes
        logits = (slope[:, None] * theta)[:, None] - offsets[..., None]
        if self.model not in POLYTOMOUS:
            guess, slip = table[:, GUESS, None, None] ** 2, self.slip[:, None, None]
            curves = (1 - guess - slip) * expit(np.concatenate([-logits, logits], axis=1))
            floors = np.concatenate([slip, guess], axis=1) + _LEAST_PROBABILITY
            return np.asarray(np.log(floors + curves))
        logits = np.where(self.has_step[..., None], logits, -np.inf)
        if self.model == "gpcm":
            logarithms = log_softmax(np.pad(logits.cumsum(axis=1), [(0, 0), (1, 0), (0, 0)]), 1)
        else:
            # F(x) - F(y) = F(x) F(-y) (1 - exp(y - x)), which loses no digits in the tails.
            edges = np.pad(logits, [(0, 0), (1, 1), (0, 0)], constant_values=(0, 0))
            edges[:, 0], edges[:, -1] = np.inf, -np.inf
            logarithms = log_expit(edges[:, :-1]) + log_expit(-edges[:, 1:])
            gaps = np.where(self.has_step[:, 1:], np.diff(offsets), np.inf)
            logarithms[:, 1:-1] += np.log(-np.expm1(-gaps))[..., None]
        return np.asarray(np.maximum(logarithms, np.log(_LEAST_PROBABILITY)))

    def right_or_wrong_slopes(self, table: Floats, nodes: Floats, columns: Indices) -> Floats:
        """The derivatives of `log_probabilities`: items by `columns` by two scores by nodes."""
        slope, offsets = self._lines(table)
        slope, theta = slope[:, None], table[:, [MEAN]] + table[:, [SD]] * nodes
        logits, root, slip = slope * theta - offsets, table[:, [GUESS]], self.slip[:, None]
        rising, falling, span = expit(logits), expit(-logits), 1 - root**2 - slip
        of_logit = {
            SLOPE: logits if self.anchored else theta,
            MEAN: slope,
            SD: slope * nodes,
            FIRST_STEP: -slope if self.anchored else -1.0,
        }
        steepness = span * rising * falling
        of_right = [
            2 * root * falling if it == GUESS else steepness * of_logit[it] for it in columns
        ]
        wrong, right = slip + span * falling, root**2 + span * rising
        signed = np.stack([-wrong - _LEAST_PROBABILITY, right + _LEAST_PROBABILITY], axis=1)
        return np.stack(of_right, axis=1)[:, :, None] / signed[:, None]


def split_values(columns: Floats) -> ItemValues:
    return ItemValues(columns[:, 0], columns[:, 1], columns[:, 2], columns[:, 3:])


def values_of(bank: ItemBank) -> ItemValues:
    if isinstance(bank, Graded | PartialCredit):
        steps = np.where(np.isfinite(bank.steps), bank.steps, np.nan)
        return ItemValues(bank.discrimination, np.zeros(len(bank)), bank.difficulty, steps)
    guess = bank.guess if isinstance(bank, Logistic) else np.zeros(len(bank))
    return ItemValues(bank.discrimination, guess, bank.difficulty, bank.difficulty[:, None])
