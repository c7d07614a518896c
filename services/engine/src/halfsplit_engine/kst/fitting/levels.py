"""Populations that are mixtures of ability levels, for structures with too many states to list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kst.diagram import Diagram, Indices
from halfsplit_engine.kst.factored import DiagramLikelihood
from halfsplit_engine.kst.fitting.populations import FreeStates, Population, Posterior, batches
from halfsplit_engine.kst.priors import Prior, level_grid, level_prior, mix, uniform_prior
from halfsplit_engine.kst.relations import depths
from halfsplit_engine.kst.structure import Booleans, Floats, Structure

_PRECISION_PER_PERSON = 0.05  # of a difficulty: 20 people's firmness gives it a deviation of 1
_LEAST_PRECISION = 0.01  # keeps the difficulty of an item that everyone masters finite
_DEPTH_SPAN = 7
_FEW_STATES = 2_000
_MOST_CELLS = 300_000_000  # edges times components times people: some minutes of one core


class Component(NamedTuple):
    """People of one level, as in `level_prior`. Without a level, all states are equally likely."""

    share: float
    level: float | None = None
    spread: float = 1.0


@dataclass(frozen=True)
class LevelMixture:
    diagram: Diagram
    components: Sequence[Component]
    difficulty: Floats

    def parts(self) -> list[Prior]:
        return [
            uniform_prior(self.diagram)
            if level is None
            else level_prior(self.diagram, self.difficulty, level, spread)
            for _, level, spread in self.components
        ]

    def prior(self) -> Prior:
        return mix(self.parts(), [component.share for component in self.components])


def normal_components(
    share: float, mean: float, deviation: float, spread: float
) -> list[Component]:
    levels, weights = level_grid(mean, deviation, spread)
    shares = (share * weights / weights.sum()).tolist()
    return [Component(*pair, spread) for pair in zip(shares, levels.tolist(), strict=True)]


def assumed_difficulty(structure: Structure) -> tuple[Floats, float]:
    """Deeper items are harder. Also the level of a middling person."""
    depth = depths(structure.required())
    difficulty = depth * _DEPTH_SPAN / max(depth.max(), _DEPTH_SPAN)
    return difficulty, float(difficulty.max()) / 2 + 1


def broad_mixture(diagram: Diagram) -> LevelMixture:
    """For a structure about whose people nothing is known."""
    difficulty, middle = assumed_difficulty(diagram)
    components = [
        *normal_components(0.45, middle, 2.5, spread=0.8),
        *normal_components(0.35, middle, 3.0, spread=2.0),
        Component(0.2),
    ]
    return LevelMixture(diagram, components, difficulty)


class OnDiagram(Population):
    """The parameters are each component's share and each item's difficulty."""

    def __init__(self, mixture: LevelMixture) -> None:
        self._mixture, self._diagram = mixture, mixture.diagram
        self.item_count, self.share_count = mixture.diagram.item_count, len(mixture.components)
        self.cells = len(self._diagram.edge_item) * self.share_count
        shares = np.array([component.share for component in mixture.components])
        self.start = np.concatenate([shares / shares.sum(), mixture.difficulty])
        self._standing = np.array([DiagramLikelihood(p).mastery.mean() for p in mixture.parts()])
        layers = self._diagram.layers
        self._leaving = [incidence(each.source, len(each.children)).T for each in layers]
        self._arriving = [incidence(each.target, each.target.max() + 1).T for each in layers]

    def mixture(self, parameters: Floats) -> LevelMixture:
        shares = zip(self._mixture.components, parameters.tolist(), strict=False)
        components = [component._replace(share=share) for component, share in shares]
        return LevelMixture(self._diagram, components, parameters[self.share_count :])

    def _batches(self, evidence: Floats) -> Iterator[slice]:
        if evidence.shape[1] > (most := _MOST_CELLS // self.cells):
            detail = f"A structure this wide is fitted on up to {most:,} people. Use a sample."
            raise Refused("fit_too_large", detail)
        return batches(evidence.shape[1], self.cells)

    def _down(
        self, prior: Floats, evidence: Floats
    ) -> tuple[Floats, Floats, list[tuple[Floats, Floats]]]:
        """The log-likelihoods, the weight that reaches the bottom, and for each layer its edges'
        own weights and those of the paths through them.
        """
        peak = evidence.max(axis=0)
        chances = np.exp(evidence - peak).transpose(2, 0, 1)  # [item, mastered, person]
        log_likelihood, passed = peak.sum(axis=1), []
        above = np.ones((1, self.share_count, len(peak)))
        for layer, arriving in zip(self._diagram.layers, self._arriving, strict=True):
            # Scaling each person's layer to 1 guards against underflow.
            scale = above.sum(axis=(0, 1))
            log_likelihood += np.log(scale)
            weights = (
                prior[layer.edges, :, None] * (chances[layer.item] / scale)[layer.mastered, None]
            )
            through = above[layer.source] * weights
            above = (arriving @ through.reshape(len(through), -1)).reshape(-1, *above.shape[1:])
            passed.append((weights, through))
        return log_likelihood + np.log(above.sum(axis=(0, 1))), above[0], passed

    def log_likelihood(self, parameters: Floats, evidence: Floats) -> Floats:
        prior = self.mixture(parameters).prior().edge_weights
        return np.concatenate(
            [self._down(prior, evidence[:, batch])[0] for batch in self._batches(evidence)]
        )

    def posterior(self, parameters: Floats, evidence: Floats, counts: Floats) -> Posterior:
        """One pass down the diagram and one up, on arrays of [edge, component, person]."""
        prior = self.mixture(parameters).prior().edge_weights
        log_likelihood, standing = np.empty((2, len(counts)))
        mastery, standing_with = np.empty(evidence.shape)
        tally = np.zeros(prior.shape)
        steps = list(zip(self._diagram.layers, self._leaving, strict=True))
        for batch in self._batches(evidence):
            log_likelihood[batch], bottom, passed = self._down(prior, evidence[:, batch])
            shape, total = (-1, *bottom.shape), bottom.sum(axis=0)
            standing[batch] = self._standing @ bottom / total
            below = np.ones((1, *bottom.shape)) / total
            for (layer, leaving), (weights, through) in zip(steps[::-1], passed[::-1], strict=True):
                onward = below[layer.target]
                through *= onward
                onward *= weights
                below = (leaving @ onward.reshape(len(onward), -1)).reshape(shape)
                tally[layer.edges] += through @ counts[batch]
                held = np.tensordot(layer.mastered.astype(float), through, 1)
                mastery[batch, layer.item] = held.sum(axis=0)
                standing_with[batch, layer.item] = self._standing @ held
        return Posterior(log_likelihood, mastery, tally, standing, standing_with)

    def refitted(self, parameters: Floats, tally: Floats, firmness: float) -> Floats:
        """Each difficulty takes a Newton step of its logistic regression on the levels."""
        diagram, difficulty = self._diagram, parameters[self.share_count :]
        components = self._mixture.components
        levelled = [at for at, each in enumerate(components) if each.level is not None]
        _, level, spread = np.array([components[at] for at in levelled]).T
        choices = tally[:, levelled] * diagram.edge_is_choice[:, None]
        chance = expit((level - difficulty[diagram.edge_item, None]) / spread)
        slope = (choices * (chance - diagram.edge_mastered[:, None])) @ (1 / spread)
        curvature = (choices * chance * (1 - chance)) @ spread**-2
        precision, drift = _precision(firmness), difficulty - self._mixture.difficulty
        step = (np.bincount(diagram.edge_item, slope) - precision * drift) / (
            np.bincount(diagram.edge_item, curvature) + precision
        )
        shares = self._shares(tally[diagram.layers[0].edges].sum(axis=0), firmness)
        return np.concatenate([shares, difficulty + np.clip(step, -1, 1)])

    def log_prior(self, parameters: Floats, firmness: float) -> float:
        drift = parameters[self.share_count :] - self._mixture.difficulty
        penalty = _precision(firmness) * float(drift @ drift) / 2
        return super().log_prior(parameters, firmness) - penalty


def _precision(firmness: float) -> float:
    return max(firmness * _PRECISION_PER_PERSON, _LEAST_PRECISION)


class OverSkills(OnDiagram):
    """The mixture is over a diagram of skills, and `needs[item, skill]` gives the items."""

    def __init__(self, mixture: LevelMixture, needs: Booleans) -> None:
        super().__init__(mixture)
        self.item_count = len(needs)
        skill_sets = mixture.diagram.matrix()
        self._paths = np.array([mixture.diagram.path(skills) for skills in skill_sets])
        states, self._state_of_set = np.unique(
            ~(~skill_sets @ needs.T), axis=0, return_inverse=True
        )
        self._listed = FreeStates(states)

    def _probabilities(self, parameters: Floats) -> tuple[Floats, Floats]:
        """Those of [skill set, component], and those of the states."""
        by_set = self.mixture(parameters).prior().edge_weights[self._paths].prod(axis=1)
        return by_set, np.bincount(self._state_of_set, by_set.sum(axis=1)).astype(np.float64)

    def log_likelihood(self, parameters: Floats, evidence: Floats) -> Floats:
        return self._listed.log_likelihood(self._probabilities(parameters)[1], evidence)

    def posterior(self, parameters: Floats, evidence: Floats, counts: Floats) -> Posterior:
        by_set, by_state = self._probabilities(parameters)
        listed = self._listed.posterior(by_state, evidence, counts)
        people = by_set * (listed.tally / by_state)[self._state_of_set, None]
        tally = np.zeros((len(self._diagram.edge_item), self.share_count))
        for edges in self._paths.T:
            tally += incidence(edges, len(tally)).T @ people
        return replace(listed, tally=tally)


def population_of(mixture: LevelMixture) -> OnDiagram:
    """Either way gives the same fit, but a few states are quicker to list than to walk."""
    if mixture.diagram.state_count > _FEW_STATES:
        return OnDiagram(mixture)
    return OverSkills(mixture, np.eye(mixture.diagram.item_count, dtype=bool))


def incidence(node_of_edge: Indices, nodes: int) -> csr_array:
    edges = len(node_of_edge)
    return csr_array((np.ones(edges), (np.arange(edges), node_of_edge)), shape=(edges, nodes))
