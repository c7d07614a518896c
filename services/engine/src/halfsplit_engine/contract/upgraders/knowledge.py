"""The tower, the matrices and quizzes of format 1, where everyone obeyed the structure."""

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.formats import upgrader
from halfsplit_engine.contract.results import SessionResult


def _one_part() -> JsonObject:
    structured = {"kind": "structured", "share": 1.0, "lapse": 0.0, "first_move_share": 0.8}
    return {"sharp": [structured], "graded": [], "items": {}}


def _limits(errors: float, error_share: float, contradicted_share: float) -> JsonObject:
    return {
        "least_doubt": 0.03,
        "interval_coverage": 0.9,
        "secure_probability": 0.0,
        "imprecise_errors": errors,
        "imprecise_share": error_share,
        "contradictions": 4,
        "contradicted_share": contradicted_share,
    }


@upgrader(Definition, to=2, instruments=["tower"])
def _tower_rules(definition: JsonObject) -> None:
    content = definition["content"]
    content["mixture"] = _one_part()
    content["most_items"] = len(content["problems"])
    content["limits"] = _limits(content["error_limit"], 0.0, 0.0) | {
        "rushed_ms": 500.0,
        "rushed_moves": 3,
        "rushed_problems": 3,
        "many_violations": 6,
        "practice_error_share": 0.75,
    }


@upgrader(Definition, to=2, instruments=["matrices"])
def _matrices_rules(definition: JsonObject) -> None:
    content = definition["content"]
    content["mixture"] = _one_part()
    content["limits"] = _limits(2.5, 0.0, 0.3) | {
        "rushed_ms": 1200.0,
        "rushed_items": 3,
        "same_place_answers": 5,
        "same_place_share": 0.75,
        "practice_error_share": 0.75,
    }


@upgrader(Definition, to=2, instruments=["quiz"])
def _quiz_rules(definition: JsonObject) -> None:
    knowledge = {
        "slip": 0.1,
        "guess_range": [0.05, 0.8],
        "depth_span": 7.0,
        "difficulty_uncertainty": 0.0,
        "prior": [
            {"share": 0.45, "levels": {"mean": 0.0, "deviation": 2.5, "spread": 0.8}},
            {"share": 0.35, "levels": {"mean": 0.0, "deviation": 3.0, "spread": 2.0}},
            {"share": 0.2, "levels": None},
        ],
        "mixture": _one_part(),
        "error_limit": 0.8,
        "error_share": 0.08,
        "limits": _limits(0.8, 0.08, 0.4),
    }
    definition["content"]["rules"] = {
        "level_difficulty": {"low": -1.0, "medium": 0.0, "high": 1.0},
        "level_points": {"low": 1, "medium": 2, "high": 3},
        "powers_count": False,
        "grace_ms": 3000.0,
        "rapid_ms": 1000.0,
        "rapid_answers": 3,
        "rapid_one_in": 3.0,
        "topics_to_study": 3,
        "weak_topic_share": 0.5,
        "weak_topic_shortfall": 0.5,
        "knowledge": knowledge,
    }


@upgrader(SessionResult, to=2, instruments=["tower", "matrices", "quiz"])
def _one_kind_of_person(outcome: JsonObject) -> None:
    if "mastered" in (result := outcome["result"]):
        result["secure"] = list(result["mastered"])
        result["surely_ready"] = list(result["ready_to_learn"])
        result["profile"] = {"structured": 1.0}
        result["interval_coverage"] = 0.9


@upgrader(SessionResult, to=2, instruments=["quiz"])
def _level_edges(outcome: JsonObject) -> None:
    outcome["result"]["level_edges"] = [-0.5, 0.5]
