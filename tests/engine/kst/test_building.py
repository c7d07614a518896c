from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from benchmarks.comparison_kst import iita_beside_daks
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kst.dense import DenseLikelihood
from halfsplit_engine.kst.diagram import Diagram, TooWide
from halfsplit_engine.kst.factored import DiagramLikelihood
from halfsplit_engine.kst.fitting.levels import broad_mixture
from halfsplit_engine.kst.item_tree import item_tree_analysis
from halfsplit_engine.kst.k_states import k_states
from halfsplit_engine.kst.likelihood import Evidence
from halfsplit_engine.kst.prerequisites import Prerequisites
from halfsplit_engine.kst.relations import space_of
from halfsplit_engine.kst.skill_maps import SkillDiagram
from halfsplit_engine.kst.structure import StateList
from tests.engine.kst.oracles import all_states, random_alternatives
from tests.engine.kst.test_fitting import answers, people

skill_maps = arrays(
    bool, st.tuples(st.integers(1, 7), st.integers(1, 5)), fill=st.nothing()
).filter(lambda needs: needs.any(axis=1).all())


def as_set(states):
    return {tuple(state) for state in np.asarray(states, dtype=bool).tolist()}


@given(skill_maps)
def test_a_skill_diagram_holds_each_state_that_some_skills_give_and_no_other(needs):
    skill_sets = product([False, True], repeat=needs.shape[1])
    expected = as_set([(needs <= skills).all(axis=1) for skills in skill_sets])
    diagram = SkillDiagram(needs)
    assert as_set(diagram.matrix()) == expected
    assert diagram.state_count == len(expected)
    assert (diagram.required() == StateList(list(expected)).required()).all()
    for state in diagram.matrix():
        larger = [s for s in diagram.matrix() if (s >= state).all() and (s != state).any()]
        least = [s for s in larger if sum((s >= other).all() for other in larger) == 1]
        assert set(diagram.outer_fringe(state)) == {
            q for s in least for q in np.flatnonzero(s > state)
        }


@given(skill_maps)
def test_the_likelihood_on_a_skill_diagram_is_the_dense_one(needs):
    prior = broad_mixture(SkillDiagram(needs)).prior()
    listed, weights = prior.diagram.list_states(prior.edge_weights)
    evidence = Evidence((len(needs) - 1,), 0.9, 0.2)
    dense, factored = (
        each.updated(evidence)
        for each in (DenseLikelihood(listed, weights), DiagramLikelihood(prior))
    )
    assert weights.sum() == pytest.approx(1)
    assert factored.mastery == pytest.approx(dense.mastery)
    assert factored.probability_of(factored.likeliest_state()) == pytest.approx(
        dense.probabilities.max()
    )
    assert prior.draw(np.random.default_rng(0)) in listed


@given(random_alternatives())
def test_the_surmise_relation_of_prerequisites_is_that_of_their_states(alternatives):
    listed = StateList(all_states(alternatives))
    assert (Prerequisites(alternatives).required() == listed.required()).all()


@given(arrays(bool, (5, 5), fill=st.nothing()), arrays(bool, (5, 5), fill=st.nothing()))
def test_any_relation_gives_the_sets_that_respect_it(first, second):
    relation = first & second
    pairs = np.argwhere(relation)
    sets = product([False, True], repeat=5)
    expected = {s for s in sets if all(s[needed] or not s[item] for needed, item in pairs)}
    assert as_set(space_of(relation).matrix()) == expected


def test_a_structure_too_wide_in_one_order_is_built_in_another():
    # Depth first, 30 items would all be open while they wait for the last root.
    waiting = [[] for _ in range(31)] + [[[root, 30]] for root in range(30)]
    assert Diagram(Prerequisites(waiting)).state_count == 3**30 + 2**30


@pytest.mark.parametrize("variant", ["minimized", "corrected", "original"])
def test_item_tree_analysis_gives_every_figure_of_daks_on_pisa(shared_data, variant):
    theirs, ours = iita_beside_daks(shared_data / "kst", "pisa", variant)
    assert [candidate.difference for candidate in ours] == pytest.approx(theirs["diff"])
    best = min(ours, key=lambda candidate: candidate.difference)
    pairs = np.argwhere(best.relation & ~np.eye(5, dtype=bool)) + 1
    assert pairs.tolist() == theirs["implications"]
    assert best.error_rate == pytest.approx(theirs["error_rate"])
    assert space_of(best.relation).state_count == theirs["n_states"]


def test_item_tree_analysis_finds_the_true_states_with_answers_missing():
    chain = np.tri(7, 6, -1, dtype=bool)
    scores = answers(people(3000, chain), 0.05, 0.05, missing=0.3)
    best = min(item_tree_analysis(scores, list("abcdef")), key=lambda each: each.difference)
    assert as_set(space_of(best.relation).matrix()) == as_set(chain)


def test_items_that_nobody_answered_together_are_not_taken_for_prerequisites():
    scores = answers(people(100))
    scores[:50, 0] = scores[50:, 2] = np.nan
    with pytest.raises(Refused, match="both a and c"):
        item_tree_analysis(scores, list("abcdefgh"))


@pytest.mark.parametrize("missing", [0, 0.15])
def test_k_states_finds_the_true_states_and_their_number(missing):
    states = np.random.default_rng(3).random((8, 14)) < 0.5
    states[0], states[1] = False, True
    scores = answers(people(800, states), 0.08, 0.08, missing)
    assert as_set(k_states(scores).matrix()) == as_set(states)
    assert k_states(scores, states=4).state_count == 4


def test_a_skill_map_too_wide_for_a_diagram_is_refused():
    with pytest.raises(TooWide):
        SkillDiagram(np.random.default_rng(0).random((300, 40)).argsort(axis=1) < 3)
