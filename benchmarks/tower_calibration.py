"""Whether a calibrated tower or matrices test still tells the truth, also about other people.

python -m benchmarks.tower_calibration [FORM ...]

Simulated people of one population take the uncalibrated test, and it is calibrated on their
sessions. New people, of that population and of others, then take the calibrated test twice. The
forms and targets are those of `knowledge_truth`. The exit code is 1 if a target is missed.
"""

import sys
import time
from datetime import date

from benchmarks.knowledge_truth import definition_of, figures, missed_targets, twice_tested
from halfsplit_engine.contract.calibration import CalibrationRequest, SessionLog
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.instruments.shared.recalibration import recalibrate

CALIBRATED_ON, TESTED_ON = 300, 200
# By instrument: the populations that it is calibrated on, and those that are then tested.
POPULATIONS = {
    "tower": (("graded_healthy", "typical"), ("graded_healthy", "graded", "patchy", "typical")),
    "matrices": (("graded", "typical"), ("graded", "graded_impaired", "lopsided", "typical")),
}


def calibrated_on(definition, population, people):
    """The result of the calibration, and the CPU seconds that it took."""
    setup = Setup(seed=0, policy="default")  # not read, since the results are given
    tested = twice_tested(definition, population, people, seed=2, occasions=1)
    sessions = [SessionLog(setup=setup, result=each.outcomes[0]) for each in tested]
    began = time.process_time()
    request = CalibrationRequest(definition=definition, sessions=sessions, today=date(2026, 1, 1))
    return recalibrate(request), time.process_time() - began


def main(names):
    print(
        "| Form | Calibrated on | Tested | Asked | Misjudged | Claimed | Covered | "
        "Called changed | Missed |"
    )
    print("|---" * 9 + "|")
    any_missed, notes = False, []
    for name in names:
        default = definition_of(name)
        samples, populations = POPULATIONS[default.instrument]
        for sample in samples:
            result, seconds = calibrated_on(default, sample, CALIBRATED_ON)
            shares = [f"{it.of} {it.new:.0%}" for it in result.population if it.name == "weight"]
            notes.append(f"{name} on {sample}: {seconds:.0f} s of CPU; {', '.join(shares)}")
            for population in populations:
                tested = twice_tested(result.definition, population, TESTED_ON, truth=default)
                row = figures(tested)
                missed = missed_targets(name, population, row, len(tested[0].mastered))
                any_missed |= bool(missed)
                cells = [name, f"`{sample}`", f"`{population}`"]
                cells += [f"{row[key]:.1f}" for key in ("asked", "misjudged", "claimed")]
                cells += [f"{row[key]:.1%}" for key in ("covered", "changed")]
                print(f"| {' | '.join(cells)} | {', '.join(missed)} |", flush=True)
    print("", *notes, sep="\n")
    return int(any_missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ("tower/14+", "matrices/12+")))
