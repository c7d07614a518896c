import pytest

from halfsplit_engine.contract.errors import Refused
from tests.engine.instruments.tower.playing import Player


def practise(solved):
    player = Player(tutorial=True)
    assert (player.item.kind, player.item.phase) == ("instructions", "instructions")
    player.send(proceed=True)
    for solve in solved:
        assert player.item.phase == "practice"
        player.finish_problem(solve)
    return player


def test_practice_does_not_count_and_three_errors_in_four_go_straight_on():
    player = practise([False, False, True, False])
    assert player.item.phase == "test"
    assert player.result == Player().result


def test_over_three_quarters_wrong_asks_the_examiner_and_is_flagged():
    player = practise([False] * 4)
    assert player.item.kind == "practice_review"
    player.send(proceed=True)
    assert player.item.phase == "test"
    assert player.flags["practice_failed"].values == {"wrong": 4, "total": 4}


def test_the_instructions_cannot_be_skipped_as_if_they_were_an_item():
    with pytest.raises(Refused, match="cannot be skipped"):
        Player(tutorial=True).send(skip="unable")


def test_a_pause_or_reload_keeps_the_item_and_its_place_and_is_flagged():
    player = Player(policy="default")
    player.make_move(optimal=True)
    item = player.item
    for event in ("pause", "resume", "interruption"):
        player.send(event=event)
        assert player.item == item
    assert player.result["records"][0]["interrupted"]
    assert {"paused", "interrupted"} <= player.flags.keys()


def test_a_stop_ends_the_session_with_a_partial_result():
    player = Player("14+", "default")
    player.finish_problem(solve=True)
    player.finish_problem(solve=False)
    player.send(stop="fatigue")
    result = player.session.result()
    assert player.item is None
    assert (result.complete, result.stopped_because) == (False, "fatigue")
    assert dict(result.counts) == {"correct": 1, "incorrect": 1, "unanswered": 1}
    assert "imprecise" in player.flags
