"""A study's own trials, levels, durations and instructions for a task.

The model scores a trial by its level, so other levels and more trials stay on the scale. Anything
else changes what a trial asks of a person, by an amount that nobody has measured.
"""

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.tasks import TaskDesign, TaskOptions
from halfsplit_engine.instruments.tasks.content import TaskContent
from halfsplit_engine.instruments.tasks.task import Task

MOST_TRIALS = 1000
_FEWEST_TRIALS = 10
_SHORTEST_MS = 50


def _refused(option: str, why: str) -> Refused:
    return Refused("bad_option", f"options.{option}: {why}.")


def offered_levels(content: TaskContent) -> list[float]:
    return sorted({*content.fixed_levels, *content.adaptive_levels, *content.harder_levels})


def design_of(content: TaskContent) -> TaskDesign:
    has_blocks = (content.block_length or 0) > 1
    return TaskDesign(
        levels=content.fixed_levels,
        rounds=content.rounds,
        block_trials=content.block_length if has_blocks else None,
        durations_ms={it.name: it.duration_ms for it in content.displays if it.duration_ms},
    )


def _check(task: type[Task], content: TaskContent, options: TaskOptions) -> None:
    usual, offered = design_of(content), offered_levels(content)
    if not set(options.levels or ()) <= set(offered):
        raise _refused("levels", f"{task.name} has {', '.join(f'{it:g}' for it in offered)}")
    if options.levels and options.harder_levels:
        raise _refused("harder_levels", "name them among `levels`")
    if not options.durations_ms.keys() <= usual.durations_ms.keys():
        raise _refused("durations_ms", f"{task.name} has {', '.join(usual.durations_ms)}")
    if options.block_trials and not usual.block_trials:
        raise _refused("block_trials", f"the blocks of {task.name} have no length to set")
    if task.announces_blocks and (options.block_trials or _FEWEST_TRIALS) < _FEWEST_TRIALS:
        raise _refused("block_trials", f"{task.name} needs at least {_FEWEST_TRIALS}")


def redesigned(task: type[Task], content: TaskContent, options: TaskOptions) -> TaskContent:
    _check(task, content, options)
    usual = design_of(content)
    durations = {n: ms for n, ms in options.durations_ms.items() if ms != usual.durations_ms[n]}
    length = options.block_trials or content.block_length
    departures: JsonObject = {
        "durations_ms": dict(sorted(durations.items())),
        # In these tasks a block is one run of learning or remembering.
        "block_trials": task.announces_blocks and length != content.block_length and length,
        "instructions": options.instructions.strip(),
    }
    changes: JsonObject = {
        "rounds": options.rounds or content.rounds,
        "block_length": length,
        "displays": [
            it.model_copy(update={"duration_ms": float(durations[it.name])})
            if it.name in durations
            else it
            for it in content.displays
        ],
        "instructions": options.instructions.strip(),
        "departures": {name: value for name, value in departures.items() if value},
    }
    if options.levels:
        changes |= dict.fromkeys(("fixed_levels", "adaptive_levels"), sorted(set(options.levels)))
    changed = content.model_copy(update=changes)
    if changed != content and not _FEWEST_TRIALS <= changed.fixed_length() <= MOST_TRIALS:
        allowed = f"a task has {_FEWEST_TRIALS} to {MOST_TRIALS}"
        raise _refused("rounds", f"that is {changed.fixed_length()} trials, and {allowed}")
    if durations:
        shown = task(changed, "en", "default").displays(max(offered_levels(content)))
        if short := [
            it.name for it in shown if it.duration_ms is not None and it.duration_ms < _SHORTEST_MS
        ]:
            raise _refused(
                "durations_ms", f"the longest stimulus leaves no time for the {short[0]}"
            )
    return changed
