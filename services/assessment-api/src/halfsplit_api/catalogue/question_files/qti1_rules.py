"""QTI 1.2 has no key, only rules that score a response. So the rules are run on each option."""

import math
from collections.abc import Iterator, Set
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from halfsplit_api.catalogue.question_files.entry import FULL_CREDIT
from halfsplit_api.catalogue.question_files.notices import Skip
from halfsplit_api.catalogue.question_files.numbers import ends, read_number
from halfsplit_engine.contract.instruments.quiz.answers import AcceptedNumber

_BOUNDS = {"vargte": 0, "vargt": math.inf, "varlte": 0, "varlt": -math.inf}


@dataclass
class Rule:
    condition: Element
    action: str | None
    amount: float
    feedback: list[str]
    goes_on: bool

    @property
    def rewards(self) -> bool:
        return self.action in ("set", "add") and self.amount > 0


def read_rule(element: Element) -> Rule:
    condition = element.find("conditionvar")
    setter = element.find("setvar")
    amount = "0" if setter is None else (setter.text or "").strip()
    return Rule(
        Element("other") if condition is None else condition,
        None if setter is None else setter.get("action", "Set").lower(),
        FULL_CREDIT if amount.endswith(".max") else read_number(amount or "0"),
        [shown.get("linkrefid", "") for shown in element.iterfind("displayfeedback")],
        element.get("continue", "No").lower() == "yes",
    )


def _holds(condition: Element, picked: Set[str], rewarded: bool) -> bool:
    inner = (_holds(part, picked, rewarded) for part in condition)
    match condition.tag:
        case "varequal":
            return (condition.text or "").strip() in picked
        case "and" | "conditionvar":
            return len(condition) > 0 and all(inner)
        case "or":
            return any(inner)
        case "not":
            return not any(inner)
        case "other":
            return not rewarded
        case "unanswered":
            return False
    raise Skip("unsupported_scoring", condition.tag)


def run(rules: list[Rule], picked: Set[str]) -> tuple[float, list[str]]:
    """The score of a response, and the ids of the feedback that it is shown."""
    score, shown = 0.0, []
    for rule in rules:
        if not _holds(rule.condition, picked, score > 0):
            continue
        if rule.action not in (None, "set", "add", "subtract"):
            raise Skip("unsupported_scoring", str(rule.action))
        outcomes = {"set": rule.amount, "add": score + rule.amount, "subtract": score - rule.amount}
        score = outcomes.get(rule.action or "", score)
        shown += rule.feedback
        if not rule.goes_on:
            break
    return score, shown


def required(condition: Element) -> Iterator[str]:
    if condition.tag == "varequal":
        yield (condition.text or "").strip()
    elif condition.tag != "not":
        for part in condition:
            yield from required(part)


def alternatives(condition: Element) -> Iterator[Element]:
    """Canvas lists accepted texts side by side, where the standard would need all of them."""
    for part in condition:
        if part.tag == "or":
            yield from alternatives(part)
        elif part.tag == "varequal":
            yield part
        else:
            raise Skip("unsupported_scoring", part.tag)


def accepted_numbers(condition: Element) -> list[AcceptedNumber]:
    if condition.tag == "varequal":
        return [AcceptedNumber(value=read_number(condition.text or ""))]
    if condition.tag != "or" and len(condition) == 2 and all(p.tag in _BOUNDS for p in condition):
        above, below = sorted(condition, key=lambda part: part.tag)
        if above.tag.startswith("varg") and below.tag.startswith("varl"):
            return [AcceptedNumber(low=_bound(above), high=_bound(below))]
    only_wraps = condition.tag in ("and", "conditionvar") and len(condition) == 1
    if condition.tag != "or" and not only_wraps:
        raise Skip("unsupported_scoring", " ".join(part.tag for part in condition) or condition.tag)
    found = [number for part in condition for number in accepted_numbers(part)]
    match found:  # Canvas writes a value with a margin as the value, or else the range
        case [AcceptedNumber(value=float(value)) as exact, AcceptedNumber(value=None) as span]:
            (middle, _), (low, high) = ends(exact), ends(span)
            if middle - low == high - middle:
                return [AcceptedNumber(value=value, tolerance=float(high - middle))]
    return found


def _bound(test: Element) -> float:
    """Our ranges include their ends, so an excluded end moves in by the least step."""
    number = read_number(test.text or "")
    return math.nextafter(number, _BOUNDS[test.tag]) if _BOUNDS[test.tag] else number


def keys_by_response(rules: list[Rule]) -> tuple[dict[str, list[tuple[Element, float]]], bool]:
    """What each part of a question rewards, and whether parts earn marks one by one."""
    keys: dict[str, list[tuple[Element, float]]] = {}
    are_apart = True
    for rule in (rule for rule in rules if rule.rewards):
        tests = list(rule.condition.iter("varequal"))
        if {it.tag for it in rule.condition.iter()} - {"conditionvar", "and", "or", "varequal"}:
            raise Skip("unsupported_scoring", "a rule on several parts")
        are_apart &= len({test.get("respident") for test in tests}) == 1
        for test in tests:
            keys.setdefault(test.get("respident", ""), []).append((test, rule.amount))
    return keys, are_apart
