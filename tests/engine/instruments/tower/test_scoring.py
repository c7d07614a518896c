from functools import cache

import numpy as np
import pytest

from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.instruments.tower import board
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take
from tests.engine.instruments.tower.playing import FORMS, TOWER, Player

MODEL = FORMS["4-8"].model
SPACE = MODEL.space


@cache
def states_by_definition():
    """Grown problem by problem: a state's problems each have an optimal successor in it."""
    states = [{board.GOAL}]
    for problem in MODEL.starts:
        onward = set(SPACE.optimal_moves(problem))
        states += [state | {problem} for state in states if state & onward]
    return np.array([[problem in state for problem in MODEL.starts] for state in states])


def posterior_by_hand(records, planning):
    states = states_by_definition()
    likelihood = np.ones(len(states))
    for record in records:
        start = current = board.parse_position(record["id"])
        moves = record["moves_allowed"]
        for move in record["moves"]:
            holds_start, holds_current = (
                states[:, MODEL.starts.index(p)] for p in (start, current)
            )
            master = {
                "pre": holds_start,
                "interim": holds_current,
                "mixed": holds_start & holds_current,
            }[planning]
            first_stays = 0.95 if moves == 1 else 0.96
            stays = first_stays if current == start else (0.95 / 0.96) ** (1 / (moves - 1))
            on_path = np.where(
                master, stays, len(SPACE.optimal_moves(current)) / len(SPACE.moves[current])
            )
            if tuple(move["position"]) not in SPACE.optimal_moves(current):
                likelihood *= 1 - on_path
                break
            likelihood *= on_path
            current = tuple(move["position"])
    return likelihood / likelihood.sum()


@pytest.mark.parametrize("planning", ["pre", "interim", "mixed"])
def test_every_move_updates_the_likelihood_as_the_planning_assumption_says(planning):
    rng, states = np.random.default_rng(3), states_by_definition()
    player = Player(policy="paper", planning=planning, stop_probability=0.9)
    while player.item:
        player.make_move(optimal=rng.random() < 0.85)
        result = player.result
        expected = posterior_by_hand(result["records"], planning)
        assert list(result["mastery"].values()) == pytest.approx(expected @ states, abs=1e-8)
        assert result["state_probability"] == pytest.approx(expected.max(), abs=1e-8)
    assert {record["verdict"] for record in result["records"]} == {"correct", "incorrect"}


def test_dense_and_diagram_agree_at_765350_states():
    model, rng = FORMS["14+"].model, np.random.default_rng(0)
    setups = [Setup(seed=1, policy="default", tutorial=False, options={"planning": planning})
              for planning in ("pre", "mixed")]  # fmt: skip
    on_diagram, dense = (FORMS["14+"].begin(setup).stages[0].assessment for setup in setups)
    for start in model.starts[::3]:
        after = model.space.moves[start][rng.integers(2)]
        for assessment in (on_diagram, dense):
            assessment.observe(model.trial(start, start, after))
    assert dense.belief.sharp[0].probabilities.size == 765_350
    assert on_diagram.belief.mastery == pytest.approx(dense.belief.mastery, abs=1e-9)


@pytest.mark.parametrize("policy", TOWER.policies)
def test_solving_everything_masters_everything_and_failing_everything_nothing(policy):
    best = Player("14+", policy).finish_test(solve=True)
    worst = Player("14+", policy).finish_test(solve=False)
    assert (len(best.result["mastered"]), best.result["ready_to_learn"]) == (35, [])
    assert (worst.result["mastered"], worst.result["ready_to_learn"]) == ([], ["BG|Y|", "BG||Y"])
    assert "ceiling" in [flag.code for flag in best.flags]
    assert "floor" in [flag.code for flag in worst.flags]


def test_the_paper_policy_says_when_its_criterion_was_not_reached():
    player = Player(policy="paper", stop_probability=0.9999)
    result = player.finish_test(solve=True).result
    assert (len(result["records"]), result["stop_reason"]) == (20, "pool_exhausted")
    assert player.flags["criterion_not_reached"].values == {"probability": 0.9999}


def test_failing_easy_problems_while_solving_hard_ones_is_flagged():
    player = Player()
    while player.item:
        player.finish_problem(solve=player.item.tower.moves_allowed > 2)
    assert player.flags["inconsistent"].values == {"count": 5}


def test_a_skip_for_inability_is_scored_like_a_failure_but_counted_as_unanswered():
    skipping, failing = Player(policy="default"), Player(policy="default")
    assert skipping.send(skip="unable").verdict == "unanswered"
    failing.finish_problem(solve=False)
    assert skipping.result["mastery"] == failing.result["mastery"]
    assert dict(skipping.session.result().counts) == {"correct": 0, "incorrect": 0, "unanswered": 1}


def test_a_skip_for_a_disturbance_drops_the_moves_already_made():
    player = Player(policy="default")
    before, first = player.result["mastery"], player.item.id
    player.make_move(optimal=False)
    assert player.result["mastery"] != before
    player.send(skip="disturbed")
    assert player.result["mastery"] == before
    assert player.item.id != first
    assert player.flags["no_evidence"].severity == "invalid"


def test_doubt_about_skipped_problems_does_not_drag_the_test_through_certain_ones():
    player = Player("14+", "default")
    while player.item:
        if player.item.tower.moves_allowed == 8:
            player.send(skip="disturbed")
        else:
            player.finish_problem(solve=True)
    assert len(player.result["records"]) < 20


def test_simulated_masters_fail_one_problem_in_twenty():
    rng, counts = np.random.default_rng(2), []
    for _ in range(60):
        session = Session(FORMS["4-8"], Setup(seed=1, policy="fixed", tutorial=False))
        taker = FORMS["4-8"].simulate_taker("typical", rng)
        taker.mastered[:] = True
        take(session, taker)
        counts.append(session.result().counts.incorrect / 20)
    assert np.mean(counts) == pytest.approx(0.05, abs=0.015)
