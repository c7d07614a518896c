"""The scored trials of a task, from a file or from sessions, as its model takes them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from halfsplit_engine.conditions.model import Trial
from halfsplit_engine.conditions.trials import Run, Trials
from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.errors import Refused, check_choice
from halfsplit_engine.files.trials import BLOCK, CONDITION, CORRECT, Block, read_trials
from halfsplit_engine.instruments.flanker import instrument as flanker
from halfsplit_engine.kit.cell_types import BadCell, Words, flag, name_key
from halfsplit_engine.kit.columns import Column, Record

FLANKER_NAMES = {
    flanker.CONGRUENT: "congruent",
    flanker.NEUTRAL: "neutral",
    flanker.PARTIAL: "incongruent_part",
    flanker.INCONGRUENT: "incongruent_all",
}
_SHORT_NAMES = {flanker.PARTIAL: "partial", flanker.INCONGRUENT: "incongruent"}
_FLANKER_LEVELS = Words(
    {
        level: [name, str(level), _SHORT_NAMES.get(level, name)]
        for level, name in FLANKER_NAMES.items()
    },
    asides=r"(?<!\d)\.|\.0+$",
)
_FLANKER_GUESS = 0.5
_MOST_KINDS = 2000

Scored = Iterator[tuple[Trial, bool]]


def _flanker_level(text: str) -> int:
    if (level := _FLANKER_LEVELS.meaning(text)) is None:
        raise BadCell(f"one of {', '.join(FLANKER_NAMES.values())}")
    return level


def _side(text: str) -> str:
    if not text:
        raise BadCell("a side")
    return name_key(text)


_FLANKER_CONDITION = Column(CONDITION.name, CONDITION.headings, _flanker_level)
_TARGET = Column("target", ["target"], flag)
_BETTER_SIDE = Column("better_side", ["better_side"], _side)
_REWARDED_SIDE = Column("rewarded_side", ["rewarded_side"], _side)


def level_name(task: str, level: float) -> str:
    return FLANKER_NAMES[round(level)] if task == "flanker" else f"{level:g}"


def _picks(load: float, new: Sequence[bool | None], scoring: str) -> Scored:
    """One block of self-ordered pointing. A pick that was not made is None."""
    distinct = 0
    for is_new in new:
        if is_new is not None and (distinct or scoring == "paper") and distinct < load:
            guess = 1 / load if scoring == "paper" else (load - distinct) / load
            yield Trial(load, guess=guess), is_new
        distinct += bool(is_new)


def _answered(block: Block) -> Iterator[tuple[Record, bool]]:
    return ((row, correct) for row in block if (correct := row[CORRECT]) is not None)


def _detection(block: Block, scoring: str) -> Scored:
    return ((Trial(row[CONDITION], row[_TARGET]), correct) for row, correct in _answered(block))


def _flanker(block: Block, scoring: str) -> Scored:
    trial = Trial(block[0][_FLANKER_CONDITION], guess=_FLANKER_GUESS)
    return ((trial, correct) for _, correct in _answered(block))


def _pointing(block: Block, scoring: str) -> Scored:
    load = block[0][CONDITION]
    if load < max(len(block), 2):
        raise block[-1].refusal(CONDITION, f"the load of a block of {len(block)} picks")
    return _picks(load, [row[CORRECT] for row in block], scoring)


def _learning(block: Block, scoring: str) -> Scored:
    """Win-stay and lose-shift both mean choosing the shape that won last."""
    trial = Trial(block[0][CONDITION])
    if scoring == "accuracy":
        yield from ((trial, correct) for _, correct in _answered(block))
        return
    for last, row in pairwise(block):
        if last[CORRECT] is not None and row[CORRECT] is not None:
            yield trial, row[CORRECT] == (last[_BETTER_SIDE] == last[_REWARDED_SIDE])


# For each task: how a block is scored, the columns that it needs, and its other scorings.
_RULES: dict[str, tuple[Callable[[Block, str], Scored], list[Column[Any]], list[str]]] = {
    "cpt": (_detection, [_TARGET], []),
    "flanker": (_flanker, [], []),
    "nback": (_detection, [_TARGET], []),
    "plt": (_learning, [BLOCK, _BETTER_SIDE, _REWARDED_SIDE], ["accuracy"]),
    "sopt": (_pointing, [BLOCK], ["paper"]),
    "sternberg": (_detection, [_TARGET], []),
}
TASKS = tuple(_RULES)


def trials_in_file(task: str, data: bytes, scoring: str) -> Trials:
    score, columns, others = _RULES[task]
    check_choice("scoring", scoring, ("default", *others))
    people = read_trials(data, *columns)
    return _trials([[each for b in blocks for each in score(b, scoring)] for blocks in people])


def trials_in_results(task: str, results: Sequence[JsonObject], scoring: str) -> Trials:
    return _trials([list(_recorded(task, result["records"], scoring)) for result in results])


def _recorded(task: str, records: list[JsonObject], scoring: str) -> Scored:
    """Trials that the examiner skipped were never answered, so they say nothing of a level."""
    given = [each for each in records if each["verdict"] != "void" and not each["skipped"]]
    if task == "sopt":
        for (_, load), block in groupby(given, lambda each: (each["block"], each["level"])):
            yield from _picks(load, [each["verdict"] == "correct" for each in block], scoring)
        return
    guess = _FLANKER_GUESS if task == "flanker" else 0.0
    for each in given:
        if each["score"] is not None:
            yield Trial(round(each["scored_level"]), each["target"], guess), each["score"]


def _trials(runs: list[Run]) -> Trials:
    if not any(runs):
        raise Refused("no_answers", "There is no scored trial to calibrate from.")
    trials = Trials([run for run in runs if run])
    if len(trials.kinds) > _MOST_KINDS:
        raise Refused("too_many_conditions", "There are too many conditions. Round their levels.")
    return trials
