"""Which of a person's sessions are compared, and what differed between them."""

from collections.abc import Sequence
from datetime import datetime

from halfsplit_engine.comparison.change import measure_change, verdict_of
from halfsplit_engine.contract.change import Comparison, Difference, Occasion, Retest


def comparisons(
    occasions: Sequence[Occasion], retests: Sequence[Retest], trained_at: Sequence[datetime] = ()
) -> list[Comparison]:
    """Each usable session with the last one on its scale; then each scale's first with its last."""
    pairs, previous = [], None
    by_scale: dict[str, list[Occasion]] = {}
    for occasion in occasions:
        if not occasion.score.usable or occasion.score.standard_error is None:
            continue
        alike = by_scale.setdefault(occasion.score.scale, [])
        if earlier := alike[-1] if alike else previous:
            pairs.append((earlier, occasion))
        alike.append(occasion)
        previous = occasion
    pairs += [(alike[0], alike[-1]) for alike in by_scale.values() if len(alike) > 2]
    return [_compare(*pair, retests, trained_at) for pair in pairs]


def _compare(
    earlier: Occasion, later: Occasion, retests: Sequence[Retest], trained_at: Sequence[datetime]
) -> Comparison:
    change, outdated = None, None
    if earlier.score.scale == later.score.scale:
        covering = [each for each in retests if _covers(each, earlier, later)]
        retest = next((each for each in covering if each.scale == later.score.scale), None)
        if retest is None:
            outdated = next((each.reference for each in covering if each.earlier_rules), None)
        # Practice gives most the first time, so a gain over two sessions says little of a third.
        practised = (earlier.turn, later.turn) != (1, 2)
        change = measure_change(earlier.score, later.score, retest, practised)
    return Comparison(
        earlier=earlier.session_id,
        later=later.session_id,
        verdict=verdict_of(change) if change else "not_comparable",
        change=change,
        differences=_differences(earlier, later),
        outdated_retest=outdated,
        training_sessions=sum(earlier.taken_at < start <= later.taken_at for start in trained_at),
    )


def _covers(retest: Retest, earlier: Occasion, later: Occasion) -> bool:
    days = round((later.taken_at - earlier.taken_at).total_seconds() / 86_400)
    return (
        retest.scoring_identity == earlier.scoring_identity == later.scoring_identity
        and retest.figures.min_days <= days <= retest.figures.max_days
    )


def _differences(earlier: Occasion, later: Occasion) -> list[Difference]:
    # Another form always has another definition, which then needs no second warning.
    other_form = earlier.form != later.form
    differs: dict[Difference, bool] = {
        "form": other_form,
        "version": not other_form and earlier.scoring_identity != later.scoring_identity,
        "policy": earlier.policy != later.policy,
        "device": known_to_differ(earlier.devices, later.devices),
        "input": known_to_differ(earlier.inputs, later.inputs),
        "accommodation": earlier.accommodations != later.accommodations,
    }
    return [name for name, found in differs.items() if found]


def known_to_differ(first: Sequence[str], second: Sequence[str]) -> bool:
    return bool(first and second) and set(first) != set(second)
