"""Audits many clones of every matrix template, from their drawings alone.

Run it as `python -m benchmarks.matrices_clones [--clones N] [--seed S]`. It fails on any fault.
"""

from collections import Counter, defaultdict
from random import Random

import numpy as np
import typer
from scipy.stats import chisquare

from halfsplit_engine.instruments.matrices.generator.clones import draw_clone
from halfsplit_engine.instruments.matrices.templates import TEMPLATES
from tests.engine.instruments.matrices.audit import blind_scores, faults

TOLERANCE = 0.1


def audit(option_count: int, clones: int, seed: int) -> bool:
    keys: Counter[int] = Counter()
    errors: Counter[str] = Counter()
    scores: dict[str, list[float]] = defaultdict(list)
    faulty = 0
    for template in (each for each in TEMPLATES.values() if each.option_count == option_count):
        for index in range(clones):
            clone = draw_clone(template, Random(f"{seed} {template.id} {index}"))
            keys[clone.key] += 1
            errors.update(filter(None, clone.errors))
            for strategy, score in blind_scores(clone).items():
                scores[strategy].append(score)
            if found := faults(clone):
                faulty += 1
                print(f"{template.id}, clone {index}: {'; '.join(found)}")

    chance, places = 1 / option_count, [keys[place] for place in range(option_count)]
    uniformity = chisquare(places).pvalue
    means = {strategy: float(np.mean(each)) for strategy, each in scores.items()}
    print(f"{option_count} options: {keys.total()} clones, {faulty} with a fault")
    print(f"  key by place: {places}, p = {uniformity:.2f}")
    for error, count in errors.most_common():
        print(f"  {error}: {count / errors.total():.0%} of the distractors")
    for strategy, mean in means.items():
        print(f"  {strategy}: {mean:.1%} (chance {chance:.1%})")
    blind = all(abs(mean - chance) <= TOLERANCE for mean in means.values())
    return not faulty and uniformity > 0.001 and blind


def main(clones: int = 100, seed: int = 1) -> None:
    passed = [audit(option_count, clones, seed) for option_count in (5, 8)]
    raise typer.Exit(0 if all(passed) else 1)


if __name__ == "__main__":
    typer.run(main)
