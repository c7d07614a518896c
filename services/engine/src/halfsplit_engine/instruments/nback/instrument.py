"""Press when a word is the one from N words before. The level is N."""

from collections.abc import Sequence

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
    detection,
    shuffled_flags,
)

_PRESS = 0
# With few words, repeats at other distances are common, so familiarity alone is no help.
_WORDS_A_BLOCK = 8
_LEVELS = (1, 2, 3, 4)

_DEFAULTS = TaskContent(
    # Fitted to the 320 people in Michael Thomas's R package cogirt.
    calibrations={
        "default": Calibration(
            ability=Curve.through(_LEVELS, [3.067, 2.391, 1.338, 0.989], "falling"),
            ability_sd=0.814,
            bias=Curve.through(_LEVELS, [-0.087, 0.03, 0.234, 0.265]),
            bias_sd=0.378,
            correlation=-0.192,
        )
    },
    fixed_levels=list(_LEVELS),
    rounds=1,
    adaptive_levels=list(_LEVELS),
    harder_levels=[5],
    block_length=25,
    target_share=0.32,
    displays=[
        TaskDisplay(name="blank", duration_ms=500),
        TaskDisplay(name="stimulus", duration_ms=2000, response="taken"),
        TaskDisplay(name="blank", duration_ms=500, response="taken"),
    ],
    practice=[PracticeBlock(level=back, length=back + 5) for back in (*_LEVELS, 5)],
    symbols=in_every_language(
        "BUV DUV FEP GEZ GOZ KEZ KIV KOV MIV MUB NUV PAB RUV TEB TOZ VEF VEK VOB VUD ZAF ZEM ZIF "
        "ZOL ZUN",
        uk="БЕП БОФ ВУБ ДУЗ ДУФ ЗАФ ЗЕГ ЗОФ ЗУВ КИГ ЛОФ ЛУВ МУБ НОЗ НУВ ПЕБ ПЕФ ПУВ ТИД ФАВ ФЕГ "
        "ФОД ФОЗ ФУМ",
    ),
    safeguards=Safeguards(
        least_accuracy=0.65, check_below=3, opening=(2,), harder_from=-1, hardest_from=0
    ),
    estimation=Estimation(day_to_day=assumed(default=0.27)),
    speed=SpeedRules(level=2.5, level_effect=0.15),
    target_standard_error=0.28,
)


class NBack(Task):
    name = "nback"
    defaults = _DEFAULTS
    default_policy = "fixed"
    announces_blocks = True
    withholding = True
    one_key = True
    typical_response_ms = 800

    def deal(self, order: Order) -> Dealt:
        back, rng = int(order.level), order.rng
        vocabulary = rng.choice(self.symbols, _WORDS_A_BLOCK, replace=False).tolist()
        later = shuffled_flags(self.targets_in(order.length), order.length - back, rng)
        words: list[str] = []
        trials = []
        for target in [False] * back + later:
            match = words[-back] if len(words) >= back else None
            words.append(rng.choice([each for each in vocabulary if (each == match) == target]))
            trials.append(TaskTrial(symbols=[words[-1]], rewarded=_PRESS if target else None))
        return Dealt(trials, 1, back=back)

    def demand(self, block: TaskBlock, key: BlockKey, earlier: Sequence[Response]) -> Demand:
        place = len(earlier)
        before = place - int(key.level)
        target = before >= 0 and block.trials[before].symbols == block.trials[place].symbols
        return detection(_PRESS if target else None, target=target)


INSTRUMENT = TaskInstrument(NBack)
