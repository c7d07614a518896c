"""How simulated people come to their answers to matrices."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

import numpy as np

from halfsplit_engine.instruments.matrices.content import assumed_difficulty
from halfsplit_engine.instruments.matrices.model import MatricesModel
from halfsplit_engine.instruments.shared.graded_people import GradedAbility, hidden_difficulty
from halfsplit_engine.kst.priors import level_prior
from halfsplit_engine.kst.structure import Floats, State

_DRIFTS_OFF, _COMES_BACK = 0.07, 0.35  # from one item to the next


class Solver(Protocol):
    @property
    def mastered(self) -> State: ...

    def chance(self, item: int, options: int) -> float:
        """Of picking the key now."""


class Structured:
    """Picks the key of a mastered item, but for slips, and guesses at the others."""

    def __init__(self, mastered: State, slip: Floats, options_ruled_out: int = 0) -> None:
        self.mastered, self._slip, self._ruled_out = mastered, slip, options_ruled_out

    def chance(self, item: int, options: int) -> float:
        return 1 - self._slip.item(item) if self.mastered[item] else 1 / (options - self._ruled_out)


class Graded:
    def __init__(self, ability: GradedAbility) -> None:
        self._ability, self.mastered = ability, ability.mastered

    def chance(self, item: int, options: int) -> float:
        return 1.0 if self._ability.works_out(item) else 1 / options


class Distracted:
    """Guesses blindly for a few items at a time."""

    def __init__(self, attentive: Solver, rng: np.random.Generator) -> None:
        self._attentive, self.mastered, self._rng = attentive, attentive.mastered, rng
        self._is_away = False

    def chance(self, item: int, options: int) -> float:
        self._is_away ^= self._rng.random() < (_COMES_BACK if self._is_away else _DRIFTS_OFF)
        return 1 / options if self._is_away else self._attentive.chance(item, options)


def _structured(
    model: MatricesModel,
    typical_level: float,
    rng: np.random.Generator,
    shift: float = 0.0,
    deviation: float = 1.8,
    spread: float = 0.8,
    skill_noise: float = 0.0,
    slip_factor: float = 1.0,
    options_ruled_out: int = 0,
) -> Solver:
    level = rng.normal(typical_level + shift, deviation)
    difficulty = rng.normal(model.difficulty, skill_noise)
    skills = level_prior(model.diagram, difficulty, level, spread).draw(rng)
    state = model.structure.solved_with(skills)
    return Structured(state, slip_factor * model.blim.slip, options_ruled_out)


def _uniform(model: MatricesModel, typical_level: float, rng: np.random.Generator) -> Solver:
    structure = model.structure
    return Structured(structure.state(int(rng.integers(structure.state_count))), model.blim.slip)


def _unstructured(model: MatricesModel, typical_level: float, rng: np.random.Generator) -> Solver:
    """Each item has a threshold of its own, and there are no skills."""
    level = rng.normal(typical_level, 1.8)
    hardest = (model.structure.needs * model.difficulty).max(axis=1)
    return Structured(rng.logistic(hardest, 0.5) < level, model.blim.slip)


def _difficulty(model: MatricesModel, rng: np.random.Generator) -> Floats:
    assumed = np.array([assumed_difficulty(item) for item in model.content.items])
    shared: Floats = assumed + hidden_difficulty(len(assumed), 1.1)
    return shared + rng.normal(0, 0.5, len(assumed))


def _graded(
    model: MatricesModel, typical_level: float, rng: np.random.Generator, shift: float = 0.0
) -> Solver:
    margin = rng.normal(typical_level + shift, 1.8) - _difficulty(model, rng)
    return Graded(GradedAbility(margin, 0.8, 0.5, rng))


def _lopsided(model: MatricesModel, typical_level: float, rng: np.random.Generator) -> Solver:
    """Has one level for items with a single rule, and another for those that combine rules."""
    general, tilt = rng.normal(typical_level - 1, 1.6), rng.normal(0, 1.2)
    combines = np.array(["two_rules" in item.skills for item in model.content.items])
    margin = general + np.where(combines, tilt, -tilt) - _difficulty(model, rng)
    return Graded(GradedAbility(margin, 1.3, 0.3, rng))


def _distracted(model: MatricesModel, typical_level: float, rng: np.random.Generator) -> Solver:
    margin = rng.normal(typical_level - 0.5, 1.8) - _difficulty(model, rng)
    return Distracted(Graded(GradedAbility(margin, 1.5, 0.3, rng)), rng)


# The graded ones follow figures from real answers. The last two fit no part of the model.
POPULATIONS: dict[str, Callable[[MatricesModel, float, np.random.Generator], Solver]] = {
    "typical": _structured,
    "impaired": partial(_structured, shift=-2.0, deviation=1.5),
    "uneven": partial(_structured, shift=0.5, spread=2.0),
    "uniform": _uniform,
    "reordered": partial(_structured, skill_noise=1.5),
    "careless": partial(_structured, slip_factor=2.0, options_ruled_out=1),
    "unstructured": _unstructured,
    "graded": _graded,
    "graded_impaired": partial(_graded, shift=-2.5),
    "lopsided": _lopsided,
    "distracted": _distracted,
}
