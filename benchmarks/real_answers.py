"""How well a knowledge-space test predicts real people's answers to the items that it did not ask.

python -m benchmarks.real_answers [--write] [DATA_SET ...]

People are split into five folds. For each, the structure (where one must be found), the
calibration and a Rasch model come from the other four. The `default` policy asks each person up to
half of what they answered, and both models predict the rest from the same answers. The exit code
is 1 if a calibrated test falls too far behind Rasch. `--write` puts the table in the docs.
"""

import csv
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import expit, softmax, xlog1py, xlogy

from benchmarks.doc_tables import write_tables
from halfsplit_engine import calibrate
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.files.answers import read_answers
from halfsplit_engine.instruments.matrices.calibration import matrices_subject
from halfsplit_engine.instruments.quiz.knowledge_calibration import quiz_subject
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.instruments.shared.knowledge_calibration import fitted_content
from halfsplit_engine.kst.fitting.sample import Sample
from halfsplit_engine.kst.item_tree import item_tree_analysis
from halfsplit_engine.kst.replay import replayed
from tests.needs import SHARED_DATA

FOLDS = 5
SURE = 0.1  # the doubt below which an item counts as surely mastered, or surely not
MOST_BEHIND_RASCH = 0.02
VERSIONS = ("0.1", "Uncalibrated", "Calibrated")

# Our own reading of MaRs-IB's features as skills, on the scale of the 12+ form: difficulty, needs.
MARS_SKILLS = {
    "3 rules": (4.0, []),
    "4 rules": (5.0, ["3 rules"]),
    "5 rules": (6.0, ["4 rules"]),
    "6 rules": (7.0, ["5 rules"]),
    "2 elements": (4.5, []),
    "3 elements": (6.0, ["2 elements"]),
    "4 elements": (7.5, ["3 elements"]),
    "near distractors": (6.5, []),
}


@dataclass(frozen=True)
class DataSet:
    scores: np.ndarray  # [person, item]
    define: Callable[[np.ndarray], Definition]  # from the scores of the people who are not tested


def _rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def _scores(path):
    given = read_answers(path.read_bytes())
    return given.right_wrong().repeat(given.counts, axis=0)


def mars(data):
    """As the matrices test, with each clone an item. Everybody answered 24 of them."""
    answers = _rows(data / "matrices/mars_longform.csv")
    ids = sorted({row["clone"] for row in answers}, key=int)
    scores = np.full((max(int(row["person"]) for row in answers), len(ids)), np.nan)
    for row in answers:
        scores[int(row["person"]) - 1, ids.index(row["clone"])] = int(row["correct"])
    clones = {row["item_id"]: row for row in _rows(data / "matrices/mars_items.csv")}

    definition = INSTRUMENTS["matrices"].define("12+")
    content, items, graded = definition.content, [], {}
    usual = next(iter(content["mixture"]["items"].values())) | {"guess": 0.25}
    for name in ids:
        clone = clones[name]
        has = [f"{clone['n_rules']} rules", f"{clone['n_elements']} elements"]
        has += ["near distractors"] * (clone["distractor"] == "md")
        skills = [skill for skill in has if skill in MARS_SKILLS]
        items.append(content["items"][0] | {"id": name, "skills": skills, "guess": 0.25})
        graded[name] = usual | {"difficulty": max(MARS_SKILLS[skill][0] for skill in skills)}
    content |= {
        "items": items,
        "skills": [
            {"name": name, "difficulty": difficulty, "needs": needs}
            for name, (difficulty, needs) in MARS_SKILLS.items()
        ],
        "mixture": content["mixture"] | {"items": graded},
        "most_items": 12,
    }
    return DataSet(scores, lambda others: definition)


def _quiz(links, options):
    """Without `options`, answers are typed."""
    asked = {"kind": "short_answer", "accepted": [{"text": "key"}]}
    if options:
        choices = [{"text": str(number), "correct": number == 0} for number in range(options)]
        asked = {"kind": "single", "options": choices}
    questions = [
        {"id": f"q{at}", "code": f"q{at}", "text": f"Question {at}"} | asked | each
        for at, each in enumerate(links)
    ]
    settings = {"policy": "knowledge", "max_length": len(links) // 2}
    return QuizContent(questions=questions, settings=settings).definition("1")


def _with_skills(answers, skill_map, options, data):
    links = [
        {"skills": [skill for skill in row if skill != "item" and row[skill] == "1"]}
        for row in _rows(data / skill_map)
    ]
    return DataSet(_scores(data / answers), lambda others: _quiz(links, options))


def spm_ls(data):
    """It has no skill map, so item tree analysis finds prerequisites."""

    def define(others):
        ids = [f"q{at}" for at in range(others.shape[1])]
        relation = min(item_tree_analysis(others, ids), key=lambda each: each.difference).relation
        needs = (np.compress(column, ids).tolist() for column in (relation & ~relation.T).T)
        return _quiz([{"prerequisites": each} for each in needs], options=8)

    return DataSet(_scores(data / "kst/spm_ls_responses.csv"), define)


DATA_SETS = {
    "MaRs-IB": mars,
    "spm_ls": spm_ls,
    "fraction": partial(_with_skills, "irt/fraction_responses.csv", "irt/fraction_items.csv", 0),
    "ecpe": partial(_with_skills, "irt/ecpe_responses.csv", "irt/ecpe_items.csv", 4),
    "probability": partial(
        _with_skills, "kst/probability_pre_responses.csv", "kst/probability_skillmap1.csv", 0
    ),
}


def policies(definition, others):
    """By version. A definition read as format 1 gets the model and rules of 0.1."""
    subject_of = matrices_subject
    if definition.instrument == "quiz":
        ids = [question["id"] for question in definition.content["questions"]]
        subject_of = partial(quiz_subject, answered=ids)
    contents = (
        formats.upgraded(Definition, definition.model_dump(mode="json"))["content"],
        definition.content,
        fitted_content(definition, subject_of, Sample.of_scores(others)),
    )
    return {name: subject_of(each).policy for name, each in zip(VERSIONS, contents, strict=True)}


def rasch_predictor(others):
    fit, standard = calibrate("rasch", others), np.linspace(-5, 5, 101)
    abilities = fit.population["ability_sd"] * standard
    chances = expit(abilities - np.array([[item.difficulty] for item in fit.items]))

    def predict(scores, asked):
        seen = _log_chance(scores[asked, None], chances[asked]).sum(axis=0)
        return chances @ softmax(seen - standard**2 / 2)

    return predict


def _log_chance(scores, chances):
    return xlogy(scores, chances) + xlog1py(1 - scores, -chances)


def compare(data_set, folds=FOLDS, most_tested=None):
    """Figures by version, over the first `folds` folds and up to `most_tested` people of each."""
    scores = data_set.scores
    fold_of = np.random.default_rng(0).permutation(len(scores)) % FOLDS
    unasked, lengths = defaultdict(list), defaultdict(list)
    for fold in range(folds):
        others, tested = scores[fold_of != fold], scores[fold_of == fold][:most_tested]
        rasch, people = rasch_predictor(others), Sample.of_scores(tested).attempts()
        for version, policy in policies(data_set.define(others), others).items():
            for seed, (row, answers) in enumerate(zip(tested, people, strict=True)):
                test = replayed(policy, answers, seed)
                belief, rest = test.belief, sorted(answers.keys() - test.asked)
                columns = row, belief.success_chances(), rasch(row, test.asked), belief.mastery
                unasked[version].append(np.array(columns)[:, rest])
                lengths[version].append(len(test.asked))
    return {
        version: {"asked": np.mean(lengths[version]), **_figures(*np.hstack(unasked[version]))}
        for version in VERSIONS
    }


def _figures(solved, predicted, by_rasch, mastery):
    def judged(sure):
        counted = sure.sum()
        return counted, *(each[sure].sum() / max(counted, 1) for each in (solved, predicted))

    return {
        "log_loss": -_log_chance(solved, predicted).mean(),
        "rasch": -_log_chance(solved, by_rasch).mean(),
        "surely_not": judged(mastery < SURE),
        "surely": judged(mastery > 1 - SURE),
    }


def _line(name, version, row):
    cells = [name, version, f"{row['asked']:.1f}", f"{row['log_loss']:.3f}", f"{row['rasch']:.3f}"]
    for count, solved, claimed in (row["surely_not"], row["surely"]):
        cells.append(f"{solved:.0%} ({claimed:.0%}) of {count:,}" if count else "None")
    return f"| {' | '.join(cells)} |"


def main(names, write):
    lines = [
        "| Data | Test | Asked | Log-loss | Rasch | Surely not mastered | Surely mastered |",
        "|---|---|--:|--:|--:|--:|--:|",
    ]
    print(*lines, sep="\n")
    behind = []
    for name in names:
        rows = compare(DATA_SETS[name](SHARED_DATA))
        lines += [_line(name, version, row) for version, row in rows.items()]
        print(*lines[-len(rows) :], sep="\n", flush=True)
        if rows["Calibrated"]["log_loss"] > rows["Calibrated"]["rasch"] + MOST_BEHIND_RASCH:
            behind.append(name)
    if write:
        write_tables("real-answers.md", "\n".join(lines))
    return f"Too far behind Rasch: {', '.join(behind)}" if behind else 0


if __name__ == "__main__":
    chosen = [name for name in sys.argv[1:] if name != "--write"]
    sys.exit(main(chosen or DATA_SETS, "--write" in sys.argv))
