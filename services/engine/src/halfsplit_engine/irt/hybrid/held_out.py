"""Answers in; a network, its held-out comparison with Rasch and the 2PL, and a verdict out."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from halfsplit_engine.irt.answers import Answers
from halfsplit_engine.irt.hybrid.baselines import Calibration, calibrate
from halfsplit_engine.irt.hybrid.cohort import Cohort, Histories, HybridCohort
from halfsplit_engine.irt.hybrid.fitting import fit_network
from halfsplit_engine.irt.hybrid.network import Network
from halfsplit_engine.irt.items import Floats

ANSWERS_SEEN = 5
ANSWERS_NEEDED = 8
PEOPLE_NEEDED = 100
ANSWERS_A_QUESTION = 20
MOST_QUESTIONS = 300
MOST_PEOPLE = 5000  # more are sampled down, which bounds the time
FOLDS = 5

Verdict = Literal["beats_rasch", "no_clear_gain", "too_few_people"]


class OrderNeeded(ValueError):
    """The answers come from an adaptive test, but not in the order asked."""


@dataclass(frozen=True)
class Comparison:
    """Mean log-loss of held-out people. `choice_gain` needs answers that a log doesn't hold."""

    predicted: Literal["other_answers", "next_answers"]
    answers_seen: int
    people: int
    rasch: float
    two_pl: float
    hybrid: float
    gain: float
    gain_standard_error: float
    choice_gain: float | None
    choice_gain_standard_error: float | None


@dataclass(frozen=True)
class Training:
    verdict: Verdict
    people: int
    question_ids: list[str]
    comparison: Comparison | None = None
    network: Network | None = None  # only if it beats Rasch


def train(answers: Answers, seed: int = 0) -> Training:
    rng = np.random.default_rng(seed)
    usable = np.flatnonzero(answers.per_person() >= ANSWERS_NEEDED)
    answers = answers.of_people(np.sort(rng.permutation(usable)[:MOST_PEOPLE]))
    given = answers.per_item()
    covered = min(int((given >= ANSWERS_A_QUESTION).sum()), MOST_QUESTIONS)
    commonest = np.argsort(-given, kind="stable")[: np.count_nonzero(given)]
    in_order = answers.ordered and len(answers.item) < 0.99 * answers.people * len(commonest)
    # A log keeps its rare questions, because the choice of later ones depended on them.
    answers = answers.of_items(commonest if in_order else commonest[:covered])
    ids = list(answers.item_ids[:covered])
    people = np.count_nonzero(answers.of_items(np.arange(covered)).per_person() >= ANSWERS_NEEDED)
    if people < PEOPLE_NEEDED:
        return Training("too_few_people", int(people), ids)

    rasch = calibrate(answers, "rasch")
    if not answers.ordered and _looks_adaptive(answers, rasch):
        raise OrderNeeded(
            "Abler people got other questions than weaker ones, as in an adaptive test. Training "
            "on such answers needs their order: give one row an answer, in the order asked, under "
            "the headings person, question and correct."
        )
    comparison = _compare(answers, covered, in_order, rng)
    is_clear = comparison.gain > 2 * comparison.gain_standard_error
    if not is_clear or comparison.gain + (comparison.choice_gain or 0) <= 0:
        return Training("no_clear_gain", answers.people, ids, comparison)
    network = fit_network(answers, rasch, covered, in_order, rng)
    return Training("beats_rasch", answers.people, ids, comparison, network)


def _looks_adaptive(answers: Answers, rasch: Calibration) -> bool:
    """Whether people who got harder questions also did better than those questions predict."""
    difficulty, given = rasch.bank.difficulty[answers.item], np.maximum(answers.per_person(), 1)
    surplus = answers.score - rasch.bank.expected_share(answers.item, 0.0)
    hardness = np.bincount(answers.person, difficulty, answers.people) / given
    success = np.bincount(answers.person, surplus, answers.people) / given
    if hardness.std() < 0.05:
        return False
    return bool(abs(np.corrcoef(hardness, success)[0, 1]) > max(0.2, 4 / answers.people**0.5))


def _compare(
    answers: Answers, covered: int, in_order: bool, rng: np.random.Generator
) -> Comparison:
    """Every model, its item parameters included, is fitted without the people it is judged on."""
    fold_of = rng.permutation(answers.people) % FOLDS
    folds = []
    for fold in range(FOLDS):
        seen = answers.of_people(np.flatnonzero(fold_of != fold))
        unseen = answers.of_people(np.flatnonzero(fold_of == fold))
        rasch = calibrate(seen, "rasch")
        network = fit_network(seen, rasch, covered, in_order, rng)
        cohorts = [
            Cohort(rasch, unseen.people, covered),
            Cohort(calibrate(seen, "2pl"), unseen.people, covered),
            HybridCohort(network, rasch, unseen.people),
        ]
        if in_order:
            folds.append(_next_answer_losses(cohorts, Histories.as_asked(unseen)))
        else:
            choosing = HybridCohort(network, rasch, unseen.people)
            folds.append(_other_answer_losses(cohorts, choosing, unseen.signs()))
    by_rasch, by_two_pl, by_hybrid, choice = np.concatenate(folds, axis=1)
    gain, gain_error = _mean_and_error(by_rasch - by_hybrid)
    choice_gain, choice_error = (None, None) if np.isnan(choice).all() else _mean_and_error(choice)
    return Comparison(
        predicted="next_answers" if in_order else "other_answers",
        answers_seen=ANSWERS_SEEN,
        people=int(np.isfinite(by_rasch).sum()),
        rasch=float(np.nanmean(by_rasch)),
        two_pl=float(np.nanmean(by_two_pl)),
        hybrid=float(np.nanmean(by_hybrid)),
        gain=gain,
        gain_standard_error=gain_error,
        choice_gain=choice_gain,
        choice_gain_standard_error=choice_error,
    )


def _other_answer_losses(cohorts: list[Cohort], choosing: Cohort, table: Floats) -> Floats:
    """Each model sees the same answers, chosen by the first. `choosing` picks its own."""
    for _ in range(ANSWERS_SEEN):
        asked = cohorts[0].next_from(table)
        for cohort in cohorts:
            cohort.reveal(*asked)
        choosing.reveal(*choosing.next_from(table))
    others = table * (cohorts[0].signs == 0)
    neither = others * (choosing.signs == 0)
    choice = _log_loss(cohorts[-1].predictions(), neither)
    choice -= _log_loss(choosing.predictions(), neither)
    return np.stack([*(_log_loss(cohort.predictions(), others) for cohort in cohorts), choice])


def _next_answer_losses(cohorts: list[Cohort], histories: Histories) -> Floats:
    """Each answer after the first few is predicted from all before it."""
    covered, (people, steps) = cohorts[0].covered, histories.items.shape
    judged = histories.signs * (histories.items < covered) * (np.arange(steps) >= ANSWERS_SEEN)
    losses = []
    for cohort in cohorts:
        predictions = np.empty((people, steps))
        for step, items in enumerate(histories.items.T):
            columns = np.minimum(items, covered - 1)
            predictions[:, step] = cohort.predictions()[np.arange(people), columns]
            cohort.reveal(items, histories.signs[:, step])
        losses.append(_log_loss(predictions, judged))
    return np.stack([*losses, np.full(people, np.nan)])


def _log_loss(predictions: Floats, signs: Floats) -> Floats:
    """Each person's mean; NaN for one with nothing to predict."""
    of_answer = np.where(signs > 0, predictions, 1 - predictions).clip(1e-9)
    counts = np.count_nonzero(signs, axis=1)
    losses: Floats = -(np.log(of_answer) * (signs != 0)).sum(axis=1)
    return losses / np.where(counts > 0, counts, np.nan)


def _mean_and_error(values: Floats) -> tuple[float, float]:
    values = values[np.isfinite(values)]
    return float(values.mean()), float(values.std() / np.sqrt(len(values)))
