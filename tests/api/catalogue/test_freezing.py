from halfsplit_api.catalogue.banks.freezing import _with_parameters
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from tests.engine.instruments.quiz.sitting import single


def test_a_new_version_takes_a_calibrations_parameters_but_not_its_old_marking():
    calibrated = [single(1, parameters={"difficulty": 2})]
    fitted = QuizContent(questions=calibrated, rules={"powers_count": False})
    merged = _with_parameters(QuizContent(questions=[single(1)]), fitted)
    assert (merged.questions[0].parameters.difficulty, merged.rules.powers_count) == (2, True)
