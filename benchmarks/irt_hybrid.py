"""The hybrid beside Rasch and the 2PL, on real people whom none of them was fitted to."""

import numpy as np
from threadpoolctl import threadpool_limits

from halfsplit_engine.files.answers import read_answers
from halfsplit_engine.irt.hybrid.held_out import train
from tests.needs import SHARED_DATA

SEEDS = range(5)
FIGURES = (
    "rasch",
    "two_pl",
    "hybrid",
    "gain",
    "gain_standard_error",
    "choice_gain",
    "choice_gain_standard_error",
)


def report(name):
    answers = read_answers((SHARED_DATA / "irt" / f"{name}_responses.csv").read_bytes()).answers()
    trainings = [train(answers, seed) for seed in SEEDS]
    enabled = sum(training.network is not None for training in trainings)
    print(f"{name}: {answers.people:,} people, enabled with {enabled} of {len(SEEDS)} seeds")
    for figure in FIGURES:
        values = [getattr(training.comparison, figure) for training in trainings]
        print(f"  {figure:27} {np.mean(values):7.4f}  ({min(values):.4f} to {max(values):.4f})")


if __name__ == "__main__":
    with threadpool_limits(1):
        report("fraction")
        report("ecpe")
