import pytest

from halfsplit_engine.contract.errors import Refused
from tests.engine.instruments.tower.playing import Player


def test_the_right_move_solves_the_first_problem():
    player = Player()
    assert (player.item.id, player.item.tower.goal) == ("BG|Y|", ["BGY", "", ""])
    assert player.move(1, 0).verdict == "correct"
    assert player.item.id == "BG||Y"


def test_a_problem_ends_when_its_moves_are_used_up_and_is_not_given_again():
    player = Player()
    outcome = player.move(1, 2)
    assert (outcome.verdict, outcome.tower.ending) == ("incorrect", "out_of_moves")
    assert player.item.id != "BG|Y|"


def test_broken_rules_are_counted_by_type_and_change_neither_board_nor_estimate():
    player = Player()
    player.solve(1)
    before = player.result["mastery"]
    assert player.move(0, 2).tower.violation == "peg_full"
    assert player.move(0, None, height=0).tower.violation == "bead_covered"
    assert player.move(0, 1, height=0).tower.violation == "bead_covered"
    assert player.move(1, 0).tower.violation == "no_bead"
    assert (player.item.tower.current, player.item.tower.moves_made) == (["BG", "", "Y"], 0)
    assert player.result["mastery"] == before
    assert player.move(2, 0).verdict == "correct"
    record = player.result["records"][1]
    assert record["violations"] == {"peg_full": 1, "bead_covered": 2, "no_bead": 1}
    assert [move["bead"] for move in record["moves"]] == ["G", "B", "B", None, "Y"]


def test_ten_broken_rules_end_the_attempt_as_a_failure():
    player = Player()
    verdicts = [player.move(2, 0).verdict for _ in range(10)]
    assert verdicts == ["in_progress"] * 9 + ["incorrect"]
    record = player.result["records"][0]
    assert record["mastery_after"] < record["mastery_before"]
    assert player.flags["many_violations"].values == {"count": 10}


@pytest.mark.parametrize(
    "action",
    [
        {"move": {"from_peg": 1, "to_peg": 1}},
        {"move": {"from_peg": 1}},
        {"choice": 0},
        {"proceed": True},
    ],
)
def test_a_step_that_is_no_move_is_refused(action):
    with pytest.raises(Refused, match="move"):
        Player().send(**action)


def test_planning_runs_to_the_first_touch_and_execution_from_there():
    player = Player()
    player.move(1, 0, elapsed_ms=1500)
    player.move(0, 2, elapsed_ms=1900, first_touch_ms=1200)
    player.move(2, 0, elapsed_ms=4000, first_touch_ms=1200)
    times = [
        (record["planning_ms"], record["execution_ms"], record["total_ms"])
        for record in player.result["records"]
    ]
    assert times == [(1500, 0, 1500), (1200, 2800, 4000)]


def test_a_clock_that_runs_backwards_is_flagged_and_loses_no_answer():
    player = Player()
    player.move(2, 0, elapsed_ms=5000)
    assert player.move(1, 0, elapsed_ms=100).verdict == "correct"
    assert player.result["records"][0]["execution_ms"] == 0
    assert "times_inconsistent" in player.flags


def test_starting_long_problems_at_once_is_flagged():
    player = Player()
    for _ in range(8):
        player.finish_problem(solve=True, elapsed_ms=200)
    assert player.flags["rushed"].values == {"count": 3}
