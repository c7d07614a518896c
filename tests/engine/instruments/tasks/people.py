"""Simulated people, most of whom break the condition model, and their runs.

They go through the task's own policy and posterior. The session around those is left out, which
would take ten times as long.
"""

from dataclasses import dataclass
from math import erfc, sqrt
from types import SimpleNamespace

import numpy as np

from halfsplit_engine.adaptive import Assessment
from halfsplit_engine.conditions.model import Trial
from halfsplit_engine.conditions.posterior import Observation, Posterior
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.instruments.tasks.findings import ability_score
from halfsplit_engine.instruments.tasks.measures import Observed


@dataclass(frozen=True)
class Kind:
    """In SDs of the calibration. Their true ability is the average over the run and the levels."""

    unsteadiness: float = 0  # from one block to the next
    tiring: float = 0  # the fall from the first trial to the last
    slope: float = 0  # the SD of what the hardest level adds, and the easiest takes away
    lapses: float = 0  # the share of blind responses


KINDS = {
    "exact": Kind(),
    "unsteady": Kind(unsteadiness=0.4),
    "tiring": Kind(tiring=1),
    "sloped": Kind(slope=0.25),
    "lapsing": Kind(lapses=0.05),
}


@dataclass
class Run:
    truth: float
    belief: Posterior
    levels: list[float]  # of the blocks
    trials: list[Observation]
    at_chance: bool
    score: object

    @property
    def covered(self):
        return self.score.interval[0] <= self.truth <= self.score.interval[1]


class Laboratory:
    def __init__(self, form, policy, kind="exact", seed=1):
        self.form, self.model, self.kind = form, form.models["default"], KINDS[kind]
        self.task = form.task(form.content, "en", "default")
        self.design = form.begin(Setup(seed=0, policy=policy)).design()
        self.rng = np.random.default_rng(seed)
        self._terms = {}

    def person(self, ability=None):
        """Standard effects and a slope. None draws a typical person's ability."""
        standard = self.rng.standard_normal(len(self.model.root))
        standard[0] = standard[0] if ability is None else ability
        return standard, self.rng.normal(0, self.kind.slope)

    def runs(self, people, ability=None):
        return [self.run(self.person(ability)) for _ in range(people)]

    def run(self, person, today=0.0):
        """`today` is added to ability, in the score's unit."""
        (standard, slope), design, kind = person, self.design, self.kind
        calibration, effects = self.model.calibration, self.model.root @ standard
        curve, trials = calibration.ability, []
        easiest, hardest = (end(curve.levels, key=curve) for end in (max, min))
        test = Assessment(design.policy(), int(self.rng.integers(2**32)))
        while (chosen := test.choose()) is not None:
            level, length = design.conditions.levels[chosen], design.length_of([chosen])
            done = (design.length_of(test.asked) + length / 2) / design.fixed_length
            shift = self.rng.normal(0, kind.unsteadiness) + kind.tiring * (0.5 - done)
            shift += slope * np.clip(2 * (level - easiest) / (hardest - easiest) - 1, -1, 1)
            now = effects.copy()
            now[0] += today + shift * calibration.ability_sd
            for observation in self._block(level, length, now):
                test.observe(observation)
                trials.append(observation)
            test.ask(chosen)
        belief = test.belief
        at_chance = belief.log_odds_against_guessing <= self.form.content.valid_above
        return Run(
            truth=curve.coefficients[0] + effects[0] + today,
            belief=belief,
            levels=[design.conditions.levels[each] for each in test.asked],
            trials=trials,
            at_chance=at_chance,
            score=ability_score(self.task, belief, design.name, at_chance),
        )

    def _block(self, level, length, effects):
        task, distinct = self.task, 1
        targets = task.targets_in(length) if length > 1 else self.rng.random() < 0.5
        for place in range(length - (task.name in ("plt", "sopt"))):
            if task.name == "sopt":
                trial, luck = Trial(level, guess=1 - distinct / level), 1 - distinct / level
            elif task.content.target_share:
                trial, luck = Trial(level, bool(place < targets)), 1 / 4 ** (task.name == "cpt")
            else:
                trial, luck = task.shares(level)[0][0], 0.5
            blind = luck if trial.target is None else luck / 2 if trial.target else 0.5
            lapsed = self.rng.random() < self.kind.lapses
            right = bool(self.rng.random() < (blind if lapsed else self._chance(trial, effects)))
            distinct += right
            yield Observation(trial, right, luck)

    def _chance(self, trial, effects):
        if trial not in self._terms:
            predictor = self.model.predictor([trial])
            self._terms[trial] = predictor.offsets[0], predictor.loadings[0]
        offset, loadings = self._terms[trial]
        return trial.guess + (1 - trial.guess) * erfc(-(offset + loadings @ effects) / sqrt(2)) / 2


def response_times(rng, count):
    """As factors. Skewed, slow in spells, and with a rare long look away: not lognormal."""
    spells = np.convolve(rng.normal(0, 0.05, count + 15), 0.8 ** np.arange(16), "valid")
    times = rng.normal(0.75, 0.08, count) + rng.exponential(0.25, count)
    return times * np.exp(spells) * np.where(rng.random(count) < 0.02, 3, 1)


def observed(levels, times):
    records = [
        SimpleNamespace(
            block=1,
            trial=trial,
            level=level,
            response_ms=time,
            responded=True,
            skipped=False,
            verdict="correct",
        )
        for trial, (level, time) in enumerate(zip(levels, times, strict=True))
    ]
    return Observed(records, too_fast_ms=150)
