"""The three built-in questionnaires."""

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.formats import upgrader
from halfsplit_engine.contract.results import SessionResult

_NAMES = ("sus", "tam", "uas")


def _rules() -> JsonObject:
    letters = ("A+", "A", "A-", "B+", "B", "B-", "C+", "C", "C-", "D", "F")
    starts = (84.1, 80.8, 78.9, 77.2, 74.1, 72.6, 71.1, 65.0, 62.7, 51.7, 0.0)
    return {
        "grades": dict(zip(letters, starts, strict=True)),
        "answered_over": 0.5,
        "skips_for_caution": 1,
        "alike_for_caution": 1.0,
    }


@upgrader(Definition, to=2, instruments=_NAMES)
def _spell_out_the_rules(definition: JsonObject) -> None:
    definition["content"]["key"]["rules"] = _rules()


@upgrader(SessionResult, to=2, instruments=_NAMES)
def _repeat_them_in_the_result(outcome: JsonObject) -> None:
    outcome["result"]["key"]["rules"] = _rules()
