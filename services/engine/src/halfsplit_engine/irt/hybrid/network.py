"""The network: logit P(right) = Rasch's logit + a correction that starts at zero.

Its inputs are each answer's residual, the Rasch estimate and its standard error. A question's
output weights are its own, plus a shared part, plus a part in proportion to its difficulty. Every
method takes one row a person.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from halfsplit_engine.adaptive import Indices
from halfsplit_engine.irt.items import Floats
from halfsplit_engine.numerics import expit

HIDDEN_UNITS = 32
ADAPTATION_RATE = 0.01

Weights = dict[str, Floats]


class Evidence(NamedTuple):
    signs: Floats  # people by questions: 1 right, -1 wrong, 0 not asked
    estimate: Floats
    standard_error: Floats


class Pass(NamedTuple):
    inputs: Floats
    hidden: Floats  # the last unit is always 1
    rasch_logits: Floats
    logits: Floats


@dataclass(frozen=True)
class Network:
    difficulty: Floats
    prior_sd: float
    weights: Weights

    def __post_init__(self) -> None:
        found = {name: layer.shape for name, layer in self.weights.items()}
        if found != (expected := _shapes(len(self.difficulty))):
            raise ValueError(f"The network's weights have the shapes {found}, not {expected}.")

    @classmethod
    def untrained(cls, difficulty: Floats, prior_sd: float, rng: np.random.Generator) -> Self:
        weights = {name: np.zeros(shape) for name, shape in _shapes(len(difficulty)).items()}
        weights["input"] = rng.normal(0, 0.3, weights["input"].shape)
        return cls(difficulty, prior_sd, weights)

    def restricted(self, kept: Indices) -> Self:
        """For a bank that has lost some questions. On the others it predicts just as before."""
        size, weights = len(self.difficulty), dict(self.weights)
        weights["input"] = np.concatenate([weights["input"][kept], weights["input"][size:]])
        weights["own"] = weights["own"][kept]
        return type(self)(self.difficulty[kept], self.prior_sd, weights)

    def forward(self, evidence: Evidence, adaptation: Floats | None = None) -> Pass:
        """`adaptation` is what each person's own answers have added to the shared weights."""
        signs, estimate, error = evidence
        # The posterior's spread flattens the curve (MacKay's approximation).
        flattening = (1 + np.pi / 8 * error**2) ** -0.5
        rasch = (estimate[:, None] - self.difficulty) * flattening[:, None]
        ones = np.ones(len(signs))
        residuals = signs * expit(-signs * rasch)
        inputs = np.column_stack([residuals, estimate / self.prior_sd, error / self.prior_sd, ones])
        hidden = np.column_stack([np.tanh(inputs @ self.weights["input"]), ones])
        logits = rasch + hidden @ self._output().T
        if adaptation is not None:
            logits += (hidden * adaptation).sum(axis=1, keepdims=True)
        return Pass(inputs, hidden, rasch, logits)

    def gradient(self, forward: Pass, by_logit: Floats) -> Weights:
        """Backpropagates a loss's gradient in the logits."""
        by_output = by_logit.T @ forward.hidden
        by_hidden = (by_logit @ self._output()) * (1 - forward.hidden**2)
        return {
            "input": forward.inputs.T @ by_hidden[:, :-1],
            "own": by_output,
            "shared": self._features().T @ by_output,
        }

    def _features(self) -> Floats:
        return np.column_stack([np.ones(len(self.difficulty)), self.difficulty / self.prior_sd])

    def _output(self) -> Floats:
        return self.weights["own"] + self._features() @ self.weights["shared"]


def _shapes(questions: int) -> dict[str, tuple[int, ...]]:
    return {
        "input": (questions + 3, HIDDEN_UNITS),
        "own": (questions, HIDDEN_UNITS + 1),
        "shared": (2, HIDDEN_UNITS + 1),
    }


def unadapted(people: int) -> Floats:
    return np.zeros((people, HIDDEN_UNITS + 1))


def adapted(adaptation: Floats, hidden: Floats, surprise: Floats) -> Floats:
    """One step down the log-loss of an answer. `surprise` is its score less its prediction."""
    return adaptation + ADAPTATION_RATE * surprise[:, None] * hidden
