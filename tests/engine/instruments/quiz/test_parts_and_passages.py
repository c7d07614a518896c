import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.contract.instruments.quiz.design import Crowd
from halfsplit_engine.instruments.quiz.bank import QuizBank
from halfsplit_engine.instruments.quiz.rehearsal import rehearse
from tests.engine.instruments.quiz.sitting import Sitting, compiled, single

LETTERS = [{"text": text} for text in "abcd"]
MATCHING = {"kind": "matching", "options": LETTERS}
MATCHING["prompts"] = [{"text": text.upper(), "option": at} for at, text in enumerate("abc")]
GAPS = {"kind": "gaps", "text": "[[1]] [[2]] [[3]]"}
GAPS["gaps"] = [
    {"options": [{"text": "a", "correct": True}, {"text": "b", "credit": 0.5}]},
    {"accepted": [{"text": "10²"}], "weight": 2},
    {"numbers": [{"value": 4}]},
]
THETA = np.linspace(-8, 8, 801)


def answered(fields, given, **more):
    sitting = Sitting(compiled([{"id": "q", "text": "Q"} | fields | more], mode="practice"))
    item = sitting.item
    offered = [it.options for it in item.gaps or ()] or [[o.text for o in item.options]] * len(
        given
    )
    parts = [
        {} if it is None else {"choice": own.index(it)} if own else {"text": it}
        for it, own in zip(given, offered, strict=True)
    ]
    return sitting, sitting.send(parts=parts).quiz.feedback


@pytest.mark.parametrize(
    ("fields", "given", "share", "rights"),
    [
        (MATCHING, "abc", 1, [True] * 3),
        (MATCHING, ["a", "d", None], 1 / 3, [True, False, False]),
        ({"kind": "ordering", "options": LETTERS}, "abdc", 1 / 2, [True, True, False, False]),
        (GAPS, ["b", "10^2", "5"], 2.5 / 4, [False, True, False]),
        (GAPS, [None, "102", None], 0, [False] * 3),
    ],
)
def test_the_share_that_is_right_enters_the_estimate(fields, given, share, rights):
    sitting, told = answered(fields, given, partial_credit=True)
    weights = stats.norm.pdf(THETA) * expit(THETA) ** share * expit(-THETA) ** (1 - share)
    assert sitting.result.estimate == pytest.approx(np.average(THETA, weights=weights), abs=1e-4)
    assert (told.parts_right, sitting.result.expected_score) == (rights, pytest.approx(share))
    assert answered(fields, given)[0].result.expected_score == (share == 1)


@pytest.mark.parametrize(
    ("fields", "parts"),
    [
        (MATCHING, [{"choice": 0}]),
        (MATCHING, [{"text": "a"}] * 3),
        ({"kind": "ordering", "options": LETTERS}, [{"choice": 0}] * 4),
        (GAPS, [{"choice": 2}, {}, {}]),
        (GAPS, [{}, {}, {"text": "four"}]),
    ],
)
def test_parts_that_do_not_fit_are_refused_and_cost_nothing(fields, parts):
    sitting = Sitting(compiled([{"id": "q", "text": "Q"} | fields]))
    with pytest.raises(Refused):
        sitting.send(parts=parts)
    assert sitting.result.records == []


def test_the_order_shown_says_nothing_of_the_key():
    form = compiled(
        [{"id": "q", "text": "Q", "kind": "ordering", "options": LETTERS, "shuffle": False}]
    )
    firsts = [Sitting(form, seed=seed).item.options[0].text for seed in range(200)]
    assert stats.chisquare([firsts.count(it) for it in "abcd"]).pvalue > 0.01


def with_passages(count, size):
    return [
        single(
            n,
            passage={"id": str(n // size), "text": "Story"},
            level=("low", "medium", "high")[n // size % 3],
        )
        for n in range(count * size)
    ]


def test_a_passage_is_asked_whole_and_its_estimate_is_the_double_integrals():
    sitting = Sitting(compiled(with_passages(6, 4), precision=0.75, min_length=5))
    sitting.finish(lambda item: item.number % 3)
    records, weights = sitting.result.records, stats.norm.pdf(THETA)
    numbers = np.array([int(it.id[1:]) for it in records]).reshape(-1, 4)
    assert len(numbers) == 2 and (numbers % 4 == range(4)).all() and (np.diff(numbers) == 1).all()
    effects = np.linspace(-4, 4, 401)[:, None]
    for start in range(0, len(records), 4):
        chances = [
            expit((THETA + effects - it.difficulty) * (2 * it.score - 1))
            for it in records[start : start + 4]
        ]
        weights *= (np.prod(chances, axis=0) * stats.norm.pdf(effects, 0, 0.7)).sum(axis=0)
    mean = np.average(THETA, weights=weights)
    error = np.average((THETA - mean) ** 2, weights=weights) ** 0.5
    assert (sitting.result.estimate, sitting.result.standard_error) == pytest.approx(
        (mean, error), abs=1e-3
    )


@pytest.mark.parametrize("estimator", ["eap", "wle"])
def test_intervals_hold_for_people_whose_answers_go_together(estimator):
    settings = {"max_length": 16, "precision": None, "estimator": estimator}
    content = QuizContent(questions=with_passages(6, 8), settings=settings).model_dump(mode="json")
    people = list(rehearse(QuizBank(content), Crowd(people=150)))
    assert np.mean([it.is_covered for it in people]) >= 0.92
