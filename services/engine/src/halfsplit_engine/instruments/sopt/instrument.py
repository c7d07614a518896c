"""Pick each shape once, while they change places. The level is how many there are."""

from collections.abc import Sequence
from statistics import NormalDist

from halfsplit_engine.conditions.curves import Curve
from halfsplit_engine.conditions.model import Calibration, Trial
from halfsplit_engine.conditions.policies import Safeguards
from halfsplit_engine.contract.instruments.tasks import TaskBlock, TaskDisplay, TaskTrial
from halfsplit_engine.instruments.sopt.shapes import distinct_shapes
from halfsplit_engine.instruments.tasks.content import PracticeBlock, TaskContent
from halfsplit_engine.instruments.tasks.plugin import TaskInstrument
from halfsplit_engine.instruments.tasks.rules import Estimation, SpeedRules, assumed
from halfsplit_engine.instruments.tasks.task import (
    BlockKey,
    Dealt,
    Demand,
    Order,
    Response,
    Task,
)

_LOADS = (3, 6, 9, 12)

_DEFAULTS = TaskContent(
    # Fitted to the 320 people in Michael Thomas's R package cogirt.
    calibrations={
        "default": Calibration(
            ability=Curve.through(_LOADS, [0.039, 0.157, -0.111, -0.229], "falling"),
            ability_sd=0.453,
        ),
        "paper": Calibration(
            ability=Curve.through(_LOADS, [0.782, 0.862, 0.743, 0.694], "falling"),
            ability_sd=0.188,
        ),
    },
    fixed_levels=list(_LOADS),
    rounds=2,
    adaptive_levels=list(range(3, 13)),
    harder_levels=[13, 14, 15, 16],
    block_length=None,
    displays=[
        TaskDisplay(name="blank", duration_ms=500),
        TaskDisplay(name="stimulus", duration_ms=None, response="ends_display"),
    ],
    practice=[PracticeBlock(level=3, length=3), PracticeBlock(level=4, length=4)],
    # No load is easy enough to tell a guesser by, so there are no blocks to check for one.
    safeguards=Safeguards(
        least_accuracy=0,
        check_below=3,
        check_after=2,
        opening=(4, 6),
        harder_from=-1,
        hardest_from=0,
    ),
    estimation=Estimation(day_to_day=assumed(default=0.15, paper=0.06)),
    speed=SpeedRules(level=7, level_effect=0.1),
    target_standard_error=0.24,
)


class SelfOrderedPointing(Task):
    name = "sopt"
    defaults = _DEFAULTS
    default_policy = "adaptive"
    announces_blocks = True
    errors_are_noticed = False
    typical_response_ms = 2200

    def deal(self, order: Order) -> Dealt:
        shapes = distinct_shapes(int(order.level), order.rng)
        trials: list[TaskTrial] = []
        while len(trials) < order.length:
            symbols = order.rng.permutation(shapes).tolist()
            if not trials or symbols != trials[-1].symbols:
                trials.append(TaskTrial(symbols=symbols))
        return Dealt(trials, len(shapes))

    def demand(self, block: TaskBlock, key: BlockKey, earlier: Sequence[Response]) -> Demand:
        picks = zip(block.trials, earlier, strict=False)
        picked = {trial.symbols[place] for trial, place in picks if place is not None}
        symbols = block.trials[len(earlier)].symbols
        new = frozenset[Response](at for at, shape in enumerate(symbols) if shape not in picked)
        chance = len(new) / len(symbols)
        if self.scoring == "paper":
            return Demand(new, new, chance, guess=1 / len(symbols))
        return Demand(new, new if picked else None, chance, guess=chance)

    def shares(self, level: float) -> list[tuple[Trial, float]]:
        """The chance of a lucky pick falls as it would for someone of average ability."""
        if self.scoring == "paper":
            return [(Trial(level, guess=1 / level), 1.0)]
        knows = NormalDist().cdf(self.content.calibrations["default"].ability(level))
        shares, distinct = [], 1.0
        for _ in range(int(level) - 1):
            guess = 1 - distinct / level
            shares.append((Trial(level, guess=guess), 1 / level))
            distinct += guess + (1 - guess) * knows
        return shares


INSTRUMENT = TaskInstrument(SelfOrderedPointing)
