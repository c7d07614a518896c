"""The mixture against a sum over every part, level and set of items, written out in full."""

from itertools import product

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import expit
from scipy.stats import norm

from halfsplit_engine.contract.instruments.tower import TowerOptions
from halfsplit_engine.instruments.tower.content import default_content
from halfsplit_engine.instruments.tower.model import TowerModel
from halfsplit_engine.kst.dense import DenseLikelihood
from halfsplit_engine.kst.graded import graded_model
from halfsplit_engine.kst.likelihood import Evidence
from halfsplit_engine.kst.mixture import Mixture, Sharp
from halfsplit_engine.kst.structure import StateList
from halfsplit_engine.kst.trials import Trial

CONTENT = default_content(most_moves=3)
MODEL = TowerModel(CONTENT)
SPACE, STARTS = MODEL.space, MODEL.starts
SETS = np.array(list(product([False, True], repeat=len(STARTS))))


def ends(start, paths_kept):
    """A failure's share on the move that ended the attempt, as a function of the first move's."""
    needed = SPACE.distance[start]
    if needed == 1:
        return lambda first: 1.0
    return lambda first: first if paths_kept == 0 else (1 - first) / (needed - 1)


def attempts(rng):
    """Each is the positions passed on a shortest path. One that stops short of the goal failed."""
    for index in rng.permutation(len(STARTS))[:6]:
        path = [STARTS[index]]
        while path[-1] != SPACE.goal and rng.random() < 0.75:
            path.append(SPACE.optimal_moves(path[-1])[0])
        yield path


def sharp_by_hand(part, planning, paths):
    """The joint probability of each set of problems and the moves."""
    listed, prior = MODEL.diagram.list_states(MODEL.prior.edge_weights)
    joint = np.array([prior[listed.matching(each)].sum() for each in SETS])
    for path in paths:
        problem, needed = CONTENT.problems[STARTS.index(path[0])], SPACE.distance[path[0]]
        attentive = 1.0
        for made, here in enumerate(path[:needed]):
            holds_start, holds_here = SETS[:, STARTS.index(path[0])], SETS[:, STARTS.index(here)]
            by = {"pre": holds_start, "interim": holds_here, "mixed": holds_start & holds_here}
            lapses = part.lapse * ends(path[0], made)(part.first_move_share)
            slip = problem.later_slip if made else problem.first_slip
            keeps_on = np.where(
                by["interim" if part.kind == "replanning" else planning],
                (1 - slip) * (attentive - lapses) / attentive,
                CONTENT.problems[STARTS.index(here)].guess,
            )
            attentive -= lapses
            joint = joint * (keeps_on if made + 1 < len(path) else 1 - keeps_on)
    return joint


def graded_by_hand(part, paths):
    """On grids of its own: finer in the level, and by the midpoint rule in the extra difficulty."""
    levels = np.linspace(-3.55, 3.55, 142, endpoint=False) + 0.025
    z = np.arange(-25, 25, 0.01) + 0.005
    joint = np.tile(norm.pdf(levels) / norm.pdf(levels).sum(), (len(SETS), 1))
    by_start = {path[0]: path for path in paths}
    for index, (start, name) in enumerate(zip(STARTS, MODEL.ids, strict=True)):
        item = CONTENT.mixture.items[name]
        margin = part.mean + part.deviation * levels - item.difficulty
        mass = 0.01 * norm.pdf(z, margin[:, None], np.hypot(part.unevenness, item.uncertainty))
        if path := by_start.get(start):
            solves = (1 - part.lapse) * (item.guess + (1 - item.guess) * expit(part.slope * z))
            share = ends(start, len(path) - 1)(part.first_move_share)
            mass *= solves if path[-1] == SPACE.goal else (1 - solves) * share
        joint *= np.where(SETS[:, [index]], mass[:, z > 0].sum(axis=1), mass[:, z < 0].sum(axis=1))
    return joint.sum(axis=1)


@pytest.mark.parametrize(("planning", "seed"), [("pre", 0), ("pre", 1), ("mixed", 2)])
def test_the_towers_mixture_is_the_sum_over_every_part_and_set_of_problems(planning, seed):
    paths = list(attempts(np.random.default_rng(seed)))
    belief = MODEL.policy("default", TowerOptions(planning=planning)).start()
    for path in paths:
        for current, after in zip(path, [*path[1:], None], strict=True):
            if current != SPACE.goal:
                belief = belief.updated(MODEL.trial(path[0], current, after))

    parts = [*CONTENT.mixture.sharp, *CONTENT.mixture.graded]
    joint = [sharp_by_hand(part, planning, paths) for part in CONTENT.mixture.sharp]
    sharp_evidence = [np.log(each.sum()) for each in joint]
    joint += [graded_by_hand(part, paths) for part in CONTENT.mixture.graded]
    joint = np.array(joint) * [[part.share / sum(it.share for it in parts)] for part in parts]
    posterior = joint.sum(axis=0) / joint.sum()

    assert [each.log_evidence for each in belief.sharp] == pytest.approx(sharp_evidence, abs=1e-9)
    assert belief.log_evidence == pytest.approx(np.log(joint.sum()), abs=2e-4)
    assert belief.weights == pytest.approx(joint.sum(axis=1) / joint.sum(), abs=2e-4)
    assert belief.mastery == pytest.approx(posterior @ SETS, abs=2e-4)
    sizes = np.bincount(SETS.sum(axis=1), posterior)
    assert belief.size_distribution() == pytest.approx(sizes, abs=2e-4)
    for at in posterior.argsort()[-20:]:
        assert belief.probability_of(SETS[at]) == pytest.approx(posterior[at], abs=2e-4)


@pytest.mark.parametrize(("scatter", "slope"), [(0.3, 0.5), (1.0, 1.0), (2.0, 2.0)])
def test_a_graded_items_rates_are_the_integrals_that_define_them(scatter, slope):
    model = graded_model(*np.array([[1.0], [0.2], [scatter]]), 0, 2, slope, 0.05, 0.8)
    for at in range(0, len(model.levels), 5):
        density = norm(model.levels[at] - 1, scatter)
        for mastered, side in enumerate([(-30, 0), (0, 30)]):
            fails, _ = quad(
                lambda z, pdf=density.pdf: pdf(z) * (1 - 0.95 * (0.2 + 0.8 * expit(slope * z))),
                *side,
                points=[np.clip(density.mean(), *side)],
            )
            share = model.mastery[0, at] if mastered else 1 - model.mastery[0, at]
            assert share * model.failure[0, mastered, at] == pytest.approx(fails, abs=1e-5)


def chain(items):
    prior = DenseLikelihood(StateList(np.tri(items + 1, items, -1)))

    def answer(trial):
        return Evidence((trial.item,), *((0.95, 0.25) if trial.success else (0.05, 0.75)))

    sharp = [Sharp("structured", 1, answer), Sharp("careless", 1, answer, lapse=0.2)]
    difficulty, ones = np.linspace(-3, 3, items), np.ones(items)
    return Mixture.start(
        prior, sharp, [(2, graded_model(difficulty, ones / 4, ones, 0, 2, 1, 0.02, 1))]
    )


def test_the_predicted_chance_of_an_answer_is_the_evidence_that_it_would_add():
    belief = chain(6).updated(Trial(1, True)).updated(Trial(4, False))
    for item in (0, 2, 3, 5):
        added = belief.updated(Trial(item, True)).log_evidence - belief.log_evidence
        assert belief.success_chances()[item] == pytest.approx(np.exp(added))


def test_a_long_test_that_contradicts_every_part_stays_finite():
    belief = chain(1500)
    for item in range(1500):
        belief = belief.updated(Trial(item, item >= 750))
    assert np.isfinite(belief.mastery).all()
    assert belief.size_distribution().sum() == pytest.approx(1)
