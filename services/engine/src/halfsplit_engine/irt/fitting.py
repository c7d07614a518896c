"""Item parameters and their standard errors, by marginal maximum likelihood."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from halfsplit_engine.adaptive import Indices
from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.irt.answers import Answers
from halfsplit_engine.irt.information import missing_information
from halfsplit_engine.irt.items import Floats, Logistic, Mask
from halfsplit_engine.irt.objective import Objective
from halfsplit_engine.irt.parameters import (
    FIXED,
    MEAN,
    POLYTOMOUS,
    SD,
    ItemValues,
    Layout,
    Model,
    split_values,
)
from halfsplit_engine.irt.shrinkage import Current, toward_current, toward_neutral
from halfsplit_engine.marginal import (
    OnShare,
    derivatives,
    information_criteria,
    invert_information,
    minimise,
    unwatched,
)

# The information's cost grows with the square of the items, so a larger bank is taken in groups.
_ITEMS_AT_ONCE, _ITEMS_A_GROUP = 500, 50


class Errors(NamedTuple):
    """Standard errors. NaN is one that the answers do not determine."""

    items: ItemValues
    mean: float
    sd: float
    undetermined: Mask  # items with a parameter that is free to move, or that ran to its limit


class ItemFit:
    """Standard errors are worked out when first read.

    With `current`, the estimates shrink toward it and stay on its scale. Otherwise the sample's
    mean is 0 and the fit is plain maximum likelihood, but for weak priors on an item with a score
    that never came up, whose estimate would be infinite. `shrink` puts those on every item.
    """

    def __init__(
        self,
        answers: Answers,
        model: Model,
        current: Current | None = None,
        *,
        shrink: bool = False,
        top_scores: Indices | None = None,  # where a sample may lack an item's highest
        on_share: OnShare = unwatched,
    ) -> None:
        if len(answers.item) == 0:
            raise Refused("no_answers", "There are no answers to calibrate from.")
        self.answers, self.model = answers, model
        self.layout = layout = _layout(answers, model, current, top_scores)
        seen = answers.per_score(int(layout.top_score.max()) + 1)
        self.lacks_a_score: Mask = (seen > 0).sum(axis=1) <= layout.top_score
        if current is None:
            shrinkage = toward_neutral(layout, seen, self.lacks_a_score | shrink)
        else:
            shrinkage = toward_current(layout, current)
        self._objective = objective = Objective(answers, layout, shrinkage)
        start, bounds = objective.pack(shrinkage.start), objective.bounds(shrink)
        found = minimise(objective.loss, start, objective.frame, bounds, on_share)
        self._table, self._at_bound = objective.unpack(found.values), found.at_bound
        self.converged, self._parameters = found.converged, len(found.values)
        self.log_likelihood = objective.expected_counts(self._table)[0]  # without the priors
        self.values = split_values(layout.values(self._table))
        self.mean, self.sd = float(self._table[0, MEAN]), float(self._table[0, SD])
        self.abilities: Floats = self.mean + self.sd * objective.nodes

    @cached_property
    def log_probabilities(self) -> Floats:
        """Items by scores by `abilities`."""
        return self.layout.log_probabilities(self._table, self._objective.nodes)

    @cached_property
    def posteriors(self) -> Floats:
        """People by `abilities`."""
        table = self.log_probabilities.reshape(-1, len(self.abilities))
        return self._objective.marginal.posteriors(table)

    def statistics(self) -> dict[str, float]:
        """Reliability is the share of the variance in ability that the answers account for."""
        means = self.posteriors @ self.abilities
        doubt = np.mean(self.posteriors @ self.abilities**2 - means**2)
        criteria = information_criteria(self.log_likelihood, self._parameters, self.answers.people)
        return criteria | {"reliability": float(means.var() / (means.var() + doubt))}

    @cached_property
    def errors(self) -> Errors:
        objective, table = self._objective, self._table
        columns, expected = table[:, objective.columns], objective.expected_counts(table)[1]
        hessians = derivatives(
            lambda moved: objective.gradient(objective.moved(table, moved), expected), columns, 1e-3
        ).swapaxes(0, 1)
        parts = _Parts(objective.slopes(table), -hessians, objective.unit(table))
        size = len(table) if len(table) <= _ITEMS_AT_ONCE else _ITEMS_A_GROUP
        groups = [
            self._covariances(slice(at, at + size), parts) for at in range(0, len(table), size)
        ]
        covariances, loose = (np.concatenate(each) for each in zip(*groups, strict=True))
        # The information can miss this: a guess that rests at 0 looks firmly held.
        patterns = math.prod((self.layout.top_score + 1).tolist())
        loose |= self._parameters >= patterns and not objective.precision.any()

        jacobian = derivatives(lambda at: self.layout.values(objective.moved(table, at)), columns)
        errors = np.sqrt(np.einsum("piv,ipq,qiv->iv", jacobian, covariances, jacobian).clip(0))
        errors[np.einsum("piv,ip->iv", jacobian != 0, loose)] = np.nan
        items = split_values(errors)
        items.guess[self.values.guess < 1e-4] = np.nan  # at the edge of its range
        shared = dict(zip(objective.columns, np.sqrt(np.diag(covariances[0])), strict=True))
        # One group's answers do not give the errors of what all items share.
        shared |= dict.fromkeys(objective.columns[loose[0] | (len(groups) > 1)], np.nan)
        undetermined = np.asarray(loose.any(axis=1))
        return Errors(items, shared.get(MEAN, np.nan), shared.get(SD, np.nan), undetermined)

    def _covariances(self, items: slice, parts: "_Parts") -> tuple[Floats, Mask]:
        """Of each item's row, and which of its cells are undetermined."""
        objective, slopes = self._objective, parts.slopes[items]
        size, width, scores, _ = slopes.shape
        columns = slice(items.start * scores, (items.start + size) * scores)
        counts: csr_array = objective.counts[:, columns]  # type: ignore[index,assignment]
        information = -missing_information(counts, self.posteriors, slopes)
        every = np.arange(size)
        information.reshape(size, width, size, width)[every, :, every] += parts.complete[items]

        places = objective.places[items][:, objective.columns]
        free = places != FIXED
        used, place = np.unique(places[free], return_inverse=True)
        shape = len(used), places.size
        gather = csr_array((np.ones(len(place)), (place, np.flatnonzero(free))), shape=shape)
        packed = gather @ (gather @ information).T + np.diag(objective.precision[used])
        held = objective.shrinkage.held[:, used]
        covariance, loose = invert_information(packed + held.T @ held, parts.unit[used])
        local = np.zeros_like(places)
        local[free] = place
        blocks = covariance[local[:, :, None], local[:, None]] * free[:, :, None] * free[:, None]
        return blocks, (loose | self._at_bound[used])[local] & free


@dataclass(frozen=True)
class _Parts:
    slopes: Floats
    complete: Floats  # each item's complete-data information
    unit: Floats


def _layout(
    answers: Answers, model: Model, current: Current | None, tops: Indices | None
) -> Layout:
    size = len(answers.item_ids)
    top_score, slip = np.ones(size, np.intp), np.zeros(size)
    if current is not None:
        top_score = current.bank.top_score
        if model == "3pl" and isinstance(current.bank, Logistic):
            slip = current.bank.slip
    elif tops is not None:
        top_score = tops
    elif model in POLYTOMOUS:
        np.maximum.at(top_score, answers.item, answers.score)
    return Layout(model, top_score, current is not None, slip)
