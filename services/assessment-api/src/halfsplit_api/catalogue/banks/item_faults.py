"""What stands between a draft and a sound questionnaire."""

from collections.abc import Iterator, Sequence

from halfsplit_api.catalogue.banks.design_faults import Fault
from halfsplit_api.catalogue.banks.review import logic_fault
from halfsplit_api.catalogue.banks.schemas import ProblemCode
from halfsplit_engine.contract.instruments.quiz.bank import QuizSettings
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.contract.instruments.quiz.scales import scales_of
from halfsplit_engine.contract.instruments.quiz.unkeyed import MAX_ITEMS, Asking
from halfsplit_engine.kit.cell_types import name_key

BLOCKING: dict[ProblemCode, str] = {
    "too_many_items": "A questionnaire has at most {} items.",
    "nothing_to_answer": "There is no item to answer.",
    "repeated_code": "Two items have the code “{}”, or codes that differ only in their signs.",
    "bad_logic": "Its condition cannot be kept at “{}”. It may name only the codes of earlier "
    "items, a checklist's with one of its options, and none that is chosen adaptively.",
    "scale_without_items": "The scale “{}” has rules but no items.",
    "adaptive_needs_parameters": "To adapt, ratings need parameters. Import them, or calibrate.",
    "adaptive_with_logic": "An item that is chosen adaptively takes no condition.",
    "flag_may_not_be_asked": "It has a flagged answer, but adapting may leave it out. Remove its "
    "parameters, so that everyone is asked.",
}
ADVICE: dict[ProblemCode, str] = {
    "scale_not_scored": "The scale “{}” is scored only when every item is given.",
    "rules_need_adapting": "A blueprint, enemies and a maximum exposure apply only when adapting.",
    "wording_unused": "Items have a wording for “{}”, who is not among the respondents.",
    "no_score": "No item is in a scale or has parameters, so there will be answers and no score.",
}


def _of_order(items: Sequence[Question], pool: set[str]) -> Iterator[Fault]:
    earlier: dict[str, Question] = {}
    variables = set()
    for item in items:
        if item.variable in variables:
            yield Fault("repeated_code", item.code or "", item)
        variables.add(item.variable)
        condition = item.asking and item.asking.show_if
        if condition and item.id in pool:
            yield Fault("adaptive_with_logic", "", item)
        elif condition and (at := logic_fault(condition, earlier)):
            yield Fault("bad_logic", at, item)
        if item.id in pool and any(option.flagged for option in item.options):
            yield Fault("flag_may_not_be_asked", "", item)
        if item.code and item.id not in pool:
            earlier[name_key(item.code)] = item


def faults(items: Sequence[Question], settings: QuizSettings) -> Iterator[Fault]:
    """`items` have the parameters that the next version would."""
    own = settings.questionnaire
    assert own
    if len(items) > MAX_ITEMS:
        yield Fault("too_many_items", str(MAX_ITEMS))
    if all(item.kind == "instruction" for item in items):
        yield Fault("nothing_to_answer")
    calibrated = {item.id for item in items if item.parameters}
    pool, scales = calibrated if own.adaptive else set(), scales_of(items, own)
    if own.adaptive and not pool:
        yield Fault("adaptive_needs_parameters")
    yield from _of_order(items, pool)
    for rule, members in scales:
        if not members:
            yield Fault("scale_without_items", rule.name)
        elif any(member.id in pool for member in members):
            yield Fault("scale_not_scored", rule.name)
    if not (scales or calibrated):
        yield Fault("no_score")
    has_rules = settings.blueprint or settings.max_exposure or any(it.enemies for it in items)
    if has_rules and not own.adaptive:
        yield Fault("rules_need_adapting")
    wordings = ((item.asking or Asking()).wordings for item in items)
    worded = {name for each in wordings if each for name, text in each if text}
    yield from (Fault("wording_unused", name) for name in sorted(worded - set(own.respondents)))
