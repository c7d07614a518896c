from datetime import date

import numpy as np
import pytest

from halfsplit_engine.contract.calibration import CalibrationRequest, SessionLog
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.instruments.quiz.bank import QuizBank
from halfsplit_engine.instruments.registry import compile_definition
from halfsplit_engine.instruments.shared.recalibration import can_recalibrate, recalibrate
from halfsplit_engine.kit.spreadsheets import write_csv
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take
from tests.engine.instruments.quiz.sitting import single

TODAY = date(2030, 5, 4)
TRUTH = np.random.default_rng(0).permutation(np.linspace(-2, 2, 20))


def quiz(questions=None, model="rasch", **settings):
    questions = questions or [single(n) for n in range(len(TRUTH))]
    return QuizContent(questions=questions, model=model, settings=settings).definition("1")


def known_quiz(**settings):
    return quiz([single(n, parameters={"difficulty": b}) for n, b in enumerate(TRUTH)], **settings)


def sessions_of(definition, people, **fields):
    """Pupils answer by the true difficulties, whatever the definition believes."""
    form, truth, logs = compile_definition(definition), compile_definition(known_quiz()), []
    for person in range(people):
        setup = Setup(seed=person, policy="default")
        pupil = truth.simulate_taker("typical", np.random.default_rng(person))
        logs.append(SessionLog(setup=setup, history=take(Session(form, setup), pupil), **fields))
    return logs


def scores(people, mean=0.0):
    rng = np.random.default_rng(1)
    logits = rng.normal(mean, 1, (people, 1)) - TRUTH
    return (rng.logistic(size=logits.shape) < logits).astype(int)


def from_file(definition, table, names=None, **fields):
    file = write_csv([names or [f"q{n}" for n in range(table.shape[1])], *table.tolist()])
    return recalibrate(
        CalibrationRequest(definition=definition, answers_file=file, today=TODAY, **fields)
    )


def difficulties(result):
    return QuizBank(result.definition.content).items.difficulty


def found(result, code):
    return [finding.item for finding in result.findings if finding.code == code]


def test_adaptive_sessions_teach_an_unlabelled_quiz_its_difficulties():
    definition, progress = quiz(max_length=10), []
    request = CalibrationRequest(
        definition=definition, sessions=sessions_of(definition, 150), today=TODAY
    )
    result = recalibrate(request, lambda phase, done: progress.append(done))
    assert np.sqrt(np.mean((difficulties(result) - TRUTH) ** 2)) < 0.35
    assert (result.findings, result.replay.people) == ([], 30)
    assert result.replay.new.log_loss < result.replay.old.log_loss - 0.05
    assert result.fit.log_likelihood > result.fit.old_log_likelihood
    assert result.definition.calibration.model_dump() == {
        "people": 150,
        "date": TODAY,
        "method": "rasch",
    }
    assert progress == sorted(progress)
    assert 0.7 < progress[-1] <= 1

    easiest = result.items[TRUTH.argmin()]
    [change] = easiest.parameters
    assert (change.old, change.new) == (0, difficulties(result)[TRUTH.argmin()])
    assert 0.2 < change.standard_error < 0.5
    assert all(np.greater(easiest.curve.new, easiest.curve.old))
    assert sum(point.answers for point in easiest.curve.observed) == easiest.answers


def test_a_definition_that_was_never_calibrated_keeps_its_json():
    assert set(quiz().model_dump()) == {"instrument", "version", "form", "content"}


def test_a_strong_class_does_not_make_the_questions_look_easy():
    result = from_file(known_quiz(), scores(400, mean=1.2))
    assert difficulties(result) == pytest.approx(TRUTH, abs=0.35)
    assert difficulties(result).mean() == pytest.approx(0, abs=0.001)
    assert result.population[0].new == pytest.approx(1.2, abs=0.15)


def test_new_questions_do_not_move_the_scale_of_calibrated_ones():
    old = [{"parameters": {"difficulty": b}} if b < 0.5 else {} for b in TRUTH]
    result = from_file(quiz([single(n, **fields) for n, fields in enumerate(old)]), scores(400))
    assert (difficulties(result) - TRUTH)[TRUTH < 0.5].mean() == pytest.approx(0, abs=0.001)
    assert (difficulties(result) - TRUTH)[TRUTH > 0.5].mean() == pytest.approx(0, abs=0.15)


def test_eight_pupils_barely_move_a_calibrated_quiz_and_are_called_too_few():
    result = from_file(known_quiz(), scores(8))
    assert difficulties(result) == pytest.approx(TRUTH, abs=0.3)
    assert (found(result, "too_few_people"), result.replay) == ([None], None)
    assert result.can_be_published()


def test_a_miskeyed_or_unanswered_question_is_named_and_gets_no_parameters():
    table = scores(200)[:, :-1]
    table[:, 3] = 1 - table[:, 3]
    result = from_file(quiz(), table)
    assert (found(result, "item_miskeyed"), found(result, "item_unanswered")) == (["q3"], ["q19"])
    questions = result.definition.content["questions"]
    assert [q["id"] for q in questions if "parameters" not in q] == ["q3", "q19"]
    points = result.items[3].curve.observed
    assert points[0].share > points[-1].share


@pytest.mark.parametrize("model", ["2pl", "3pl", "4pl", "graded", "gpcm"])
def test_another_model_leaves_pupils_where_they_were_on_the_scale(model):
    result = from_file(known_quiz(), scores(200), model=model)
    assert (result.definition.content["model"], result.fit.converged) == (model, True)
    assert result.population[0].new == pytest.approx(0, abs=0.25)


def test_partial_credit_is_marked_afresh_when_a_quiz_moves_to_a_graded_model():
    options = [{"text": str(n), "correct": n < 2} for n in range(4)]
    steps = {"difficulty": 0, "thresholds": [-1.5, 1.5]}
    given = quiz([single(n, kind="multiple", options=options) for n in range(8)], precision=None)
    truth = quiz([q | {"parameters": steps} for q in given.content["questions"]], "graded")
    sessions = []
    for person in range(60):
        setup, rng = Setup(seed=person, policy="default"), np.random.default_rng(person)
        session = Session(compile_definition(given), setup)
        take(session, compile_definition(truth).simulate_taker("typical", rng))
        sessions.append(SessionLog(setup=setup, result=session.result()))
    request = CalibrationRequest(definition=given, sessions=sessions, model="graded", today=TODAY)
    result = recalibrate(request)
    low, high = QuizBank(result.definition.content).items.steps.mean(axis=0)
    assert high - low == pytest.approx(3, abs=0.6)
    assert result == recalibrate(CalibrationRequest.model_validate_json(request.model_dump_json()))


def test_answers_to_a_question_that_was_edited_since_are_left_out():
    earlier = quiz(precision=None)
    questions = [single(n, topic="Retagged") for n in range(len(TRUTH) - 1)]
    questions[2]["text"] = "Another question"
    request = CalibrationRequest(
        definition=quiz(questions),
        sessions=sessions_of(earlier, 4, definition_hash=earlier.content_hash()),
        earlier_definitions={earlier.content_hash(): earlier},
        today=TODAY,
    )
    result = recalibrate(request)
    assert (found(result, "item_changed"), result.fit.answers) == (["q2"], 4 * 18)


def test_a_file_names_questions_by_id_or_text_and_other_columns_are_reported():
    result = from_file(quiz(), scores(30)[:, :3], ["Q0", "question  1", "Bonus"])
    assert [item.id for item in result.items] == ["q0", "q1"]
    assert found(result, "item_unknown") == ["Bonus"]


@pytest.mark.parametrize(
    ("names", "row", "message"),
    [
        (["x", "y"], [1, 0], "No question has the id or the text 'x'"),
        (["q0", "Question 0"], [1, 0], "'Question 0' is ambiguous"),
        (["q0", "q1"], [1, 2], "Row 2, item q1: '2' is not 1"),
    ],
)
def test_a_file_that_does_not_suit_the_quiz_is_refused(names, row, message):
    with pytest.raises(Refused, match=message):
        from_file(quiz(), np.array([row]), names)


def test_questionnaires_have_nothing_to_calibrate():
    assert [can_recalibrate(name) for name in ("quiz", "cpt", "sus")] == [True, True, False]
