"""The scored trials of a task, from a file or from sessions, as its model takes them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise

from halfsplit_engine.conditions.model import Trial
from halfsplit_engine.conditions.trials import Run, Trials
from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.errors import Refused, check_choice
from halfsplit_engine.files.cells import heading
from halfsplit_engine.files.trials import Block, TrialRow, read_trials
from halfsplit_engine.instruments.flanker import instrument as flanker

FLANKER_NAMES = {
    flanker.CONGRUENT: "congruent",
    flanker.NEUTRAL: "neutral",
    flanker.PARTIAL: "incongruent_part",
    flanker.INCONGRUENT: "incongruent_all",
}
_FLANKER_LEVELS = {
    spelling: level
    for level, name in FLANKER_NAMES.items()
    for spelling in (heading(name), str(level))
} | {"partial": flanker.PARTIAL, "incongruent": flanker.INCONGRUENT}
_FLANKER_GUESS = 0.5
_MOST_KINDS = 2000

Scored = Iterator[tuple[Trial, bool]]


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


def _detection(block: Block, scoring: str) -> Scored:
    for row in block:
        if row.answered:
            yield Trial(row.number("condition"), row.flag("target")), row.flag("correct")


def _flanker(block: Block, scoring: str) -> Scored:
    if (level := _FLANKER_LEVELS.get(heading(block[0].text("condition")))) is None:
        raise block[0].refusal("condition", f"one of {', '.join(FLANKER_NAMES.values())}")
    for row in block:
        if row.answered:
            yield Trial(level, guess=_FLANKER_GUESS), row.flag("correct")


def _pointing(block: Block, scoring: str) -> Scored:
    load = block[0].number("condition")
    if load < max(len(block), 2):
        raise block[-1].refusal("condition", f"the load of a block of {len(block)} picks")
    return _picks(load, [row.flag("correct") if row.answered else None for row in block], scoring)


def _learning(block: Block, scoring: str) -> Scored:
    """Win-stay and lose-shift both mean choosing the shape that won last."""

    def better_won(row: TrialRow) -> bool:
        for name in ("better_side", "rewarded_side"):
            if not row.text(name):
                raise row.refusal(name, "a side")
        return row.text("better_side") == row.text("rewarded_side")

    trial = Trial(block[0].number("condition"))
    if scoring == "accuracy":
        yield from ((trial, row.flag("correct")) for row in block if row.answered)
        return
    for last, row in pairwise(block):
        if last.answered and row.answered:
            yield trial, row.flag("correct") == better_won(last)


# For each task: how a block is scored, the columns that it needs, and its other scorings.
_RULES: dict[str, tuple[Callable[[Block, str], Scored], tuple[str, ...], tuple[str, ...]]] = {
    "cpt": (_detection, ("target",), ()),
    "flanker": (_flanker, (), ()),
    "nback": (_detection, ("target",), ()),
    "plt": (_learning, ("block", "better_side", "rewarded_side"), ("accuracy",)),
    "sopt": (_pointing, ("block",), ("paper",)),
    "sternberg": (_detection, ("target",), ()),
}
TASKS = tuple(_RULES)


def trials_in_file(task: str, data: bytes, scoring: str) -> Trials:
    score, columns, others = _RULES[task]
    check_choice("scoring", scoring, ("default", *others))
    people = read_trials(data, columns)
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
