import numpy as np
import pytest

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.instruments.registry import compile_definition
from halfsplit_engine.sessions.session import Session
from tests.engine.instruments.quiz.sitting import Sitting, compiled, single


def strands(count=3, length=6):
    """Each question needs the one before it in its strand."""
    return [
        single(n, code=f"C{n}", topic=f"Strand {n // length}")
        | ({"prerequisites": [f"c{n - 1}"]} if n % length else {})
        for n in range(count * length)
    ]


def knowing(numbers):
    return lambda item: int(item.text.split()[1]) in numbers


def sit(questions, **settings):
    return Sitting(compiled(questions, policy="knowledge", **settings), "knowledge")


def test_a_pupils_state_is_found_without_asking_everything():
    sitting, known = sit(strands()), {0, 1, 2, 3, 4, 5, 6, 7}
    summary = sitting.finish(knowing(known)).quiz.summary
    result = sitting.session.result().result
    assert set(result["mastered"]) == {f"q{n}" for n in known}
    assert result["ready_to_learn"] == ["q8", "q12"]
    assert len(result["mastery"]) == 18 > len(result["records"])
    assert result["expected_wrong"] < 0.15 * 18
    score = sitting.session.result().score
    assert (summary.knowledge.mastered, summary.knowledge.total) == (round(score.value), 18)
    assert (summary.knowledge.low, summary.knowledge.high) == score.interval
    assert score.value == pytest.approx(8, abs=1)
    assert summary.topics_to_study == ["Strand 1", "Strand 2"]
    assert "Question" not in summary.model_dump_json()
    assert Session(sitting.form, sitting.setup, sitting.log).result() == sitting.session.result()


def test_mastery_is_bayes_rule_with_a_guess_of_one_in_the_number_of_options():
    rules = {"knowledge": {"mixture": {"sharp": [{"kind": "structured", "share": 1}]}}}
    settings = {"policy": "knowledge", "min_length": 6}
    content = QuizContent(questions=strands(2, 3), settings=settings, rules=rules)
    sitting = Sitting(compile_definition(content.definition("v1")), "knowledge")
    sitting.finish(knowing({0, 2, 3}))
    model = sitting.form.bank.knowledge
    listed, weights = model.diagram.list_states(model.prior.edge_weights)
    right = np.where(listed.matrix(), 0.9, 0.25)
    weights *= np.where([1, 0, 1, 1, 0, 0], right, 1 - right).prod(axis=1)
    expected = weights @ listed.matrix() / weights.sum()
    assert list(sitting.result.mastery.values()) == pytest.approx(expected)


def test_a_skill_map_with_30_skills_tells_which_skills_come_next():
    questions = [single(n, skills=[f"Skill {n // 3}"]) for n in range(90)]
    questions.append(single(90, skills=["skill 0", "skill 29"]))
    sitting = sit(questions, min_length=91, max_length=91)
    assert sitting.form.bank.knowledge.diagram.state_count == 2**30
    standing = sitting.finish(knowing(range(84))).quiz.summary.knowledge
    assert standing.skills_to_learn == ["Skill 28", "Skill 29"]
    assert (standing.mastered, standing.ready) == (84, 7)


def test_a_question_with_a_prerequisite_and_the_same_skill_comes_after_it():
    questions = [single(0, code="a", skills=["x"]), single(1, skills=["x"], prerequisites=["a"])]
    states = sit(questions).form.bank.knowledge.diagram.matrix()
    assert sorted(states.tolist()) == [[0, 0], [1, 0], [1, 1]]


def test_prerequisites_hold_through_a_topic_that_is_never_asked():
    questions = strands(1, 3)
    questions[1]["topic"] = "Left out"
    diagram = sit(questions, topic_shares={"Left out": 0}).form.bank.knowledge.diagram
    assert sorted(diagram.matrix().tolist()) == [[0, 0], [1, 0], [1, 1]]


def test_100_questions_with_over_a_trillion_states_run_on_the_diagram():
    sitting = sit(strands(20, 5), max_length=100)
    assert sitting.form.bank.knowledge.diagram.state_count == 6**20 > 10**12
    known = {n for n in range(100) if n % 5 < n // 5 % 6}
    sitting.finish(knowing(known))
    result = sitting.result
    assert len(set(result.mastered) ^ {f"q{n}" for n in known}) <= result.expected_wrong < 10
    assert result.answered < 100


def test_a_quiz_cut_short_by_its_length_is_flagged_imprecise():
    sitting = sit(strands(20, 5), max_length=6)
    sitting.finish()
    assert (sitting.result.ending, sitting.result.answered) == ("length", 6)
    assert "imprecise" in sitting.flags


@pytest.mark.parametrize(("known", "passed"), [(range(18), True), ((), False)])
def test_the_pass_mark_is_held_against_the_expected_score(known, passed):
    sitting = sit(strands(), pass_mark=0.6)
    sitting.finish(knowing(known))
    assert (sitting.result.passed, sitting.result.pass_is_clear) == (passed, True)


def test_one_lucky_answer_is_no_pass_and_no_answer_is_no_result():
    sitting = sit(strands(), pass_mark=0.3)
    assert sitting.result.knowledge is None
    assert "no_evidence" in sitting.flags
    sitting.answer()
    assert sitting.result.passed is None


def test_a_bank_without_prerequisites_or_skills_is_refused():
    with pytest.raises(Refused, match="needs questions with prerequisites or skills"):
        sit([single(0), single(1)])
