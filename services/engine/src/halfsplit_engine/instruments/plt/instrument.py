"""Find the shape that is rewarded more often. The level is how often, in per cent."""

from collections.abc import Sequence

import numpy as np

from halfsplit_engine.conditions.curves import Curve
from halfsplit_engine.conditions.model import Calibration
from halfsplit_engine.conditions.policies import Safeguards
from halfsplit_engine.contract.instruments.tasks import TaskBlock, TaskDisplay, TaskTrial
from halfsplit_engine.instruments.tasks.content import PracticeBlock, TaskContent, in_every_language
from halfsplit_engine.instruments.tasks.plugin import TaskInstrument
from halfsplit_engine.instruments.tasks.rules import Estimation, SpeedRules, assumed
from halfsplit_engine.instruments.tasks.task import (
    BlockKey,
    Dealt,
    Demand,
    Order,
    Response,
    Task,
    only,
    shuffled_flags,
)

_LEVELS = (60, 70, 80, 90)

_DEFAULTS = TaskContent(
    # Fitted to the 320 people in Michael Thomas's R package cogirt.
    calibrations={
        "default": Calibration(
            ability=Curve.through(_LEVELS, [0.278, 0.474, 0.718, 1.095], "rising"),
            ability_sd=0.257,
        )
    },
    fixed_levels=list(_LEVELS),
    rounds=1,
    adaptive_levels=list(range(55, 96, 5)),
    block_length=20,
    displays=[
        TaskDisplay(name="fixation", duration_ms=800),
        TaskDisplay(name="stimulus", duration_ms=3000, response="ends_display"),
        TaskDisplay(name="feedback", duration_ms=1000),
    ],
    practice=[PracticeBlock(level=80, length=20)],
    # In pairs that are easy to tell apart.
    symbols=in_every_language(
        "circle square triangle ring star half-disc diamond plus hexagon hourglass crescent frame "
        "pentagon bars drop steps dots trapezium bolt oval"
    ),
    safeguards=Safeguards(
        least_accuracy=0.6, check_below=3, opening=(85,), harder_from=-1, hardest_from=0
    ),
    changed_by_adapting=True,
    estimation=Estimation(day_to_day=assumed(default=0.09)),
    speed=SpeedRules(level=75, level_effect=0.005),
    target_standard_error=0.12,
)


class ProbabilisticLearning(Task):
    name = "plt"
    defaults = _DEFAULTS
    default_policy = "fixed"
    announces_blocks = True
    errors_are_noticed = False
    typical_response_ms = 850

    def deal(self, order: Order) -> Dealt:
        pairs = np.random.default_rng([order.seed, 0, 3]).permutation(
            np.reshape(self.symbols, (-1, 2))
        )
        better, worse = order.rng.permutation(pairs[order.begun % len(pairs)]).tolist()
        on_right = shuffled_flags(order.length // 2, order.length, order.rng)
        pays = shuffled_flags(round(order.length * order.level / 100), order.length, order.rng)
        trials = [
            TaskTrial(
                symbols=[worse, better] if right else [better, worse], rewarded=int(right == paid)
            )
            for right, paid in zip(on_right, pays, strict=True)
        ]
        return Dealt(trials, 2, better=better)

    def demand(self, block: TaskBlock, key: BlockKey, earlier: Sequence[Response]) -> Demand:
        """Correct is the better shape. The score is for keeping a winner and leaving a loser."""
        symbols = block.trials[len(earlier)].symbols
        correct = only(int(symbols[1] == key.better))
        if not earlier or earlier[-1] is None:
            return Demand(correct, None, chance=0.5)
        last = block.trials[len(earlier) - 1]
        # One of the two always wins, so win-stay and lose-shift both mean the last winner.
        return Demand(correct, only(symbols.index(last.symbols[last.rewarded or 0])), chance=0.5)


INSTRUMENT = TaskInstrument(ProbabilisticLearning)
