"""Items of QTI 2.1."""

from decimal import Decimal
from xml.etree.ElementTree import Element

from halfsplit_api.catalogue.question_files.collecting import BLANK, FULL_CREDIT, Answer, Entry
from halfsplit_api.catalogue.question_files.markup import Rich, read_html
from halfsplit_api.catalogue.question_files.notices import Skip
from halfsplit_api.catalogue.question_files.numbers import read_number
from halfsplit_api.catalogue.question_files.packages import inner_html
from halfsplit_engine.contract.instruments.quiz.questions import AcceptedNumber

_INTERACTIONS = ("choiceInteraction", "inlineChoiceInteraction", "textEntryInteraction")
_TEMPLATES = ("", "match_correct", "map_response")
_FEEDBACK = ("feedbackInline", "feedbackBlock", "modalFeedback")


def read_item(entry: Entry, item: Element) -> None:
    body = item.find("itemBody")
    interactions = [element for element in item.iter() if element.tag.endswith("Interaction")]
    if item.find("templateDeclaration") is not None:
        raise Skip("unsupported_kind", "calculated")
    if body is None or len(interactions) != 1 or interactions[0].tag not in _INTERACTIONS:
        kinds = dict.fromkeys(element.tag for element in interactions)
        count = f"{len(interactions)} × " if len(interactions) > 1 else ""
        raise Skip("unsupported_kind", count + ", ".join(kinds) or "description")
    [interaction] = interactions
    name = interaction.get("responseIdentifier")
    declared = [d for d in item.iterfind("responseDeclaration") if d.get("identifier") == name]
    if not declared:
        raise Skip("no_answer")
    credits = _credits(item, declared[0])
    comments = _take_feedback(entry, item)
    choices = [e for e in interaction if e.tag in ("simpleChoice", "inlineChoice")]
    is_choice, prompt = interaction.tag != "textEntryInteraction", interaction.find("prompt")
    if interaction.tag == "choiceInteraction":
        _replace(interaction, "div", "").extend([] if prompt is None else [prompt])
    else:
        _replace(interaction, "span", BLANK)
    entry.ask(_shown(body))
    if is_choice:
        several = declared[0].get("cardinality") == "multiple"
        _read_choice(entry, interaction, choices, credits, comments, several)
    else:
        _read_typed(entry, item, declared[0], credits)
    if any(comments.values()):
        entry.warn("feedback_lost")


def _replace(element: Element, tag: str, text: str) -> Element:
    element.tag, element.text = tag, text
    del element[:]
    return element


def _shown(holder: Element) -> Rich:
    for element in holder.iter():
        if element.tag == "object" and element.get("type", "").startswith("image/"):
            description = "".join(element.itertext())
            _replace(element, "img", "").attrib = {
                "src": element.get("data", ""),
                "alt": description,
            }
        elif element.tag == "rubricBlock" and "candidate" not in element.get("view", ""):
            _replace(element, "span", "")
        elif element.tag == "include":
            raise Skip("unsupported_content", element.get("href", "<include>"))
    return read_html(inner_html(holder))


def _take_feedback(entry: Entry, item: Element) -> dict[str, str]:
    """By identifier. It is taken out of the body, where it would give the key away."""
    comments = {}
    for element in [element for element in item.iter() if element.tag in _FEEDBACK]:
        hidden = "not " if element.get("showHide") == "hide" else ""
        text = entry.feedback(inner_html(element), "html")
        comments[hidden + element.get("identifier", "")] = text
        _replace(element, "span", "")
    return comments


def _credits(item: Element, declaration: Element) -> dict[str, float]:
    """What each value of the response earns."""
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
        return dict.fromkeys(right, 1)
    if read_number(declaration.findall("mapping")[0].get("defaultValue", "0")) > 0:
        raise Skip("partial_credit")
    return mapped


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


def _read_choice(
    entry: Entry,
    interaction: Element,
    choices: list[Element],
    credits: dict[str, float],
    comments: dict[str, str],
    several: bool,
) -> None:
    earned = {name: credit for name, credit in credits.items() if credit > 0}
    names = [choice.get("identifier", "") for choice in choices]
    if not earned or not earned.keys() <= set(names):
        raise Skip("no_answer")
    if several and 0 < read_number(interaction.get("maxChoices", "0")) < len(earned):
        raise Skip("unsupported_scoring", "maxChoices")
    full = sum(earned.values()) if several else max(earned.values())
    answers = [
        Answer(_shown(choice), FULL_CREDIT * earned.get(name, 0) / full, comments.pop(name, None))
        for name, choice in zip(names, choices, strict=True)
    ]
    pinned = any(choice.get("fixed") == "true" for choice in choices)
    entry.choice(answers, several, interaction.get("shuffle") == "true" and not pinned)
    entry.notice_true_false()
    if several and credits != dict.fromkeys(earned, 1):
        entry.warn("all_or_nothing")


def _read_typed(
    entry: Entry, item: Element, declaration: Element, credits: dict[str, float]
) -> None:
    if (best := max(credits.values(), default=0)) <= 0:
        raise Skip("no_answer")
    answers = [Answer(Rich(text), FULL_CREDIT * credit / best) for text, credit in credits.items()]
    if declaration.get("baseType") in ("float", "integer"):
        test = item.find("responseProcessing//equal")
        entry.numerical([(a, _number(read_number(a.shown.text), test)) for a in answers])
        return
    entries = declaration.findall("mapping/mapEntry")
    cases = {entry.get("caseSensitive", "true") == "true" for entry in entries} or {True}
    if len(cases) > 1:
        raise Skip("unsupported_scoring", "letter case counts in only some answers")
    entry.short_answer(answers)
    entry.fields["case_sensitive"] = True in cases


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
