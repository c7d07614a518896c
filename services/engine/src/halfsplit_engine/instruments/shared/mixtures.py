"""A prior over knowledge states, as a definition stores it."""

from collections.abc import Sequence

from halfsplit_engine.contract.knowledge import Levels, PriorPart
from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.fitting.levels import Component, LevelMixture, normal_components
from halfsplit_engine.kst.priors import Prior, mix, population_prior, uniform_prior
from halfsplit_engine.kst.structure import Floats


def mixture(diagram: Diagram, difficulty: Floats, parts: Sequence[PriorPart]) -> Prior:
    priors = [
        population_prior(diagram, difficulty, **dict(part.levels))
        if part.levels
        else uniform_prior(diagram)
        for part in parts
    ]
    return mix(priors, [part.share for part in parts])


def level_mixture(diagram: Diagram, difficulty: Floats, parts: Sequence[PriorPart]) -> LevelMixture:
    """The same prior as `mixture`, with a share for each level, so that it can be fitted."""
    components = []
    for part in parts:
        levels = part.levels
        components += (
            normal_components(part.share, **dict(levels)) if levels else [Component(part.share)]
        )
    return LevelMixture(diagram, components, difficulty)


def prior_parts(fitted: LevelMixture) -> list[PriorPart]:
    return [
        PriorPart(
            share=share,
            levels=None
            if level is None
            else Levels(mean=round(level, 10), deviation=0, spread=spread),
        )
        for share, level, spread in fitted.components
    ]
