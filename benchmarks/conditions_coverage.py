"""Whether the six tasks' scores tell the truth: on the model's people, on others, and on real ones.

python -m benchmarks.conditions_coverage [PEOPLE] [TABLE ...]
"""

import sys
from functools import reduce
from statistics import fmean

import numpy as np

from halfsplit_engine.comparison.change import measure_change, verdict_of
from halfsplit_engine.conditions.posterior import Posterior
from halfsplit_engine.contract.scores import DayToDay
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.instruments.tasks.findings import ability_score
from halfsplit_engine.instruments.tasks.speed import speed_of
from tests.engine.conditions.calibration_sample import people_of
from tests.engine.instruments.release_0_1 import old_form
from tests.engine.instruments.tasks.people import KINDS, Laboratory, observed, response_times
from tests.engine.instruments.tasks.sitting import TASKS, form_of
from tests.needs import SHARED_DATA

ABILITIES = (-3, -2, -1, 0, 1.5)
_REAL = {"plt": "plt_wsls", "sopt": "sopt_true_chance"}


def laboratory(name, kind="exact", policy=None, form=form_of, seed=1):
    return Laboratory(form(name), policy or INSTRUMENTS[name].policies[0], kind, seed)


def coverage(lab, people, ability):
    return fmean(run.covered for run in lab.runs(people, ability))


def rmse(lab, people):
    """On typical people, in SDs.

    Each run's squared error is averaged over what its answers say of a typical person. That has
    the same expectation as the error from the drawn ability, and far less noise.
    """
    model, errors = lab.model, []
    for run in lab.runs(people):
        log_weights = model.log_calibration_prior + run.belief.log_likelihood
        weights = np.exp(log_weights - log_weights.max())
        errors.append(np.average((model.nodes[:, 0] - run.belief.effects[0]) ** 2, weights=weights))
    return float(np.sqrt(fmean(errors)) / model.calibration.ability_sd)


def called_changed(pairs):
    return fmean(verdict_of(measure_change(*pair)) != "within_error" for pair in pairs)


def retested(lab, people):
    """Coverage, and the share called changed, of people spread evenly over `ABILITIES`' range."""
    sd, pairs = lab.form.content.estimation.day_to_day["default"].sd, []
    for ability in np.linspace(min(ABILITIES), max(ABILITIES), people):
        person = lab.person(ability)
        pairs.append([lab.run(person, today) for today in lab.rng.normal(0, sd, 2)])
    valid = ([run.score for run in pair] for pair in pairs if not any(r.at_chance for r in pair))
    return fmean(run.covered for pair in pairs for run in pair), called_changed(valid)


def power(lab, people, size):
    """The share of falls by `size` SDs that are found, from half of that over the average."""
    sd, found = lab.form.content.estimation.day_to_day["default"].sd, []
    for _ in range(people):
        before, after = (
            lab.run(lab.person(ability), lab.rng.normal(0, sd)) for ability in (size / 2, -size / 2)
        )
        is_lower = verdict_of(measure_change(before.score, after.score)) == "lower"
        found.append(is_lower and not before.at_chance and not after.at_chance)
    return fmean(found)


def hardest_share(lab, people, ability):
    """Of all blocks."""
    hardest = min(lab.form.content.adaptive_levels, key=lab.model.calibration.ability)
    return fmean(level == hardest for run in lab.runs(people, ability) for level in run.levels)


def bounds(lab, people):
    """The share of a clinic's runs that are at chance, and of those whose bound holds."""
    runs = [lab.run(lab.person(ability)) for ability in lab.rng.normal(-1.5, 1.25, people)]
    held = [run.truth <= run.score.at_most for run in runs if run.at_chance]
    return len(held) / people, fmean(held) if held else None


def speeds(lab, people):
    """Coverage, and the share called changed, when harder levels slow each person differently."""
    rules, rng, covered, pairs = lab.form.content.speed, lab.rng, [], []
    # What a very long run would give, since times like these have no formula for it.
    long = speed_of(observed([rules.level] * 20_000, 1000 * response_times(rng, 20_000)), rules)
    for ability in np.linspace(min(ABILITIES), max(ABILITIES), people):
        person, slope, pair = lab.person(ability), rng.uniform(0, 1.5) * rules.level_effect, []
        for pace in lab.task.typical_response_ms * rng.lognormal(0, rules.day_to_day.sd, 2):
            run = lab.run(person)
            timed = [o.trial.level for o in run.trials if o.right and _is_response(lab, o.trial)]
            levels = np.array(timed)
            times = pace * np.exp(slope * (levels - rules.level)) * response_times(rng, len(levels))
            if not run.at_chance and (speed := speed_of(observed(levels, times), rules)):
                covered.append(speed.interval[0] <= long.value * 1000 / pace <= speed.interval[1])
                pair.append(speed)
        pairs += [pair] * (len(pair) == 2)
    return fmean(covered), called_changed(pairs)


def _is_response(lab, trial):
    return trial.target or not lab.task.withholding


def real_scores(form, answers):
    belief = reduce(Posterior.updated, answers, Posterior.prior(form.models["default"]))
    at_chance = belief.log_odds_against_guessing <= form.content.valid_above
    task = form.task(form.content, "en", "default")
    return None if at_chance else ability_score(task, belief, "fixed", at_chance)


def real_halves(name, data, people=320):
    """Each real person's earlier and later trials of every level, as if two sessions.

    How many have two valid halves, and the shares of them called changed with no allowance for
    the day and with it.
    """
    pairs = []
    for answers in people_of(data, _REAL.get(name, name))[:people]:
        halves = [], []
        for level in {each.trial.level for each in answers}:
            own = [each for each in answers if each.trial.level == level]
            halves[0].extend(own[: len(own) // 2])
            halves[1].extend(own[len(own) // 2 :])
        if all(pair := [real_scores(form_of(name), half) for half in halves]):
            pairs.append(pair)
    steady = {"day_to_day": DayToDay(sd=0, measured=False)}
    bare = ([score.model_copy(update=steady) for score in pair] for pair in pairs)
    return len(pairs), called_changed(bare), called_changed(pairs)


def real_shift(name, data):
    """Real people's valid scores beside 0.1's: the mean's shift in SDs, and the ratio of SDs."""
    pairs = [
        [real_scores(form(name), answers) for form in (old_form, form_of)]
        for answers in people_of(data, _REAL.get(name, name))
    ]
    old, new = np.array([[score.value for score in pair] for pair in pairs if all(pair)]).T
    return (new.mean() - old.mean()) / old.std(), new.std() / old.std()


def _shares(*values):
    return ["–" if value is None else f"{100 * value:.1f}" for value in values]


def _coverage_row(name, people, policy=None):
    lab = laboratory(name, policy=policy)
    now, before = (rmse(laboratory(name, "exact", policy, f), people) for f in (form_of, old_form))
    covered = _shares(*(coverage(lab, people, ability) for ability in ABILITIES))
    return [lab.design.name, *covered, f"{now:.3f}", f"{now / before - 1:+.1%}"]


def _other_policy_row(name, people):
    default = INSTRUMENTS[name].policies[0]
    return _coverage_row(name, people, "fixed" if default == "adaptive" else "adaptive")


def _kinds_row(name, people):
    found = [retested(laboratory(name, kind), people // 2) for kind in KINDS]
    return [" / ".join(_shares(*each)) for each in (*found, speeds(laboratory(name), people // 2))]


def _struggling_row(name, people):
    labs = (laboratory(name, policy="adaptive", form=form) for form in (old_form, form_of))
    shares = [hardest_share(lab, people // 4, -1) for lab in labs]
    return _shares(*shares, *bounds(laboratory(name), people))


def _power_row(name, people):
    return _shares(*(power(laboratory(name), people // 4, size) for size in (1, 2, 3)))


def _real_row(name, people):
    (n, *changed), (shift, ratio) = real_halves(name, SHARED_DATA), real_shift(name, SHARED_DATA)
    return [str(n), *_shares(*changed), f"{shift:+.2f}", f"{ratio:.2f}"]


_BY_ABILITY = ["Policy", *(f"{each:+g} SD" for each in ABILITIES), "RMSE", "Beside a normal prior"]
TABLES = {
    "coverage": (_BY_ABILITY, _coverage_row),
    "other-policy": (_BY_ABILITY, _other_policy_row),
    "kinds": ([*KINDS, "Speed"], _kinds_row),
    "power": (["1 SD", "2 SD", "3 SD"], _power_row),
    "struggling": (["Hardest, unguarded", "Hardest", "At chance", "Bound holds"], _struggling_row),
    "real": (["People", "Error alone", "With the day", "Mean shift", "SD ratio"], _real_row),
}


def main(people=500, tables=tuple(TABLES)):
    for table in tables:
        if table == "real" and not SHARED_DATA.exists():
            print(f"\nNo real answers in {SHARED_DATA}.")
            continue
        titles, row = TABLES[table]
        print(f"\n| Task | {' | '.join(titles)} |\n{'|---' * (len(titles) + 1)}|")
        for name in TASKS:
            print(f"| `{name}` | {' | '.join(row(name, people))} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500, tuple(sys.argv[2:]) or tuple(TABLES))
