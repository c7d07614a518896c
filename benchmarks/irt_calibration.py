"""A fit's time on sparse answers, and how it grows with ten times the people."""

import time

import numpy as np

from benchmarks.targets import conclude, judge
from halfsplit_engine import Graded, Logistic, PartialCredit, calibrate
from halfsplit_engine.irt.simulation import draw_scores

ITEMS, MISSING, PEOPLE = 200, 0.85, 5000
MOST_GROWTH = 13


def bank_of(model, rng):
    slopes = 1.0 if model == "rasch" else rng.uniform(0.8, 2, ITEMS)
    difficulty = rng.normal(size=ITEMS)
    if model in ("graded", "gpcm"):
        steps = (difficulty[:, None] + [-0.8, 0, 0.8]).tolist()
        return (Graded if model == "graded" else PartialCredit)(steps, slopes)
    return Logistic(difficulty, slopes, 0.2 * (model == "3pl"))


def seconds(model, bank, people, rng):
    person, item = np.nonzero(rng.random((people, ITEMS)) > MISSING)
    table = np.full((people, ITEMS), np.nan)
    table[person, item] = draw_scores(bank, item, rng.normal(size=people)[person], rng)
    begun = time.process_time()
    fit = calibrate(model, table)
    assert fit.converged
    return time.process_time() - begun


def main():
    print(f"{ITEMS} items, {MISSING:.0%} missing; processor seconds, with errors and item checks")
    for model in ("rasch", "2pl", "3pl", "graded", "gpcm"):
        rng = np.random.default_rng(0)
        bank = bank_of(model, rng)
        few, many = (seconds(model, bank, people, rng) for people in (PEOPLE, 10 * PEOPLE))
        figures = (
            f"{model:7} {PEOPLE:,} people {few:5.1f}   {10 * PEOPLE:,} people {many:5.1f}   "
            f"{many / few:4.1f}x"
        )
        judge(figures, f"under {MOST_GROWTH}x", many < MOST_GROWTH * few)


if __name__ == "__main__":
    main()
    conclude()
