"""Precision of each task's designs, and how often guessers and honest people are called invalid.

python -m benchmarks.conditions_designs [PEOPLE]
"""

import sys

from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.sessions.simulation import simulate
from tests.engine.instruments.tasks.sitting import TASKS, Guesser, Sitting, form_of

DESIGNS = ("fixed", "adaptive", "always-hardest", "top-up")
FIGURES = ("mean_trials", "mean_standard_error", "rmse", "coverage", "share_invalid")


def main(people: int = 200) -> None:
    print("task", "design", "population", *FIGURES, sep="\t")
    for name in TASKS:
        for design in DESIGNS:
            for population in ("typical", "impaired"):
                row = simulate(INSTRUMENTS[name], form_of(name), design, population, people, seed=1)
                print(name, design, population, *(f"{row[each]:.3f}" for each in FIGURES), sep="\t")
        for policy in ("fixed", "adaptive"):
            runs = (Sitting(name, policy, seed).simulate(kind=Guesser) for seed in range(people))
            flags = [run.flags for run in runs]
            invalid = sum("invalid" in each.values() for each in flags) / people
            warned = sum("near_chance" in each for each in flags) / people
            print(name, policy, f"guessers: {invalid:.3f} invalid, {warned:.3f} warned", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
