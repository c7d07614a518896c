"""A published quiz, as the arrays that choosing and scoring work on."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import get_args

import numpy as np
from pydantic_core import to_json

from halfsplit_engine.adaptive import Indices
from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.contract.instruments.quiz.bank import ItemModel, QuizDesign
from halfsplit_engine.contract.instruments.quiz.knowledge import QuestionLinks
from halfsplit_engine.contract.instruments.quiz.models import NEUTRAL, USES, unused
from halfsplit_engine.contract.instruments.quiz.questions import Level, Question
from halfsplit_engine.contract.instruments.quiz.rules import QuizRules
from halfsplit_engine.instruments.quiz.knowledge import KnowledgeModel
from halfsplit_engine.instruments.quiz.makeup import enemy_pairs, quotas_of, spread_order
from halfsplit_engine.instruments.quiz.stored_networks import read_network
from halfsplit_engine.instruments.quiz.structure import question_space
from halfsplit_engine.instruments.shared.scales import scale_name
from halfsplit_engine.irt.assembly import Quotas
from halfsplit_engine.irt.estimation import Prior, Scoring
from halfsplit_engine.irt.hybrid.policy import Hybrid
from halfsplit_engine.irt.items import Floats, Graded, ItemBank, Logistic, PartialCredit, Theta
from halfsplit_engine.irt.testlets import ALONE, Testlets, TestletScoring

LEVELS: tuple[Level, ...] = get_args(Level)
_PASS_STEPS = 2**28
_KEPT_PARSED = 512  # questions


def level_at(logits: Theta, rules: QuizRules) -> Indices:
    """The level whose difficulty is nearest, as an index into LEVELS."""
    return np.digitize(logits, rules.level_edges)


class Scale:
    """One way to score the bank, with the pass mark as an ability on it."""

    def __init__(self, scoring: Scoring, pass_mark: float | None, name: str) -> None:
        self.scoring, self.name = scoring, name
        self.pass_ability = None if pass_mark is None else self._ability_for(pass_mark)

    def expected_shares(self, theta: float) -> Floats:
        return self.scoring.bank.expected_share(np.arange(len(self.scoring.bank)), theta)

    def _ability_for(self, share: float) -> float:
        """By halving. It is an end of the scale if guessing reaches the mark, or nobody does."""
        reach = float(self.scoring.prior.grid[-1])

        def ability(place: int) -> float:
            return reach * (2 * place / _PASS_STEPS - 1)

        def expected(place: int) -> float:
            return float(self.expected_shares(ability(place)).mean())

        return ability(bisect_left(range(_PASS_STEPS), share, key=expected))


class QuizBank:
    """The content was checked when it was published. A question is parsed only when it is asked."""

    def __init__(self, content: JsonObject) -> None:
        design = {name: value for name, value in content.items() if name != "questions"}
        self.design = QuizDesign.model_validate(design)
        settings, self.rules = self.design.settings, self.design.rules
        shares = settings.topic_shares
        offered = [q for q in content["questions"] if shares.get(q.get("topic"), 1) > 0]
        dropped = set(self.design.dropped or ())
        in_use = [question for question in offered if question["id"] not in dropped]
        questions = [question for question in in_use if not question.get("unscored")]
        # Seeds and dropped questions come last. Only `index`, `levels` and `question` know them.
        every = [*questions, *(question for question in in_use if question.get("unscored"))]
        self.seeds = range(len(questions), len(every))
        every += [question for question in offered if question["id"] in dropped]
        self._questions = [to_json(question) for question in every]
        self.question = lru_cache(_KEPT_PARSED)(partial(_parsed, self._questions))
        self.index: dict[str, int] = {question["id"]: at for at, question in enumerate(every)}

        self.topic_index: dict[str | None, int] = {}
        self.topics = np.array(
            [self.topic_index.setdefault(q.get("topic"), len(self.topic_index)) for q in questions]
        )
        self.shares = np.array([shares.get(topic or "", 1.0) for topic in self.topic_index])

        model, given = self.design.model, [q.get("parameters") for q in questions]
        self.calibrated = np.array([bool(each) and not unused(each, model) for each in given])
        self.items = item_bank(model, questions, self.rules)
        unscored = [parameters_of(it, self.rules)["difficulty"] for it in every[len(questions) :]]
        self.difficulty = np.r_[self.items.difficulty, unscored]
        labels = np.array([LEVELS.index(q["level"]) if q.get("level") else -1 for q in every])
        self.levels = np.where(labels >= 0, labels, level_at(self.difficulty, self.rules))

        self.enemies = enemy_pairs(every)
        quotas = quotas_of(questions, settings.blueprint or ())
        is_constrained = quotas or self.enemies or settings.max_exposure
        self.quotas = Quotas(len(questions), quotas) if is_constrained else None
        self.spread = spread_order(questions if settings.max_exposure else (), self.difficulty)

        self.testlets = _testlets(questions, self.rules)
        scoring = self._scoring(
            Scoring(self.items, settings.estimator, Prior(sd=self.design.prior_sd))
        )
        # Fitted parameters anchor the scale. Without any, the three levels do, in every version.
        fitted = {q["id"]: q["parameters"] for q in questions if q.get("parameters")}
        name = scale_name(self.design.model, settings.estimator, sorted(fitted.items()))
        self.scale = Scale(scoring, settings.pass_mark, name)
        self.hybrid = self._hybrid()
        self.hybrid_scale: Scale | None = None
        if self.hybrid:
            self.hybrid.rasch = self._scoring(self.hybrid.rasch)
            hybrid_name = scale_name(name, self.design.network)
            self.hybrid_scale = Scale(self.hybrid.rasch, settings.pass_mark, hybrid_name)
        self.knowledge = self._knowledge(content) if settings.policy == "knowledge" else None

    def __len__(self) -> int:
        return self.seeds.start

    def is_scored(self, question_id: str) -> bool:
        return self.index.get(question_id, len(self)) < len(self)

    @cached_property
    def shortest(self) -> int:
        """The fewest questions that can meet the blueprint."""
        if (quotas := self.quotas) is None:
            return 1
        whole, lengths = np.ones(len(self), bool), range(1, self.design.settings.max_length)
        return 1 + bisect_left(lengths, True, key=partial(quotas.can_be_met, whole))

    def size_in_bytes(self) -> int:
        """Roughly: the texts, the arrays beside them, and any knowledge space or network."""
        texts = sum(map(len, self._questions))
        space = self.knowledge.size_in_bytes + 4 * texts if self.knowledge else 0
        network = 4 * len(self.design.model_dump_json(include={"network"}))
        parsed = min(len(self), _KEPT_PARSED) * (4096 + 2 * texts // max(len(self), 1))
        return 64 * 1024 + texts + parsed + 512 * len(self) + space + network

    def _scoring(self, plain: Scoring) -> Scoring:
        return TestletScoring(plain, self.testlets) if self.testlets else plain

    def _knowledge(self, content: JsonObject) -> KnowledgeModel:
        links = [
            QuestionLinks(**{name: question.get(name) for name in QuestionLinks.model_fields})
            for question in content["questions"]
        ]
        kept = [at for at, question in enumerate(links) if self.is_scored(question.id)]
        diagram = question_space(links, kept)
        questions = [self.question(item) for item in range(len(self))]
        return KnowledgeModel(questions, diagram, self.design)

    def _hybrid(self) -> Hybrid | None:
        if (stored := self.design.network) is None:
            return None
        items = np.array([self.index.get(name, -1) for name in stored.question_ids], np.intp)
        kept = np.flatnonzero((items >= 0) & (items < len(self)))
        return Hybrid(read_network(stored).restricted(kept), self.items.difficulty, items[kept])


def _parsed(questions: Sequence[bytes], item: int) -> Question:
    return Question.model_validate_json(questions[item])


def _testlets(questions: Sequence[JsonObject], rules: QuizRules) -> Testlets | None:
    """None unless some passage has several questions."""
    named = [it["passage"]["id"] if it.get("passage") else None for it in questions]
    shared = (name for name, count in Counter(named).items() if name is not None and count > 1)
    places = {name: place for place, name in enumerate(shared)}
    of_item = np.array([places.get(name, ALONE) for name in named])
    return Testlets(of_item, rules.passage_sd) if places else None


def parameters_of(question: JsonObject, rules: QuizRules) -> JsonObject:
    level: Level = question.get("level") or "medium"
    return question.get("parameters") or {"difficulty": rules.level_difficulty[level]}


def item_bank(model: ItemModel, questions: Sequence[JsonObject], rules: QuizRules) -> ItemBank:
    parameters = [parameters_of(question, rules) for question in questions]
    used = [name for name in USES[model] if name != "thresholds"]
    others = [[each.get(name, NEUTRAL[name]) for each in parameters] for name in used]
    if "thresholds" not in USES[model]:
        return Logistic([each["difficulty"] for each in parameters], *others)
    steps = [each.get("thresholds") or [each["difficulty"]] for each in parameters]
    return (Graded if model == "graded" else PartialCredit)(steps, *others)
