"""The six cognitive tasks. Their older results lack only fields that may be None."""

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.formats import upgrader

_TASKS = ("cpt", "flanker", "nback", "plt", "sopt", "sternberg")


@upgrader(Definition, to=2, instruments=_TASKS)
def _spell_out_the_rules(definition: JsonObject) -> None:
    name, content = definition["instrument"], definition["content"]
    content["safeguards"] |= {
        "opening": [],
        "harder_from": None,
        "hardest_from": None,
        "longest_top_up": 2,
    }
    content["changed_by_adapting"] = name == "plt"
    content["speed"] = None
    content["estimation"] = {
        "priors": {
            "estimate": [{"share": 1.0, "mean": 0.0, "sd": 1.0}],
            "interval": None,
            "trying": [{"share": 0.5, "mean": mean, "sd": 1.0} for mean in (0.0, -1.5)],
        },
        "bounds_chance": False,
        "day_to_day": {},
    }
    content["limits"] = {
        "grace_ms": 100.0,
        "scorable_ms": [25.0, 500.0] if name == "cpt" else None,
        "practice_errors": 0.75,
        "fewest_scored": 0.25,
        "fewest_responses": 12,
        "too_fast_ms": 150.0,
        "clear_of_guessing": 2.995732273554,
        "slow_frame_ms": 21.0,
        "late_frames": 0.1,
        "shares": {
            "no_responding": {"invalid": 0.75, "caution": 0.2},
            "too_fast": {"invalid": 0.5, "caution": 0.1},
            "one_key": {"invalid": 0.9},
            "lost_focus": {"caution": 0.1, "note": 0.0},
            "dropped_frames": {"caution": 0.25, "note": 0.0},
            "mistimed": {"caution": 0.0},
            "void_blocks": {"caution": 0.0},
            "skipped_unable": {"caution": 0.0},
            "skipped_unscored": {"note": 0.0},
            "extrapolated": {"note": 0.0},
        },
    }
