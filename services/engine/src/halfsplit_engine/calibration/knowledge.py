"""The basic local independence model as a `Fit`, and back."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from halfsplit_engine.calibration.fit import Fit, FittedItem, FittedState
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.knowledge import PriorPart
from halfsplit_engine.files.answers import AnswerFile
from halfsplit_engine.files.structures.named import NamedStructure
from halfsplit_engine.instruments.shared.mixture_model import state_prior
from halfsplit_engine.instruments.shared.mixtures import prior_parts
from halfsplit_engine.kit.cell_types import tidy_name
from halfsplit_engine.kst.blim import Blim
from halfsplit_engine.kst.dense import DenseLikelihood
from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.factored import DiagramLikelihood
from halfsplit_engine.kst.fitting.blim import fit_blim
from halfsplit_engine.kst.fitting.levels import OnDiagram
from halfsplit_engine.kst.fitting.populations import FreeStates
from halfsplit_engine.kst.likelihood import Likelihood
from halfsplit_engine.kst.structure import Floats, StateList, items_of

_OTHER_STRUCTURE = "The earlier fit is not a blim fit of this structure, nor a mixture of it."


def fit_knowledge(file: AnswerFile, named: NamedStructure, current: Fit | None) -> Fit:
    named, scores = matched(named, file)
    ids, counts = named.items, file.counts.astype(float)
    earlier = rates_in(current, ids) if current else None
    fit = fit_blim(named.structure, scores, counts, ids=ids, current=earlier)
    answers = file.counts @ ~np.isnan(scores)
    states, levels, difficulty = stored_prior(fit.population, fit.states, ids)
    return Fit(
        model="blim",
        people=int(counts.sum()),
        answers=int(answers.sum()),
        log_likelihood=fit.log_likelihood,
        converged=fit.converged,
        findings=fit.findings,
        items=[
            FittedItem(
                id=name,
                answers=answers[item],
                slip=fit.rates.slip[item],
                guess=fit.rates.guess[item],
                difficulty=difficulty[item],
            )
            for item, name in enumerate(ids)
        ],
        states=states,
        levels=levels,
    )


def stored_prior(
    population: FreeStates | OnDiagram, parameters: Floats, ids: Sequence[str]
) -> tuple[list[FittedState] | None, list[PriorPart] | None, Sequence[float | None]]:
    """Either listed states, or levels and each item's difficulty."""
    if isinstance(population, OnDiagram):
        mixture = population.mixture(parameters)
        return None, prior_parts(mixture), mixture.difficulty.tolist()
    states = [
        FittedState(items=[ids[item] for item in items_of(state)], probability=probability)
        for state, probability in zip(population.states.astype(bool), parameters, strict=True)
    ]
    return states, None, [None] * len(ids)


def matched(named: NamedStructure, answers: AnswerFile) -> tuple[NamedStructure, Floats]:
    """The answers in the structure's order. A structure without names takes the answers' own."""
    answers = replace(answers, items=[tidy_name(name) for name in answers.items])
    if named.by_position and {name.casefold() for name in answers.items} != set(named.items):
        if len(answers.items) != len(named.items) or answers.ordered:
            raise Refused(
                "items_differ",
                f"The structure has {len(named.items)} items and no names, so the answers need "
                "one column for each, in its order.",
            )
        named = NamedStructure(answers.items, named.structure, named.source)
    return named, answers.right_wrong(named.items)


def rates_in(fit: Fit, ids: Sequence[str]) -> Blim:
    rates = np.array([(item.slip, item.guess) for item in in_order(fit, ids)], dtype=float)
    if not ((rates >= 0) & (rates <= 1)).all():
        raise Refused("bad_option", "In the earlier fit, a slip or guess is not a probability.")
    return Blim(*rates.T)


def prior_in(fit: Fit, named: NamedStructure) -> Likelihood:
    items, structure = in_order(fit, named.items), named.structure
    if fit.levels and isinstance(structure, Diagram):
        difficulty = np.array([item.difficulty or 0.0 for item in items])
        return DiagramLikelihood(state_prior(structure, difficulty, fit.levels))
    listed, ids = fit.states or [], [item.id for item in items]
    states = np.array([np.isin(ids, state.items) for state in listed])
    if len(states) != structure.state_count or not all(state in structure for state in states):
        raise Refused("bad_option", _OTHER_STRUCTURE)
    return DenseLikelihood(StateList(states), np.array([state.probability for state in listed]))


def in_order(fit: Fit, ids: Sequence[str]) -> list[FittedItem]:
    by_id = {item.id.casefold(): item for item in fit.items}
    if fit.model not in ("blim", "mixture") or by_id.keys() != {name.casefold() for name in ids}:
        raise Refused("bad_option", _OTHER_STRUCTURE)
    return [by_id[name.casefold()] for name in ids]
