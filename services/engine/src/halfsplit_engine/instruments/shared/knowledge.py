"""From a knowledge-space assessment to the result and flags that such instruments share."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypedDict

import numpy as np

from halfsplit_engine.adaptive import Assessment, Policy
from halfsplit_engine.contract.knowledge import KnowledgeLimits, KnowledgeResult
from halfsplit_engine.contract.results import Counts, Flag
from halfsplit_engine.contract.scores import Measurement
from halfsplit_engine.instruments.shared.flags import counted_flag
from halfsplit_engine.instruments.shared.scales import scale_name
from halfsplit_engine.kst.mixture import GRADED, Mixture
from halfsplit_engine.kst.policies import StateLikely, estimated_state
from halfsplit_engine.kst.structure import State, items_of
from halfsplit_engine.kst.trials import Trial

MixturePolicy = Policy[Mixture, Trial]
KnowledgeAssessment = Assessment[Mixture, Trial]


def knowledge_result(
    assessment: KnowledgeAssessment, ids: Sequence[str], limits: KnowledgeLimits, has_ended: bool
) -> KnowledgeResult:
    """`has_ended` is set for a log that other rules ended, wherever these would have."""
    belief = assessment.belief
    state = estimated_state(assessment.policy, belief)
    secure, fringe = _secure(belief, state, limits), belief.structure.outer_fringe(state)
    beyond_secure = set(belief.structure.outer_fringe(secure))
    unmastered = 1 - belief.mastery >= limits.secure_probability
    return KnowledgeResult.model_validate(
        {
            "mastery": dict(zip(ids, belief.mastery.tolist(), strict=True)),
            "mastered": [ids[item] for item in items_of(state)],
            "ready_to_learn": [ids[item] for item in fringe],
            "secure": [ids[item] for item in items_of(secure)],
            "surely_ready": [ids[it] for it in fringe if it in beyond_secure and unmastered[it]],
            "profile": belief.profile,
            "expected_wrong": belief.expected_errors(state),
            "state_probability": belief.probability_of(state),
            "mastered_interval": belief.size_interval(limits.interval_coverage),
            "interval_coverage": limits.interval_coverage,
            "stop_reason": assessment.stop_reason() or ("rescored" if has_ended else None),
        }
    )


def _secure(belief: Mixture, state: State, limits: KnowledgeLimits) -> State:
    """The largest state that holds only those items of `state` that are sure enough."""
    sure = state & (belief.mastery >= limits.secure_probability)
    return belief.structure.cheapest_state(np.where(sure, -1.0, len(state)))


def knowledge_score(
    belief: Mixture, ids: Sequence[str], skills: dict[str, float] | None = None
) -> Measurement:
    """The number of items mastered. It means the same under any calibration of the same items.

    Allowing for graded people narrows the spread of scores, so such scores are another scale.
    """
    sizes, chances = np.arange(len(ids) + 1), belief.size_distribution().clip(0, 1)
    mean = float(np.clip(chances @ sizes, 0, len(ids)))
    low, high = chances.cumsum().searchsorted([0.025, 0.975]).tolist()
    return Measurement(
        measure="items_mastered",
        scale=scale_name(sorted(ids), GRADED) if belief.graded else scale_name(sorted(ids)),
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


def effect(policy: MixturePolicy, item: int, before: Mixture, after: Mixture) -> Effect:
    return Effect(
        mastery_before=float(before.mastery[item]),
        mastery_after=float(after.mastery[item]),
        expected_mastered=float(after.mastery.sum()),
        expected_wrong=after.expected_errors(estimated_state(policy, after)),
    )


def knowledge_flags(
    assessment: KnowledgeAssessment,
    result: KnowledgeResult,
    solved: Mapping[str, bool],
    skips: Sequence[str],
    limits: KnowledgeLimits,
) -> list[Flag]:
    """`solved` has each item that was scored to its end; `skips` has the reason for each skip."""
    flags = counted_flag("skipped_unable", "note", skips.count("unable"))
    flags += counted_flag("skipped_unscored", "note", skips.count("disturbed"))
    if not solved:
        return [Flag(code="no_evidence", severity="invalid"), *flags]

    stop = assessment.policy.stop
    too_many_errors = max(limits.imprecise_errors, limits.imprecise_share * len(result.mastery))
    if isinstance(stop, StateLikely) and result.stop_reason != "state_likely":
        probability = stop.probability
        flags.append(
            Flag(
                code="criterion_not_reached",
                severity="caution",
                values={"probability": probability},
            )
        )
    elif result.stop_reason != "state_likely" and result.expected_wrong >= too_many_errors:
        expected = result.expected_wrong
        flags.append(
            Flag(code="imprecise", severity="caution", values={"expected_wrong": expected})
        )

    mastered = set(result.mastered)
    # Near a person's limit either answer is to be expected, so only sure items can be contradicted.
    against = sum(
        correct != (item in mastered)
        for item, correct in solved.items()
        if max(result.mastery[item], 1 - result.mastery[item]) >= limits.secure_probability
    )
    too_many = max(limits.contradictions, round(limits.contradicted_share * len(solved)))
    flags += counted_flag("inconsistent", "caution", against, too_many)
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
