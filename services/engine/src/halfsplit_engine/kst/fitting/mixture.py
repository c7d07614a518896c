"""Fitting a mixture of sharp and graded people (see `kst.mixture`), near its current values.

A step first moves the graded parameters and the parts' shares uphill, by Fisher scoring. It then
takes one step of EM for the sharp parts, each person counting as far as they belong to them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import block_diag
from scipy.special import log_softmax, logsumexp, softmax

from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.contract.knowledge import KnowledgeMixture
from halfsplit_engine.kst.fitting.em import (
    PRIOR_PEOPLE,
    Estimate,
    OnePart,
    Point,
    Progress,
    Rates,
    Trials,
    climb,
    firmness_for,
)
from halfsplit_engine.kst.fitting.graded import (
    GradedFamily,
    GradedPosterior,
    item_columns,
    solving,
    working_out,
)
from halfsplit_engine.kst.fitting.populations import Population, Posterior
from halfsplit_engine.kst.fitting.sample import Sample
from halfsplit_engine.kst.structure import Floats

_TOLERANCE = 2e-4  # in log-likelihood, for each person
_MAX_ROUNDS = 200
_LEAST_WEIGHT = 1e-4  # below it, a person is spared the pass that refits a sharp part
_HALVINGS = 8
_SHARE_REACH = 15  # of a share's logarithm


@dataclass(frozen=True)
class MixtureModel:
    """Sharp parts take their states from `population`, as it starts, and fail at `rates`."""

    ids: Sequence[str]
    population: Population
    rates: Rates
    mixture: KnowledgeMixture

    def graded_family(self, sample: Sample) -> GradedFamily:
        items = [self.mixture.items[name] for name in self.ids]
        return GradedFamily(self.mixture.graded, items, sample)

    @property
    def shares(self) -> Floats:
        sharp, graded = self.mixture.sharp, self.mixture.graded
        shares = np.array([part.share for part in sharp] + [part.share for part in graded])
        return np.asarray(shares / shares.sum())

    def graded_success(self, levels: Floats) -> Floats:
        """[item, level]: the chance of solving it, in the first graded part."""
        part, items = self.mixture.graded[0], [self.mixture.items[name] for name in self.ids]
        difficulty, guess, uncertainty = item_columns(items)
        works_out, _ = working_out(part, levels, difficulty, uncertainty)
        return solving(part, guess, works_out)

    def log_likelihood(self, sample: Sample) -> Floats:
        """Of each person's trials, as a test under this model would find it."""
        population = self.population
        by_part = [
            population.log_likelihood(
                population.start, sample.seen_by(part).evidence(self.rates, sample.items)
            )
            for part in self.mixture.sharp
        ]
        if self.mixture.graded:
            family = self.graded_family(sample)
            by_part += [
                family.posterior(part, family.start, uncertain=True).log_likelihood
                for part in family.parts
            ]
        return np.asarray(logsumexp(by_part, axis=0, b=self.shares[:, None]))


@dataclass(frozen=True)
class Weighing:
    """The people among the parts, for given likelihoods under the sharp ones."""

    parameters: Floats  # the graded family's, and then the logarithms of the shares
    graded: list[GradedPosterior]
    weights: Floats  # [part, person]
    log_likelihood: float
    objective: float


@dataclass(frozen=True)
class _Seen:
    weighing: Weighing
    sharp: list[tuple[Trials, Posterior]]  # each person counts as their weight in the part


class MixtureProblem:
    """The parameters are those of `OnePart`, and then those of a `Weighing`."""

    def __init__(self, model: MixtureModel, sample: Sample) -> None:
        self.model, self.sample = model, sample
        self.family = model.graded_family(sample)
        self._trials = [sample.seen_by(part) for part in model.mixture.sharp]
        first = self._trials[0]
        self.sharp = OnePart(model.population, first, model.rates, firmness_for(first))
        self.begin = np.concatenate([self.sharp.begin, self.family.start, np.log(model.shares)])
        self._sharp_size = len(self.sharp.begin)

    def graded_and_shares(self, parameters: Floats) -> tuple[Floats, Floats]:
        graded, log_shares = np.split(parameters, [len(self.family.start)])
        return graded, log_softmax(log_shares)

    def _weigh(self, parameters: Floats, of_sharp: list[Floats]) -> Weighing:
        graded, log_shares = self.graded_and_shares(parameters)
        found = [self.family.posterior(part, graded) for part in self.family.parts]
        joint = np.array([*of_sharp, *(each.log_likelihood for each in found)])
        joint += log_shares[:, None]
        total = float(logsumexp(joint, axis=0).sum())
        prior = self.family.log_prior(graded) + PRIOR_PEOPLE * float(self.model.shares @ log_shares)
        parameters = np.concatenate([graded, log_shares])
        return Weighing(parameters, found, softmax(joint, axis=0), total, total + prior)

    def scores(self, weighing: Weighing) -> Floats:
        """[person, parameter of the weighing]."""
        graded, log_shares = self.graded_and_shares(weighing.parameters)
        parts = self.family.parts, weighing.graded, weighing.weights[len(self._trials) :]
        of_graded = sum(
            weight[:, None] * self.family.scores(part, graded, found)
            for part, found, weight in zip(*parts, strict=True)
        )
        return np.hstack([of_graded, weighing.weights.T - np.exp(log_shares)])

    def precision(self, weighing: Weighing) -> Floats:
        """Of the prior. The constant keeps the shares' logarithms from all moving together."""
        shares = np.exp(self.graded_and_shares(weighing.parameters)[1])
        of_shares = PRIOR_PEOPLE * (np.diag(shares) - np.outer(shares, shares)) + 1
        return np.asarray(block_diag(self.family.precision, of_shares))

    def _uphill(self, weighing: Weighing, of_sharp: list[Floats]) -> Weighing:
        graded, log_shares = self.graded_and_shares(weighing.parameters)
        scores = self.scores(weighing)
        pull = [
            self.family.precision @ (self.family.start - graded),
            PRIOR_PEOPLE * (self.model.shares - np.exp(log_shares)),
        ]
        information = scores.T @ scores + self.precision(weighing)
        step = np.linalg.solve(information, scores.sum(axis=0) + np.concatenate(pull))
        for halvings in range(_HALVINGS):
            moved = self._weigh(self._bounded(weighing.parameters + step / 2**halvings), of_sharp)
            if moved.objective > weighing.objective:
                return moved
        return weighing

    def at(self, parameters: Floats) -> Point[_Seen]:
        of_sharp, of_weighing = np.split(parameters, [self._sharp_size])
        (rates, states), population = self.sharp.split(of_sharp), self.model.population
        evidence = [trials.evidence(rates, self.sample.items) for trials in self._trials]
        likelihoods = [population.log_likelihood(states, each) for each in evidence]
        weighing = self._weigh(of_weighing, likelihoods)
        moved = self._uphill(weighing, likelihoods)

        sharp = [
            (replace(trials, counts=weights), _of_members(population, states, each, weights))
            for trials, each, weights in zip(self._trials, evidence, moved.weights, strict=False)
        ]
        events, occasions = np.sum(
            [[*map(np.concatenate, each.tallies(rates, found.mastery))] for each, found in sharp], 0
        )
        tally = np.sum([found.tally for _, found in sharp], axis=0)
        following = [self.sharp.refitted(of_sharp, events, occasions, tally), moved.parameters]
        objective = weighing.objective + self.sharp.log_prior(of_sharp)
        return Point(parameters, objective, _Seen(moved, sharp), np.concatenate(following))

    def _bounded(self, parameters: Floats) -> Floats:
        graded, log_shares = self.graded_and_shares(parameters)
        return np.concatenate([self.family.feasible(graded), log_shares.clip(-_SHARE_REACH)])

    def feasible(self, leap: Floats, safe: Floats) -> Floats:
        size = self._sharp_size
        of_sharp = self.sharp.feasible(leap[:size], safe[:size])
        return np.concatenate([of_sharp, self._bounded(leap[size:])])

    def solved(self, progress: Progress | None) -> "MixtureFit":
        tolerance = _TOLERANCE * self.sample.people
        point, converged, rounds = climb(self, self.begin, tolerance, _MAX_ROUNDS, progress)
        rates, states = self.sharp.split(point.parameters[: self._sharp_size])
        weighing = point.seen.weighing
        sharp = [
            (trials, Estimate(rates, states, found, weighing.log_likelihood, converged, rounds))
            for trials, found in point.seen.sharp
        ]
        return MixtureFit(self, rates, states, weighing, sharp, converged, rounds)


def _of_members(
    population: Population, states: Floats, evidence: Floats, weights: Floats
) -> Posterior:
    members = weights > _LEAST_WEIGHT
    found = population.posterior(states, evidence[:, members], weights[members])

    def everybody(values: Floats) -> Floats:
        padded = np.zeros((len(weights), *values.shape[1:]))
        padded[members] = values
        return padded

    by_person = {name: everybody(each) for name, each in vars(found).items() if name != "tally"}
    return Posterior(tally=found.tally, **by_person)


@dataclass(frozen=True)
class MixtureErrors:
    rates: Rates
    graded: Floats  # of the family's parameters
    share_covariance: Floats


@dataclass(frozen=True)
class MixtureFit:
    problem: MixtureProblem
    rates: Rates
    states: Floats  # the parameters of the sharp parts' population
    weighing: Weighing
    sharp: list[tuple[Trials, Estimate]]
    converged: bool
    rounds: int

    @property
    def graded(self) -> Floats:
        return self.problem.graded_and_shares(self.weighing.parameters)[0]

    @property
    def shares(self) -> Floats:
        return np.exp(self.problem.graded_and_shares(self.weighing.parameters)[1])

    @cached_property
    def scores(self) -> Floats:
        """[person, parameter]: the sharp parts' as in `Estimate.scores`, then the weighing's."""
        of_sharp = sum(each.counts[:, None] * found.scores(each) for each, found in self.sharp)
        return np.hstack([of_sharp, self.problem.scores(self.weighing)])

    @cached_property
    def errors(self) -> MixtureErrors:
        """From the outer product of people's scores, and the priors."""
        rates = np.concatenate(self.rates)
        slopes, tilts = rates * (1 - rates), np.ones(self.problem.sample.items)
        of_sharp = np.diag(np.concatenate([self.problem.sharp.firmness * slopes, tilts]))
        prior = block_diag(of_sharp, self.problem.precision(self.weighing))
        covariance = np.linalg.inv(self.scores.T @ self.scores + prior)
        errors, shares = np.sqrt(np.diag(covariance)), self.shares
        by_log_share = np.diag(shares) - np.outer(shares, shares)
        return MixtureErrors(
            Rates(*np.split(slopes * errors[: len(rates)], [len(self.rates.slip)])),
            errors[len(of_sharp) : -len(shares)],
            by_log_share @ covariance[-len(shares) :, -len(shares) :] @ by_log_share,
        )

    def mixture(self) -> KnowledgeMixture:
        family, model = self.problem.family, self.problem.model
        shares, items = iter(self.shares), family.fitted_items(self.graded, self.errors.graded)
        return KnowledgeMixture(
            sharp=[part.model_copy(update={"share": next(shares)}) for part in model.mixture.sharp],
            graded=[
                part.model_copy(update={"share": next(shares)})
                for part in family.fitted_parts(self.graded)
            ],
            items=dict(zip(model.ids, items, strict=True)),
        )


def fit_mixture(
    model: MixtureModel, sample: Sample, progress: Progress | None = None
) -> MixtureFit:
    """The posterior mode under priors around `model`, which must have a graded part."""
    return MixtureProblem(model, sample).solved(progress)
