from fractions import Fraction

import pytest

from halfsplit_engine.contract import formats
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.instruments.quiz.typed import read_number
from halfsplit_engine.instruments.registry import compile_definition, renewal
from tests.engine.instruments.quiz.sitting import Sitting, compiled, single


def _sitting(kind, model="rasch", language="en", **key):
    question = {"id": "q", "kind": kind, "text": "?", "shuffle": False} | key
    return Sitting(compiled([question], model), language=language)


@pytest.mark.parametrize(
    ("key", "typed", "verdict"),
    [
        ("Kyivan Rus", "  kyivan\u00a0 RUS. ", "correct"),
        ("Кам'янець-Подільський", "камʼянець – подільський", "correct"),
        ("l'Aquila", "L’aquila\u200b", "correct"),
        ("Київ", "Киі\u0308в", "correct"),
        ("H2O", "H₂O", "correct"),
        ("x+1", "x + 1", "correct"),
        ("Straße", "STRASSE", "correct"),
        ("papà", "papa", "incorrect"),
        ("a part", "apart", "incorrect"),
        ("-1", "1", "incorrect"),
    ],
)
def test_short_answers_forgive_the_keyboard_but_not_the_word(key, typed, verdict):
    sitting = _sitting("short_answer", accepted=[{"text": "other"}, {"text": key}])
    assert sitting.send(text=typed).verdict == verdict


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        ("10²", ["10²", "10^2", "10 ^ 2", "10^(2)", "10^{2}", "10ˆ2"], ["102", "10₂", "10 2"]),
        ("102", ["102", "１０２"], ["10²", "10^2"]),
        ("10^2", ["10²"], ["102"]),
        ("10⁻³ m", ["10^-3 m", "10^(−3) m"], ["10-3 m", "10^3 m"]),
        ("2ⁿ⁺¹", ["2^(n+1)", "2^{n + 1}"], ["2^n+1", "2n+1", "2ⁿ+1"]),
        ("x⁻¹", ["x^-1"], ["x-1"]),
        ("(a+b)²", ["(a + b)^2"], ["(a+b)2"]),
        ("m²", ["m2", "M^2"], ["m₂", "m"]),
        ("101₂", ["101_2"], ["1012", "101²"]),
        ("Ca(OH)₂", ["Ca(OH)2", "Ca(OH)_2"], ["Ca(OH)²"]),
        ("SO₄²⁻", ["SO42-", "SO4^2-", "SO_4^(2-)"], ["SO4"]),
        ("¹⁴C", ["14C"], ["C"]),
        ("1ˢᵗ", ["1st"], ["1"]),
        ("1º", ["1o"], ["10"]),
        ("1½", ["1 1/2", "1 ½"], ["11/2", "11⁄2", "112"]),
        ("¾", ["3/4"], ["34"]),
    ],
)
def test_a_raised_or_lowered_sign_counts_where_it_changes_the_meaning(key, right, wrong):
    def is_right(typed):
        sitting = _sitting("short_answer", accepted=[{"text": key}])
        return sitting.send(text=typed).verdict == "correct"

    assert list(filter(is_right, right + wrong)) == right


def test_a_version_that_took_102_for_ten_squared_replays_so_and_is_renewed():
    question = {"id": "q", "kind": "short_answer", "text": "?", "accepted": [{"text": "10²"}]}
    stored = QuizContent(questions=[question]).definition("v1").model_dump(mode="json")
    del stored["content"]["rules"]

    def verdicts(definition):
        form = compile_definition(definition)
        return [Sitting(form).send(text=typed).verdict for typed in ("102", "10^2")]

    old = formats.read(Definition, stored)
    assert verdicts(old) == ["correct", "incorrect"]
    assert verdicts(renewal(old).renewed) == ["incorrect", "correct"]


def test_case_counts_where_the_teacher_says_so():
    sitting = _sitting("short_answer", accepted=[{"text": "Co"}], case_sensitive=True)
    assert sitting.send(text="CO").verdict == "incorrect"


@pytest.mark.parametrize(
    ("typed", "language", "value"),
    [
        ("2,75", "en", "2.75"),
        ("2.75", "it", "2.75"),
        ("3.142", "en", "3.142"),
        ("3,142", "it", "3.142"),
        ("3.142", "uk", "3.142"),
        ("0,125", "en", "0.125"),
        ("−,5", "uk", "-0.5"),
        ("1\u202f234,5", "uk", "1234.5"),
        ("1,234.5", "it", "1234.5"),
        ("1.234.567", "en", "1234567"),
        ("1991.", "en", "1991"),
        ("+6,02E23", "en", "6.02e23"),
        ("-3 / 4", "en", "-0.75"),
    ],
)
def test_numbers_are_read_as_people_write_them(typed, language, value):
    assert read_number(typed, language) == Fraction(value)


@pytest.mark.parametrize(
    "typed",
    ["ten", "5 kg", "1,2,3", "1/0", "nan", "inf", "10²", "1e99999", "-", "19 91", " ", "1,000"],
)
def test_an_unreadable_number_is_refused_and_the_question_stays_open(typed):
    sitting = _sitting("numerical", numbers=[{"value": 1000}])
    with pytest.raises(Refused):
        sitting.send(text=typed)
    assert sitting.send(text="1000").verdict == "correct"
    assert sitting.result.answered == 1


@pytest.mark.parametrize(
    ("typed", "right"), [("0,4", True), ("0.2", True), ("0.4001", False), ("7", True), ("8", False)]
)
def test_tolerances_and_ranges_include_their_ends(typed, right):
    numbers = [{"value": 0.3, "tolerance": 0.1}, {"low": 5, "high": 7}]
    outcome = _sitting("numerical", language="it", numbers=numbers).send(text=typed)
    assert (outcome.verdict == "correct") == right
    assert outcome.quiz.feedback.correct_answers == ["0,3 ± 0,1", "5 … 7"]


@pytest.mark.parametrize(
    ("choices", "all_or_nothing", "in_part"),
    [([1, 0], 1, 2), ([0], 0, 1), ([0, 0], 0, 1), ([0, 1, 2], 0, 1), ([0, 1, 2, 3], 0, 0)],
)
def test_a_multiple_question_earns_a_part_only_under_a_polytomous_model(
    choices, all_or_nothing, in_part
):
    options = [{"text": str(n), "correct": n < 2} for n in range(4)]
    parameters = {"difficulty": 0, "thresholds": [-1, 1]}
    for model, score in ("rasch", all_or_nothing), ("graded", in_part), ("gpcm", in_part):
        sitting = _sitting("multiple", model, options=options, parameters=parameters)
        assert (sitting.send(choices=choices).verdict == "correct") == bool(all_or_nothing)
        assert sitting.result.records[0].score == score


@pytest.mark.parametrize(
    ("step", "code"), [({"choice": 4}, "no_such_option"), ({"text": "a"}, "wrong_answer_kind")]
)
def test_an_answer_that_does_not_fit_the_question_is_refused(step, code):
    with pytest.raises(Refused) as refusal:
        Sitting(compiled()).send(**step)
    assert refusal.value.code == code


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"options": [{"text": "a"}, {"text": "b"}]}, "no option is marked correct"),
        ({"kind": "true_false"}, "exactly two"),
        ({"kind": "numerical"}, "takes no `options`"),
        ({"kind": "numerical", "options": [], "numbers": [{"low": 2, "high": 1}]}, "low end"),
        ({"text": " "}, "a text or a picture"),
    ],
)
def test_a_question_that_cannot_be_answered_is_invalid(change, message):
    with pytest.raises(ValueError, match=message):
        Question(**single(1) | change)
