import pytest

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.service import LoggedStep
from halfsplit_engine.instruments.matrices.skills import skills_of
from halfsplit_engine.instruments.matrices.templates import FORMS, TEMPLATES
from halfsplit_engine.sessions.session import Session
from tests.engine.instruments.matrices.sitting import Sitting, compiled


def practise(sitting, *answers):
    assert sitting.shown.item.kind == "instructions"
    sitting.send(proceed=True)
    seen = []
    for right in answers:
        assert sitting.shown.item.phase == "practice"
        seen.append(sitting.shown.item)
        key = sitting.shown.secret["key"]
        outcome = sitting.answer(right)
        assert (outcome.verdict, outcome.matrices.key) == ("correct" if right else "incorrect", key)
    return seen


def test_errors_on_the_small_matrices_do_not_repeat_the_practice_or_count():
    sitting = Sitting(tutorial=True)
    practise(sitting, True, True, False, False)
    assert sitting.shown.item.phase == "test"
    assert sitting.session.result().counts.incorrect == 0
    assert "practice_repeated" not in sitting.flags


@pytest.mark.parametrize("answers", [(False, True, True, True), (True, False, True, True)])
def test_an_error_on_a_single_figure_repeats_tutorial_and_practice_once(answers):
    sitting = Sitting(tutorial=True)
    first, second = practise(sitting, *answers), practise(sitting, *answers)
    assert [item.id for item in first] == [item.id for item in second]
    assert all(one != other for one, other in zip(first, second, strict=True))
    assert sitting.shown.item.phase == "test"
    assert "practice_repeated" in sitting.flags


@pytest.mark.parametrize("learns", [True, False])
def test_the_examiner_is_asked_only_if_the_second_practice_fails_too(learns):
    sitting = Sitting(tutorial=True)
    practise(sitting, *[False] * 4)
    practise(sitting, *[learns] * 4)
    assert sitting.shown.item.kind == ("matrices" if learns else "practice_review")
    assert ("practice_failed" in sitting.flags) != learns


@pytest.mark.parametrize(
    ("reason", "next_kind"), [("unable", "instructions"), ("disturbed", "matrices")]
)
def test_a_skipped_single_figure_is_an_error_unless_it_was_a_disturbance(reason, next_kind):
    sitting = Sitting(tutorial=True)
    sitting.send(proceed=True)
    sitting.send(skip=reason)
    for _ in range(3):
        sitting.answer(True)
    assert sitting.shown.item.kind == next_kind


def test_the_device_gets_only_drawings_and_never_learns_whether_a_test_answer_was_right():
    sitting = Sitting()
    sent = sitting.shown.item.model_dump(mode="json")
    assert sent.keys() == {"id", "kind", "phase", "matrices"}
    assert sent["matrices"].keys() <= {"layout", "cells", "gap", "options"}
    outcomes = [sitting.answer(right).model_dump(mode="json") for right in (True, False)]
    assert outcomes == [{"verdict": "recorded"}] * 2


def test_an_option_that_is_not_there_is_refused_and_changes_nothing():
    sitting = Sitting(policy="fixed")
    before = sitting.session.result()
    with pytest.raises(Refused, match="options 0 to 4"):
        sitting.send(choice=5)
    with pytest.raises(Refused, match="takes `choice`"):
        sitting.send(proceed=True)
    assert sitting.session.result() == before


def test_a_retest_shows_new_pictures_and_a_reload_the_same():
    sitting, retest = Sitting(policy="fixed"), Sitting(policy="fixed", seed=8)
    before = sitting.shown
    assert before.item.id == retest.shown.item.id
    assert before.item != retest.shown.item
    sitting.send(event="interruption")
    assert sitting.shown == before


def test_a_session_rebuilt_from_its_stored_log_stands_where_it_stood():
    sitting = Sitting(tutorial=True)
    practise(sitting, False, True, True, True)
    practise(sitting, True, True, True, True)
    for action in ({"choice": 1}, {"event": "pause"}, {"event": "resume"}, {"skip": "unable"}):
        sitting.send(**action)
        stored = [LoggedStep.model_validate_json(each.model_dump_json()) for each in sitting.log]
        rebuilt = Session(compiled("4-11"), sitting.setup, stored)
        assert (rebuilt.present(), rebuilt.result()) == (sitting.shown, sitting.session.result())


def test_the_result_keeps_errors_times_and_each_item_as_shown():
    sitting = Sitting("12+", "fixed")
    errors = sitting.shown.secret["errors"]
    sitting.send(3000, choice=errors.index("wrong_principle"))
    sitting.send(1000, event="pause")
    sitting.answer(True, 5000)
    sitting.send(7000, skip="unable")
    sitting.send(2000, skip="disturbed")
    sitting.send(500, stop="fatigue")
    outcome = sitting.session.result()
    result, records = outcome.result, outcome.result["records"]

    assert outcome.counts.model_dump() == {"correct": 1, "incorrect": 1, "unanswered": 3}
    assert [each["error"] for each in records] == ["wrong_principle", None, None, None, None]
    assert [each["interrupted"] for each in records] == [False, True, False, False, False]
    assert (result["total_ms"], result["mean_ms"]) == (17500, 4000)
    assert result["errors"] == {
        name: {"chosen": name == "wrong_principle", "by_chance": errors.count(name) / 4}
        for name in ("difference", "repetition", "wrong_principle", "incomplete_correlate")
    }
    assert result["shown"] == {
        each.shown.item.id: each.shown.item.matrices.model_dump(mode="json") for each in sitting.log
    }
    unable, disturbed, stopped = (e["mastery_after"] - e["mastery_before"] for e in records[2:])
    assert unable < 0 == disturbed == stopped


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("policy", ["default", "paper", "fixed"])
def test_someone_who_lacks_rotation_and_logic_is_told_so(form, policy):
    def solves(name):
        return not {"rotation", "or"} & set(skills_of(TEMPLATES[name]))

    result = Sitting(form, policy).finish(solves).result
    assert result["mastered"] == list(filter(solves, FORMS[form]))
    # The paper's rule stops while addition is still in doubt on the harder form.
    named = ["rotation"] if (policy, form) == ("paper", "12+") else ["rotation", "or"]
    assert result["skills_ready_to_learn"] == named
    assert (result["skill_mastery"]["or"] <= 0.2) == ("or" in named)
    lacking = result["skill_mastery"].keys() - result["skills_mastered"]
    assert lacking - {"and", "xor"} == {"rotation", "or"}
    asked = [record["id"] for record in result["records"]]
    assert len(asked) == len(set(asked))
    assert policy != "fixed" or asked == FORMS[form]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("right", "flag"), [(True, "ceiling"), (False, "floor")])
def test_all_right_and_all_wrong_end_at_the_limits_of_the_form(form, right, flag):
    sitting = Sitting(form)
    assert sitting.finish(lambda _: right).result["mastered"] == (FORMS[form] if right else [])
    assert sitting.flags == {flag, "no_tutorial"}
    assert len(sitting.log) >= 10


@pytest.mark.parametrize("form", FORMS)
def test_a_lapse_on_the_first_four_items_does_not_end_in_the_lowest_result(form):
    sitting = Sitting(form)
    for _ in range(4):
        sitting.answer(False)
    assert len(sitting.finish(lambda _: True).result["mastered"]) > len(FORMS[form]) / 4


@pytest.mark.parametrize("right", [True, False])
def test_a_child_starts_with_an_even_pattern_and_then_a_small_matrix_with_one_rule(right):
    sitting, opening = Sitting("4-11"), []
    for _ in range(2):
        opening.append(sitting.shown.item.id)
        sitting.answer(right)
    items = {item.id: item for item in compiled("4-11").model.content.items}
    assert [(items[name].layout, items[name].skills[-1]) for name in opening] == [
        ("single", "completion"),
        ("2x2", "analogy"),
    ]


def test_hasty_answers_in_one_place_are_flagged():
    sitting = Sitting(policy="fixed")
    for _ in range(6):
        sitting.send(600, choice=2)
    assert {"rushed", "same_place"} <= sitting.flags


def test_only_the_papers_policy_takes_a_stopping_probability():
    strict = Sitting(policy="paper", stop_probability=0.8).finish(lambda _: True).result
    assert strict["state_probability"] > strict["stop_probability"] == 0.8
    with pytest.raises(Refused, match="only `paper`"):
        Sitting(stop_probability=0.9)
