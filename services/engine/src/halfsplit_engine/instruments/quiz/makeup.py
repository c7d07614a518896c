"""A quiz's blueprint and enemies as quotas, and whether they can be met."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from halfsplit_engine.adaptive import Indices
from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.instruments.quiz.bank import BlueprintRule
from halfsplit_engine.contract.instruments.quiz.design import BlueprintReport, BlueprintRequest
from halfsplit_engine.irt.assembly import Quota, Quotas, draw_eligible
from halfsplit_engine.kit.cell_types import name_key

_TRIED_DRAWS = 40


def enemy_pairs(questions: Sequence[JsonObject]) -> list[tuple[int, int]]:
    if not any(question.get("enemies") for question in questions):
        return []
    with_code = defaultdict(list)
    for at, question in enumerate(questions):
        with_code[name_key(question.get("code") or "")].append(at)
    named = (
        (at, other)
        for at, question in enumerate(questions)
        for code in question.get("enemies") or ()
        for other in with_code[name_key(code)]
    )
    return sorted({(min(pair), max(pair)) for pair in named if pair[0] != pair[1]})


def quotas_of(questions: Sequence[JsonObject], blueprint: Sequence[BlueprintRule]) -> list[Quota]:
    """The enemies first, and then each rule."""
    members = defaultdict(list)
    for at, question in enumerate(questions if blueprint else ()):
        members["topic", question.get("topic")].append(at)
        for tag in set(map(name_key, question.get("tags") or ())):
            members["tag", tag].append(at)
    quotas = [Quota(pair, most=1) for pair in enemy_pairs(questions)]
    for rule in blueprint:
        items = members[rule.of, name_key(rule.name) if rule.of == "tag" else rule.name]
        quotas.append(Quota(items, rule.least, np.inf if rule.most is None else rule.most))
    return quotas


def spread_order(questions: Sequence[JsonObject], difficulty: Sequence[float]) -> Indices:
    """A draw along it takes its share of each topic, and within that of each tag and difficulty."""
    kinds = [(each.get("topic") or "", sorted(each.get("tags") or ())) for each in questions]
    return np.array(sorted(range(len(kinds)), key=lambda at: (kinds[at], difficulty[at])), np.intp)


def check_blueprint(request: BlueprintRequest) -> BlueprintReport:
    settings, questions = request.settings, [each.model_dump() for each in request.questions]
    rules, size, rng = settings.blueprint or [], len(questions), np.random.default_rng(0)
    quotas, order = quotas_of(questions, rules), spread_order(questions, [0] * size)
    pools = [np.ones(size, bool)]
    if rate := settings.max_exposure:
        pools += [draw_eligible(order, rate, rng) for _ in range(_TRIED_DRAWS)]
    every, enemies = Quotas(size, quotas), len(quotas) - len(rules)
    for at, pool in enumerate(pools):
        if not every.can_be_met(pool, settings.max_length):
            so_far = (Quotas(size, quotas[: enemies + rule + 1]) for rule in range(len(rules)))
            are_met = [each.can_be_met(pool, settings.max_length) for each in so_far]
            return BlueprintReport(unmet=are_met.index(False), only_at_exposure=at > 0)
    return BlueprintReport(unmet=None)
