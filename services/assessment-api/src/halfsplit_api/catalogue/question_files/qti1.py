"""Items of QTI 1.2, as Canvas, Blackboard and Common Cartridges write them."""

from collections.abc import Collection, Iterator, Set
from functools import reduce
from html import escape
from xml.etree.ElementTree import Element

from halfsplit_api.catalogue.question_files.entry import BLANK, FULL_CREDIT, Answer, Entry, embedded
from halfsplit_api.catalogue.question_files.markup import Rich
from halfsplit_api.catalogue.question_files.notices import Skip
from halfsplit_api.catalogue.question_files.packages import inner_html
from halfsplit_api.catalogue.question_files.qti1_rules import (
    Rule,
    accepted_numbers,
    alternatives,
    keys_by_response,
    read_rule,
    required,
    run,
)
from halfsplit_engine.contract.instruments.quiz.answers import MAX_OPTIONS, MAX_PARTS

_RESPONSES = ("response_lid", "response_str", "response_num", "response_xy", "response_grp")
# Kinds that have the shape of a supported one.
_OTHER_KINDS = ("calculated", "essay", "file", "opinion", "categorization", "hot")
_MEDIA = ("matvideo", "matapplet", "matapplication", "material_ref", "matref")

Comments = dict[str, Rich]


def metadata(holder: Element, *labels: str) -> str | None:
    fields = [*holder.iterfind("qtimetadata/*"), *holder.iterfind("itemmetadata/qtimetadata/*")]
    named = (it for it in fields if it.findtext("fieldlabel") in labels)
    return next((field.findtext("fieldentry", "").strip() for field in named), None)


def _declared_kind(item: Element) -> str:
    kind = metadata(item, "question_type", "cc_profile")
    return (
        (kind or item.findtext("itemmetadata/bbmd_questiontype", ""))
        .lower()
        .removesuffix("_question")
    )


def description_in(item: Element) -> Element | None:
    is_only_text = _declared_kind(item) in ("", "text_only") and not any(
        element.tag in _RESPONSES for element in item.iter()
    )
    return item.find("presentation") if is_only_text else None


def shown(entry: Entry, holder: Element) -> Rich:
    return entry.read(_html(holder))


def read_item(entry: Entry, item: Element) -> None:
    kind, presentation = _declared_kind(item), item.find("presentation")
    responses = [element for element in item.iter() if element.tag in _RESPONSES]
    if (
        presentation is None
        or not 0 < len(responses) <= MAX_PARTS
        or any(k in kind for k in _OTHER_KINDS)
    ):
        raise Skip("unsupported_kind", kind or f"{len(responses)} responses")
    has_parts = len(responses) > 1 or any(it in kind for it in ("matching", "dropdowns", "blanks"))
    if not has_parts:
        entry.ask(entry.read(_html(presentation).strip().removesuffix(BLANK)))
    rules = [read_rule(element) for element in item.iterfind("resprocessing/respcondition")]
    if not any(rule.rewards for rule in rules):
        raise Skip("no_answer")
    comments = {
        it.get("ident", ""): entry.feedback(_html(it)) for it in item.iterfind("itemfeedback")
    }
    response, blank = responses[0], responses[0].find("render_fib")
    if has_parts:
        _read_parts(entry, kind, presentation, responses, rules)
    elif response.get("rcardinality") == "Ordered":
        _read_order(entry, response, rules)
    elif response.find("render_choice") is not None:
        _read_choice(entry, response, rules, comments)
    elif blank is not None:
        numeric = response.tag == "response_num" or blank.get("fibtype", "String") != "String"
        _read_typed(entry, rules, comments, numeric or "numeric" in kind)
    else:
        raise Skip("unsupported_kind", kind or response.tag)
    _explain(entry, rules, comments)


def _explain(entry: Entry, rules: list[Rule], comments: Comments) -> None:
    """With what the answers have not taken for themselves."""
    first = rules[0]
    is_general = first.condition.find("other") is not None and first.goes_on and not first.rewards
    general = _taken([*first.feedback * is_general, "general_fb"], comments)
    right = _taken([it for rule in rules if rule.rewards for it in rule.feedback], comments)
    otherwise = (it for it in rules if {"other", "not"} & {part.tag for part in it.condition})
    entry.explain(
        general, right, _taken([it for rule in otherwise for it in rule.feedback], comments)
    )
    if any(comments.values()):
        entry.warn("feedback_lost")


def _joined(ids: list[str], comments: Comments) -> Rich:
    return reduce(Rich.then, (comments.get(it, Rich("")) for it in dict.fromkeys(ids)), Rich(""))


def _taken(ids: list[str], comments: Comments) -> Rich:
    joined = _joined(ids, comments)
    for ident in ids:
        comments.pop(ident, None)
    return joined


def _html(holder: Element, without: Collection[str] = ()) -> str:
    return "".join(_materials(holder, without))


def _materials(holder: Element, without: Collection[str]) -> Iterator[str]:
    for element in holder:
        text = element.text or ""
        match element.tag:
            case "mattext" | "matemtext" | "mat_formattedtext":
                is_html = "html" in (element.get("texttype", "") + element.get("type", "")).lower()
                if len(element):
                    yield inner_html(element)
                else:
                    yield (
                        text
                        if is_html
                        else f'<span style="white-space: pre-wrap">{escape(text.strip())}</span>'
                    )
                yield " "
            case "matbreak":
                yield "<br>"
            case "matimage":
                address = element.get("uri") or embedded(element.get("label", ""), text)
                yield f'<img src="{escape(address)}">'
            case "mataudio":
                address = element.get("uri") or embedded(element.get("label", ""), text)
                yield f'<audio src="{escape(address)}"></audio>'
            case tag if tag in _MEDIA:
                yield "<embed>"
            case "response_label":
                yield BLANK if holder.tag == "render_fib" else ""
            case tag if tag in ("altmaterial", "flow_label", *without):
                pass
            case _:
                yield from _materials(element, without)


def _labels(entry: Entry, response: Element) -> dict[str, Rich]:
    labels = list(response.iter("response_label"))
    if len(labels) > 4 * MAX_OPTIONS:
        raise Skip("invalid_question", f"{len(labels)} options")
    return {label.get("ident", ""): shown(entry, label) for label in labels}


def _read_choice(entry: Entry, response: Element, rules: list[Rule], comments: Comments) -> None:
    labels = _labels(entry, response)
    if not 2 <= len(labels) <= MAX_OPTIONS:
        raise Skip("invalid_question", f"{len(labels)} options")
    runs = {ident: run(rules, {ident}) for ident in labels}
    if several := response.get("rcardinality") == "Multiple":
        keys = _right_set(entry, rules, labels.keys())
        credits = {ident: FULL_CREDIT / len(keys) * (ident in keys) for ident in labels}
    else:
        best = max(score for score, _ in runs.values())
        credits = {i: FULL_CREDIT * own[0] / best if best > 0 else 0 for i, own in runs.items()}
    on_one = (
        it for it in rules if len({*required(it.condition)}) == 1 and not (several and it.rewards)
    )
    own = [ident for rule in on_one for ident in rule.feedback]
    answers = [
        Answer(label, credits[i], _joined([it for it in runs[i][1] if it in own], comments))
        for i, label in labels.items()
    ]
    _taken(own, comments)
    entry.choice(answers, several, _shuffle(response))
    entry.notice_true_false()


def _right_set(entry: Entry, rules: list[Rule], options: Set[str]) -> set[str]:
    """The options that the rules reward, if picking one more or one fewer is no better."""
    keys = {ident for rule in rules if rule.rewards for ident in required(rule.condition)}
    best = run(rules, keys)[0]
    near = {ident: run(rules, keys ^ {ident})[0] for ident in options}
    if not keys or not keys <= options or max(near.values()) > best:
        raise Skip("unsupported_scoring", "no one set of options is right")
    if best <= 0 or any(near[key] == best for key in keys):
        raise Skip("unsupported_scoring", "several sets of options are right")
    entry.fields["partial_credit"] = max(near.values()) > 0
    if best in near.values():
        entry.warn("wrong_picks_cost")
    return keys


def _shuffle(response: Element) -> bool | None:
    if any(label.get("rshuffle") == "No" for label in response.iter("response_label")):
        return False
    stated = response.findall("render_choice")[0].get("shuffle")
    return stated.lower() == "yes" if stated else None


def _read_typed(entry: Entry, rules: list[Rule], comments: Comments, numeric: bool) -> None:
    rewarding = [rule for rule in rules if rule.rewards]
    best = max(rule.amount for rule in rewarding)
    texts, numbers = [], []
    for rule in rewarding:
        credit, feedback = FULL_CREDIT * rule.amount / best, _joined(rule.feedback, comments)
        if numeric:
            answer = Answer(Rich(""), credit, feedback)
            numbers += [(answer, number) for number in accepted_numbers(rule.condition)]
        else:
            texts += [(test, credit, feedback) for test in alternatives(rule.condition)]
    _taken([ident for rule in rewarding for ident in rule.feedback], comments)
    if numeric:
        entry.numerical(numbers)
    else:
        _accept(entry, texts)


def _accept(entry: Entry, tests: list[tuple[Element, float, Rich]]) -> None:
    cases = {test.get("case", "No").lower() == "yes" for test, _, _ in tests}
    if len(cases) > 1:
        raise Skip("unsupported_scoring", "letter case counts in only some answers")
    entry.short_answer([Answer(Rich((test.text or "").strip()), c, f) for test, c, f in tests])
    entry.fields["case_sensitive"] = True in cases


def _read_order(entry: Entry, response: Element, rules: list[Rule]) -> None:
    labels = _labels(entry, response)
    rewarding = [rule for rule in rules if rule.rewards]
    order = [ident for rule in rewarding for ident in required(rule.condition)]
    if sorted(order) != sorted(labels):
        raise Skip("unsupported_scoring", "no one order is right")
    entry.ordering([labels[ident] for ident in order], in_part=len(rewarding) > 1)


def _read_parts(
    entry: Entry, kind: str, presentation: Element, responses: list[Element], rules: list[Rule]
) -> None:
    keys, in_part = keys_by_response(rules)
    stem, gaps, pairs = _html(presentation, _RESPONSES), [], []
    if "matching" not in kind and not any(it in kind for it in ("dropdowns", "blanks")):
        if any(it.find("render_fib") is None for it in responses):
            raise Skip("unsupported_kind", kind or f"{len(responses)} responses")
        stem = _html(presentation)
    for response in responses:
        name, labels = response.get("ident", ""), _labels(entry, response)
        if name not in keys:
            raise Skip("no_answer")
        best = max(amount for _, amount in keys[name])
        credits = {
            (it.text or "").strip(): FULL_CREDIT * amount / best for it, amount in keys[name]
        }
        if "matching" in kind:
            if len(credits) > 1 or not credits.keys() <= labels.keys():
                raise Skip("no_answer")
            pairs += [(shown(entry, response), labels[next(iter(credits))])]
            pairs += [(Rich(""), label) for label in labels.values()]
            continue
        gaps.append(gap := entry.gap(best if in_part else 1))
        # Canvas writes a gap's name in square brackets, and all its options are accepted texts.
        mark = f"[{name.removeprefix('response_')}]"
        mark = next((it for it in (f"[{shown(entry, response).text}]", mark) if it in stem), BLANK)
        if stem.count(mark) != 1 and (mark != BLANK or mark not in stem):
            raise Skip("malformed", f"no one place for the gap {name}")
        stem = stem.replace(mark, f"\0{len(gaps)}\1", 1)
        if "dropdowns" in kind:
            gap.choice([Answer(it, credits.get(i, 0)) for i, it in labels.items()], several=False)
        elif response.find("render_fib") is None:
            gap.short_answer([Answer(label, FULL_CREDIT) for label in labels.values()])
        else:
            _accept(gap, [(it, FULL_CREDIT * amount / best, Rich("")) for it, amount in keys[name]])
    entry.ask(entry.read(stem.replace("\0", "[[").replace("\1", "]]")))
    if pairs:
        entry.matching(pairs, in_part)
    else:
        entry.gaps(gaps, in_part)
