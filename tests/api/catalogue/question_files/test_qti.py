import re

import pytest

from halfsplit_api.catalogue.banks.cli import outline
from tests.api.catalogue.question_files.samples import (
    keys,
    only_question,
    picture,
    read,
    skip_code,
    zipped,
)

CHOICES = (
    '<choiceInteraction responseIdentifier="R" shuffle="true" maxChoices="0">'
    "<prompt>Which?</prompt>"
    '<simpleChoice identifier="x">Oak<feedbackInline identifier="x">Yes, oak.</feedbackInline>'
    '</simpleChoice><simpleChoice identifier="y">Elm</simpleChoice>'
    '<simpleChoice identifier="z">Fern</simpleChoice></choiceInteraction>'
)
TYPED = '<p>It is <textEntryInteraction responseIdentifier="R"/> long.</p>'


def item(body, right=("x",), kind="identifier", cardinality="single", mapping=None, rest=""):
    values = "".join(f"<value>{value}</value>" for value in right)
    entries = "".join(
        f'<mapEntry mapKey="{key}" mappedValue="{value}" caseSensitive="false"/>'
        for key, value in (mapping or {}).items()
    )
    return (
        '<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" title="T">'
        f'<responseDeclaration identifier="R" cardinality="{cardinality}" baseType="{kind}">'
        f"<correctResponse>{values}</correctResponse><mapping>{entries}</mapping>"
        f"</responseDeclaration><itemBody>{body}</itemBody>{rest}</assessmentItem>"
    )


def awards(test):
    return (
        f"<responseProcessing><responseCondition><responseIf>{test}"
        '<setOutcomeValue identifier="SCORE"><baseValue>1</baseValue></setOutcomeValue>'
        "</responseIf></responseCondition></responseProcessing>"
    )


def old_item(cardinality, *rules):
    labels = "".join(
        f'<response_label ident="{name}"><material><mattext>{name}</mattext></material>'
        "</response_label>"
        for name in "xyz"
    )
    conditions = "".join(
        f'<respcondition continue="Yes"><conditionvar>{test}</conditionvar>'
        f'<setvar action="Add">{amount}</setvar></respcondition>'
        for test, amount in rules
    )
    return (
        "<questestinterop><item><presentation><material><mattext>Is a &lt; b?</mattext></material>"
        f'<response_lid rcardinality="{cardinality}"><render_choice>{labels}</render_choice>'
        f"</response_lid></presentation><resprocessing>{conditions}</resprocessing></item>"
        "</questestinterop>"
    )


def picks(name):
    return f"<varequal>{name}</varequal>"


def test_inline_feedback_leaves_the_option_that_it_would_give_away():
    question = only_question(item(CHOICES))
    assert [option.text for option in question.options] == ["Oak", "Elm", "Fern"]
    assert (question.text, keys(question)) == ("Which?", ["Oak"])
    assert question.options[0].feedback == "Yes, oak."


def test_a_package_gives_its_items_pictures_and_topics():
    shown = '<object type="image/png" data="../media/a%20tree.png">A tree</object>'
    test = (
        '<assessmentTest><testPart><assessmentSection title="Trees">'
        '<assessmentItemRef href="items/one.xml"/></assessmentSection></testPart></assessmentTest>'
    )
    members = {
        "imsmanifest.xml": "<manifest/>",
        "items/one.xml": item(shown + CHOICES, right="xy", cardinality="multiple"),
        "items/two.xml": item('<drawingInteraction responseIdentifier="R"/>'),
        "test.xml": test,
        "media/a tree.png": picture(),
    }
    bank = read(zipped(members))
    [question] = bank.questions
    assert (question.kind, keys(question), question.topic) == ("multiple", ["Oak", "Elm"], "Trees")
    assert (question.picture.alt, bank.pictures[question.picture.id].data) == ("A tree", picture())
    assert [(s.place.part, s.value) for s in bank.skipped] == [
        ("items/two.xml", "drawingInteraction")
    ]


def test_typed_answers_keep_their_alternatives_and_their_tolerance():
    text = only_question(item(TYPED, ["very"], "string", mapping={"very": 2, "so": 2}))
    assert text.text == "It is _____ long."
    assert ([a.text for a in text.accepted], text.case_sensitive) == (["very", "so"], False)
    near = awards(
        '<equal toleranceMode="relative" tolerance="10"><variable identifier="R"/>'
        '<correct identifier="R"/></equal>'
    )
    [number] = only_question(item(TYPED, ["2.5"], "float", rest=near)).numbers
    assert (number.value, number.tolerance) == (2.5, 0.25)


def test_the_key_of_qti_1_is_found_by_running_its_rules():
    question = only_question(old_item("Single", (picks("x"), 0), (picks("y"), 2)))
    assert (question.text, keys(question)) == ("Is a < b?", ["y"])
    not_x_or_y = f"<not>{picks('x')}</not><not>{picks('y')}</not>"
    assert keys(only_question(old_item("Single", (not_x_or_y, 1)))) == ["z"]
    several = old_item("Multiple", (picks("x"), 1), (picks("y"), -1), (picks("z"), 1))
    assert keys(only_question(several)) == ["x", "z"]


@pytest.mark.parametrize(
    ("source", "code"),
    [
        (item(CHOICES, right=[]), "no_answer"),
        (item(TYPED + CHOICES), "unsupported_kind"),
        (item(CHOICES, rest="<templateDeclaration/>"), "unsupported_kind"),
        (item("<math><mlongdiv/></math>" + CHOICES), "unsupported_content"),
        (
            item(TYPED, "5", "float", rest=awards('<gt><variable identifier="R"/></gt>')),
            "unsupported_scoring",
        ),
        (old_item("Multiple", (f"<or>{picks('x')}{picks('y')}</or>", 1)), "unsupported_scoring"),
        (old_item("Ordered", (picks("x"), 1)), "unsupported_scoring"),
    ],
    ids=lambda value: value[:20],
)
def test_an_item_that_would_be_marked_differently_is_skipped(source, code):
    assert skip_code(source) == code


def test_partial_credit_comes_from_either_versions_rules():
    new = only_question(item(CHOICES, mapping={"x": 1, "y": 0.5}))
    old = only_question(old_item("Single", (picks("x"), 2), (picks("y"), 1)))
    assert [[it.credit for it in each.options] for each in (new, old)] == [[None, 0.5, None]] * 2


def named(tag, *names):
    return "".join(f'<{tag} identifier="{name}">{name.upper()}</{tag}>' for name in names)


def as_qti_3(source):
    def kebab(found):
        return re.sub("[A-Z]", lambda capital: f"-{capital[0].lower()}", found[0])

    source = re.sub(r"(</?)(?!p>)([a-z]\w*)", lambda it: it[1] + "qti-" + kebab([it[2]]), source)
    return re.sub(r" [a-z]\w*=", kebab, source)


ORDER = (
    f'<orderInteraction responseIdentifier="R">{named("simpleChoice", *"abc")}</orderInteraction>'
)
SETS = [
    f"<simpleMatchSet>{named('simpleAssociableChoice', *it)}</simpleMatchSet>"
    for it in ("ab", "xyz")
]
MATCH = f'<matchInteraction responseIdentifier="R">{"".join(SETS)}</matchInteraction>'
WORDS = named("gapText", *"xy") + '<p><gap identifier="g"/> or <gap identifier="h"/></p>'


@pytest.mark.parametrize("version", [str, as_qti_3])
@pytest.mark.parametrize(
    ("body", "right", "kind", "expected"),
    [
        (ORDER, "cab", "ordering", ["C", "A", "B"]),
        (MATCH, ["a z", "b x"], "matching", ["A -> Z", "B -> X"]),
        (
            f'<gapMatchInteraction responseIdentifier="R">{WORDS}</gapMatchInteraction>',
            ["y g", "x h"],
            "gaps",
            ["Y", "X"],
        ),
        (TYPED + TYPED, ["very"], "gaps", ["very", "very"]),
    ],
)
def test_qti_2_and_3_give_the_kinds_with_parts(version, body, right, kind, expected):
    question = only_question(version(item(f"<p>Do it.</p>{body}", right, "string")))
    assert (question.kind, outline(question)["correct"]) == (kind, expected)


def canvas(kind, text, responses=(), rules=()):
    parts = "".join(
        f'<response_lid ident="response_{name}"><material><mattext>{name}</mattext></material>'
        + "<render_choice>"
        + "".join(
            f'<response_label ident="{it}"><mattext>{it}</mattext></response_label>'
            for it in labels
        )
        + "</render_choice></response_lid>"
        for name, labels in responses
    )
    conditions = "".join(
        f'<respcondition><conditionvar><varequal respident="response_{name}">{key}</varequal>'
        '</conditionvar><setvar action="Add">50</setvar></respcondition>'
        for name, key in rules
    )
    return (
        "<item><itemmetadata><qtimetadata><qtimetadatafield><fieldlabel>question_type</fieldlabel>"
        f"<fieldentry>{kind}_question</fieldentry></qtimetadatafield></qtimetadata></itemmetadata>"
        f"<presentation><material><mattext>{text}</mattext></material>{parts}</presentation>"
        f"<resprocessing>{conditions}</resprocessing></item>"
    )


def test_a_canvas_course_gives_each_question_once_with_its_passage_topic_and_order():
    parts, keys = [("one", "ab"), ("two", "ab")], [("one", "b"), ("two", "a")]
    story = "Long ago, two rivers ran past the old mill and into the sea."
    asked = [
        canvas(kind, "[one] or [two]", parts, keys)
        for kind in ("matching", "multiple_dropdowns", "fill_in_multiple_blanks")
    ]
    alone = canvas("multiple_choice", "Which?", parts[:1], keys[:1])
    items = alone + canvas("text_only", story) + "".join(asked)
    root = "<questestinterop>{}</questestinterop>".format
    quiz = root('<assessment ident="g" title="Rivers"><section>{}</section></assessment>')
    bank = read(
        zipped(
            {
                "g/assessment_qti.xml": quiz.format(alone),
                "g/assessment_meta.xml": "<quiz><shuffle_answers>false</shuffle_answers></quiz>",
                "non_cc_assessments/b.xml.qti": root(f"<objectbank>{alone}</objectbank>"),
                "non_cc_assessments/g.xml.qti": quiz.format(items),
            }
        )
    )
    found = [outline(question) for question in bank.questions]
    assert bank.skipped == bank.warnings == [] and {it["topic"] for it in found} == {"Rivers"}
    assert [(it["correct"], it.get("passage"), it["shuffle"]) for it in found] == [
        (["b"], None, False),
        (["one -> b", "two -> a"], story, True),
        (["b", "a"], story, False),
        (["a | b", "a | b"], story, False),
    ]
