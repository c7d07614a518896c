"""Items of QTI 2 and 3."""

import html
import posixpath
import re
from collections.abc import Iterable
from copy import deepcopy
from decimal import Decimal
from xml.etree.ElementTree import Element

from halfsplit_api.catalogue.question_files.entry import BLANK, FULL_CREDIT, Answer, Entry
from halfsplit_api.catalogue.question_files.markup import Rich
from halfsplit_api.catalogue.question_files.notices import Skip
from halfsplit_api.catalogue.question_files.numbers import read_number
from halfsplit_api.catalogue.question_files.packages import inner_html, walk_xml
from halfsplit_engine.contract.instruments.quiz.answers import MAX_PARTS, AcceptedNumber

_INLINE = ("inlineChoiceInteraction", "textEntryInteraction")
_CHOICES = ("simpleChoice", "inlineChoice")
_ESCAPED_BLOCK = re.compile(r"<(p|div)[ >].*</\1>", re.DOTALL)
Comments = dict[str, Rich]

_TEMPLATES = ("", "match_correct", "map_response")
_FEEDBACK = ("feedbackInline", "feedbackBlock", "modalFeedback")


def description_in(item: Element) -> Element | None:
    asks = any(element.tag.endswith("Interaction") for element in item.iter())
    return None if asks else item.find("itemBody")


def read_item(entry: Entry, item: Element) -> None:
    body = item.find("itemBody")
    interactions = [element for element in item.iter() if element.tag.endswith("Interaction")]
    kinds = list(dict.fromkeys(element.tag for element in interactions))
    if item.find("templateDeclaration") is not None:
        raise Skip("unsupported_kind", "calculated")
    is_known = set(kinds) <= set(_INLINE) or (len(interactions) == 1 and kinds[0] in _READERS)
    if body is None or not is_known or len(interactions) > MAX_PARTS:
        count = f"{len(interactions)} × " if len(interactions) > 1 else ""
        raise Skip("unsupported_kind", count + ", ".join(kinds) or "description")
    _read_stimulus(entry, item)
    parts = [_Part(item, element) for element in interactions]
    comments = _take_feedback(entry, item)
    for number, part in enumerate(parts, 1):
        part.make_way(BLANK if len(parts) == 1 else f"[[{number}]]")
    if len(parts) == 1 and kinds != ["gapMatchInteraction"]:
        entry.ask(shown(entry, body))
    gaps = [entry.gap(max([*it.credits.values(), 0]) or 1) for it in parts] if parts[1:] else []
    for part, own in zip(parts, gaps or [entry], strict=True):
        _READERS[part.kind](own, part, comments)
    if gaps:
        entry.ask(shown(entry, body))
        entry.gaps(gaps, any(it.is_mapped for it in parts) or item.find(".//sum") is not None)
    if any(comments.values()):
        entry.warn("feedback_lost")


def _read_stimulus(entry: Entry, item: Element) -> None:
    """A passage in a file of its own."""
    for link in [it for it in item.iter() if it.tag in ("assessmentStimulusRef", "include")]:
        address = link.get("href", "")
        if "passage" in entry.fields or (data := entry.find_file(address)) is None:
            raise Skip("unsupported_content", address or "<include>")
        if data not in entry.stimuli:
            *_, (root, _) = walk_xml(data, address)
            try:
                entry.stimuli[data] = shown(entry, root)
            except Skip as skip:
                entry.stimuli[data] = skip
        if isinstance(passage := entry.stimuli[data], Skip):
            raise Skip(passage.code, passage.value)
        passage = deepcopy(passage)
        for held in passage.media:
            held["id"] = posixpath.join(posixpath.dirname(address), held["id"])
        entry.fields["passage"] = entry.shown(passage)
        _replace(link, "span", "")


class _Part:
    """An interaction, and what each of its answers earns."""

    def __init__(self, item: Element, element: Element) -> None:
        name = element.get("responseIdentifier")
        declared = [d for d in item.iterfind("responseDeclaration") if d.get("identifier") == name]
        if not declared:
            raise Skip("no_answer")
        self.item, self.element, self.declaration = item, element, declared[0]
        self.kind, self.inner = element.tag, list(element)
        self.credits, self.is_mapped = _credits(item, self.declaration)

    def make_way(self, mark: str) -> None:
        """In the item's body, whose text is the question."""
        if self.kind in _INLINE:
            _replace(self.element, "span", mark)
        else:
            answers = (*_CHOICES, "simpleMatchSet", "gapText")
            _replace(self.element, "div", "").extend(
                it for it in self.inner if it.tag not in answers
            )

    def offered(self, entry: Entry, elements: Iterable[Element]) -> dict[str, Rich]:
        """Some tools escape every option's HTML, once or twice."""
        named = {it.get("identifier", ""): it for it in elements}
        sources = {name: html.unescape(it.text or "").strip() for name, it in named.items()}
        if all(_ESCAPED_BLOCK.fullmatch(sources[name]) and not len(named[name]) for name in named):
            return {name: entry.read(source) for name, source in sources.items()}
        return {name: shown(entry, element) for name, element in named.items()}

    @property
    def pairs(self) -> list[tuple[str, str]]:
        rewarded = (name.split() for name, credit in self.credits.items() if credit > 0)
        return [(pair[0], pair[1]) for pair in rewarded if len(pair) == 2]


def _replace(element: Element, tag: str, text: str) -> Element:
    element.tag, element.text = tag, text
    del element[:]
    return element


def shown(entry: Entry, holder: Element) -> Rich:
    for element in holder.iter():
        media = element.get("type", "").partition("/")[0]
        if element.tag == "object" and media in ("image", "audio"):
            about = "".join(element.itertext())
            named = {"src": element.get("data", ""), "alt": about, "title": about}
            _replace(element, "img" if media == "image" else "audio", "").attrib = named
        elif (
            element is not holder
            and element.tag == "rubricBlock"
            and "candidate" not in element.get("view", "")
        ):
            _replace(element, "span", "")
        elif element.tag == "include":
            raise Skip("unsupported_content", element.get("href", "<include>"))
    return entry.read(inner_html(holder))


def _take_feedback(entry: Entry, item: Element) -> Comments:
    """By identifier. It is taken out of the body, where it would give the key away."""
    comments = {}
    for element in [element for element in item.iter() if element.tag in _FEEDBACK]:
        hidden = "not " if element.get("showHide") == "hide" else ""
        comments[hidden + element.get("identifier", "")] = entry.feedback(inner_html(element))
        _replace(element, "span", "")
    return comments


def _credits(item: Element, declaration: Element) -> tuple[dict[str, float], bool]:
    """What each value of the response earns, and whether each earns it by itself."""
    processing = item.find("responseProcessing")
    template = "" if processing is None else processing.get("template", "")
    template = template.rpartition("/")[2].removesuffix(".xml")
    if template not in _TEMPLATES:
        raise Skip("unsupported_scoring", template)
    right = [(value.text or "").strip() for value in declaration.iterfind("correctResponse/value")]
    mapped = {
        entry.get("mapKey", ""): read_number(entry.get("mappedValue", "0"))
        for entry in declaration.iterfind("mapping/mapEntry")
    }
    custom = processing is not None and len(processing) > 0
    if processing is not None and custom:
        _check_rules(processing, declaration.get("identifier", ""), right)
    maps = item.find(".//mapResponse") is not None if custom else template != "match_correct"
    if not (mapped and maps):
        return dict.fromkeys(right, 1), False
    if read_number(declaration.findall("mapping")[0].get("defaultValue", "0")) > 0:
        raise Skip("unsupported_scoring", "defaultValue")
    return mapped, True


def _check_rules(processing: Element, response: str, right: list[str]) -> None:
    """Rules of an item's own may award marks only for the declared key."""
    for branch in processing.iter():
        if branch.tag not in ("responseIf", "responseElseIf") or not len(branch):
            continue
        amounts = branch.iterfind("setOutcomeValue[@identifier='SCORE']//baseValue")
        if not any(read_number(amount.text or "0") > 0 for amount in amounts):
            continue
        for test in branch[0].iter():
            if not any(v.get("identifier") == response for v in test.iterfind("variable")):
                continue
            compared = [(value.text or "").strip() for value in test.iterfind("baseValue")]
            is_key = test.find("correct") is not None or compared == right
            if test.tag != "isNull" and not (test.tag in ("match", "equal") and is_key):
                raise Skip("unsupported_scoring", test.tag)


def _read_choice(entry: Entry, part: _Part, comments: Comments) -> None:
    choices, credits = [it for it in part.inner if it.tag in _CHOICES], part.credits
    options = part.offered(entry, choices)
    earned = {name: credit for name, credit in credits.items() if credit > 0}
    several = part.declaration.get("cardinality") == "multiple"
    if not earned or not earned.keys() <= options.keys():
        raise Skip("no_answer")
    if several and 0 < read_number(part.element.get("maxChoices", "0")) < len(earned):
        raise Skip("unsupported_scoring", "maxChoices")
    full = sum(earned.values()) if several else max(earned.values())
    otherwise = read_number(
        next((it.get("defaultValue", "0") for it in part.declaration.iter("mapping")), "0")
    )
    answers = [
        Answer(option, FULL_CREDIT * credits.get(name, otherwise) / full, comments.pop(name, None))
        for name, option in options.items()
    ]
    pinned = any(choice.get("fixed") == "true" for choice in choices)
    entry.choice(answers, several, part.element.get("shuffle") == "true" and not pinned)
    entry.notice_true_false()
    if several and part.is_mapped:
        entry.credit_each_pick(answers)


def _read_typed(entry: Entry, part: _Part, comments: Comments) -> None:
    if (best := max(part.credits.values(), default=0)) <= 0:
        raise Skip("no_answer")
    answers = [Answer(Rich(text), FULL_CREDIT * it / best) for text, it in part.credits.items()]
    if part.declaration.get("baseType") in ("float", "integer"):
        tests = part.item.iterfind("responseProcessing//equal")
        of_each = {it.get("identifier"): test for test in tests for it in test.iter("variable")}
        test = of_each.get(part.declaration.get("identifier"))
        entry.numerical([(a, _number(read_number(a.shown.text), test)) for a in answers])
        return
    entries = part.declaration.findall("mapping/mapEntry")
    cases = {entry.get("caseSensitive", "true") == "true" for entry in entries} or {True}
    if len(cases) > 1:
        raise Skip("unsupported_scoring", "letter case counts in only some answers")
    entry.short_answer(answers)
    entry.fields["case_sensitive"] = True in cases


def _read_order(entry: Entry, part: _Part, comments: Comments) -> None:
    steps = part.offered(entry, (it for it in part.inner if it.tag in _CHOICES))
    order = [(it.text or "").strip() for it in part.declaration.iterfind("correctResponse/value")]
    if sorted(order) != sorted(steps):
        raise Skip("unsupported_scoring", "no one order is right")
    entry.ordering([steps[name] for name in order], in_part=False)


def _read_match(entry: Entry, part: _Part, comments: Comments) -> None:
    sets = [part.offered(entry, it) for it in part.inner if it.tag == "simpleMatchSet"]
    keys = dict(part.pairs)
    if len(sets) != 2 or len(keys) < len(part.pairs) or keys.keys() != sets[0].keys():
        raise Skip("unsupported_scoring", "not one match for each")
    pairs = [(prompt, sets[1].get(keys[name], Rich(""))) for name, prompt in sets[0].items()]
    entry.matching([*pairs, *((Rich(""), it) for it in sets[1].values())], part.is_mapped)


def _read_gap_match(entry: Entry, part: _Part, comments: Comments) -> None:
    words, gaps = part.offered(entry, (it for it in part.inner if it.tag == "gapText")), []
    for number, place in enumerate(list(part.element.iter("gap")), 1):
        keys = {word for word, gap in part.pairs if gap == place.get("identifier")}
        gaps.append(entry.gap())
        answers = [Answer(word, FULL_CREDIT * (name in keys)) for name, word in words.items()]
        gaps[-1].choice(answers, several=False, shuffle=True)
        _replace(place, "span", f"[[{number}]]")
    entry.ask(shown(entry, part.item.findall("itemBody")[0]))
    entry.gaps(gaps, part.is_mapped)


_READERS = {
    "choiceInteraction": _read_choice,
    "inlineChoiceInteraction": _read_choice,
    "textEntryInteraction": _read_typed,
    "orderInteraction": _read_order,
    "matchInteraction": _read_match,
    "gapMatchInteraction": _read_gap_match,
}


def _number(value: float, test: Element | None) -> AcceptedNumber:
    if test is None or test.get("toleranceMode", "exact") == "exact":
        return AcceptedNumber(value=value)
    if "false" in (test.get("includeLowerBound"), test.get("includeUpperBound")):
        raise Skip("unsupported_scoring", "a range without its ends")
    exact = Decimal(repr(value))
    scale = abs(exact) / 100 if test.get("toleranceMode") == "relative" else Decimal(1)
    stated = test.get("tolerance", "").split() or ["0"]
    below, above = (Decimal(repr(read_number(stated[at]))) * scale for at in (0, -1))
    if below == above:
        return AcceptedNumber(value=value, tolerance=float(below))
    return AcceptedNumber(low=float(exact - below), high=float(exact + above))
