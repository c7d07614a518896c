import pytest

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from tests.engine.instruments.quiz.sitting import single
from tests.engine.instruments.training.trainee import Trainee, training_on

OPTIONS = [{"text": f"option {n}", "correct": n < 2} for n in range(5)]
OF_EACH_KIND = [
    single(0, skills=["adding"]),
    single(1, skills=["adding"], kind="multiple", options=OPTIONS),
    single(2, skills=["naming"], kind="short_answer", options=[], accepted=[{"text": "Kyiv"}]),
    single(3, skills=["adding", "dating"], kind="numerical", options=[], numbers=[{"value": 988}]),
]


def plan(questions=OF_EACH_KIND, policy="knowledge", **progress):
    content = QuizContent(questions=questions, settings={"policy": policy})
    return Trainee(training_on(content.definition("v1")), **progress)


def only(number):
    return plan(known=[f"q{n}" for n in range(4) if n != number])


def test_a_question_comes_once_a_session_and_opens_the_next_when_learned():
    chain = [single(n, code=f"C{n}", prerequisites=[f"C{n - 1}"] if n else None) for n in range(3)]
    trainee, sessions = plan(chain), []
    while trainee.shown:
        while trainee.shown:
            trainee.attempt()
        sessions.append([record.id for record in trainee.standing.records])
        trainee = trainee.next_session()
    assert sessions == [["q0"], ["q0", "q1"], ["q1", "q2"], ["q2"]]


def test_questions_that_share_their_skills_are_each_learned_on_their_own():
    trainee, problems = plan(), 0
    while trainee.shown:
        trainee.attempt()
        problems += 1
        trainee = trainee if trainee.shown else trainee.next_session()
    assert (problems, len(trainee.having("learned"))) == (8, 4)


def test_a_wrong_pick_earns_its_feedback_and_goes_but_the_key_comes_last():
    trainee = only(0)
    texts = [option.text for option in trainee.item.quiz.options]
    assert trainee.send(choice=texts.index("wrong 2")).model_dump() == {"verdict": "incorrect"}
    assert trainee.item.training.quiz.model_dump() == {"about": ["adding"], "remarks": ["Not 2"]}
    narrowed, worked = trainee.ask_for_everything()
    assert {it.text for it in narrowed.quiz.options} in ({"right", f"wrong {n}"} for n in (0, 1))
    assert "Because" not in narrowed.model_dump_json()
    solution = worked.training.quiz.solution
    assert [worked.quiz.options[at].text for at in solution.correct_choices] == ["right"]
    assert solution.general == "Because"


@pytest.mark.parametrize(
    ("number", "clue", "key"),
    [
        (1, {"right_options": 2, "options_removed": 2}, "correct"),
        (2, {"begins_with": "K"}, "Kyiv"),
        (3, {"between": [0, 1000]}, "988"),
    ],
)
def test_each_kind_has_clues_and_can_be_answered_after_them(number, clue, key):
    trainee = only(number)
    while trainee.item.training.hints_left:
        trainee.send(dont_know=True)
        assert key not in trainee.item.model_dump_json()
    assert trainee.item.training.quiz.model_dump().items() >= clue.items()
    assert trainee.attempt().verdict == "correct"
    assert trainee.standing.records[0].ending == "helped"


def test_a_quiz_without_a_knowledge_space_is_refused():
    with pytest.raises(Refused, match="knowledge-space"):
        plan(policy="default")
