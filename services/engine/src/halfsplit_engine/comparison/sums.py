"""A group as sums of powers of its ages, schooling and scores, which add up between groups."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import comb

import numpy as np
from numpy.typing import NDArray

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.norms import FEWEST_IN_A_PACK, Person, Sums

Floats = NDArray[np.float64]

# The share of a person's own variance that the sums could explain, if their ages and schooling
# were known. At 1, their score can be worked out exactly.
_MOST_LEVERAGE = 1 / 3


@dataclass(frozen=True)
class Model:
    degree: int  # of age
    schooling: bool = False
    spread: bool = False

    @property
    def terms(self) -> list[tuple[int, int, int]]:
        """The powers of age, schooling and score in each predictor, and then in the score."""
        of_age = [(power, 0, 0) for power in range(self.degree + 1)]
        return [*of_age, *[(0, 1, 0)] * self.schooling, (0, 0, 1)]

    @property
    def keys(self) -> set[str]:
        return {
            f"{one[0] + other[0] + by_age}{one[1] + other[1]}{one[2] + other[2]}"
            for one, other, by_age in product(self.terms, self.terms, range(1 + self.spread))
        }

    def is_possible_with(self, sums: Sums) -> bool:
        return self.keys <= sums.powers.keys()


_RICHEST_FIRST = [
    *(Model(2, schooling, spread) for schooling in (True, False) for spread in (True, False)),
    Model(1, schooling=True),
    Model(1),
]


def exact_age(years: int, months: int | None) -> float:
    """On a scale where a whole year stands for its middle, as it must if months are not known."""
    return years if months is None else years + (months - 5.5) / 12


def _columns(people: Sequence[Person], keys: Sequence[str]) -> Floats:
    """[person, key]"""
    values = np.array(
        [(exact_age(it.age, it.months), it.schooling or 0, it.value) for it in people]
    )
    powers = np.array([[*map(int, key)] for key in keys])
    return np.asarray((values[:, None, :] ** powers).prod(axis=2), dtype=np.float64)


def sums_of(people: Sequence[Person]) -> Sums:
    schooling = [each.schooling for each in people if each.schooling is not None]
    all_have_it = len(schooling) == len(people)
    keys = sorted(Model(2, all_have_it, spread=True).keys)
    return Sums(
        ages=dict(sorted(Counter(each.age for each in people).items())),
        schooling=(min(schooling), max(schooling)) if all_have_it else None,
        powers=dict(zip(keys, _columns(people, keys).sum(axis=0).tolist(), strict=True)),
    )


def pooled(groups: Sequence[Sums]) -> Sums:
    """Only the sums that every group has."""
    keys = sorted(set.intersection(*(set(each.powers) for each in groups)))
    spans = [each.schooling for each in groups if each.schooling]
    ends = [end for span in spans for end in span]
    return Sums(
        ages=dict(sorted(sum((Counter(each.ages) for each in groups), Counter[int]()).items())),
        schooling=(min(ends), max(ends)) if len(spans) == len(groups) else None,
        powers={key: sum(each.powers[key] for each in groups) for key in keys},
    )


def without(sums: Sums, person: Person) -> Sums:
    [own] = _columns([person], list(sums.powers))
    powers = {key: total - its for (key, total), its in zip(sums.powers.items(), own, strict=True)}
    ages = Counter(sums.ages) - Counter([person.age])
    return sums.model_copy(update={"ages": dict(ages), "powers": powers})


def products(sums: Sums, model: Model, times_age: bool = False) -> Floats:
    """[term, term]: the sums of their products, with ages taken from their mean."""
    centre = sums.powers["100"] / sums.n

    def total(age: int, schooling: int, score: int) -> float:
        return sum(
            comb(age, power)
            * (-centre) ** (age - power)
            * sums.powers[f"{power}{schooling}{score}"]
            for power in range(age + 1)
        )

    terms = model.terms
    return np.array(
        [[total(a[0] + b[0] + times_age, a[1] + b[1], a[2] + b[2]) for b in terms] for a in terms]
    )


def _greatest_leverage(people: Sequence[Person], model: Model) -> float:
    """Among the weights that the model's sums put on each person's score."""
    weights = _columns(people, [f"{key[:2]}0" for key in model.keys if key[2] == "1"])
    weights /= np.maximum(np.linalg.norm(weights, axis=0), 1e-300)
    basis, sizes, _ = np.linalg.svd(weights, full_matrices=False)
    return float((basis[:, sizes > 1e-12 * sizes[0]] ** 2).sum(axis=1).max())


def shareable(people: Sequence[Person]) -> Sums | None:
    """The sums of the richest model from which no one's score can be worked out, or nearly.

    With few ages, a curve's sums would give the total of each age, which may be one person's.
    """
    if len(people) < FEWEST_IN_A_PACK:
        return None
    sums = sums_of(people)
    for model in _RICHEST_FIRST:
        if model.is_possible_with(sums) and _greatest_leverage(people, model) <= _MOST_LEVERAGE:
            return Sums(
                ages=sums.ages,
                schooling=sums.schooling if model.schooling else None,
                powers={key: sums.powers[key] for key in sorted(model.keys)},
            )
    return None


def check(sums: Sums, name: str) -> None:
    """Sums that come from elsewhere must be those of some possible group."""
    model = next((each for each in _RICHEST_FIRST if each.is_possible_with(sums)), None)
    if model and sums.powers["000"] == sums.n and model.schooling == bool(sums.schooling):
        mean_age = sum(age * count for age, count in sums.ages.items()) / sums.n
        matrix = products(sums, model)
        sizes = np.sqrt(np.maximum(matrix.diagonal(), 1))
        is_a_gram_matrix = np.linalg.eigvalsh(matrix / np.outer(sizes, sizes))[0] > -1e-4
        if is_a_gram_matrix and abs(sums.powers["100"] / sums.n - mean_age) <= 0.5:
            return
    raise Refused("bad_pack", f"The sums of {name} are not those of any group. It was altered.")
