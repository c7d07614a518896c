import pytest

from halfsplit_api.catalogue.question_files.markup import read_markup
from tests.api.catalogue.question_files.samples import (
    encoded,
    keys,
    only_question,
    picture,
    read,
    skip_code,
)


def moodle_xml(kind, body, stem="Which?"):
    return (
        f'<quiz><question type="{kind}"><questiontext format="html"><text><![CDATA[{stem}]]></text>'
        f"</questiontext>{body}</question></quiz>"
    )


def answer(text, fraction, more=""):
    return f'<answer fraction="{fraction}"><text><![CDATA[{text}]]></text>{more}</answer>'


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<p>One&nbsp;two</p>\n<p>three<br>four</p>", "One two\nthree\nfour"),
        (r"Is \(a<b\) or $$b>c$$?", r"Is \(a<b\) or \(b>c\)?"),
        ("10<sup>-3</sup> of H<sub>2</sub>O", "10⁻³ of H₂O"),
        ("e<sup>kx</sup>", r"e\({}^{\text{kx}}\)"),
        ('<ol type="a"><li>x<li><p>y</p></ol><ul><li>z</li></ul>', "a. x\nb. y\n• z"),
        ("<table><tr><th>n<th>sum<tr><td>1<br></td><td>2</table>", "n | sum\n1 | 2"),
        ("<pre>if x:\n    y</pre>", "if x:\n    y"),
        ('<img data-equation-content="x^2" src="x">', r"\(x^2\)"),
        ("<style>p {}</style><!-- the key is B -->Text", "Text"),
    ],
)
def test_html_becomes_text_with_the_same_meaning(source, text):
    assert read_markup(source, "html").text == text


def test_markdown_leaves_tex_alone():
    assert (
        read_markup(r"**Solve** \(a_1 * b_1 * c\)", "markdown").text == r"Solve \(a_1 * b_1 * c\)"
    )


def test_a_colon_in_a_category_feedback_on_a_number_and_a_comma_in_an_answer_import():
    bank = read(
        "$CATEGORY: $course$/top/Unit 1: Sums\n\n"
        "Pi? {#3.14:0.005#Close enough ####It never ends}\n\n"
        "::T::City? {=Paris, France ~Paris, Texas}\n"
    )
    number, city = bank.questions
    assert number.topic == city.topic == "Unit 1: Sums"
    assert (number.numbers[0].feedback, number.feedback) == ("Close enough", "It never ends")
    assert keys(city) == ["Paris, France"]


def test_categories_with_one_name_stay_apart():
    bank = read("$CATEGORY: Maths/Intro\nA {T}\n\n$CATEGORY: Art/Intro\nB {F}")
    assert [question.topic for question in bank.questions] == ["Maths / Intro", "Art / Intro"]


def test_gifts_first_comment_on_true_or_false_is_for_the_wrong_answer():
    true, false = only_question("Ice is hot. {F#Touch it#Right}").options
    assert (true.feedback, false.feedback, false.correct) == ("Touch it", "Right", True)


def test_a_tex_command_is_not_taken_for_gifts_new_line():
    assert only_question(r"Is \(1 \neq 2\)?\nSay. {T}").text == "Is \\(1 \\neq 2\\)?\nSay."


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("Q {=a ~%75%b ~c}", "partial_credit"),
        ("Q {~%50%a ~%30%b ~c}", "partial_credit"),
        ("Q {=%50%a =%25%b}", "partial_credit"),
        ("Q {#=%50%5:2 =5}", "unsupported_scoring"),
        ("Q {=%50%pho* =photo}", "wildcard_answer"),
        ("Q {#=%0%5 =5:2}", "unsupported_scoring"),
        ("Q {=photo*}", "wildcard_answer"),
        ("Q {~a ~b}", "no_answer"),
        ("Q {=2+2=4 ~2+2=5}", "unescaped_sign"),
        ("Q {\n=x = 5\n~y = 6\n}", "unescaped_sign"),
        (r"\(\frac{1}{2}\)? {=half}", "unescaped_sign"),
        ("Q {=a ~b", "malformed"),
        ("Q {#many}", "not_a_number"),
        ("Q {=a -> 1 =b -> 2}", "unsupported_kind"),
        ("[html]Which word is <u>underlined</u>? {=a ~b}", "relies_on_formatting"),
        ("[html]Stress? {=<b>re</b>cord ~re<b>cord</b>}", "relies_on_formatting"),
        ("[html]Listen <audio></audio> {=a ~b}", "unsupported_content"),
        (r'[html]<table><tr><td colspan\="2">x</table> {=a ~b}', "unsupported_content"),
        (r'[html]<img src\="https\://example.org/a.png"> {=a ~b}', "picture_missing"),
        (r'[html]<img src\="data\:image/svg+xml;base64,PHN2Zy8+"> {=a ~b}', "picture_unusable"),
    ],
)
def test_a_gift_question_whose_meaning_would_change_is_skipped(source, code):
    assert skip_code(source) == code


@pytest.mark.parametrize(
    ("partial", "plain"),
    [
        ("Q {=a ~%50%b ~c}", "Q {=a ~b ~c}"),
        ("Q {=photo =%25%pho*}", "Q {=photo}"),
        ("Q {#=5 =%50%5:2}", "Q {#5}"),
    ],
)
def test_beside_a_full_mark_half_or_less_is_wrong_and_the_teacher_is_told(partial, plain):
    bank = read(partial)
    assert bank.questions == [only_question(plain)]
    assert [warning.code for warning in bank.warnings] == ["partial_as_wrong"]


def test_two_options_keep_their_own_pictures_of_the_same_name():
    options = "".join(
        answer(
            '<img src="@@PLUGINFILE@@/my%20image.png">',
            fraction,
            f'<file name="my image.png" path="/">{encoded(picture(colour))}</file>',
        )
        for colour, fraction in (("red", 0), ("blue", 100))
    )
    bank = read(moodle_xml("multichoice", options))
    shown = [bank.pictures[option.picture.id].data for option in bank.questions[0].options]
    assert shown == [picture("red"), picture("blue")]


def test_a_number_whose_unit_is_marked_is_skipped():
    unit = (
        "<units><unit><unit_name>m</unit_name></unit></units><unitgradingtype>1</unitgradingtype>"
    )
    assert skip_code(moodle_xml("numerical", answer(5, 100) + unit)) == "unsupported_scoring"


def test_aiken_reads_without_empty_lines_and_names_a_question_that_lacks_its_answer():
    bank = read(
        "First?\nA. x\nB. y\nANSWER: B\nSecond?\nA) x\nB) y\n\nThird\nline?\na) x\nb) y\nAnswer: a"
    )
    assert [(q.text, keys(q)) for q in bank.questions] == [
        ("First?", ["y"]),
        ("Third\nline?", ["x"]),
    ]
    assert [(s.code, s.place.number) for s in bank.skipped] == [("no_answer", 5)]


def test_two_aiken_questions_run_together_are_not_taken_for_one():
    assert skip_code("One?\nA. x\nB. y\nTwo?\nA. p\nB. q\nANSWER: A") == "malformed"
