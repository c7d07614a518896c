from halfsplit_engine.contract.instruments.opinions import ItemKey, ScoringKey
from halfsplit_engine.instruments.opinions.plugin import Opinion
from halfsplit_engine.instruments.opinions.scoring import RULES, SUS_BENCHMARKS
from halfsplit_engine.instruments.opinions.summaries import everyone

# Each stands for the SUS item with that number. All are worded positively, as children need.
_USABILITY = {"again": 1, "simplicity": 2, "anyone": 3, "understanding": 7}
_ACCEPTABILITY = ("device_ease", "device_anyone", "enjoyment", "intention")

KEY = ScoringKey(
    points=5,
    items=[
        *(
            ItemKey(topic=topic, scales=["u_score"], benchmark=SUS_BENCHMARKS[number])
            for topic, number in _USABILITY.items()
        ),
        *(ItemKey(topic=topic, scales=["a_score"]) for topic in _ACCEPTABILITY),
    ],
    scales=["u_score", "a_score"],
    rules=RULES,
)
INSTRUMENT = Opinion("uas", KEY, everyone, introduced=True)
