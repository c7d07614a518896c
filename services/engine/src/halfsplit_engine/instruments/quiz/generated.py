"""The generated banks that `halfsplit simulate quiz` gives to simulated pupils."""

from functools import cache

import numpy as np

from halfsplit_engine.contract.instruments.quiz.answers import AnswerOption
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.contract.instruments.quiz.questions import Question, QuestionParameters
from halfsplit_engine.contract.instruments.quiz.rules import QuizRules
from halfsplit_engine.instruments.quiz.bank import LEVELS, QuizBank, level_at
from halfsplit_engine.instruments.quiz.simulated import Pupil
from halfsplit_engine.instruments.quiz.stored_networks import store_network
from halfsplit_engine.irt.answers import Answers
from halfsplit_engine.irt.hybrid.baselines import calibrate
from halfsplit_engine.irt.hybrid.fitting import fit_network

_QUESTIONS, _TOPICS, _TRAINING_PUPILS = 90, 6, 600


@cache
def generated_content(form: str) -> QuizContent:
    """Sums in six topics. The network is fitted to the answers of pupils with uneven topics."""
    rng = np.random.default_rng(1)
    questions = [
        _sum_question(number, difficulty, calibrated=form == "calibrated")
        for number, difficulty in enumerate(rng.normal(0, 1.2, _QUESTIONS).tolist())
    ]
    content = QuizContent(title="Generated sums", questions=questions)
    bank = QuizBank(content.model_dump(mode="json"))
    table = [Pupil(bank, "uneven", rng).scores for _ in range(_TRAINING_PUPILS)]
    answers = Answers.from_table(table, list(bank.index))
    network = fit_network(answers, calibrate(answers, "rasch"), len(bank), False, rng)
    return content.model_copy(update={"network": store_network(network, answers.item_ids)})


def _sum_question(number: int, difficulty: float, calibrated: bool) -> Question:
    addend = number % _TOPICS + 2
    return Question(
        id=f"q{number + 1}",
        kind="single",
        text=f"{number} + {addend} = ?",
        options=[
            AnswerOption(text=str(number + addend + off), correct=not off) for off in range(4)
        ],
        topic=f"Adding {addend}",
        level=LEVELS[level_at(difficulty, QuizRules())],
        parameters=QuestionParameters(difficulty=difficulty) if calibrated else None,
    )
