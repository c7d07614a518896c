"""Simulated people for the matrices test. The last three populations break the model on purpose."""

from dataclasses import dataclass

import numpy as np

from halfsplit_engine.contract.instruments.matrices import MatricesItem, MatricesResult
from halfsplit_engine.contract.service import Shown
from halfsplit_engine.contract.steps import Step, make_step
from halfsplit_engine.instruments.matrices.model import MatricesModel
from halfsplit_engine.instruments.plugin import Findings, SimulatedTaker
from halfsplit_engine.instruments.shared.knowledge import state_errors
from halfsplit_engine.kst.priors import level_prior
from halfsplit_engine.kst.structure import State

_MEDIAN_MS = {"single": 5000, "2x2": 8000, "3x3": 16000}


@dataclass(frozen=True)
class Population:
    shift: float = 0.0  # of the mean level, from the form's typical one
    deviation: float = 1.8
    spread: float = 0.8
    slip_factor: float = 1.0
    options_ruled_out: int = 0  # by someone who has to guess
    skill_noise: float = 0.0  # how far each skill's difficulty is from the assumed one
    item_noise: float | None = None  # if set, each item has a threshold of its own: no skills


POPULATIONS = {
    "typical": Population(),
    "impaired": Population(shift=-2.0, deviation=1.5),
    "uneven": Population(shift=0.5, spread=2.0),
    "uniform": Population(),
    "reordered": Population(skill_noise=1.5),
    "careless": Population(slip_factor=2.0, options_ruled_out=1),
    "unstructured": Population(item_noise=0.5),
}


def draw_state(
    model: MatricesModel, typical_level: float, name: str, rng: np.random.Generator
) -> State:
    structure, population = model.structure, POPULATIONS[name]
    if name == "uniform":
        return structure.state(int(rng.integers(structure.state_count)))
    level = rng.normal(typical_level + population.shift, population.deviation)
    if population.item_noise is not None:
        hardest = (structure.needs * model.difficulty).max(axis=1)
        return np.asarray(rng.logistic(hardest, population.item_noise) < level)
    difficulty = rng.normal(model.difficulty, population.skill_noise)
    skills = level_prior(model.diagram, difficulty, level, population.spread).draw(rng)
    return structure.solved_with(skills)


class MatricesTaker(SimulatedTaker):
    """Picks the key of a mastered item, but for slips, and guesses at the others."""

    def __init__(
        self, model: MatricesModel, state: State, population: Population, rng: np.random.Generator
    ) -> None:
        self._model = model
        self._state = state
        self._population = population
        self._rng = rng

    def respond(self, shown: Shown) -> Step:
        item, key, rng = shown.item.body(MatricesItem), shown.secret["key"], self._rng
        count = len(item.options)
        choice = key
        if shown.item.phase == "test" and rng.random() >= self._chance(shown.item.id, count):
            choice = (key + int(rng.integers(1, count))) % count
        elapsed_ms = round(_MEDIAN_MS[item.layout] * rng.lognormal(0, 0.4))
        return make_step(elapsed_ms, choice=choice, input="touch")

    def _chance(self, item_id: str, option_count: int) -> float:
        item, population = self._model.ids.index(item_id), self._population
        if self._state[item]:
            return 1 - population.slip_factor * float(self._model.blim.slip[item])
        return 1 / (option_count - population.options_ruled_out)

    def measure(self, findings: Findings) -> dict[str, float]:
        result = findings.result
        assert isinstance(result, MatricesResult)
        return {
            "items_asked": len(result.records),
            **state_errors(result, self._state),
            "mastered": len(result.mastered),
            "truly_mastered": int(self._state.sum()),
        }
