"""A test's trials as they were taken, and their records.

Records are written only for a result. The estimate after each trial costs more than all the rest
of a step, and a session that is rebuilt from its log would pay for every one again.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from halfsplit_engine.conditions.posterior import Observation, Posterior
from halfsplit_engine.contract.instruments.tasks import TrialRecord
from halfsplit_engine.contract.steps import InputKind
from halfsplit_engine.instruments.tasks.blocks import Judged, OpenBlock


@dataclass(slots=True)
class Taken:
    block: OpenBlock
    trial: Judged
    scored_level: float
    extrapolated: bool
    observation: Observation | None
    skipped: bool
    input: InputKind | None


def trial_records(taken: Iterable[Taken], belief: Posterior) -> Iterator[TrialRecord]:
    """`belief` is the one before the first trial."""
    for number, (_, trials) in enumerate(groupby(taken, lambda each: id(each.block)), start=1):
        for place, each in enumerate(trials, start=1):
            if each.observation and place > each.block.void:
                belief = belief.updated(each.observation)
            yield _record(each, number, place, belief)


def _record(taken: Taken, number: int, place: int, belief: Posterior) -> TrialRecord:
    block, trial, sent = taken.block, taken.trial, taken.trial.sent
    shown, void = block.block.trials[place - 1], place <= block.void
    return TrialRecord(
        block=number,
        trial=place,
        level=block.key.level,
        scored_level=taken.scored_level,
        extrapolated=taken.extrapolated,
        reason=block.shown.secret["reason"],
        symbols=shown.symbols,
        probe=shown.probe,
        target=trial.demand.target,
        rewarded=shown.rewarded,
        response=sent.response,
        response_ms=sent.response_ms,
        responded=trial.response is not None,
        verdict="void" if void else "unanswered" if taken.skipped else trial.verdict,
        score=taken.observation.right if taken.observation and not void else None,
        skipped=taken.skipped,
        planned_stimulus_ms=block.stimulus.duration_ms,
        stimulus_ms=sent.stimulus_ms,
        dropped_frames=sent.dropped_frames,
        lost_focus=sent.lost_focus,
        input=taken.input if sent.response is not None else None,
        estimate=belief.estimate,
        standard_error=belief.standard_error,
    )
