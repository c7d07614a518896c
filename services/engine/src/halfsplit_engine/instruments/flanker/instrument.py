"""Say which way the middle arrow points. Levels 0 to 3 are the kinds of flanker."""

from collections.abc import Sequence

from halfsplit_engine.conditions.curves import Curve
from halfsplit_engine.conditions.model import Calibration, Trial
from halfsplit_engine.conditions.policies import Safeguards
from halfsplit_engine.contract.instruments.tasks import Effect, TaskBlock, TaskDisplay, TaskTrial
from halfsplit_engine.contract.scores import DayToDay
from halfsplit_engine.instruments.tasks.content import PracticeBlock, TaskContent
from halfsplit_engine.instruments.tasks.measures import (
    Observed,
    Records,
    accuracy_contrast,
    time_contrast,
)
from halfsplit_engine.instruments.tasks.plugin import TaskInstrument
from halfsplit_engine.instruments.tasks.rules import Estimation, SpeedRules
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

CONGRUENT, NEUTRAL, PARTIAL, INCONGRUENT = _LEVELS = (0, 1, 2, 3)
_ARROWS = ("left", "right")
_MIDDLE = 3
_FLANKERS = 6
_OPPOSED = {CONGRUENT: 0, PARTIAL: 3, INCONGRUENT: 6}
_GUESS = 0.5

_DEFAULTS = TaskContent(
    # Fitted to the 320 people in Michael Thomas's R package cogirt.
    calibrations={
        "default": Calibration(
            ability=Curve.through(_LEVELS, [1.732, 1.678, 1.472, 1.174], "falling"),
            ability_sd=0.769,
        )
    },
    fixed_levels=list(_LEVELS),
    rounds=5,
    adaptive_levels=list(_LEVELS),
    block_length=6,
    displays=[
        TaskDisplay(name="blank", duration_ms=600),
        TaskDisplay(name="fixation", duration_ms=600),
        TaskDisplay(name="stimulus", duration_ms=2000, response="ends_display"),
    ],
    practice=[PracticeBlock(level=level, length=3) for level in _LEVELS],
    safeguards=Safeguards(
        least_accuracy=0, check_below=3, opening=(CONGRUENT,), harder_from=-1, hardest_from=0
    ),
    estimation=Estimation(
        # From the retests of 250 people on two other laboratories' flanker tasks.
        day_to_day={"default": DayToDay(sd=0.25, measured=True)},
    ),
    speed=SpeedRules(level=1.5, level_effect=0.06),
    target_standard_error=0.25,
)


class Flanker(Task):
    name = "flanker"
    defaults = _DEFAULTS
    default_policy = "fixed"
    typical_response_ms = 560

    def deal(self, order: Order) -> Dealt:
        # Drawn freely: with three of each in six, the last could be told from the others.
        sides = order.rng.integers(2, size=order.length).tolist()
        return Dealt([self._trial(side, order) for side in sides], len(_ARROWS))

    def _trial(self, side: int, order: Order) -> TaskTrial:
        symbols = ["dot"] * _FLANKERS
        if order.level != NEUTRAL:
            opposed = shuffled_flags(_OPPOSED[int(order.level)], _FLANKERS, order.rng)
            symbols = [_ARROWS[side ^ against] for against in opposed]
        symbols.insert(_MIDDLE, _ARROWS[side])
        return TaskTrial(symbols=symbols, rewarded=side)

    def demand(self, block: TaskBlock, key: BlockKey, earlier: Sequence[Response]) -> Demand:
        side = only(_ARROWS.index(block.trials[len(earlier)].symbols[_MIDDLE]))
        return Demand(side, side, chance=_GUESS, guess=_GUESS)

    def shares(self, level: float) -> list[tuple[Trial, float]]:
        return [(Trial(level, guess=_GUESS), 1.0)]

    def own_measures(self, run: Observed) -> dict[str, Effect | int | None]:
        def ends(records: Records) -> list[Records]:
            return [[r for r in records if r.level == level] for level in (CONGRUENT, INCONGRUENT)]

        return {
            "flanker_effect_ms": time_contrast(*ends(run.timed)),
            "flanker_effect_accuracy": accuracy_contrast(*ends(run.given)),
        }


INSTRUMENT = TaskInstrument(Flanker)
