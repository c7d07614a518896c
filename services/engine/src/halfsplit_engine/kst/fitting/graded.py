"""The graded parts of a mixture (see `kst.graded`), as a family of models to fit.

One sitting cannot tell a person's unevenness from the chance in each answer, and a model that
took all of it for unevenness would be sure of every item that it asked. So slope times unevenness
stays as it is. The fit therefore works on a scale where neither changes: a steeper slope shows as
difficulties that lie further apart than the current ones, by the factor `stretch`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, logsumexp, ndtr

from halfsplit_engine.contract.knowledge import GradedItem, GradedPart
from halfsplit_engine.kst.fitting.sample import Sample
from halfsplit_engine.kst.structure import Floats

# The same for all parameters, so that the likelihood is smooth in them.
STANDARD_LEVELS = np.linspace(-3.5, 3.5, 71)
_LOG_LEVEL_WEIGHTS = -(STANDARD_LEVELS**2) / 2 - logsumexp(-(STANDARD_LEVELS**2) / 2)
_EXTRAS, _EXTRA_WEIGHTS = np.polynomial.hermite_e.hermegauss(19)
_EXTRA_WEIGHTS /= _EXTRA_WEIGHTS.sum()

# Prior standard deviations. A difficulty's is its `uncertainty`, and some drift between samples.
_DRIFT = 0.3
_GUESS_DOUBT = 0.35  # of its logit
_STRETCH_DOUBT = 0.25
_FIRST_MOVE_DOUBT = 0.5  # of its logit
_POPULATION_PEOPLE = 10  # what the current mean and deviation count as

_STRETCH_RANGE = (0.3, 3.0)
_LEAST_GUESS = 1e-4
_REACH = 12  # prior standard deviations, which no sound fit comes near


def item_columns(items: Sequence[GradedItem]) -> Floats:
    return np.transpose([(item.difficulty, item.guess, item.uncertainty) for item in items])


def working_out(
    part: GradedPart, levels: Floats, difficulty: Floats, uncertainty: Floats
) -> tuple[Floats, Floats]:
    """[item, level]: the chance of solving it without luck or lapse, and its derivative."""
    own = difficulty[:, None] + np.hypot(part.unevenness, uncertainty)[:, None] * _EXTRAS
    chance = expit(part.slope * (levels[:, None] - own[:, None]))  # [item, level, extra]
    return chance @ _EXTRA_WEIGHTS, part.slope * (chance * (1 - chance)) @ _EXTRA_WEIGHTS


def solving(part: GradedPart, guess: Floats, works_out: Floats) -> Floats:
    return (1 - part.lapse) * (guess[:, None] + (1 - guess[:, None]) * works_out)


class Values(NamedTuple):
    """The parameter vector in its pieces. All the parts move together."""

    difficulty: Floats
    guess: Floats  # logits
    stretch: float
    mean: float  # of the first part
    log_widening: float  # of the deviations
    first_move_shift: float  # in logits


@dataclass(frozen=True)
class GradedPosterior:
    """Of each person, supposing that they belong to one part."""

    log_likelihood: Floats  # [person]
    levels: Floats  # [level]
    by_level: Floats  # [person, level]
    works_out: Floats  # these two as from `working_out`
    steepness: Floats
    success: Floats  # [item, level]


class GradedFamily:
    def __init__(
        self, parts: Sequence[GradedPart], items: Sequence[GradedItem], sample: Sample
    ) -> None:
        self.parts, self._items, self._sample = parts, items, sample
        difficulty, guess, self._uncertainty = item_columns(items)
        guess = logit(np.maximum(guess, _LEAST_GUESS))
        self.start = np.concatenate([difficulty, guess, [1, parts[0].mean, 0, 0]])
        self.doubt = np.concatenate(
            [
                np.hypot(self._uncertainty, _DRIFT),
                np.full(len(items), _GUESS_DOUBT),
                [
                    _STRETCH_DOUBT,
                    max(parts[0].deviation, 1) / np.sqrt(_POPULATION_PEOPLE),
                    1 / np.sqrt(2 * _POPULATION_PEOPLE),
                    _FIRST_MOVE_DOUBT,
                ],
            ]
        )
        self._stretch = 2 * len(items)
        # The difficulties' priors are centred on the current ones, stretched about their middle.
        self._middle = float(difficulty.mean())
        departure = np.eye(len(self.start))
        departure[: len(items), self._stretch] = self._middle - difficulty
        self.precision = departure.T @ (departure / self.doubt[:, None] ** 2)

        failed = ~sample.success & (sample.needed > 1)
        later = failed & (sample.made > 0)
        self._first_failures, self._later_failures, self._log_later_moves = (
            np.bincount(sample.person, values, sample.people)
            for values in (failed & ~later, later, np.log(np.where(later, sample.needed - 1, 1)))
        )

    def values(self, parameters: Floats) -> Values:
        difficulty, guess, rest = np.split(parameters, [len(self._items), self._stretch])
        return Values(difficulty, guess, *rest.tolist())

    def feasible(self, parameters: Floats) -> Floats:
        reach = _REACH * (self.doubt + 1)
        bounded = np.clip(parameters, self.start - reach, self.start + reach)
        bounded[self._stretch] = np.clip(bounded[self._stretch], *_STRETCH_RANGE)
        return bounded

    def log_prior(self, parameters: Floats) -> float:
        moved = parameters - self.start
        return float(-moved @ self.precision @ moved / 2)

    def _mean(self, part: GradedPart, values: Values) -> float:
        return values.mean + part.mean - self.parts[0].mean

    def _first_move_share(self, part: GradedPart, values: Values) -> float:
        return float(expit(logit(part.first_move_share) + values.first_move_shift))

    def posterior(
        self, part: GradedPart, parameters: Floats, *, uncertain: bool = False
    ) -> GradedPosterior:
        """A fit takes the difficulties as given. A test allows for their being `uncertain`."""
        values, sample = self.values(parameters), self._sample
        deviation = part.deviation * np.exp(values.log_widening)
        levels = self._mean(part, values) + deviation * STANDARD_LEVELS
        doubt = self._uncertainty * uncertain
        works_out, steepness = working_out(part, levels, values.difficulty, doubt)
        success = solving(part, expit(values.guess), works_out)

        joint = sample.solved @ np.log(success) + sample.failed @ np.log1p(-success)
        joint += _LOG_LEVEL_WEIGHTS
        peak = joint.max(axis=1)
        joint = np.exp(joint - peak[:, None])
        total, first = joint.sum(axis=1), self._first_move_share(part, values)
        # On which move an attempt failed says nothing of the level.
        when = self._first_failures * np.log(first) + self._later_failures * np.log1p(-first)
        log_likelihood = peak + np.log(total) + when - self._log_later_moves
        return GradedPosterior(
            log_likelihood, levels, joint / total[:, None], works_out, steepness, success
        )

    def response(self, by_level: Floats, success: Floats, change: Floats) -> Floats:
        """[person, item]: the derivative of the log-likelihood along a `change` in `success`."""
        if_solved, if_failed = (
            by_level @ (change / success).T,
            by_level @ (change / (1 - success)).T,
        )
        return np.asarray(self._sample.solved * if_solved - self._sample.failed * if_failed)

    def scores(self, part: GradedPart, parameters: Floats, found: GradedPosterior) -> Floats:
        """[person, parameter]: the derivatives of each person's log-likelihood."""
        values, by_level, success = self.values(parameters), found.by_level, found.success
        guess = expit(values.guess)[:, None]
        room = (1 - part.lapse) * (1 - guess)
        rise = room * found.steepness
        by_ability = self.response(by_level, success, rise)
        from_mean = found.levels - self._mean(part, values)
        first = self._first_move_share(part, values)
        return np.column_stack(
            [
                -by_ability,
                self.response(by_level, success, room * guess * (1 - found.works_out)),
                np.zeros(len(by_level)),
                by_ability.sum(axis=1),
                self.response(by_level, success, rise * from_mean).sum(axis=1),
                self._first_failures * (1 - first) - self._later_failures * first,
            ]
        )

    def standing(self, part: GradedPart, parameters: Floats, found: GradedPosterior) -> Floats:
        """[level]: the share of items mastered."""
        margin = found.levels - self.values(parameters).difficulty[:, None]
        return np.asarray(ndtr(margin / part.unevenness).mean(axis=0))

    def _unstretched(self, level: float, values: Values) -> float:
        return self._middle + (level - self._middle) / values.stretch

    def fitted_parts(self, parameters: Floats) -> list[GradedPart]:
        values = self.values(parameters)
        return [
            part.model_copy(
                update={
                    "mean": self._unstretched(self._mean(part, values), values),
                    "deviation": part.deviation * np.exp(values.log_widening) / values.stretch,
                    "slope": part.slope * values.stretch,
                    "unevenness": part.unevenness / values.stretch,
                    "first_move_share": self._first_move_share(part, values),
                }
            )
            for part in self.parts
        ]

    def fitted_items(self, parameters: Floats, errors: Floats) -> list[GradedItem]:
        """An item that nobody tried stays as it was."""
        values, doubt = self.values(parameters), self.values(errors).difficulty
        return [
            GradedItem(
                difficulty=self._unstretched(values.difficulty[at], values),
                guess=expit(values.guess[at]),
                uncertainty=doubt[at] / values.stretch,
            )
            if self._sample.answers[at]
            else item
            for at, item in enumerate(self._items)
        ]
