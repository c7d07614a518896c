from halfsplit_engine.contract.instruments.opinions import ItemKey, ScoringKey
from halfsplit_engine.instruments.opinions.plugin import Opinion
from halfsplit_engine.instruments.opinions.scoring import RULES, SUS_BENCHMARKS
from halfsplit_engine.instruments.opinions.summaries import first_and_last_day

_TOPICS = (
    "regular_use",
    "complexity",
    "ease",
    "need_for_help",
    "integration",
    "inconsistency",
    "others_learning",
    "awkwardness",
    "confidence",
    "preparation",
)

KEY = ScoringKey(
    points=5,
    items=[
        ItemKey(
            topic=topic,
            scales=["u_score", "sus_total"],
            negative=number % 2 == 0,
            benchmark=SUS_BENCHMARKS[number],
        )
        for number, topic in enumerate(_TOPICS, start=1)
    ],
    scales=["u_score", "sus_total"],
    rules=RULES,
)
INSTRUMENT = Opinion("sus", KEY, first_and_last_day)
