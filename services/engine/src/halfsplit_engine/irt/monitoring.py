"""Whether items still work as their parameters say, and alike for every group.

An item's shift in difficulty is fitted by marginal likelihood, with all other items held and each
group's own distribution of ability. That is right for adaptive tests, whose choices depend only on
answers that the likelihood holds, and a group that is simply abler shows no shift.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from halfsplit_engine.adaptive import Indices
from halfsplit_engine.irt.answers import Answers
from halfsplit_engine.irt.items import Floats, ItemBank

_NODES = np.linspace(-6, 6, 81)
_TRIED = np.linspace(-4, 4, 81)  # shifts, in logits
_ROUNDS = 30
_CLEAR = 3.0, 0.43  # z and size of a shift that is allowed for when the other items are judged


@dataclass(frozen=True)
class Shifts:
    """By item. NaN where it has too few answers."""

    value: Floats
    standard_error: Floats


def _posteriors(log_likelihood: Floats) -> Floats:
    """Under the normal distribution that fits these people best."""
    mean, sd = 0.0, 1.0
    for _ in range(_ROUNDS):
        weights: Floats = softmax(log_likelihood - 0.5 * ((_NODES - mean) / sd) ** 2, axis=1)
        mean = float(weights.mean(axis=0) @ _NODES)
        sd = max(float(weights.mean(axis=0) @ (_NODES - mean) ** 2) ** 0.5, 0.2)
    return weights


def _curves(bank: ItemBank, item: int, shifts: Floats) -> Floats:
    """[score, shift, node]"""
    chances = bank.probabilities(item, _NODES - shifts[:, None])
    return np.moveaxis(np.maximum(chances, 1e-30), -1, 0)


def _shift(by_score: list[Floats], curves: Floats) -> tuple[float, float]:
    """The mean and SD of its likelihood, which stay finite where every answer is alike.

    `by_score` holds the posteriors, without this item, of the people who got each score.
    """
    log_likelihood = sum(
        np.log(posteriors @ curves[score].T).sum(axis=0)
        for score, posteriors in enumerate(by_score)
    )
    weights = softmax(log_likelihood)
    mean = float(weights @ _TRIED)
    return mean, max(float(weights @ (_TRIED - mean) ** 2), 0.03**2) ** 0.5


def _fit(
    bank: ItemBank, answers: Answers, rows: list[Indices], held: Floats, fewest: int
) -> Shifts:
    as_held = [_curves(bank, item, held[[item]])[:, 0] for item in range(len(bank))]
    log_likelihood = np.zeros((answers.people, len(_NODES)))
    for item, own in enumerate(rows):
        log_likelihood[answers.person[own]] += np.log(as_held[item])[answers.score[own]]
    posteriors, found = _posteriors(log_likelihood), np.full((2, len(bank)), np.nan)
    for item, own in enumerate(rows):
        if len(own) >= fewest:
            scores = answers.score[own]
            without = posteriors[answers.person[own]] / as_held[item][scores]
            without /= without.sum(axis=1, keepdims=True)
            by_score = [without[scores == score] for score in range(bank.top_score[item] + 1)]
            found[:, item] = _shift(by_score, _curves(bank, item, _TRIED))
    return Shifts(*found)


def shifts(bank: ItemBank, answers: Answers, fewest: int) -> Shifts:
    """Of one group, whose items are the bank's. Clear shifts are kept from bending the rest."""
    order = np.argsort(answers.item, kind="stable")
    rows = np.split(order, np.searchsorted(answers.item[order], np.arange(1, len(bank))))
    first = _fit(bank, answers, rows, np.zeros(len(bank)), fewest)
    is_clear = np.abs(first.value) > np.maximum(_CLEAR[0] * first.standard_error, _CLEAR[1])
    if not is_clear.any():
        return first
    return _fit(bank, answers, rows, np.where(is_clear, first.value, 0), fewest)
