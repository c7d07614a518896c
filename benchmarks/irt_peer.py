"""Steps, simulations and fits beside the PyPI package mirt, whose core is in Rust.

Both select by maximum information and estimate by EAP, for 20 items. mirt has 61 quadrature
points, and is credited with the quickest of its ways. Times are CPU time on one thread.
"""

import os

import mirt
import numpy as np
from mirt.cat import CATEngine
from threadpoolctl import threadpool_limits

from benchmarks.targets import conclude, judge_gain
from benchmarks.timing import timed
from halfsplit_engine.irt.answers import Answers
from halfsplit_engine.irt.estimation import Scoring
from halfsplit_engine.irt.fitting import ItemFit
from halfsplit_engine.irt.items import Logistic
from halfsplit_engine.irt.policies import adaptive_test, administer
from halfsplit_engine.irt.simulation import draw_scores, simulate

LENGTH, POINTS, ROUNDS = 20, 61, 3
# People, items and the share of answers that are missing.
FITS = [(5000, 40, 0), (5000, 200, 0.85), (500, 20, 0), (20_000, 15, 0), (1500, 100, 0.3)]


def quickest(work, *arguments):
    return min((timed(work, *arguments) for _ in range(ROUNDS)), key=lambda found: found[0])


def report(work, ours, theirs, target, agreement):
    figures = f"{work}: {1000 * ours:.3g} ms, mirt {1000 * theirs:.3g} ms; {agreement}"
    judge_gain(figures, theirs / ours, target)


def banks(size, guessing, rng):
    given = {"discrimination": rng.uniform(0.7, 2, size), "difficulty": rng.normal(0, 1.2, size)}
    guess = rng.uniform(0, 0.25, size) * guessing
    if guessing:
        model = mirt.ThreeParameterLogistic(size).set_parameters(**given, guessing=guess)
    else:
        model = mirt.TwoParameterLogistic(size).set_parameters(**given)
    model._is_fitted = True
    engine = CATEngine(
        model, se_threshold=1e-9, max_items=LENGTH, n_quadpts=POINTS, theta_bounds=(-8, 8), seed=1
    )
    return Scoring(Logistic(guess=guess, **given)), engine


def our_tests(scoring, people):
    policy = adaptive_test(scoring, lambda _, asked: "length" if len(asked) == LENGTH else None)
    beliefs = [administer(policy, scores.__getitem__).belief for scores in people]
    return [(list(each.items), each.estimate) for each in beliefs]


def their_tests(engine, people):
    found = []
    for scores in people:
        engine.reset()
        for _ in range(LENGTH):
            state = engine.administer_item(scores[engine.select_next_item()])
        found.append((list(state.items_administered), state.theta))
    return found


def compare_steps(size, count):
    rng = np.random.default_rng(1)
    scoring, engine = banks(size, True, rng)
    people = draw_scores(scoring.bank, np.arange(size), rng.normal(size=(count, 1)), rng).tolist()
    (ours, own), (theirs, other) = (
        quickest(our_tests, scoring, people),
        quickest(their_tests, engine, people),
    )
    # mirt's coarser grid can tip a close choice of item, so score the items that it chose.
    gap = max(
        abs(scoring.of(items, [scores[item] for item in items]).estimate - estimate)
        for (items, estimate), scores in zip(other, people, strict=True)
    )
    same = np.mean([one[0][:5] == two[0][:5] for one, two in zip(own, other, strict=True)])
    assert gap < 0.1 and same > 0.9, (gap, same)
    agreement = f"estimates within {gap:.3f}, the same first five items for {same:.0%}"
    steps = count * LENGTH
    report(f"a step on {size:,} items", ours / steps, theirs / steps, 15, agreement)


def compare_simulations(guessing, count=1000, size=300):
    rng = np.random.default_rng(2)
    scoring, engine = banks(size, guessing, rng)
    truth = rng.normal(size=count)
    ours, own = quickest(simulate, scoring, truth, rng, LENGTH)
    theirs, other = min(
        (quickest(engine.run_batch_simulation, truth, 1, in_rust) for in_rust in (True, False)),
        key=lambda found: found[0],
    )
    errors = [own.estimates - truth, [each.theta for each in other] - truth]
    one, two = np.sqrt(np.mean(np.square(errors), axis=1))
    assert abs(one - two) < 0.03 and {each.n_items_administered for each in other} == {LENGTH}
    work = f"{count:,} people, {'3PL' if guessing else '2PL'}"
    report(work, ours, theirs, 2, f"RMSE {one:.3f} and {two:.3f}")


def our_fit(table):
    fit = ItemFit(Answers.from_table(table), "2pl")
    return fit.values.discrimination, fit.errors.items.discrimination


def their_fit(table, accelerate):
    fit = mirt.fit_mirt(table, "2PL", n_quadpts=POINTS, accelerate=accelerate)
    return fit.model.parameters["discrimination"]


def compare_fits(people, size, missing):
    rng = np.random.default_rng(3)
    bank = Logistic(rng.normal(size=size), rng.uniform(0.7, 2, size))
    scores = draw_scores(bank, np.arange(size), rng.normal(size=(people, 1)), rng)
    is_missing = rng.random(scores.shape) < missing
    ours, (own, errors) = quickest(our_fit, np.where(is_missing, np.nan, scores))
    theirs, other = min(
        (quickest(their_fit, np.where(is_missing, -1, scores), it) for it in ("none", "squarem")),
        key=lambda found: found[0],
    )
    gap = np.max(np.abs(own - other) / errors)
    assert gap < 1, gap
    work = f"a 2PL fit of {people:,} x {size}, {missing:.0%} missing"
    report(work, ours, theirs, 2, f"slopes within {gap:.2f} SE")


def main():
    os.environ["RAYON_NUM_THREADS"] = "1"
    with threadpool_limits(1):
        compare_steps(300, 30)
        compare_steps(30_000, 5)
        for guessing in (False, True):
            compare_simulations(guessing)
        for shape in FITS:
            compare_fits(*shape)


if __name__ == "__main__":
    main()
    conclude()
