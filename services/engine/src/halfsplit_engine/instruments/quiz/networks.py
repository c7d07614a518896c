"""Training the hybrid's network."""

from dataclasses import asdict

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.answers import MAX_ID
from halfsplit_engine.contract.instruments.quiz.hybrid import (
    HeldOutComparison,
    TrainingResult,
)
from halfsplit_engine.instruments.quiz.stored_networks import store_network
from halfsplit_engine.irt.answers import Answers
from halfsplit_engine.irt.hybrid import held_out as training


def train_network(answers: Answers, seed: int) -> TrainingResult:
    if len(longest := max(answers.item_ids, key=len, default="")) > MAX_ID:
        raise Refused("bad_id", f"The question id {longest[:MAX_ID]}… is over {MAX_ID} characters.")
    try:
        trained = training.train(answers, seed)
    except training.OrderNeeded as error:
        raise Refused("order_needed", str(error)) from error
    comparison, network = trained.comparison, trained.network
    return TrainingResult(
        enabled=network is not None,
        verdict=trained.verdict,
        people=trained.people,
        people_needed=training.PEOPLE_NEEDED,
        answers_needed=training.ANSWERS_NEEDED,
        questions=len(trained.question_ids),
        answers_a_question=training.ANSWERS_A_QUESTION,
        comparison=None if comparison is None else HeldOutComparison(**asdict(comparison)),
        network=None if network is None else store_network(network, trained.question_ids),
    )
