from datetime import UTC, datetime

from halfsplit_engine.contract.norms import Reference
from halfsplit_engine.contract.scores import MainScore

DAY_ONE = datetime(2025, 1, 6, 9, tzinfo=UTC)
REFERENCE = Reference(id="r", name="Made up", source="This test", created_at=DAY_ONE)


def score(value, error=0.0, **more):
    interval = (value - 1.959964 * error, value + 1.959964 * error)
    fields = {"measure": "logit", "scale": "s", "usable": True} | more
    return MainScore(value=value, standard_error=error, interval=interval, **fields)
