import pytest

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.sessions.session import Session
from tests.engine.instruments.tasks.sitting import TASKS, Sitting


@pytest.mark.parametrize("name", TASKS)
def test_trials_sent_one_by_one_score_as_whole_blocks_do(name):
    whole, single = Sitting(name, "adaptive"), Sitting(name, "adaptive")
    whole.every_block()
    while single.item.kind == "block":
        block = single.item.block
        outcome = single.respond(single.right_responses()[:1])
        is_last = block.answered + 1 == len(block.trials)
        assert outcome.verdict == ("recorded" if is_last else "in_progress")
    assert single.result == whole.result
    assert whole.result.valid


@pytest.mark.parametrize("name", TASKS)
def test_a_session_rebuilt_at_any_point_of_an_eventful_log_is_the_same(name):
    sitting = Sitting(name, "top-up", tutorial=True)
    sitting.send(proceed=True)
    sitting.send(device={"frame_ms": 6.94})
    while sitting.item.phase == "practice":
        sitting.respond(sitting.right_responses())
    sitting.respond(sitting.right_responses()[:1])
    sitting.send(event="interruption")
    sitting.send(device={"frame_ms": 16.67})
    sitting.send(skip="disturbed")
    sitting.simulate()
    assert Session(sitting.form, sitting.setup, sitting.log).result() == sitting.session.result()
    rebuilt = Session(sitting.form, sitting.setup)
    for entry in sitting.log:
        assert rebuilt.present() == entry.shown
        rebuilt.apply(entry)


@pytest.mark.parametrize("event", ["interruption", "pause"])
def test_a_break_voids_the_block_keeps_its_answers_and_gives_a_fresh_one(event):
    sitting = Sitting("cpt", "adaptive")
    sitting.respond(sitting.right_responses())
    before, broken, level = sitting.result, sitting.item, sitting.key.level
    sitting.respond([0, 1, None])
    assert sitting.result.estimate != before.estimate
    sitting.send(event=event)
    fresh, result = sitting.item, sitting.result
    assert (fresh.block.answered, fresh.block.announce, sitting.key.level) == (0, True, level)
    assert fresh.id != broken.id
    assert fresh.block.trials != broken.block.trials
    assert result.estimate == before.estimate
    kept = [(record.verdict, record.response) for record in result.records[8:]]
    assert kept == [("void", 0), ("void", 1), ("void", None)]
    sitting.send(event="resume")
    assert sitting.item == fresh
    sitting.every_block()
    assert sitting.session.result().counts.correct == 128
    assert sitting.flags["void_blocks"] == "caution"


def test_a_reload_cannot_show_the_same_letters_again():
    sitting = Sitting("sternberg")
    seen = sitting.item.block.trials
    sitting.send(event="interruption")
    assert sitting.item.block.trials != seen
    assert "interrupted" in sitting.flags


def test_a_stop_keeps_and_scores_the_open_block():
    sitting = Sitting("nback")
    sitting.respond(sitting.right_responses()[:10])
    sitting.send(stop="fatigue")
    assert sitting.result.scored_trials == sitting.session.result().counts.correct == 10
    assert sitting.flags["few_trials"] == "invalid"


@pytest.mark.parametrize(("reason", "scored"), [("unable", 6), ("disturbed", 0)])
def test_a_skipped_block_is_scored_only_if_the_person_was_unable(reason, scored):
    sitting = Sitting("flanker")
    sitting.respond(sitting.right_responses()[:2])
    sitting.send(skip=reason)
    assert sitting.result.scored_trials == scored
    assert sitting.session.result().counts.unanswered == 4
    assert len(sitting.every_block()) == 19


@pytest.mark.parametrize("rate", [30, 60, 120, 144])
def test_cpt_asks_only_for_whole_frames_of_the_screen(rate):
    sitting = Sitting("cpt", "top-up")
    sitting.send(device={"frame_ms": 1000 / rate})
    sitting.simulate("impaired")
    frames = [level * rate / 1000 for level in sitting.levels()]
    assert all(abs(count - round(count)) < 0.1 for count in frames)
    assert min(sitting.levels()) >= 48
    assert ("slow_screen" in sitting.flags) == (rate == 30)
    assert not any(each.extrapolated for each in sitting.result.levels if each.level <= 200)


def test_cpt_is_scored_on_the_observed_time():
    estimates = []
    for observed in (50, 300):
        sitting = Sitting("cpt")
        sitting.respond(sitting.right_responses(), stimulus_ms=observed)
        assert {record.scored_level for record in sitting.result.records} == {observed}
        estimates.append(sitting.result.estimate)
    assert estimates[0] > estimates[1] + 0.1
    sitting.respond(sitting.right_responses(), stimulus_ms=900)
    assert sitting.result.estimate == estimates[1]
    assert "mistimed" in sitting.flags


def test_in_cpt_the_wrong_place_is_a_miss_and_any_press_on_four_circles_a_false_alarm():
    sitting = Sitting("cpt")
    places = [trial.symbols.index("circle") for trial in sitting.item.block.trials]
    sitting.respond([(place + 1) % 4 for place in places])
    [level] = sitting.result.levels
    assert (level.accuracy, level.hit_rate, level.false_alarm_rate) == (0, 0, 1)
    assert (level.d_prime, level.criterion) == pytest.approx((-2 * 1.28155, 0), abs=1e-4)


def test_a_response_after_the_time_limit_is_kept_but_counts_as_none():
    sitting = Sitting("plt")
    sitting.respond([0], ms=3500)
    [record] = sitting.result.records
    assert (record.response, record.responded, record.verdict) == (0, False, "unanswered")


def test_plt_scores_staying_after_a_win_and_shifting_after_a_loss():
    sitting = Sitting("plt")
    trials, responses = sitting.item.block.trials, [0, 1, 1, 0, 0, None, 1] + [0, 1, 1] * 4 + [0]
    sitting.respond(responses)
    expected = [None]
    for at in range(1, 20):
        before, now = responses[at - 1 : at + 1]
        if before is None or now is None:
            expected.append(None if before is None else False)
        else:
            stayed = trials[at - 1].symbols[before] == trials[at].symbols[now]
            expected.append(stayed == (before == trials[at - 1].rewarded))
    assert [record.score for record in sitting.result.records] == expected


@pytest.mark.parametrize(("scoring", "first"), [("default", None), ("paper", True)])
def test_in_pointing_a_repeat_is_wrong_and_only_the_paper_scores_the_first_pick(scoring, first):
    sitting = Sitting("sopt", scoring=scoring)
    trials = sitting.item.block.trials
    a, b, *_ = trials[0].symbols
    sitting.respond([trials[at].symbols.index(shape) for at, shape in enumerate([a, b, a])])
    assert [record.score for record in sitting.result.records] == [first, True, False]


def test_practice_has_feedback_at_each_level_and_is_never_scored():
    sitting, backs = Sitting("nback", tutorial=True), []
    sitting.send(proceed=True)
    while sitting.item.kind == "block":
        block = sitting.item.block
        assert block.displays[-1].name == "feedback"
        assert [trial.rewarded for trial in block.trials] == sitting.right_responses()
        backs.append(block.back)
        sitting.respond([None] * len(block.trials))
    assert (backs, sitting.item.kind) == ([1, 2, 3, 4], "practice_review")
    assert sitting.result.records == []


@pytest.mark.parametrize(("name", "usual", "harder"), [("sternberg", 12, 16), ("nback", 4, 5)])
def test_harder_levels_come_only_when_asked_for_and_are_marked(name, usual, harder):
    plain, extended = Sitting(name, "adaptive"), Sitting(name, "adaptive", harder_levels=True)
    plain.every_block()
    extended.every_block()
    assert (max(plain.levels()), max(extended.levels())) == (usual, harder)
    assert all(each.extrapolated == (each.level > usual) for each in extended.result.records)
    assert extended.result.standard_error < plain.result.standard_error
    assert ("extrapolated" in plain.flags, "extrapolated" in extended.flags) == (False, True)


def test_a_top_up_is_the_fixed_form_and_then_stops_at_its_target():
    fixed = Sitting("cpt", seed=3).simulate().result
    target = fixed.standard_error * 0.9
    topped = Sitting("cpt", "top-up", 3, target_standard_error=target).simulate().result
    assert topped.records[:128] == fixed.records
    assert topped.standard_error <= target < topped.records[-9].standard_error
    unreachable = Sitting("sopt", "top-up", target_standard_error=0.01).simulate()
    assert (len(unreachable.result.records), unreachable.flags["target_missed"]) == (120, "note")


@pytest.mark.parametrize(("answer", "rating"), [({"choice": 6}, 7), ({"proceed": True}, None)])
def test_the_rating_comes_last_and_may_be_declined(answer, rating):
    sitting = Sitting("nback")
    sitting.every_block()
    with pytest.raises(Refused, match="from 0 to 6"):
        sitting.send(choice=7)
    sitting.send(**answer)
    assert (sitting.item, sitting.result.pleasantness) == (None, rating)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ({"trials": [{"response": 0}] * 6}, "5 trials left"),
        (
            {"trials": [{"response": 0}, {"response": 2}]},
            r"trials\.1\.response must be from 0 to 1",
        ),
        ({"trials": [{"response": None, "response_ms": 5}]}, "no response"),
        ({"device": {"frame_ms": 16}}, "check_device"),
        ({"choice": 0}, "takes `trials`"),
    ],
)
def test_a_bad_step_is_refused_and_changes_nothing(action, message):
    sitting = Sitting("flanker")
    sitting.respond([0])
    before = sitting.item, sitting.result
    with pytest.raises(Refused, match=message):
        sitting.send(**action)
    assert (sitting.item, sitting.result) == before


@pytest.mark.parametrize(
    ("name", "policy", "options"),
    [
        ("cpt", "adaptive", {"harder_levels": True}),
        ("nback", "fixed", {"harder_levels": True}),
        ("cpt", "fixed", {"target_standard_error": 0.3}),
        ("cpt", "fixed", {"scoring": "paper"}),
        ("cpt", "always-hardest", {}),
    ],
)
def test_a_choice_that_cannot_be_honoured_is_refused(name, policy, options):
    with pytest.raises(Refused, match=next(iter(options), policy)):
        Sitting(name, policy, **options)
