import re
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import sem

from halfsplit_engine.adaptive import Assessment
from halfsplit_engine.contract.instruments.matrices import MatricesOptions
from halfsplit_engine.instruments.matrices.content import TYPICAL_LEVEL
from halfsplit_engine.instruments.matrices.skills import SKILLS, skills_of
from halfsplit_engine.instruments.matrices.solvers import POPULATIONS
from halfsplit_engine.instruments.matrices.templates import FORMS, PRACTICE, TEMPLATES
from halfsplit_engine.kst.trials import Trial
from halfsplit_engine.sessions.simulation import simulate
from tests.engine.instruments.matrices.sitting import MATRICES, compiled
from tests.needs import ROOT


def test_the_documented_skill_map_is_the_one_in_use():
    page = (ROOT / "docs/instruments/matrices.md").read_text()
    rows = re.findall(r"^\| `(\w+)` \|[^|]*\|([^|]*)\| ([\d.]+) \|([^|]*)\|$", page, re.MULTILINE)
    needs = {name: tuple(re.findall(r"`(\w+)`", text)) for name, text, _, _ in rows}
    assert {name: (float(level), needs[name]) for name, _, level, _ in rows} == SKILLS
    documented = {name: set() for name in TEMPLATES if name not in PRACTICE}
    for skill, _, _, text in rows:
        for first, last in re.findall(r"(\d+)(?:–(\d+))?", text):
            for number in range(int(first), int(last or first) + 1):
                documented[f"m{number:02}"].add(skill)
    assert documented == {name: set(skills_of(TEMPLATES[name])) for name in documented}


@pytest.mark.parametrize("form", FORMS)
def test_the_states_are_what_each_possible_set_of_skills_solves(form):
    model = compiled(form).model
    needs = {skill.name: set(skill.needs) for skill in model.content.skills}
    expected = {
        tuple(set(item.skills) <= held for item in model.content.items)
        for size in range(len(needs) + 1)
        for held in map(set, combinations(needs, size))
        if all(needs[skill] <= held for skill in held)
    }
    assert set(map(tuple, model.structure.states)) == expected
    assert model.prior.probabilities.min() > 0


@pytest.mark.parametrize("form", FORMS)
def test_every_state_but_the_last_has_items_ready_to_learn_and_each_is_one_step_away(form):
    structure = compiled(form).model.structure
    states = structure.states
    for state in states[::7]:
        ready = structure.outer_fringe(state)
        assert bool(ready) != state.all()
        above = states[(states >= state).all(axis=1) & (states != state).any(axis=1)]
        for item in ready:
            least = above[above[:, item]].all(axis=0)
            assert least in structure
            assert (structure.skills_in(least) & ~structure.skills_in(state)).sum() == 1


@pytest.mark.parametrize("form", FORMS)
def test_a_guess_is_one_in_the_number_of_options(form):
    guesses = {(item.layout, item.guess) for item in compiled(form).model.content.items}
    assert guesses - {("single", 0.2)} == {("2x2", 0.2), ("3x3", 0.125)}


def test_the_default_asks_the_item_that_leaves_least_variance_by_brute_force():
    model = compiled("4-11").model
    assessment = Assessment(model.policy("default", MatricesOptions()), seed=1)

    def variance_left(item):
        belief, total = assessment.belief, 0
        for right in (True, False):
            updated = belief.updated(Trial(item, right))
            chance, after = np.exp(updated.log_evidence - belief.log_evidence), updated.mastery
            total += chance * (after * (1 - after)).sum()
        return total

    for right in (True, False, False, True, True, False):
        item = assessment.choose()
        candidates = assessment.policy.pool(assessment.belief, assessment.asked)
        assert variance_left(item) == pytest.approx(min(map(variance_left, candidates)))
        assessment.ask(item)
        assessment.observe(Trial(item, right))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("population", ["typical", "impaired"])
def test_the_default_finds_the_count_with_half_the_items_and_claims_no_more(form, population):
    """Without the drawings, which take most of a simulated session's time."""
    model, rng, rows = compiled(form).model, np.random.default_rng(1), []
    policy = model.policy("default", MatricesOptions())
    for person in range(100):
        truth = POPULATIONS[population](model, TYPICAL_LEVEL[form], rng).mastered
        chance = np.where(truth, 1 - model.blim.slip, model.blim.guess)
        assessment = Assessment(policy, person)
        while (item := assessment.choose()) is not None:
            assessment.ask(item)
            assessment.observe(Trial(item, rng.random() < chance[item]))
        found = assessment.belief.safest_state()
        excess = (found != truth).sum() - assessment.belief.expected_errors(found)
        rows.append((len(assessment.asked), found.sum(), truth.sum(), excess))
    asked, counts, true_counts, excess = np.array(rows).T
    assert asked.max() <= len(FORMS[form]) / 2
    assert np.corrcoef(counts, true_counts)[0, 1] >= 0.95
    # One misjudged skill costs many items, so the mean of a hundred people is noisy.
    assert excess.mean() < 3 * sem(excess)


@pytest.mark.parametrize("population", MATRICES.populations)
def test_every_population_can_be_simulated_through_whole_sessions(population):
    row = simulate(MATRICES, compiled("12+"), "default", population, people=2, seed=1)
    assert 0 < row["mean_items_asked"] <= 22
    assert row["mean_claimed"] > 0
    assert -1 <= row["correlation"] <= 1
