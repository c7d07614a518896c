"""From the prior and the mixture that a definition stores to the belief before any answer."""

from collections.abc import Callable, Sequence

import numpy as np

from halfsplit_engine.contract.knowledge import KnowledgeMixture, PriorPart, SharpKind, SharpPart
from halfsplit_engine.kst.blim import Blim
from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.graded import GradedModel, graded_model
from halfsplit_engine.kst.likelihood import Evidence, Likelihood
from halfsplit_engine.kst.mixture import Mixture, Sharp
from halfsplit_engine.kst.priors import Prior, mix, population_prior, uniform_prior
from halfsplit_engine.kst.structure import Floats
from halfsplit_engine.kst.trials import Trial

# For a kind of person, the evidence that a trial gives but for lapses.
Responses = Callable[[SharpKind], Callable[[Trial], Evidence]]

# The paper's model: everyone obeys the structure, at the definition's rates.
STRUCTURED = KnowledgeMixture(sharp=[SharpPart(kind="structured", share=1)])


def state_prior(diagram: Diagram, difficulty: Floats, parts: Sequence[PriorPart]) -> Prior:
    priors = [
        population_prior(diagram, difficulty, **dict(part.levels))
        if part.levels
        else uniform_prior(diagram)
        for part in parts
    ]
    return mix(priors, [part.share for part in parts])


def answers(blim: Blim) -> Responses:
    return lambda kind: lambda trial: blim.evidence(trial.item, trial.success)


def start_mixture(
    mixture: KnowledgeMixture, ids: Sequence[str], prior: Likelihood, responses: Responses
) -> Mixture:
    sharp = [
        Sharp(part.kind, part.share, responses(part.kind), part.lapse, part.first_move_share)
        for part in mixture.sharp
    ]
    return Mixture.start(prior, sharp, _graded_models(mixture, ids) if mixture.graded else ())


def _graded_models(
    mixture: KnowledgeMixture, ids: Sequence[str]
) -> list[tuple[float, GradedModel]]:
    items = [mixture.items[name] for name in ids]
    difficulty, guess, uncertainty = np.transpose(
        [(item.difficulty, item.guess, item.uncertainty) for item in items]
    )
    return [
        (
            part.share,
            graded_model(
                difficulty,
                guess,
                np.hypot(part.unevenness, uncertainty),
                **part.model_dump(exclude={"share", "unevenness", "reserve"}),
            ),
        )
        for part in mixture.graded
    ]
