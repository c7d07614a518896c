"""A prior over knowledge states, between the form that is stored and the form that is fitted."""

from collections.abc import Sequence

from halfsplit_engine.contract.knowledge import Levels, PriorPart
from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.fitting.levels import Component, LevelMixture, normal_components
from halfsplit_engine.kst.structure import Floats


def level_mixture(diagram: Diagram, difficulty: Floats, parts: Sequence[PriorPart]) -> LevelMixture:
    """The same prior as `state_prior`, with a share for each level, so that it can be fitted."""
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
