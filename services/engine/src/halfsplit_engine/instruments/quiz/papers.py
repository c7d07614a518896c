"""Drawing the questions of a fixed exam."""

import numpy as np

from halfsplit_engine.adaptive import best_of
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.design import Paper, PaperRequest
from halfsplit_engine.instruments.quiz.bank import LEVELS, QuizBank
from halfsplit_engine.instruments.quiz.plan import Plan


def draw_paper(request: PaperRequest) -> Paper:
    """Within the quiz's rules on topics, enemies and passages, with its levels in their shares."""
    content = request.definition.content
    settings = content["settings"] | {"policy": "default", "max_exposure": None, "seeds": 0}
    bank = QuizBank(content | {"settings": settings})
    if request.length < bank.shortest:
        raise Refused("bad_option", f"This quiz's blueprint needs {bank.shortest} questions.")
    setup = Setup(seed=request.seed, policy="default", options={"max_length": request.length})
    policy, rng = Plan(bank, setup).policy(), np.random.default_rng(request.seed)
    shares = np.bincount(bank.levels[: len(bank)], minlength=len(LEVELS)) / len(bank)
    belief, drawn = policy.start(), list[int]()
    while len(drawn) < request.length and len(offered := policy.pool(belief, drawn)):
        behind = shares * (len(drawn) + 1) - np.bincount(bank.levels[drawn], minlength=len(LEVELS))
        merit = behind[bank.levels[offered]]
        drawn.append(best_of(offered, merit, rng))
    names = list(bank.index)
    return Paper(question_ids=[names[item] for item in sorted(drawn)])
