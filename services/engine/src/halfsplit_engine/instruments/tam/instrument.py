from halfsplit_engine.contract.instruments.opinions import ItemKey, ScoringKey
from halfsplit_engine.instruments.opinions.plugin import Opinion
from halfsplit_engine.instruments.opinions.scoring import RULES
from halfsplit_engine.instruments.opinions.summaries import first_and_last_day

_USEFULNESS = ("speed", "performance", "productivity", "effectiveness", "workload", "worth")
_EASE_OF_USE = ("learning", "control", "clarity", "flexibility", "skill", "effort")

KEY = ScoringKey(
    points=7,
    items=[
        *(ItemKey(topic=topic, scales=["a_score", "usefulness"]) for topic in _USEFULNESS),
        *(ItemKey(topic=topic, scales=["a_score", "ease_of_use"]) for topic in _EASE_OF_USE),
    ],
    scales=["a_score", "usefulness", "ease_of_use"],
    rules=RULES,
)
INSTRUMENT = Opinion("tam", KEY, first_and_last_day)
