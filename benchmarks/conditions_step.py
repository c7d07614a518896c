"""CPU time to score one block and choose and make the next, and the real sample's scores.

python -m benchmarks.conditions_step
"""

import time
from statistics import median

import numpy as np

from halfsplit_engine.conditions.model import ConditionModel
from halfsplit_engine.sessions.session import Session
from tests.engine.conditions import calibration_sample as sample
from tests.engine.instruments.tasks.sitting import TASKS, Sitting, form_of
from tests.needs import SHARED_DATA

FITS = {"plt": "plt_wsls", "sopt": "sopt_paper_guess"}


def block_ms(name: str) -> float:
    times = []
    for seed in range(10):
        sitting = Sitting(name, "adaptive", seed, pleasantness=False).simulate()
        sitting.form.models["default"].log_likelihood.cache_clear()
        session = Session(sitting.form, sitting.setup, sitting.log[:1])
        for entry in sitting.log[1:-1]:
            start = time.process_time()
            session.apply(entry)
            session.present()
            times.append(1000 * (time.process_time() - start))
    return median(times)


def real_people(name: str) -> str:
    fit = FITS.get(name, name)
    model = ConditionModel(sample.reference_calibration(SHARED_DATA, fit))
    people = sample.scored_people(SHARED_DATA, fit, model)
    ours = np.array([[*each.effects, *each.deviations] for each in people])
    errors = np.abs(ours - sample.reference_scores(SHARED_DATA, "exact", fit)).max(axis=1)
    found = f"{(errors < 0.02).sum()} of 320 within 0.02 (largest {errors.max():.4f})"
    if name != "plt":
        cogirt = sample.reference_scores(SHARED_DATA, "cogirt", name)[:, 0]
        found += f", r = {np.corrcoef(ours[:, 0], cogirt)[0, 1]:.3f} with cogirt"
    form = form_of(name)
    default = sample.scored_people(
        SHARED_DATA, "sopt_true_chance" if name == "sopt" else fit, form.models["default"]
    )
    at_chance = sum(each.log_odds_against_guessing <= form.content.valid_above for each in default)
    return f"{found}; {at_chance} at chance under the default calibration"


if __name__ == "__main__":
    for task in TASKS:
        reference = real_people(task) if SHARED_DATA.is_dir() else "no reference data"
        print(f"{task}: {block_ms(task):.1f} ms a block; {reference}")
