"""Items of QTI 1.2, as Canvas and Blackboard write them.

The format has no key, only rules that score a response. So the rules are run on each option.
"""

import math
from collections.abc import Iterator, Set
from dataclasses import dataclass
from html import escape
from xml.etree.ElementTree import Element

from halfsplit_api.catalogue.question_files.collecting import (
    BLANK,
    FULL_CREDIT,
    Answer,
    Entry,
    embedded,
)
from halfsplit_api.catalogue.question_files.markup import Rich, read_html
from halfsplit_api.catalogue.question_files.notices import Skip
from halfsplit_api.catalogue.question_files.numbers import ends, read_number
from halfsplit_api.catalogue.question_files.packages import inner_html
from halfsplit_engine.contract.instruments.quiz.questions import MAX_OPTIONS, AcceptedNumber

_RESPONSES = ("response_lid", "response_str", "response_num", "response_xy", "response_grp")
# Kinds that have the shape of a supported one.
_OTHER_KINDS: tuple[str, ...] = (
    "calculated",
    "essay",
    "file",
    "matching",
    "ordering",
    "text_only",
    "opinion",
)
_OTHER_KINDS += ("multiple_dropdowns", "multiple_blanks")
_ANSWER_FIELDS = ("options", "accepted", "numbers")
_MEDIA = ("mataudio", "matvideo", "matapplet", "matapplication", "material_ref", "matref")
_BOUNDS = {"vargte": 0, "vargt": math.inf, "varlte": 0, "varlt": -math.inf}


@dataclass
class _Rule:
    condition: Element
    action: str | None
    amount: float
    feedback: list[str]
    goes_on: bool

    @property
    def rewards(self) -> bool:
        return self.action in ("set", "add") and self.amount > 0


def read_item(entry: Entry, item: Element) -> None:
    kind = _declared_kind(item)
    responses = [element for element in item.iter() if element.tag in _RESPONSES]
    presentation = item.find("presentation")
    if presentation is None or len(responses) != 1 or any(k in kind for k in _OTHER_KINDS):
        raise Skip("unsupported_kind", kind or f"{len(responses)} responses")
    [response] = responses
    stem = _html(presentation).strip().removesuffix(BLANK)
    entry.ask(read_html(stem))
    rules = [_rule(element) for element in item.iterfind("resprocessing/respcondition")]
    if not any(rule.rewards for rule in rules):
        raise Skip("no_answer")
    comments = {
        element.get("ident", ""): entry.feedback(_html(element), "html")
        for element in item.iterfind("itemfeedback")
    }
    if response.find("render_choice") is not None and response.get("rcardinality") != "Ordered":
        _read_choice(entry, response, rules, comments)
    elif (blank := response.find("render_fib")) is not None:
        numeric = response.tag == "response_num" or blank.get("fibtype", "String") != "String"
        _read_typed(entry, rules, comments, numeric or "numeric" in kind)
    else:
        raise Skip("unsupported_kind", kind or response.tag)
    kept = [entry.fields, *(a for f in _ANSWER_FIELDS for a in entry.fields.get(f, ()))]
    shown = "\n".join(part.get("feedback") or "" for part in kept)
    if any(comment not in shown for comment in comments.values()):
        entry.warn("feedback_lost")


def _declared_kind(item: Element) -> str:
    for field in item.iter("qtimetadatafield"):
        if field.findtext("fieldlabel") in ("question_type", "cc_profile"):
            return field.findtext("fieldentry", "").strip().lower().removesuffix("_question")
    return item.findtext("itemmetadata/bbmd_questiontype", "").lower()


def _html(holder: Element) -> str:
    return "".join(_materials(holder))


def _materials(holder: Element) -> Iterator[str]:
    for element in holder:
        text = element.text or ""
        match element.tag:
            case "mattext" | "matemtext" | "mat_formattedtext":
                is_html = "html" in (element.get("texttype", "") + element.get("type", "")).lower()
                if len(element):
                    yield inner_html(element)
                else:
                    yield text if is_html else escape(text.strip()).replace("\n", "<br>")
                yield " "
            case "matbreak":
                yield "<br>"
            case "matimage":
                address = element.get("uri") or embedded(element.get("label", ""), text)
                yield f'<img src="{escape(address)}">'
            case tag if tag in _MEDIA:
                yield "<embed>"
            case "response_label":
                yield BLANK if holder.tag == "render_fib" else ""
            case "altmaterial" | "flow_label":
                pass
            case _:
                yield from _materials(element)


def _rule(element: Element) -> _Rule:
    condition = element.find("conditionvar")
    setter = element.find("setvar")
    amount = "0" if setter is None else (setter.text or "").strip()
    return _Rule(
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


def _run(rules: list[_Rule], picked: Set[str]) -> tuple[float, list[str]]:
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


def _required(condition: Element) -> Iterator[str]:
    if condition.tag == "varequal":
        yield (condition.text or "").strip()
    elif condition.tag != "not":
        for part in condition:
            yield from _required(part)


def _joined(ids: list[str], comments: dict[str, str], without: Set[str] = frozenset()) -> str:
    texts = (comments.get(ident) for ident in dict.fromkeys(ids) if ident not in without)
    return "\n".join(filter(None, texts))


def _read_choice(
    entry: Entry, response: Element, rules: list[_Rule], comments: dict[str, str]
) -> None:
    labels = {label.get("ident", ""): label for label in response.iter("response_label")}
    if not 2 <= len(labels) <= MAX_OPTIONS:
        raise Skip("invalid_question", f"{len(labels)} options")
    runs = {ident: _run(rules, {ident}) for ident in labels}
    general = set.intersection(*(set(shown) for _, shown in runs.values()))
    several = response.get("rcardinality") == "Multiple"
    if several:
        keys = _right_set(entry, rules, labels.keys())
        credits = {ident: FULL_CREDIT / len(keys) * (ident in keys) for ident in labels}
        general &= set(_run(rules, keys)[1])
        whole = (r for r in rules if r.rewards or len(set(_required(r.condition))) != 1)
        on_the_whole = {ident for rule in whole for ident in rule.feedback}
    else:
        best = max(score for score, _ in runs.values())
        credits = {i: FULL_CREDIT * run[0] / best if best > 0 else 0 for i, run in runs.items()}
        on_the_whole = general
    answers = [
        Answer(read_html(_html(label)), credits[i], _joined(runs[i][1], comments, on_the_whole))
        for i, label in labels.items()
    ]
    entry.fields["feedback"] = _joined(sorted(general), comments)
    entry.choice(answers, several, _shuffle(response))
    entry.notice_true_false()


def _right_set(entry: Entry, rules: list[_Rule], options: Set[str]) -> set[str]:
    """The options that the rules reward, if picking one more or one fewer is no better."""
    keys = {ident for rule in rules if rule.rewards for ident in _required(rule.condition)}
    best = _run(rules, keys)[0]
    near = {ident: _run(rules, keys ^ {ident})[0] for ident in options}
    if not keys or not keys <= options or max(near.values()) > best:
        raise Skip("unsupported_scoring", "no one set of options is right")
    if best <= 0 or any(near[key] == best for key in keys):
        raise Skip("unsupported_scoring", "several sets of options are right")
    if max(near.values()) > 0:
        entry.warn("all_or_nothing")
    return keys


def _shuffle(response: Element) -> bool | None:
    if any(label.get("rshuffle") == "No" for label in response.iter("response_label")):
        return False
    stated = response.findall("render_choice")[0].get("shuffle")
    return stated.lower() == "yes" if stated else None


def _read_typed(entry: Entry, rules: list[_Rule], comments: dict[str, str], numeric: bool) -> None:
    general = rules[0].feedback if rules[0].condition.find("other") is not None else []
    entry.fields["feedback"] = _joined(general, comments)
    rewarding = [rule for rule in rules if rule.rewards]
    best = max(rule.amount for rule in rewarding)
    texts, numbers = [], []
    for rule in rewarding:
        credit, feedback = FULL_CREDIT * rule.amount / best, _joined(rule.feedback, comments)
        if numeric:
            answer = Answer(Rich(""), credit, feedback)
            numbers += [(answer, number) for number in _numbers(rule.condition)]
        else:
            texts += [(test, credit, feedback) for test in _alternatives(rule.condition)]
    if numeric:
        entry.numerical(numbers)
        return
    cases = {test.get("case", "No").lower() == "yes" for test, _, _ in texts}
    if len(cases) > 1:
        raise Skip("unsupported_scoring", "letter case counts in only some answers")
    entry.short_answer([Answer(Rich((test.text or "").strip()), c, f) for test, c, f in texts])
    entry.fields["case_sensitive"] = True in cases


def _alternatives(condition: Element) -> Iterator[Element]:
    """Canvas lists accepted texts side by side, where the standard would need all of them."""
    for part in condition:
        if part.tag == "or":
            yield from _alternatives(part)
        elif part.tag == "varequal":
            yield part
        else:
            raise Skip("unsupported_scoring", part.tag)


def _numbers(condition: Element) -> list[AcceptedNumber]:
    if condition.tag == "varequal":
        return [AcceptedNumber(value=read_number(condition.text or ""))]
    if condition.tag != "or" and len(condition) == 2 and all(p.tag in _BOUNDS for p in condition):
        above, below = sorted(condition, key=lambda part: part.tag)
        if above.tag.startswith("varg") and below.tag.startswith("varl"):
            return [AcceptedNumber(low=_bound(above), high=_bound(below))]
    only_wraps = condition.tag in ("and", "conditionvar") and len(condition) == 1
    if condition.tag != "or" and not only_wraps:
        raise Skip("unsupported_scoring", " ".join(part.tag for part in condition) or condition.tag)
    found = [number for part in condition for number in _numbers(part)]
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
