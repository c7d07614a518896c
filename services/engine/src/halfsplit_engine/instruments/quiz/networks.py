"""The hybrid's network and training, to and from their stored form."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.hybrid import (
    HeldOutComparison,
    HybridNetwork,
    TrainingResult,
)
from halfsplit_engine.contract.instruments.quiz.questions import MAX_ID
from halfsplit_engine.irt.answers import Answers
from halfsplit_engine.irt.hybrid import held_out as training
from halfsplit_engine.irt.hybrid.network import Network


def read_network(stored: HybridNetwork) -> Network:
    try:
        weights = {name: np.array(layer) for name, layer in stored.weights.items()}
        return Network(np.array(stored.difficulties), stored.prior_sd, weights)
    except ValueError as error:
        raise Refused("bad_network", f"{error} Train it again.") from error


def store_network(network: Network, question_ids: Sequence[str]) -> HybridNetwork:
    return HybridNetwork(
        question_ids=list(question_ids),
        difficulties=network.difficulty.round(5).tolist(),
        prior_sd=round(network.prior_sd, 5),
        weights={name: layer.round(5).tolist() for name, layer in network.weights.items()},
    )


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
        comparison=None if comparison is None else HeldOutComparison(**asdict(comparison)),
        network=None if network is None else store_network(network, trained.question_ids),
    )
