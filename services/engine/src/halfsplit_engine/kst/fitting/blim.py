"""Fitting the basic local independence model to right and wrong answers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.fit import FitFinding
from halfsplit_engine.kst.blim import Blim
from halfsplit_engine.kst.dense import DenseLikelihood
from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.factored import DiagramLikelihood
from halfsplit_engine.kst.fitting.checks import dependent_pairs, fit_findings, unidentified_items
from halfsplit_engine.kst.fitting.em import MAX_ROUNDS, Rates, Trials, estimate, firmness_for
from halfsplit_engine.kst.fitting.levels import OnDiagram, broad_mixture
from halfsplit_engine.kst.fitting.populations import FreeStates
from halfsplit_engine.kst.likelihood import Likelihood
from halfsplit_engine.kst.structure import Floats, StateList, Structure, items_of

MOST_FREE_STATES = 500  # of a diagram; a larger one gets a mixture of levels as its prior
MOST_LISTED_STATES = 10_000
MIXTURE_TOLERANCE = 0.01
_START_RANGE = (3, 12)
_CELLS_FOR_STARTS = 3_000_000


@dataclass(frozen=True)
class BlimFit:
    rates: Blim
    prior: Likelihood
    population: FreeStates | OnDiagram
    states: Floats  # its parameters, which give `prior`
    log_likelihood: float
    converged: bool
    findings: list[FitFinding]


def fit_blim(
    structure: Structure,
    scores: Floats,
    counts: Floats | None = None,
    *,
    ids: Sequence[str] | None = None,
    current: Blim | None = None,
    max_rounds: int = MAX_ROUNDS,
    starts: int | None = None,
) -> BlimFit:
    """`scores[person, item]` is 1, 0, or NaN where the item was not given.

    The fit is plain maximum likelihood, unless there are `current` rates to shrink towards.
    The likelihood can have several peaks, so it is climbed from several `starts`.
    """
    items = structure.item_count
    if scores.ndim != 2 or scores.shape[1] != items:
        raise Refused("items_differ", f"The answers need one column for each of {items} items.")
    ids = ids or [str(item + 1) for item in range(items)]
    patterns, people = distinct_patterns(scores, counts)
    trials = answer_trials(patterns, people)
    population = population_for(structure)
    found = estimate(
        population,
        trials,
        Rates(current.slip, current.guess) if current else Rates.usual(items),
        firmness=firmness_for(trials) if current else 0,
        tolerance=MIXTURE_TOLERANCE if isinstance(population, OnDiagram) else 1e-7,
        max_rounds=max_rounds,
        starts=starts or _start_count(population, len(patterns)),
    )
    findings = fit_findings(found, trials, ids)
    prior: Likelihood
    if isinstance(population, OnDiagram):
        prior = DiagramLikelihood(population.mixture(found.population).prior())
    else:
        states = population.states.astype(bool)
        prior = DenseLikelihood(StateList(states), found.population)
        findings += [
            FitFinding(code="not_identifiable", item=ids[item])
            for item in items_of(unidentified_items(states))
        ]
        findings = list({(each.code, each.item): each for each in findings}.values())
        findings += dependent_pairs(found, states, patterns, people, ids)
    rates = Blim(*found.rates)
    return BlimFit(
        rates, prior, population, found.population, found.log_likelihood, found.converged, findings
    )


def _start_count(population: FreeStates | OnDiagram, patterns: int) -> int:
    """Fewer for a large fit, in which one start takes long."""
    return int(np.clip(_CELLS_FOR_STARTS // (patterns * population.cells), *_START_RANGE))


def population_for(structure: Structure) -> FreeStates | OnDiagram:
    if isinstance(structure, Diagram) and structure.state_count > MOST_FREE_STATES:
        return OnDiagram(broad_mixture(structure))
    if structure.state_count > MOST_LISTED_STATES:
        raise Refused(
            "too_many_states",
            f"A fit takes up to {MOST_LISTED_STATES:,} listed states, and there are "
            f"{structure.state_count:,}. Give the structure as prerequisites or a skill map.",
        )
    return FreeStates(structure.matrix())


def distinct_patterns(scores: Floats, counts: Floats | None) -> tuple[Floats, Floats]:
    """Each pattern of answers that somebody gave, and how many people gave it."""
    given = ~np.isnan(scores)
    for person, item in np.argwhere(given & (scores != 0) & (scores != 1)):
        place = f"Person {person + 1} has {scores[person, item]:g} for item {item + 1}"
        raise Refused("bad_score", f"{place}, which is not 0 or 1.")
    counts = np.ones(len(scores)) if counts is None else counts
    if not (kept := given.any(axis=1) & (counts > 0)).any():
        raise Refused("no_answers", "Nobody answered any item.")
    coded = np.where(given, scores, -1).astype(np.int8)[kept]
    patterns, pattern_of = np.unique(coded, axis=0, return_inverse=True)
    totals = np.bincount(pattern_of, counts[kept]).astype(np.float64)
    return np.where(patterns < 0, np.nan, patterns), totals


def answer_trials(scores: Floats, counts: Floats) -> Trials:
    person, item = np.nonzero(~np.isnan(scores))
    return Trials(person, item, item, item, scores[person, item] == 1, counts)
