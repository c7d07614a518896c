"""From a knowledge-space assessment to the result and flags that such instruments share."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from halfsplit_engine.adaptive import Assessment
from halfsplit_engine.contract.knowledge import KnowledgeResult
from halfsplit_engine.contract.results import Counts, Flag
from halfsplit_engine.contract.scores import Measurement
from halfsplit_engine.instruments.shared.flags import counted_flag
from halfsplit_engine.instruments.shared.scales import scale_name
from halfsplit_engine.kst.likelihood import Evidence, Likelihood
from halfsplit_engine.kst.policies import KnowledgePolicy, StateLikely, estimated_state
from halfsplit_engine.kst.structure import State, items_of

KnowledgeAssessment = Assessment[Likelihood, Evidence]

_INTERVAL_COVERAGE = 0.9


def knowledge_result(assessment: KnowledgeAssessment, ids: Sequence[str]) -> KnowledgeResult:
    belief = assessment.belief
    state = estimated_state(assessment.policy, belief)
    return KnowledgeResult.model_validate(
        {
            "mastery": dict(zip(ids, belief.mastery.tolist(), strict=True)),
            "mastered": [ids[item] for item in items_of(state)],
            "ready_to_learn": [ids[item] for item in belief.structure.outer_fringe(state)],
            "expected_wrong": belief.expected_errors(state),
            "state_probability": belief.probability_of(state),
            "mastered_interval": belief.size_interval(_INTERVAL_COVERAGE),
            "stop_reason": assessment.stop_reason(),
        }
    )


def knowledge_score(
    belief: Likelihood, ids: Sequence[str], skills: dict[str, float] | None = None
) -> Measurement:
    """The number of items mastered. It means the same under any calibration of the same items."""
    sizes, chances = np.arange(len(ids) + 1), belief.size_distribution().clip(0, 1)
    mean = float(np.clip(chances @ sizes, 0, len(ids)))
    low, high = chances.cumsum().searchsorted([0.025, 0.975]).tolist()
    return Measurement(
        measure="items_mastered",
        scale=scale_name(sorted(ids)),
        value=mean,
        standard_error=float(np.sqrt(chances @ (sizes - mean) ** 2)),
        interval=(min(low, mean), max(high, mean)),
        limits=(0, len(ids)),
        distribution=chances.tolist(),
        mastery=skills or dict(zip(ids, belief.mastery.tolist(), strict=True)),
    )


def count_verdicts(verdicts: Iterable[str]) -> Counts:
    tally = Counter(verdicts)
    return Counts(**{verdict: tally[verdict] for verdict in Counts.model_fields})


class Effect(TypedDict):
    """The fields of a record that say why its item was asked, and what the answer changed."""

    mastery_before: float
    mastery_after: float
    expected_mastered: float
    expected_wrong: float


def effect(policy: KnowledgePolicy, item: int, before: Likelihood, after: Likelihood) -> Effect:
    return Effect(
        mastery_before=float(before.mastery[item]),
        mastery_after=float(after.mastery[item]),
        expected_mastered=float(after.mastery.sum()),
        expected_wrong=after.expected_errors(estimated_state(policy, after)),
    )


@dataclass(frozen=True)
class FlagLimits:
    expected_wrong: float  # the precision that the instrument aims at
    contradictions: int  # answers against the estimated state that chance seldom gives


def knowledge_flags(
    assessment: KnowledgeAssessment,
    result: KnowledgeResult,
    solved: Mapping[str, bool],
    skips: Sequence[str],
    limits: FlagLimits,
) -> list[Flag]:
    """`solved` has each item that was scored to its end; `skips` has the reason for each skip."""
    flags = counted_flag("skipped_unable", "note", skips.count("unable"))
    flags += counted_flag("skipped_unscored", "note", skips.count("disturbed"))
    if not solved:
        return [Flag(code="no_evidence", severity="invalid"), *flags]

    stop = assessment.policy.stop
    if isinstance(stop, StateLikely) and result.stop_reason != "state_likely":
        probability = stop.probability
        flags.append(
            Flag(
                code="criterion_not_reached",
                severity="caution",
                values={"probability": probability},
            )
        )
    elif result.stop_reason != "state_likely" and result.expected_wrong >= limits.expected_wrong:
        expected = result.expected_wrong
        flags.append(
            Flag(code="imprecise", severity="caution", values={"expected_wrong": expected})
        )

    mastered = set(result.mastered)
    against = sum(correct != (item in mastered) for item, correct in solved.items())
    flags += counted_flag("inconsistent", "caution", against, limits.contradictions)
    if result.stop_reason is not None and len(mastered) in (0, len(result.mastery)):
        flags.append(Flag(code="ceiling" if mastered else "floor", severity="note"))
    return flags


def state_errors(result: KnowledgeResult, truth: State) -> dict[str, float]:
    """A simulated person's measures. `truth` follows the order of `result.mastery`."""
    estimate = np.isin(list(result.mastery), result.mastered)
    low, high = result.mastered_interval
    return {
        "misjudged": float(np.count_nonzero(estimate != truth)),
        "claimed": result.expected_wrong,
        "interval_coverage": float(low <= truth.sum() <= high),
    }
