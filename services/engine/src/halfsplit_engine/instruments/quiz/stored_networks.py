"""The hybrid's network, to and from its stored form."""

from collections.abc import Sequence

import numpy as np

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.hybrid import HybridNetwork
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
