"""One calibration of a task, given again to people from their own trials."""

from collections import defaultdict

import numpy as np
from scipy.special import logsumexp

from halfsplit_engine.conditions.model import Calibration, ConditionModel
from halfsplit_engine.conditions.posterior import Observation, Posterior
from halfsplit_engine.conditions.selection import Condition, Conditions
from halfsplit_engine.conditions.trials import Run, Trials
from halfsplit_engine.contract.calibration import ReplayFigures
from halfsplit_engine.instruments.shared.recalibration import correlation
from halfsplit_engine.instruments.tasks.content import TaskContent


def replay(content: TaskContent, calibration: Calibration, trials: Trials) -> ReplayFigures:
    """The most informative of a person's blocks come first, until the target standard error."""
    model = content.model(calibration)
    rows = [_one(content, model, run) for run in trials.runs]
    lengths, short, full, evidence = np.array(rows).T
    return ReplayFigures(
        mean_length=lengths.mean(),
        agreement=correlation(short, full),
        log_loss=-evidence.sum() / len(trials),
    )


def _one(content: TaskContent, model: ConditionModel, run: Run) -> tuple[int, float, float, float]:
    by_level = defaultdict(list)
    for trial, right in run:
        by_level[trial.level].append(Observation(trial, right))
    blocks = [
        each[at : at + content.length_at(level)]
        for level, each in by_level.items()
        for at in range(0, len(each), content.length_at(level))
    ]
    # What a block will hold is unknown when it is chosen, so all of a level look alike.
    shares = {level: [(o.trial, 1 / len(each)) for o in each] for level, each in by_level.items()}
    levels = [block[0].trial.level for block in blocks]
    offered = Conditions(model, [Condition(lv, content.length_at(lv), shares[lv]) for lv in shares])
    left = [list(shares).index(level) for level in levels]
    belief, stopped = Posterior.prior(model), None
    while blocks:
        chosen = 0 if stopped else int(offered.merit(belief)[left].argmax())
        del left[chosen]
        for observation in blocks.pop(chosen):
            belief = belief.updated(observation)
        if not stopped and belief.standard_error <= content.target_standard_error:
            stopped = belief
    stopped = stopped or belief
    evidence = float(logsumexp(model.log_calibration_prior + belief.log_likelihood))
    return stopped.count, stopped.estimate, belief.estimate, evidence
