"""Hold some letters in mind, then say whether the probe was among them. The level is how many."""

from collections.abc import Sequence

import numpy as np

from halfsplit_engine.conditions.curves import Curve
from halfsplit_engine.conditions.model import Calibration
from halfsplit_engine.conditions.policies import Safeguards
from halfsplit_engine.contract.instruments.tasks import Effect, TaskBlock, TaskDisplay, TaskTrial
from halfsplit_engine.instruments.tasks.content import PracticeBlock, TaskContent, in_every_language
from halfsplit_engine.instruments.tasks.measures import Observed, levels_of, slope, times_of
from halfsplit_engine.instruments.tasks.plugin import TaskInstrument
from halfsplit_engine.instruments.tasks.rules import Estimation, SpeedRules, assumed
from halfsplit_engine.instruments.tasks.task import (
    BlockKey,
    Dealt,
    Demand,
    Order,
    Response,
    Task,
    detection,
    shuffled_flags,
)

_CELLS = 16
_NO, _YES = 0, 1
_BALANCED_OVER = 4
_LOADS = (2, 4, 6, 8, 10, 12)

_DEFAULTS = TaskContent(
    # Fitted to the 320 people in Michael Thomas's R package cogirt.
    calibrations={
        "default": Calibration(
            ability=Curve.through(_LOADS, [4.314, 4.324, 3.209, 1.582, 1.781, 1.255], "falling"),
            ability_sd=0.733,
            bias=Curve.through(_LOADS, [0.114, 0.411, 0.468, 0.269, 0.4, 0.29]),
            bias_sd=0.197,
            correlation=0.664,
        )
    },
    fixed_levels=list(_LOADS),
    rounds=4,
    adaptive_levels=list(_LOADS),
    harder_levels=[14, 16],
    block_length=1,
    target_share=0.5,
    displays=[
        TaskDisplay(name="fixation", duration_ms=1500),
        TaskDisplay(name="stimulus", duration_ms=4000),
        TaskDisplay(name="delay", duration_ms=4000),
        TaskDisplay(name="probe", duration_ms=4000, response="ends_display"),
    ],
    practice=[PracticeBlock(level=2, length=1)] * 2 + [PracticeBlock(level=4, length=1)] * 2,
    # Consonants only, so that an array spells no word.
    symbols=in_every_language(
        "B C D F G H J K L M N P Q R S T V W X Z", uk="Б В Г Д Ж З К Л М Н П Р С Т Ф Х Ц Ч Ш Щ"
    ),
    safeguards=Safeguards(least_accuracy=0.65, check_below=3, opening=(6,), hardest_from=0),
    estimation=Estimation(day_to_day=assumed(default=0.25)),
    speed=SpeedRules(level=8, level_effect=0.06),
    # With so few trials, a guesser is too often a little ahead by luck.
    valid_above=1,
    target_standard_error=0.45,
)


class Sternberg(Task):
    name = "sternberg"
    defaults = _DEFAULTS
    default_policy = "adaptive"
    typical_response_ms = 1100

    def deal(self, order: Order) -> Dealt:
        return Dealt([self._trial(order, place) for place in range(order.length)], 2)

    def _trial(self, order: Order, place: int) -> TaskTrial:
        load, rng = int(order.level), order.rng
        group, turn = divmod(order.repeat * order.length + place, _BALANCED_OVER)
        balance = np.random.default_rng([order.seed, group, 3, load])
        target = shuffled_flags(self.targets_in(_BALANCED_OVER), _BALANCED_OVER, balance)[turn]
        *letters, other = rng.choice(self.symbols, load + 1, replace=False).tolist()
        return TaskTrial(
            symbols=rng.permutation(letters + [""] * (_CELLS - load)).tolist(),
            probe=letters[0] if target else other,
            rewarded=_YES if target else _NO,
        )

    def demand(self, block: TaskBlock, key: BlockKey, earlier: Sequence[Response]) -> Demand:
        trial = block.trials[len(earlier)]
        target = trial.probe in trial.symbols
        return detection(_YES if target else _NO, target=target)

    def own_measures(self, run: Observed) -> dict[str, Effect | int | None]:
        """Yes and no have one slope, and each its own intercept."""
        answers = np.array([each.target for each in run.timed], float)
        return {"scanning_slope_ms": slope(times_of(run.timed), levels_of(run.timed), answers)}


INSTRUMENT = TaskInstrument(Sternberg)
