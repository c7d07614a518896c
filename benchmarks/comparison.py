"""Our results beside those of pks, DAKS, catR, mirt and cogirt, on the public data.

The other programs' results are read from their stored output, so R is not needed. With `--write`,
the tables replace those in docs/comparison.md.
"""

import json
import sys
from itertools import groupby

import numpy as np

from benchmarks import comparison_kst
from benchmarks.doc_tables import write_tables
from halfsplit_engine import Length, Scoring, adaptive_test, administer, calibrate
from halfsplit_engine.conditions.curves import Curve
from halfsplit_engine.conditions.model import Calibration, ConditionModel
from halfsplit_engine.instruments.tasks.past_trials import FLANKER_NAMES
from tests.engine.conditions.calibration_sample import reference_scores, scored_people
from tests.engine.irt.banks import CATR_BANKS, catr_case
from tests.needs import SHARED_DATA

MIRT_FILES = {"lsat6": "patterns", "ecpe": "responses", "science": "responses"}
TASKS = {"cpt": "cpt", "sternberg": "sternberg", "nback": "nback", "flanker": "flanker"}
TASKS["sopt"] = "sopt_paper_guess"


def least_alike(theirs, ours):
    """Of many figures, the pair that differs most."""
    theirs, ours = np.ravel(theirs), np.ravel(ours)
    worst = np.abs(theirs - ours).argmax()
    return theirs[worst], ours[worst]


def catr_rows(data):
    for name in CATR_BANKS:
        bank, reference = catr_case(data, name)
        cases = reference["cases"]
        for method in ("eap", "map", "ml", "wle"):
            scoring, key = Scoring(bank, method), "eap_fine" if method == "eap" else method
            ours = [scoring.of([i - 1 for i in c["items"]], c["responses"]).estimate for c in cases]
            figure = f"{method.upper()}, least alike of {len(cases)}"
            yield "catR", name, figure, *least_alike([c[key]["theta"] for c in cases], ours)
        asked = same = 0
        for run in reference["cat_runs"]:
            policy = adaptive_test(Scoring(bank), Length(len(run["items"])))
            taken = administer(policy, run["full_responses"].__getitem__)
            asked += len(run["items"])
            same += int(np.equal(np.add(taken.asked, 1), run["items"]).sum())
        yield "catR", name, "Items asked in whole tests", str(asked), f"{same} the same"


def mirt_rows(data):
    references = json.loads((data / "irt/ref_mirt.json").read_text())
    del references["tool"]
    for case, mirt in references.items():
        name, model = case.split("_")
        fit = calibrate(model, data / f"irt/{name}_{MIRT_FILES[name]}.csv")
        place = "mirt", f"{name}, {model}"
        yield *place, "Log-likelihood", mirt["loglik"], fit.log_likelihood
        estimates = [item.model_dump() for item in fit.items]
        errors = [item.standard_errors for item in fit.items]
        for figure, prefix, items in (("Parameter", "", estimates), ("SE", "se_", errors)):
            names = [n for n in ("b", "b1", "b2", "b3", "a") if f"se_{n}" in mirt]
            ours = [
                [*item.get("thresholds", [item["difficulty"]]), item.get("discrimination")]
                for item in items
            ]
            theirs = np.transpose([mirt[prefix + n] for n in names])
            pair = least_alike(theirs, [row[: len(names)] for row in ours])
            yield *place, f"{figure}, least alike of {theirs.size}", *pair


def as_calibration(fit):
    level_of = {name: level for level, name in FLANKER_NAMES.items()}
    levels = [float(level_of.get(item.id, item.id)) for item in fit.items]

    def curve(name):
        means = [getattr(item, name) for item in fit.items]
        return Curve.through(levels, means, degree=len(levels) - 1)

    spread = fit.population
    if "bias_sd" not in spread:
        return Calibration(curve("mean"), spread["ability_sd"])
    bias = curve("bias"), spread["bias_sd"], spread["correlation"]
    return Calibration(curve("sensitivity"), spread["ability_sd"], *bias)


def cogirt_rows(data):
    for task, name in TASKS.items():
        scoring = "paper" if task == "sopt" else "default"
        fit = calibrate(task, data / f"tasks/{task}.csv", scoring=scoring)
        people = scored_people(data, name, ConditionModel(as_calibration(fit)))
        theirs = reference_scores(data, "cogirt", task)
        r = np.corrcoef([person.estimate for person in people], theirs[:, 0])[0, 1]
        yield "cogirt", task, f"Abilities of {len(people)} people", "", f"r = {r:.3f}"
        errors = theirs[:, theirs.shape[1] // 2], [person.standard_error for person in people]
        yield "cogirt", task, "Their mean SE", *map(np.mean, errors)


def tables(rows):
    for program, own in groupby(rows, lambda row: row[0]):
        yield from ("", f"## {program}", "", f"| Data | Figure | {program} | Halfsplit |")
        yield "|---|---|--:|--:|"
        for _, *cells in own:
            texts = (cell if isinstance(cell, str) else f"{cell:.3f}" for cell in cells)
            yield f"| {' | '.join(texts)} |"


def main():
    sources = comparison_kst.rows, catr_rows, mirt_rows, cogirt_rows
    rows = sorted(
        (row for rows in sources for row in rows(SHARED_DATA)), key=lambda r: r[0].lower()
    )
    text = "\n".join(tables(rows))
    print(text)
    if "--write" in sys.argv:
        write_tables("comparison.md", text)


if __name__ == "__main__":
    main()
