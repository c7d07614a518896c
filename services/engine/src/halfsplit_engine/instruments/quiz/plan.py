"""One session's agents, chosen from the quiz's settings and the session's options."""

from collections.abc import Callable
from dataclasses import replace

from halfsplit_engine.adaptive import Policy, Pool, Stop, Unasked
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.errors import Refused, check_choice
from halfsplit_engine.contract.instruments.quiz.bank import QuizOptions, QuizStart
from halfsplit_engine.contract.instruments.quiz.results import WhyAsked
from halfsplit_engine.instruments.plugin import read_options
from halfsplit_engine.instruments.quiz.bank import LEVELS, QuizBank, level_at
from halfsplit_engine.irt import selection
from halfsplit_engine.irt.estimation import Ability
from halfsplit_engine.irt.policies import AbilityPolicy
from halfsplit_engine.irt.pools import Opening, TopicBalance
from halfsplit_engine.irt.stopping import Deadline, Decision, FirstOf, Length, Precision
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
        check_choice("policy", setup.policy, bank.design.policies())
        self.bank, self.name = bank, setup.policy
        self.options = options = read_options(QuizOptions, setup)
        if options.start_topic is not None and options.start_topic not in bank.topic_index:
            raise Refused("bad_option", f"This quiz has no topic {options.start_topic!r}.")
        overrides = options.model_dump(exclude=set(QuizStart.model_fields))
        self.settings = bank.design.settings.model_copy(update=overrides)
        self.length = min(self.settings.max_length, len(bank))
        seconds = self.settings.time_limit_seconds
        self.limit_ms = None if seconds is None else 1000 * seconds

        self.hybrid = bank.hybrid if self.name == "hybrid" else None
        self.knowledge = bank.knowledge if self.name == "knowledge" else None
        self.scale = bank.hybrid_scale if self.hybrid and bank.hybrid_scale else bank.scale
        level = options.start_level
        self._start_at = bank.rules.level_difficulty[level] if level else options.earlier_estimate
        self._strata = Strata(
            bank.items,
            bank.levels,
            bank.topics,
            start_level=MEDIUM
            if self._start_at is None
            else int(level_at(self._start_at, bank.rules)),
            start_topic=bank.topic_index[options.start_topic] if options.start_topic else None,
        )

    def policy(self, clock_ms: Callable[[], float]) -> AbilityPolicy:
        if self.name == "stradaptive":
            policy = self._strata.policy(self.scale.scoring, self.settings.max_length)
        elif self.knowledge:
            lengths = self.settings.min_length, self.settings.max_length
            policy = self.knowledge.quiz_policy(self.scale.scoring, *lengths)
            policy = replace(policy, pool=self._opening(policy.pool))
        else:
            policy = self._balanced()
        if self.limit_ms is None:
            return policy
        return replace(policy, stop=FirstOf(policy.stop, Deadline(self.limit_ms, clock_ms)))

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
        return Policy(
            pool=self._pool(),
            start=hybrid.start if hybrid else scoring.start,
            select=selection.ByMerit(
                scoring.bank, rule, exposures[settings.exposure], self._start_at
            ),
            score=hybrid.score if hybrid else scoring,
            stop=self._stop(),
        )

    def _pool(self) -> Pool[Ability]:
        bank = self.bank
        pool: Pool[Ability] = Unasked(len(bank))
        if self._balances_topics():
            pool = TopicBalance(pool, bank.topics, bank.shares)
        return self._opening(pool)

    def _opening(self, pool: Pool[Ability]) -> Pool[Ability]:
        bank, wishes = self.bank, []
        if topic := self.options.start_topic:
            wishes.append(bank.topics == bank.topic_index[topic])
        if level := self.options.start_level:
            wishes.append(bank.levels == LEVELS.index(level))
        return Opening(pool, wishes)

    def _stop(self) -> Stop[Ability]:
        settings = self.settings
        rules: list[Stop[Ability]] = []
        if self.scale.pass_ability is not None:
            rules.append(Decision(self.scale.pass_ability, settings.min_length))
        if settings.precision is not None:
            rules.append(Precision(settings.precision, settings.min_length))
        return FirstOf(*rules, Length(settings.max_length))
