"""Calibrates the tower on simulated move logs whose true parameters are not the defaults."""

import time
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from halfsplit_engine.adaptive import Assessment
from halfsplit_engine.contract.calibration import CalibrationRequest
from halfsplit_engine.contract.instruments.tower import TowerOptions
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.instruments.shared.knowledge_calibration import calibrate_knowledge
from halfsplit_engine.instruments.shared.mixture_model import STRUCTURED
from halfsplit_engine.instruments.tower.calibration import tower_subject
from halfsplit_engine.kst.fitting.moves import move_trials, rates_of
from halfsplit_engine.kst.priors import population_prior
from halfsplit_engine.kst.solution_process import SolutionProcess

TOWER = INSTRUMENTS["tower"]


@dataclass
class Truth:
    """Masters slip more than is assumed, others do better than chance, and levels are lower."""

    process: SolutionProcess
    prior: object

    @classmethod
    def unlike(cls, model):
        rng, items = np.random.default_rng(0), len(model.ids)
        chance = model.process.guess
        process = replace(
            model.process,
            first_slip=rng.uniform(0.02, 0.2, items),
            later_slip=rng.uniform(0.005, 0.04, items),
            guess=chance + (1 - chance) * rng.uniform(0, 0.4, items),
        )
        difficulty = model.difficulty + rng.normal(0, 1, items)
        level = model.difficulty.max() * 0.65
        return cls(process, population_prior(model.diagram, difficulty, level, 1.8, 0.8))

    def moves(self, start, is_master, rng):
        space, current = self.process.space, start
        while current not in (space.goal, None):
            failure = self.process.evidence("pre", start, current, None)
            optimal = space.optimal_moves(current)
            fails = rng.random() < (failure.if_mastered if is_master else failure.if_not)
            after = None if fails else optimal[rng.integers(len(optimal))]
            yield start, current, after
            current = after


def give_test(model, truth, people, seed):
    """Each person's moves under the default policy, and the means of asked, misjudged, claimed."""
    policy, logs, figures = model.policy("default", TowerOptions()), [], []
    for person in range(people):
        rng = np.random.default_rng([seed, person])
        state, assessment, log = truth.prior.draw(rng), Assessment(policy, person), []
        while (item := assessment.choose()) is not None:
            assessment.ask(item)
            for move in truth.moves(model.starts[item], state[item], rng):
                assessment.observe(model.trial(*move))
                log.append(move)
        found = assessment.belief.safest_state()
        claimed = assessment.belief.expected_errors(found)
        figures.append([len(assessment.asked), np.sum(found != state), claimed])
        logs.append(log)
    return logs, dict(zip(("asked", "misjudged", "claimed"), np.mean(figures, axis=0), strict=True))


def rate_errors(model, truth, trials):
    """Root mean square errors, over the rates that some move bears on."""
    stored, true = rates_of(model.process), rates_of(truth.process)
    return {
        "slip_error": np.sqrt(np.mean((stored.slip - true.slip)[np.unique(trials.slip)] ** 2)),
        "guess_error": np.sqrt(np.mean((stored.guess - true.guess)[np.unique(trials.guess)] ** 2)),
    }


def compare(form, calibrated_on, tested_on):
    definition = TOWER.define(form)
    # These people obey the structure, and only that part of the model is fitted.
    structured = {"mixture": STRUCTURED.model_dump(), "most_items": 35}
    definition = definition.model_copy(update={"content": definition.content | structured})
    old = TOWER.compile(definition).model
    truth = Truth.unlike(old)
    trials = move_trials(old.process, give_test(old, truth, calibrated_on, seed=1)[0])
    request = CalibrationRequest(definition=definition, today=date(2026, 1, 1))
    began, clock = time.process_time(), {}

    def note(phase, done):
        clock[phase] = time.process_time() - began

    result = calibrate_knowledge(request, tower_subject(old), trials, [], note)
    seconds = {"fit": clock["fitting"], "with_replay": time.process_time() - began}
    true_mastery = np.mean([truth.prior.draw(np.random.default_rng(n)) for n in range(2000)], 0)
    rows = {}
    for name, model in {"old": old, "new": TOWER.compile(result.definition).model}.items():
        believed = model.policy("default", TowerOptions()).start().mastery
        rows[name] = {
            **rate_errors(model, truth, trials),
            "mastery_error": np.sqrt(np.mean((believed - true_mastery) ** 2)),
            **give_test(model, truth, tested_on, seed=2)[1],
        }
    return result, rows, seconds


if __name__ == "__main__":
    result, rows, seconds = compare("14+", calibrated_on=1000, tested_on=400)
    for name, row in {**rows, "CPU seconds": seconds}.items():
        print(f"{name}:", ", ".join(f"{figure} {value:.3f}" for figure, value in row.items()))
    print(*result.findings, sep="\n")
