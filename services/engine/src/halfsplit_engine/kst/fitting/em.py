"""Expectation-maximisation for any model whose observations each bear on one item."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

import numpy as np
from scipy.sparse import coo_array

from halfsplit_engine.kst.diagram import Indices
from halfsplit_engine.kst.fitting.populations import Population, Posterior
from halfsplit_engine.kst.structure import Booleans, Floats

Progress = Callable[[float], None]
Seen = TypeVar("Seen", covariant=True)

PRIOR_PEOPLE = 20.0  # what the current prior over states counts as
MAX_ROUNDS = 5000
_LEAST_RATE = 1e-6
_START_RATES = (0.01, 0.45)
_ROUGH_TOLERANCE, _ROUGH_ROUNDS = 1e-3, 50
_OTHER_PEAK = 0.02  # a smaller lead is only the same peak, climbed further


class Rates(NamedTuple):
    slip: Floats
    guess: Floats

    @classmethod
    def usual(cls, items: int) -> Self:
        return cls(np.full(items, 0.1), np.full(items, 0.1))


@dataclass(frozen=True)
class Trials:
    """One entry an answer or a move. `slip` and `guess` say which of the rates apply to it."""

    person: Indices
    item: Indices
    slip: Indices
    guess: Indices
    success: Booleans
    counts: Floats  # [person]: how many people did exactly this
    lapse: Floats | float = 0.0  # the chance that a master who does not slip fails all the same

    def master_fails(self, slip: Floats) -> Floats:
        return np.asarray(1 - (1 - slip[self.slip]) * (1 - self.lapse))

    def slipped(self, slip: Floats) -> Floats:
        """The chance that the trial was a slip, if it was a master's."""
        return np.asarray(~self.success * slip[self.slip] / self.master_fails(slip))

    def evidence(self, rates: Rates, items: int) -> Floats:
        """[mastered, person, item]: the log-probability of the person's trials of that item."""
        cell, cells = self.person * items + self.item, len(self.counts) * items
        slip, guess = map(_bounded, rates)
        failures = 1 - guess[self.guess], self.master_fails(slip)
        logs = (np.log(np.where(self.success, 1 - each, each)) for each in failures)
        sums = [np.bincount(cell, each, cells) for each in logs]
        return np.reshape(sums, (2, -1, items)).astype(np.float64, copy=False)

    def tallies(self, rates: Rates, mastery: Floats) -> tuple[Rates, Rates]:
        """For each rate, the expected number of its events and of its occasions."""
        people = self.counts[self.person]
        masters = people * mastery[self.person, self.item]
        others = people - masters

        def totals(for_slip: Floats, for_guess: Floats) -> Rates:
            return Rates(
                np.bincount(self.slip, for_slip, len(rates.slip)).astype(np.float64),
                np.bincount(self.guess, for_guess, len(rates.guess)).astype(np.float64),
            )

        slips = masters * self.slipped(rates.slip)
        return totals(slips, others * self.success), totals(masters, others)


@dataclass(frozen=True)
class Estimate:
    rates: Rates
    population: Floats  # the family's parameters
    posterior: Posterior
    log_likelihood: float
    converged: bool
    rounds: int

    def scores(self, trials: Trials) -> Floats:
        """[person, parameter]: by the logit of each slip and guess, and a tilt to each item."""
        (slip, guess), mastery = self.rates, self.posterior.mastery
        person, people = trials.person, len(trials.counts)
        master = mastery[person, trials.item]
        by_slip = master * (trials.slipped(slip) - slip[trials.slip])
        by_guess = (1 - master) * (trials.success - guess[trials.guess])
        return np.hstack(
            [
                coo_array((by_slip, (person, trials.slip)), shape=(people, len(slip))).toarray(),
                coo_array((by_guess, (person, trials.guess)), shape=(people, len(guess))).toarray(),
                mastery - trials.counts @ mastery / (trials.counts.sum() + 1e-12),
            ]
        )


@dataclass(frozen=True)
class Point(Generic[Seen]):
    parameters: Floats
    objective: float
    seen: Seen  # what the E step found
    following: Floats  # where one step of EM leads


class Problem(Protocol[Seen]):
    def at(self, parameters: Floats) -> Point[Seen]: ...

    def feasible(self, leap: Floats, safe: Floats) -> Floats: ...


@dataclass(frozen=True)
class OnePart:
    """People of one kind. The parameters are one vector: slips, guesses, then the population's."""

    population: Population
    trials: Trials
    start: Rates
    firmness: float

    @property
    def begin(self) -> Floats:
        return np.concatenate([_bounded(np.concatenate(self.start)), self.population.start])

    def scattered(self, rng: np.random.Generator) -> Floats:
        begin, rates = self.begin, sum(map(len, self.start))
        begin[:rates] = rng.uniform(*_START_RATES, rates)
        shares = begin[rates : rates + self.population.share_count]
        shares *= rng.exponential(size=len(shares))
        shares /= shares.sum()
        return begin

    def split(self, parameters: Floats) -> tuple[Rates, Floats]:
        slip, guess, rest = np.split(parameters, np.cumsum([len(each) for each in self.start]))
        return Rates(slip, guess), rest

    def reversed_items(self, parameters: Floats) -> int:
        (slip, guess), _ = self.split(parameters)
        return int(np.count_nonzero(slip[: len(guess)] + guess >= 1))

    def at(self, parameters: Floats) -> Point[Posterior]:
        population, trials = self.population, self.trials
        rates, rest = self.split(parameters)
        evidence = trials.evidence(rates, population.item_count)
        posterior = population.posterior(rest, evidence, trials.counts)
        events, occasions = map(np.concatenate, trials.tallies(rates, posterior.mastery))
        following = self.refitted(parameters, events, occasions, posterior.tally)
        objective = trials.counts @ posterior.log_likelihood + self.log_prior(parameters)
        return Point(parameters, float(objective), posterior, following)

    def refitted(
        self, parameters: Floats, events: Floats, occasions: Floats, tally: Floats
    ) -> Floats:
        """One M step."""
        weight = max(self.firmness, 1e-9)  # a rate with no occasions stays at its start
        rates = (events + weight * np.concatenate(self.start)) / (occasions + weight)
        rest = self.population.refitted(self.split(parameters)[1], tally, self._prior_people)
        return np.concatenate([_bounded(rates), rest])

    def log_prior(self, parameters: Floats) -> float:
        rates, rest = self.split(parameters)
        now, start = np.concatenate(rates), np.concatenate(self.start)
        of_rates = self.firmness * (start @ np.log(now) + (1 - start) @ np.log1p(-now))
        return float(of_rates + self.population.log_prior(rest, self._prior_people))

    @property
    def _prior_people(self) -> float:
        return PRIOR_PEOPLE if self.firmness else 0

    def feasible(self, leap: Floats, safe: Floats) -> Floats:
        """No probability goes all the way to 0 or 1 in a leap, since EM could not bring it back."""
        rates = sum(map(len, self.start))
        bounded = slice(rates + self.population.share_count)
        leap[bounded] = np.clip(leap[bounded], safe[bounded] / 4, (3 + safe[bounded]) / 4)
        leap[:rates] = _bounded(leap[:rates])
        leap[rates : bounded.stop] /= leap[rates : bounded.stop].sum()
        return leap


def firmness_for(trials: Trials) -> float:
    """The number of observations that a current rate counts as: 20 for a few people, 5 for many.

    A fixed 20 leaves a bias even at 1,000 people, and a fixed 5 lets a dozen move a rate far.
    """
    return 5 + 15 * 100 / (100 + float(trials.counts.sum()))


def _bounded(rates: Floats) -> Floats:
    return np.clip(rates, _LEAST_RATE, 1 - _LEAST_RATE)


def climb(
    problem: Problem[Seen],
    begin: Floats,
    tolerance: float,
    max_rounds: int,
    progress: Progress | None = None,
) -> tuple[Point[Seen], bool, int]:
    """The point reached, whether it has converged, and after how many rounds.

    A round is two steps of EM and a leap along them (SQUAREM), kept only if it gains. The fit has
    converged after two rounds in a row that gain less than `tolerance`.
    """
    point = problem.at(begin)
    reach, quiet, rounds, done = 4.0, 0, 0, 0.0
    while quiet < 2 and rounds < max_rounds:
        second = problem.at(point.following)
        step = second.parameters - point.parameters
        bend = second.following - second.parameters - step
        length = float(np.clip(np.sqrt(step @ step / max(float(bend @ bend), 1e-300)), 1, reach))
        leap = point.parameters + 2 * length * step + length**2 * bend
        landed = problem.at(problem.at(problem.feasible(leap, second.following)).following)
        if landed.objective >= second.objective:
            reach *= 2 if length == reach else 1
        else:
            landed, reach = second, max(length / 4, 1)
        gain, point, rounds = landed.objective - point.objective, landed, rounds + 1
        quiet = quiet + 1 if gain < tolerance else 0
        if progress:  # gains fall about geometrically, from some 1,000 to the tolerance
            done = max(done, float(np.log(1e3 / max(gain, tolerance)) / np.log(1e3 / tolerance)))
            progress(done)
    return point, quiet == 2, rounds


def estimate(
    population: Population,
    trials: Trials,
    start: Rates,
    *,
    firmness: float = 0,
    tolerance: float = 1e-7,
    max_rounds: int = MAX_ROUNDS,
    starts: int = 1,
) -> Estimate:
    """Maximum likelihood or, with `firmness`, the posterior mode under priors around the start.

    Further `starts` are random but always the same. Each climbs roughly, and the highest goes on.
    """
    problem = OnePart(population, trials, start, firmness)
    begin = problem.begin
    if starts > 1:
        rough = max(tolerance, _ROUGH_TOLERANCE), min(max_rounds, _ROUGH_ROUNDS)
        rng, best = np.random.default_rng(0), climb(problem, begin, *rough)[0]
        most_reversed = problem.reversed_items(best.parameters)
        for _ in range(starts - 1):
            other = climb(problem, problem.scattered(rng), *rough)[0]
            # A peak at which masters and others have changed places is no better account.
            is_sound = problem.reversed_items(other.parameters) <= most_reversed
            if is_sound and other.objective > best.objective + _OTHER_PEAK:
                best = other
        begin = best.parameters
    point, converged, rounds = climb(problem, begin, tolerance, max_rounds)
    log_likelihood = float(trials.counts @ point.seen.log_likelihood)
    rates, rest = problem.split(point.parameters)
    return Estimate(rates, rest, point.seen, log_likelihood, converged, rounds)
