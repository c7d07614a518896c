import pytest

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
        "items/two.xml": item('<orderInteraction responseIdentifier="R"/>'),
        "test.xml": test,
        "media/a tree.png": picture(),
    }
    bank = read(zipped(members))
    [question] = bank.questions
    assert (question.kind, keys(question), question.topic) == ("multiple", ["Oak", "Elm"], "Trees")
    assert (question.picture.alt, bank.pictures[question.picture.id].data) == ("A tree", picture())
    assert [(s.place.part, s.value) for s in bank.skipped] == [
        ("items/two.xml", "orderInteraction")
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
        (item(CHOICES, mapping={"x": 1, "y": 0.5}), "partial_credit"),
        (item(CHOICES, right=[]), "no_answer"),
        (item(TYPED + TYPED), "unsupported_kind"),
        (item(CHOICES, rest="<templateDeclaration/>"), "unsupported_kind"),
        (item("<math><mi>x</mi></math>" + CHOICES), "unsupported_content"),
        (
            item(TYPED, "5", "float", rest=awards('<gt><variable identifier="R"/></gt>')),
            "unsupported_scoring",
        ),
        (old_item("Single", (picks("x"), 1), (picks("y"), 2)), "partial_credit"),
        (old_item("Multiple", (f"<or>{picks('x')}{picks('y')}</or>", 1)), "unsupported_scoring"),
        (old_item("Ordered", (picks("x"), 1)), "unsupported_kind"),
    ],
    ids=lambda value: value[:20],
)
def test_an_item_that_would_be_marked_differently_is_skipped(source, code):
    assert skip_code(source) == code
