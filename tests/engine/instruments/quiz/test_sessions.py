from collections import Counter

import numpy as np
import pytest

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.instruments.quiz.stored_networks import store_network
from halfsplit_engine.irt.estimation import Scoring
from halfsplit_engine.irt.hybrid.network import Network
from halfsplit_engine.irt.items import Logistic
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take
from tests.engine.instruments.quiz.sitting import Sitting, compiled, single, tagged
from tests.engine.irt.banks import METHODS, MODELS

POLICIES = ("default", "stradaptive", "hybrid")


def _network():
    """It knows half of the bank, and one question that has since been deleted."""
    rng = np.random.default_rng(0)
    network = Network.untrained(rng.normal(size=28), 1.2, rng)
    network.weights["own"] += rng.normal(0, 0.1, network.weights["own"].shape)
    return store_network(network, [*(f"q{n}" for n in range(27)), "deleted"])


@pytest.mark.parametrize("policy", POLICIES)
def test_a_session_rebuilt_from_any_part_of_its_log_goes_on_the_same(policy):
    sitting = Sitting(compiled(network=_network(), time_limit_seconds=60, max_length=8), policy)
    sitting.answer(at=1000)
    sitting.send(at=2000, event="interruption")
    sitting.send(at=3000, check_time=True)
    sitting.send(at=4000, skip="disturbed")
    sitting.finish()
    for length, entry in enumerate(sitting.log):
        assert Session(sitting.form, sitting.setup, sitting.log[:length]).present() == entry.shown
    assert Session(sitting.form, sitting.setup, sitting.log).result() == sitting.session.result()
    assert len({record.id for record in sitting.result.records}) == 8


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("estimator", METHODS)
def test_every_model_and_estimator_takes_a_pupil_through_every_kind(model, estimator):
    parameters = {"difficulty": 0.5, "discrimination": 1.4, "guess": 0.2, "slip": 0.05}
    options = [{"text": str(n), "correct": n < 2} for n in range(4)]
    in_steps = parameters | {"thresholds": [0, 1]}
    questions = [
        single(0, parameters=parameters),
        single(1, kind="multiple", options=options, parameters=in_steps),
        single(2, kind="true_false", options=options[1:3]),
        single(3, kind="short_answer", options=[], accepted=[{"text": "Lviv"}]),
        single(4, kind="numerical", options=[], numbers=[{"value": 3.142}]),
    ]
    form = compiled(questions, model, estimator=estimator, selection="expected_variance")
    sitting, pupil = Sitting(form), form.simulate_taker("typical", np.random.default_rng(2))
    take(sitting.session, pupil)
    result = sitting.result
    assert [r.score for r in sorted(result.records, key=lambda r: r.id)] == pupil.scores.tolist()
    expected = Scoring(form.bank.items, estimator).of(range(5), pupil.scores)
    assert (result.estimate, result.ending) == (pytest.approx(expected.estimate), "pool_exhausted")


def test_a_model_takes_only_its_own_parameters():
    given = {"difficulty": 0, "discrimination": 2, "guess": 0.2, "slip": 0.1}
    banks = [compiled([single(0, parameters=given)], model).bank.items for model in MODELS[:4]]
    found = [(bank.discrimination[0], bank.guess[0], bank.slip[0]) for bank in banks]
    assert found == [(1, 0, 0), (2, 0, 0), (2, 0.2, 0), (2, 0.2, 0.1)]


def test_the_default_balances_topics_and_stops_on_precision():
    sitting = Sitting(compiled())
    summary = sitting.finish().quiz.summary
    result = sitting.result
    asked = [topic.asked for topic in result.topics]
    assert max(asked) - min(asked) <= 1
    assert result.ending == "precision"
    assert result.records[-2].standard_error > 0.45 >= result.standard_error
    bank = Logistic([record.difficulty for record in result.records])
    by_hand = Scoring(bank).of(range(len(bank)), [record.score for record in result.records])
    assert result.estimate == pytest.approx(by_hand.estimate)
    assert summary == result.summary()
    assert [each.estimate for each in summary.estimates] == [r.estimate for r in result.records]


def test_a_perfect_stradaptive_run_earns_18_points_and_says_why_each_question_came():
    sitting = Sitting(compiled(), "stradaptive")
    sitting.finish(lambda item: True)
    result = sitting.result
    assert (result.right, result.points, result.points_possible) == (9, 18, 18)
    assert (result.level, result.ending, result.topics_to_study) == ("high", "three_on_each", [])
    whys = [record.why for record in result.records[:5]]
    assert whys == ["start_default", "level_up", "level_same", "level_same", "level_gap"]


@pytest.mark.parametrize("policy", POLICIES[:2])
def test_an_untagged_bank_works_at_once(policy):
    sitting = Sitting(compiled([single(n) for n in range(30)]), policy)
    sitting.finish()
    result = sitting.result
    assert result.answered > 5
    assert (result.level, result.topics, result.calibrated) == ("medium", [], False)


@pytest.mark.parametrize("policy", POLICIES[:2])
@pytest.mark.parametrize(
    ("options", "level", "why"),
    [
        ({}, "medium", "start_default"),
        ({"earlier_estimate": -1.4}, "low", "start_earlier"),
        ({"start_level": "high", "earlier_estimate": -2}, "high", "start_chosen"),
        ({"start_level": "low", "start_topic": "Topic 2"}, "low", "start_chosen"),
    ],
)
def test_the_start_sets_the_first_question_but_not_the_score(policy, options, level, why):
    form = compiled()
    for seed in range(5):
        sitting = Sitting(form, policy, seed, **options)
        assert sitting.result.estimate == 0
        sitting.answer()
        [record] = sitting.result.records
        assert (record.level, record.why) == (level, why)
        assert record.topic == options.get("start_topic", record.topic)


@pytest.mark.parametrize(
    ("choices", "code"),
    [({"policy": "hybrid"}, "no_network"), ({"start_topic": "Nothing"}, "bad_option")],
)
def test_a_start_that_the_bank_cannot_give_is_refused(choices, code):
    with pytest.raises(Refused) as refusal:
        Sitting(compiled(), **choices)
    assert refusal.value.code == code


def test_an_item_holds_no_key_and_its_place_among_the_options_is_random():
    form = compiled()
    items = [Sitting(form, seed=seed).item for seed in range(120)]
    for hidden in "correct", "Because", "Well done", "level":
        assert hidden not in items[0].model_dump_json()
    places = Counter([option.text for option in item.options].index("right") for item in items)
    assert len(places) == 4
    assert min(places.values()) > 15
    kept = Sitting(compiled([single(1, shuffle=False)])).item
    assert [option.text for option in kept.options] == ["right", "wrong 0", "wrong 1", "wrong 2"]


def test_practice_gives_the_key_and_an_exam_gives_the_same_reply_to_any_answer():
    form = compiled()
    practice = Sitting(form)
    key = [option.text for option in practice.item.options].index("right")
    feedback = practice.answer(right=False).quiz.feedback
    assert feedback.correct_choices == [key]
    assert (feedback.general, feedback.on_answer) == ("Because", ["Not 0"])
    right, wrong = (Sitting(form, mode="exam").answer(right) for right in (True, False))
    assert right == wrong
    assert (right.verdict, right.quiz.feedback) == ("recorded", None)
    assert "Question" not in Sitting(form, mode="exam").finish().model_dump_json()


def test_a_reload_shows_the_same_question_with_the_time_that_is_left():
    sitting = Sitting(compiled(time_limit_seconds=60))
    first = sitting.item
    assert first.time_left_ms == 60_000
    sitting.send(at=20_000, event="pause")
    assert sitting.send(at=45_000, check_time=True).verdict == "in_progress"
    assert sitting.item == first.model_copy(update={"time_left_ms": 15_000})


@pytest.mark.parametrize(
    "step", [{"check_time": True}, {"event": "interruption"}, {"choice": 0}, {"skip": "unable"}]
)
def test_any_step_after_the_deadline_ends_the_quiz_unscored(step):
    sitting = Sitting(compiled(), time_limit_seconds=60, max_length=2)
    sitting.answer(at=10_000)
    sitting.send(at=600_000, elapsed_ms=10, **step)
    assert sitting.item is None
    assert dict(sitting.session.result().counts) == {"correct": 1, "incorrect": 0, "unanswered": 1}
    assert (sitting.result.answered, sitting.result.ending) == (1, "time")
    assert {"time_ran_out", "few_answers"} <= sitting.flags


def test_an_answer_in_flight_at_the_deadline_counts_and_is_the_last():
    sitting = Sitting(compiled(time_limit_seconds=60))
    outcome = sitting.answer(at=61_000)
    assert (outcome.verdict, outcome.quiz.summary.ending, sitting.item) == ("correct", "time", None)


def test_skips_and_a_stop_are_counted_and_only_inability_is_scored():
    sitting = Sitting(compiled())
    sitting.send(skip="disturbed")
    assert "no_evidence" in sitting.flags
    assert sitting.result.level is None
    sitting.send(skip="unable")
    sitting.send(dont_know=True)
    sitting.send(stop="fatigue")
    assert [record.score for record in sitting.result.records] == [None, 0, 0, None]
    assert dict(sitting.session.result().counts) == {"correct": 0, "incorrect": 1, "unanswered": 3}
    assert sitting.result.ending is None


@pytest.mark.parametrize("knows", [True, False])
def test_a_clear_pass_or_fail_ends_the_quiz_early(knows):
    sitting = Sitting(compiled(pass_mark=0.5))
    sitting.finish(lambda item: knows)
    result = sitting.result
    assert (result.passed, result.pass_is_clear, result.ending) == (knows, True, "decision")
    assert result.pass_ability == pytest.approx(0, abs=1e-5)


def test_a_pupil_who_answers_the_whole_bank_is_judged_on_their_own_score():
    sitting = Sitting(compiled(tagged(10), pass_mark=0.9))
    sitting.finish(lambda item: item.number != 9)
    result = sitting.result
    assert (result.expected_score, result.passed) == (pytest.approx(0.9), True)


def test_waiting_out_the_clock_after_a_lucky_start_is_no_pass():
    sitting = Sitting(compiled(pass_mark=0.5, time_limit_seconds=60))
    sitting.answer()
    sitting.send(at=60_000, check_time=True)
    assert sitting.result.passed is None


def test_the_weak_topic_is_the_one_to_study_and_one_without_a_share_is_never_asked():
    sitting = Sitting(compiled(topic_shares={"Topic 0": 0}))
    sitting.finish(lambda item: item.topic == "Topic 1")
    assert [topic.topic for topic in sitting.result.topics] == ["Topic 1", "Topic 2"]
    assert sitting.result.topics_to_study == ["Topic 2"]


def test_rapid_answers_are_flagged():
    sitting = Sitting(compiled())
    for _ in range(3):
        assert "rapid_answers" not in sitting.flags
        sitting.answer(elapsed_ms=300)
    assert "rapid_answers" in sitting.flags
