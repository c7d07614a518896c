"""Press where the circle was, unless all four appear. The level is the time until the mask."""

from collections.abc import Sequence

from halfsplit_engine.conditions.curves import Curve
from halfsplit_engine.conditions.model import Calibration
from halfsplit_engine.conditions.policies import Safeguards
from halfsplit_engine.contract.instruments.tasks import Effect, TaskBlock, TaskDisplay, TaskTrial
from halfsplit_engine.instruments.tasks.content import PracticeBlock, TaskContent
from halfsplit_engine.instruments.tasks.measures import (
    Observed,
    Records,
    accuracy_contrast,
    time_contrast,
)
from halfsplit_engine.instruments.tasks.plugin import TaskInstrument
from halfsplit_engine.instruments.tasks.rules import (
    Estimation,
    Limits,
    SpeedRules,
    assumed,
)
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

_PLACES = 4
_CIRCLE = "circle"
_CALIBRATED = (50, 100, 150, 200)

_DEFAULTS = TaskContent(
    # Fitted to the 320 people in Michael Thomas's R package cogirt.
    calibrations={
        "default": Calibration(
            ability=Curve.through(_CALIBRATED, [1.839, 2.728, 3.253, 3.534], "rising"),
            ability_sd=1.409,
            bias=Curve.through(_CALIBRATED, [0.173, -0.103, -0.1, -0.05]),
            bias_sd=0.555,
            correlation=0.43,
        )
    },
    fixed_levels=[50, 150, 250, 350],
    rounds=4,
    adaptive_levels=list(range(50, 401, 10)),
    block_length=8,
    target_share=0.5,
    displays=[
        TaskDisplay(name="fixation", duration_ms=800),
        # The stimulus takes its time from the mask's.
        TaskDisplay(name="stimulus", duration_ms=0, response="taken"),
        TaskDisplay(name="mask", duration_ms=1000, response="taken"),
        TaskDisplay(name="blank", duration_ms=500, response="taken"),
    ],
    practice=[PracticeBlock(level=400, length=8), PracticeBlock(level=200, length=8)],
    safeguards=Safeguards(
        least_accuracy=0.72, check_below=3, opening=(200,), harder_from=-1, hardest_from=0
    ),
    limits=Limits(scorable_ms=(25, 500)),
    estimation=Estimation(day_to_day=assumed(default=0.45)),
    speed=SpeedRules(level=100, level_effect=0.001),
    target_standard_error=0.35,
)


class ContinuousPerformance(Task):
    name = "cpt"
    defaults = _DEFAULTS
    default_policy = "adaptive"
    withholding = True
    typical_response_ms = 520

    def deal(self, order: Order) -> Dealt:
        trials = []
        for target in shuffled_flags(self.targets_in(order.length), order.length, order.rng):
            place = int(order.rng.integers(_PLACES)) if target else None
            symbols = [_CIRCLE if place in (None, each) else "" for each in range(_PLACES)]
            trials.append(TaskTrial(symbols=symbols, rewarded=place))
        return Dealt(trials, _PLACES)

    def demand(self, block: TaskBlock, key: BlockKey, earlier: Sequence[Response]) -> Demand:
        symbols = block.trials[len(earlier)].symbols
        if all(symbols):
            return detection(None, target=False)
        return detection(symbols.index(_CIRCLE), target=True, chance=1 / _PLACES)

    def displays(self, level: float) -> list[TaskDisplay]:
        change = {"stimulus": level, "mask": -level}
        return [
            each.model_copy(
                update={"duration_ms": (each.duration_ms or 0) + change.get(each.name, 0)}
            )
            for each in self.content.displays
        ]

    def showable(self, level: float, frame_ms: float) -> float:
        # Halfway between two frames, the longer: 50 ms at 30 Hz must not become 33.
        return round(max(1, round(level / frame_ms + 0.05)) * frame_ms)

    def observed_level(self, level: float, stimulus_ms: float) -> float | None:
        shortest, longest = self.content.limits.scorable_ms or (stimulus_ms, stimulus_ms)
        return stimulus_ms if shortest <= stimulus_ms <= longest else None

    def own_measures(self, run: Observed) -> dict[str, Effect | int | None]:
        def sides(records: Records) -> tuple[Records, Records]:
            targets = [each for each in records if each.target]
            left = [each for each in targets if any(each.symbols[: _PLACES // 2])]
            return [each for each in targets if any(each.symbols[_PLACES // 2 :])], left

        missed = (each for each in run.given if each.target and each.verdict == "incorrect")
        return {
            "wrong_places": sum(each.responded for each in missed),
            "left_less_right_ms": time_contrast(*sides(run.timed)),
            "left_less_right_hits": accuracy_contrast(*sides(run.given)),
        }


INSTRUMENT = TaskInstrument(ContinuousPerformance)
