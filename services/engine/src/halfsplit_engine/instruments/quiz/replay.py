"""One version of a quiz, given again to pupils from their own answers."""

from dataclasses import replace

import numpy as np
from scipy.special import logsumexp

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.calibration import ReplayFigures
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.instruments.quiz.bank import QuizBank
from halfsplit_engine.instruments.quiz.plan import Plan
from halfsplit_engine.instruments.shared.recalibration import correlation
from halfsplit_engine.irt.answers import Answers
from halfsplit_engine.irt.items import ItemBank
from halfsplit_engine.irt.policies import administer
from halfsplit_engine.marginal import Marginal, standard_nodes


def log_likelihood(items: ItemBank, prior_sd: float, answers: Answers) -> float:
    """`items` are those of `answers`, in order."""
    nodes, log_weights = standard_nodes(121)
    chances = items.probabilities(np.arange(len(items))[:, None], prior_sd * nodes)
    table = np.log(np.maximum(chances, 1e-100)).swapaxes(1, 2)
    marginal = Marginal(answers.indicator(table.shape[1]), log_weights)
    return marginal.expected_counts(table.reshape(-1, len(nodes)))[0]


def replay(content: JsonObject, answers: Answers, seed: int) -> ReplayFigures:
    """With the quiz's own selection and stopping rules, but no clock and no rules on content."""
    settings = content["settings"] | {"topic_shares": {}, "policy": "default"}
    settings |= {"blueprint": None, "max_exposure": None}
    questions = [each | {"unscored": None, "enemies": None} for each in content["questions"]]
    bank = QuizBank(content | {"settings": settings, "network": None, "questions": questions})
    policy = Plan(bank, Setup(seed=seed, policy="default")).policy()
    scoring, place = bank.scale.scoring, np.array([bank.index[name] for name in answers.item_ids])
    log_prior = scoring.prior.log_density - logsumexp(scoring.prior.log_density)

    def one(person: int) -> tuple[int, float, float, float]:
        own = answers.person == person
        items, scores = place[answers.item[own]], answers.score[own]
        answered = replace(policy, pool=lambda _, asked: np.setdiff1d(items, asked))
        taken = administer(
            answered, dict(zip(items, scores, strict=True)).__getitem__, seed + person
        )
        full = scoring.of(items.tolist(), scores.tolist())
        evidence = float(logsumexp(full.curves[0] + log_prior))
        return len(taken.asked), taken.belief.estimate, full.estimate, evidence

    lengths, short, full, evidence = np.array([one(at) for at in range(answers.people)]).T
    return ReplayFigures(
        mean_length=lengths.mean(),
        agreement=correlation(short, full),
        log_loss=-evidence.sum() / len(answers.item),
    )
