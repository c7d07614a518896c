"""One session's agents, chosen from the quiz's settings and the session's options."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from halfsplit_engine.adaptive import Policy, Pool, Stop, Unasked, in_order, never
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.errors import Refused, check_choice
from halfsplit_engine.contract.instruments.quiz.bank import USUAL_SEEDS, QuizOptions, QuizStart
from halfsplit_engine.contract.instruments.quiz.results import WhyAsked
from halfsplit_engine.instruments.plugin import read_options
from halfsplit_engine.instruments.quiz.bank import LEVELS, QuizBank, level_at
from halfsplit_engine.irt import selection
from halfsplit_engine.irt.assembly import OnceMet, Quotas, Shadow, draw_eligible
from halfsplit_engine.irt.estimation import Ability
from halfsplit_engine.irt.items import Mask
from halfsplit_engine.irt.policies import AbilityPolicy
from halfsplit_engine.irt.pools import Opening, TopicBalance
from halfsplit_engine.irt.stopping import Decision, FirstOf, Length, Precision
from halfsplit_engine.irt.stradaptive import MEDIUM, Strata

RULES: dict[str, selection.Rule] = {
    "information": selection.information,
    "posterior_information": selection.posterior_information,
    "expected_variance": selection.variance_reduction,
}


class Plan:
    def __init__(self, bank: QuizBank, setup: Setup) -> None:
        if setup.policy == "hybrid" and bank.hybrid is None:
            raise Refused("no_network", "The hybrid policy needs a network trained on this bank.")
        check_choice("policy", setup.policy, bank.design.policies(bool(bank.enemies)))
        self.bank, self.name, self.seed = bank, setup.policy, setup.seed
        self.options = options = read_options(QuizOptions, setup)
        if options.start_topic is not None and options.start_topic not in bank.topic_index:
            raise Refused("bad_option", f"This quiz has no topic {options.start_topic!r}.")
        overrides = options.model_dump(exclude=set(QuizStart.model_fields))
        if options.max_length:  # A pupil must not be refused for a length that their teacher set.
            overrides["max_length"] = max(options.max_length, bank.shortest)
        self.settings = bank.design.settings.model_copy(update=overrides)
        self.is_marked_in_full = self.settings.mode == "exam" and setup.unreached_are_wrong
        self.length = min(self.settings.max_length, len(bank))

        self.hybrid = bank.hybrid if self.name == "hybrid" else None
        self.knowledge = bank.knowledge if self.name == "knowledge" else None
        self.scale = bank.hybrid_scale if self.hybrid and bank.hybrid_scale else bank.scale
        self.seeds = self._draw_seeds(setup.seed) if bank.seeds else []
        self._eligible = self._draw_eligible(bank.quotas, setup.seed) if bank.quotas else None
        level = options.start_level
        self._start_at = bank.rules.level_difficulty[level] if level else options.earlier_estimate
        self._strata = Strata(
            bank.items,
            bank.levels[: len(bank)],
            bank.topics,
            start_level=MEDIUM
            if self._start_at is None
            else int(level_at(self._start_at, bank.rules)),
            start_topic=bank.topic_index[options.start_topic] if options.start_topic else None,
        )

    def _draw_seeds(self, seed: int) -> list[tuple[int, int]]:
        """Each after how many scored questions. They come early, since the quiz may end early."""
        rng, settings, drawn = np.random.default_rng([seed, 0, 2]), self.settings, list[int]()
        wanted = USUAL_SEEDS if settings.seeds is None else settings.seeds
        for item in rng.permutation(self.bank.seeds).tolist():
            if len(drawn) == wanted:
                break
            if not self._enemies_of([item]) & set(drawn):
                drawn.append(item)
        fewest = min(settings.min_length, self.length)
        turns = np.sort(rng.integers(min(1, fewest - 1), fewest, len(drawn)))
        return list(zip(turns.tolist(), drawn, strict=True))

    def _enemies_of(self, items: Collection[int]) -> set[int]:
        pairs = (pair for pair in self.bank.enemies if pair[0] in items or pair[1] in items)
        return {item for pair in pairs for item in pair if item not in items}

    def _draw_eligible(self, quotas: Quotas, seed: int) -> Mask:
        """For the blueprint's sake, a session does without its seeds and then this draw."""
        size, rate = len(self.bank), self.settings.max_exposure
        drawn = whole = np.ones(size, bool)
        if rate:
            drawn = draw_eligible(self.bank.spread, rate, np.random.default_rng([seed, 0, 3]))
        barred = np.isin(np.arange(size), [*self._enemies_of({item for _, item in self.seeds})])
        if (drawn & ~barred).any() and quotas.can_be_met(drawn & ~barred, self.length):
            return drawn & ~barred
        self.seeds = []
        for eligible in (drawn, whole):
            if eligible.any() and quotas.can_be_met(eligible, self.length):
                return eligible
        raise Refused("bad_option", f"The blueprint cannot be met in {self.length} questions.")

    def is_exhausted(self, asked: Sequence[int]) -> bool:
        if self.bank.quotas and self._eligible is not None:
            return len(self.bank.quotas.allowed(self._eligible, asked)) == 0
        return len(asked) == len(self.bank)

    def policy(self) -> AbilityPolicy:
        scoring = self.scale.scoring
        if self.name == "fixed":
            return Policy(Unasked(len(self.bank)), scoring.start, in_order, scoring, never)
        if self.name == "stradaptive":
            return self._strata.policy(scoring, self.settings.max_length)
        if self.knowledge:
            lengths = self.settings.min_length, self.settings.max_length
            policy = self.knowledge.quiz_policy(scoring, *lengths)
            return replace(policy, pool=self._opening(policy.pool))
        return self._balanced()

    def why(self, ability: Ability, item: int) -> WhyAsked:
        if not ability.items and (self.options.start_level or self.options.start_topic):
            return "start_chosen"
        if self.knowledge:
            return "in_doubt"
        if not ability.items:
            return "start_default" if self._start_at is None else "start_earlier"
        if self.name == "stradaptive":
            level, last = self.bank.levels[[item, ability.items[-1]]]
            if level != self._strata.level_due(ability):
                return "level_gap"
            return "level_same" if level == last else "level_up" if level > last else "level_down"
        if (shared := self.bank.testlets) and shared.left(ability.items, np.array([item])).size:
            return "same_passage"
        if self.hybrid and item in self.hybrid.covered:
            return "network"
        return "topic_due" if self._balances_topics() else "informative"

    def _balances_topics(self) -> bool:
        return self.settings.balance_topics and len(self.bank.shares) > 1

    def _balanced(self) -> AbilityPolicy:
        settings, scoring, hybrid = self.settings, self.scale.scoring, self.hybrid
        exposures: dict[str, selection.Exposure] = {
            "randomesque": selection.Randomesque(settings.exposure_pool),
            "progressive": selection.Progressive(self.length),
            "none": selection.best,
        }
        rule = hybrid.uncertainty if hybrid else RULES[settings.selection]
        allowed, testlets = self._allowed(rule), self.bank.testlets
        pool, stop = self._pool(allowed), self._stop(allowed)
        return Policy(
            pool=testlets.pool(pool, allowed) if testlets else pool,
            start=hybrid.start if hybrid else scoring.start,
            select=selection.ByMerit(
                scoring.bank,
                testlets.rule(rule) if testlets else rule,
                exposures[settings.exposure],
                self._start_at,
            ),
            score=hybrid.score if hybrid else scoring,
            stop=stop,
        )

    def _allowed(self, rule: selection.Rule) -> Pool[Ability]:
        if (quotas := self.bank.quotas) and self._eligible is not None:
            return Shadow(self.scale.scoring.bank, rule, quotas, self._eligible, self.length)
        return Unasked(len(self.bank))

    def _pool(self, allowed: Pool[Ability]) -> Pool[Ability]:
        bank = self.bank
        balanced = TopicBalance(allowed, bank.topics, bank.shares)
        return self._opening(balanced if self._balances_topics() else allowed, allowed)

    def _opening(self, pool: Pool[Ability], among: Pool[Ability] | None = None) -> Pool[Ability]:
        bank, wishes = self.bank, []
        if topic := self.options.start_topic:
            wishes.append(bank.topics == bank.topic_index[topic])
        if level := self.options.start_level:
            wishes.append(bank.levels[: len(bank)] == LEVELS.index(level))
        return Opening(pool, wishes, among) if wishes else pool

    def _stop(self, allowed: Pool[Ability]) -> Stop[Ability]:
        settings = self.settings
        rules: list[Stop[Ability]] = []
        if self.scale.pass_ability is not None:
            rules.append(Decision(self.scale.pass_ability, settings.min_length))
        if settings.precision is not None:
            rules.append(Precision(settings.precision, settings.min_length))
        if self.bank.quotas:
            rules = [OnceMet(rule, self.bank.quotas) for rule in rules]
        if testlets := self.bank.testlets:
            rules = [testlets.between(FirstOf(*rules), allowed)]
        return FirstOf(*rules, Length(settings.max_length))
