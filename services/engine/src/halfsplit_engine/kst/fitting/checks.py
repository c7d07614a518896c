"""How far a fit can be trusted: sample size, identifiability, misfit and standard errors."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.special import ndtri

from halfsplit_engine.contract.fit import FitFinding
from halfsplit_engine.kst.fitting.em import Estimate, Rates, Trials
from halfsplit_engine.kst.structure import Booleans, Floats

# These are our own rules of thumb.
FEWEST_PEOPLE = 100
_PEOPLE_PER_PARAMETER = 2
_FEWEST_ANSWERS = 20
_FEWEST_ON_A_SIDE = 5  # masters, or others, among those who answered
VAGUE_RATE = 0.1  # a standard error
_FALSE_ALARMS = 0.01  # of misfit, for all items together
_NOTABLE_TREND = 0.05  # in the chance of success, for one deviation of standing
_WEAK_GAP = 0.15  # between the chances of masters and others
_NOTABLE_CORRELATION = 0.15
_MOST_PAIRS_NAMED = 10
_MOST_RANKED_STATES = 600


def sample_findings(converged: bool, rounds: int, people: int, parameters: int) -> list[FitFinding]:
    needed = max(FEWEST_PEOPLE, _PEOPLE_PER_PARAMETER * parameters)
    findings = []
    if not converged:
        findings.append(FitFinding(code="not_converged", values={"iterations": rounds}))
    if people < needed:
        values = {"people": people, "needed": needed}
        findings.append(FitFinding(code="too_few_people", values=dict(values)))
    return findings


def answer_finding(item: str, seen: float, solved: float, keyed: bool) -> FitFinding | None:
    """Whatever keeps an item's answers from being judged."""
    answers = round(seen)
    if answers == 0:
        return FitFinding(code="item_unanswered", item=item)
    if answers < _FEWEST_ANSWERS:
        values = {"answers": answers, "needed": _FEWEST_ANSWERS}
        return FitFinding(code="item_few_answers", severity="note", item=item, values=dict(values))
    if keyed and round(solved) in (0, answers):
        return FitFinding(code="item_no_variation", item=item)
    return None


def fit_findings(found: Estimate, trials: Trials, ids: Sequence[str]) -> list[FitFinding]:
    people = int(trials.counts.sum())
    parameters = sum(map(len, found.rates)) + len(found.population) - 1
    findings = sample_findings(found.converged, found.rounds, people, parameters)

    weights, mastery = trials.counts[trials.person], found.posterior.mastery
    masters = weights * mastery[trials.person, trials.item]
    # [item, (others, masters)]
    sides = np.column_stack([weights - masters, masters])
    seen, solved = np.zeros((2, len(ids), 2))
    np.add.at(seen, trials.item, sides)
    np.add.at(solved, trials.item, sides * trials.success[:, None])
    by_person = found.scores(trials)
    errors = standard_errors(found, trials, by_person)
    is_vague = np.maximum(errors.slip, errors.guess) > VAGUE_RATE
    terms, squares = trend_terms(found, trials)
    trend = clear_trends(terms, squares * seen.sum(axis=1), by_person, trials.counts)
    for item, name in enumerate(ids):
        finding = _of_item(name, seen[item], solved[item], float(trend[item]))
        if finding is None and (is_vague[item] or seen[item].min() < _FEWEST_ON_A_SIDE):
            finding = FitFinding(code="not_identifiable", severity="note", item=name)
        # In a tiny sample every item has few answers, and that has been said.
        if finding and (finding.severity != "note" or people >= FEWEST_PEOPLE):
            findings.append(finding)
    return findings


def _of_item(item: str, seen: Floats, solved: Floats, trend: float) -> FitFinding | None:
    if finding := answer_finding(item, answers := seen.sum(), solved.sum(), keyed=True):
        return finding
    rates = solved / np.maximum(seen, 1e-9)
    gap, overall = float(rates[1] - rates[0]), solved.sum() / answers
    gap_error = np.sqrt(overall * abs(1 - overall) * (1 / np.maximum(seen, 1e-9)).sum())
    both_seen = seen.min() >= _FEWEST_ON_A_SIDE
    evidence: dict[str, int | float | str] = {"gap": gap} if both_seen else {}
    evidence |= {"trend": trend} if trend else {}
    is_reversed = both_seen and gap < -2 * gap_error
    is_weak = both_seen and gap + gap_error < _WEAK_GAP
    if is_reversed or (trend < 0 and (not both_seen or gap < _WEAK_GAP)):
        return FitFinding(code="item_miskeyed", item=item, values=evidence)
    if trend or is_weak:
        return FitFinding(code="item_misfit", item=item, values=evidence)
    return None


def trend_terms(found: Estimate, trials: Trials) -> tuple[Floats, Floats]:
    """If an item's logit also depended on standing: each person's score for that, by item, and
    each item's sum of squared standings about their mean.
    """
    posterior, (slip, guess) = found.posterior, found.rates
    person, item, items = trials.person, trials.item, posterior.mastery.shape[1]
    weights, mastery = trials.counts[person], posterior.mastery[person, item]
    with_item = posterior.standing_with[person, item]
    sides = [
        (mastery, with_item, 1 - trials.master_fails(slip)),
        (1 - mastery, posterior.standing[person] - with_item, guess[trials.guess]),
    ]

    def by_item(values: Floats) -> Floats:
        return np.bincount(item, weights * values, items).astype(np.float64)

    scores, squares = np.zeros((2, len(item)))
    for share, standing, chance in sides:
        centred = standing - share * (by_item(standing) / (by_item(share) + 1e-12))[item]
        scores += centred * (trials.success - chance)
        squares += centred**2 / (share + 1e-12)
    by_person = coo_array((scores, (person, item)), shape=posterior.mastery.shape).toarray()
    return by_person, by_item(squares)


def clear_trends(terms: Floats, squared_scale: Floats, fitted: Floats, counts: Floats) -> Floats:
    """For each item, the size of its trend if a score test finds one and it is notable, or 0.

    Unlike residuals from each person's other answers, the test stays valid when items are chosen
    adaptively, because it is a derivative of the likelihood.
    """
    size = counts @ terms / (np.sqrt(squared_scale) + 1e-12)
    # Only the part that the fitted parameters' own scores leave unexplained is evidence.
    weighted = fitted.T * counts
    information = weighted @ fitted + np.eye(len(weighted))
    terms = terms - fitted @ np.linalg.solve(information, weighted @ terms)
    score = counts @ terms / np.sqrt(counts @ terms**2 + 1e-12)
    is_clear = np.abs(score) > -ndtri(_FALSE_ALARMS / 2 / len(score))
    return np.where(is_clear & (np.abs(size) > _NOTABLE_TREND), size, 0)


def dependent_pairs(
    found: Estimate, states: Booleans, patterns: Floats, counts: Floats, ids: Sequence[str]
) -> list[FitFinding]:
    """Pairs of items whose correlation the model misses. Only complete answers can show it."""
    if np.isnan(patterns).any() or len(ids) < 2:
        return []
    chances = np.where(states, 1 - found.rates.slip, found.rates.guess)
    seen = np.cov(patterns.T, aweights=counts, ddof=0)
    implied = np.cov(chances.T, aweights=found.population, ddof=0)
    deviations = np.sqrt(np.diag(seen) + 1e-9)
    residual = np.triu((seen - implied) / np.outer(deviations, deviations), 1)
    by_chance = -ndtri(_FALSE_ALARMS / len(ids) ** 2) / np.sqrt(counts.sum())
    pairs = np.argwhere(np.abs(residual) > max(_NOTABLE_CORRELATION, by_chance)).tolist()
    pairs.sort(key=lambda pair: -abs(residual[*pair]))
    return [
        FitFinding(
            code="local_dependence",
            item=ids[first],
            values={"with": ids[second], "residual_correlation": float(residual[first, second])},
        )
        for first, second in pairs[:_MOST_PAIRS_NAMED]
    ]


def standard_errors(found: Estimate, trials: Trials, scores: Floats) -> Rates:
    """From the outer product of people's scores, allowing for each item's unknown prevalence."""
    rates = np.concatenate(found.rates)
    slopes = rates * (1 - rates)
    prior = np.concatenate([slopes, np.ones(scores.shape[1] - len(rates))])
    variance = np.diag(np.linalg.inv((scores.T * trials.counts) @ scores + np.diag(prior)))
    return Rates(*np.split(slopes * np.sqrt(variance[: len(rates)]), [len(found.rates.slip)]))


def unidentified_items(states: Booleans) -> Booleans:
    """Items whose slip or guess no amount of data would determine, given free state probabilities.

    They are those in the null space of the Jacobian of the patterns' probabilities, at a point in
    general position. Of a larger structure, only the items in which it is graded are found.
    """
    count, items = states.shape
    if count > _MOST_RANKED_STATES:
        listed = {row.tobytes() for row in states}
        graded = np.zeros(items, dtype=bool)
        for item, mastered in np.ndindex(items, 2):
            moved = np.where(np.arange(items) == item, bool(mastered), states)
            graded[item] |= all(row.tobytes() in listed for row in moved)
        return graded
    rng = np.random.default_rng(0)
    slip, guess = rng.uniform(0.1, 0.3, (2, items))
    chance = np.where(states, 1 - slip, guess)
    drawn = chance[np.arange(12 * (count + 2 * items)) % count]
    patterns = np.unique(rng.random(drawn.shape) < drawn, axis=0)
    if items <= 10:  # all of them, since a draw could miss one that is needed
        patterns = np.arange(2**items)[:, None] >> np.arange(items) & 1 > 0
    joint = np.exp(patterns @ np.log(chance).T + ~patterns @ np.log1p(-chance).T)
    joint *= rng.uniform(1, 2, count)
    posterior = joint / joint.sum(axis=1, keepdims=True)
    mastery = posterior @ states
    jacobian = np.hstack(
        [mastery * (~patterns - slip), (1 - mastery) * (patterns - guess), posterior]
    )
    values, vectors = np.linalg.eigh(jacobian.T @ jacobian)
    null = vectors[: 2 * items, values < 1e-13 * values[-1]]
    return np.asarray(((null**2).sum(axis=1) > 1e-6).reshape(2, items).any(axis=0))
