import pytest

from halfsplit_api.catalogue.question_files.markup import read_markup
from tests.api.catalogue.question_files.samples import (
    encoded,
    keys,
    moodle_question,
    only_question,
    picture,
    read,
    skip_code,
)


def moodle_xml(kind, body):
    return f"<quiz>{moodle_question(kind, 'Which?', body)}</quiz>"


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


@pytest.mark.parametrize("name", ["Intro", "intro"])
def test_categories_with_one_name_stay_apart(name):
    bank = read(f"$CATEGORY: Maths/Intro\nA {{T}}\n\n$CATEGORY: Art/{name}\nB {{F}}")
    assert [question.topic for question in bank.questions] == ["Maths / Intro", f"Art / {name}"]


def test_gifts_first_comment_on_true_or_false_is_for_the_wrong_answer():
    true, false = only_question("Ice is hot. {F#Touch it#Right}").options
    assert (true.feedback, false.feedback, false.correct) == ("Touch it", "Right", True)


def test_a_tex_command_is_not_taken_for_gifts_new_line():
    assert only_question(r"Is \(1 \neq 2\)?\nSay. {T}").text == "Is \\(1 \\neq 2\\)?\nSay."


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("Q {~%50%a ~%30%b ~c}", "partial_credit"),
        ("Q {=%50%a =%25%b}", "partial_credit"),
        ("Q {=F#}", "unescaped_sign"),
        ("Q {=C# ~Java}", "unescaped_sign"),
        ("Q {=x=5}", "unescaped_sign"),
        ("Q {=%50%pho* =photo}", "wildcard_answer"),
        ("Q {#=%0%5 =5:2}", "unsupported_scoring"),
        ("Q {=photo*}", "wildcard_answer"),
        ("Q {~a ~b}", "no_answer"),
        ("Q {=2+2=4 ~2+2=5}", "unescaped_sign"),
        ("Q {\n=x = 5\n~y = 6\n}", "unescaped_sign"),
        (r"\(\frac{1}{2}\)? {=half}", "unescaped_sign"),
        ("Q {=a ~b", "malformed"),
        ("Q {#many}", "not_a_number"),
        ("[html]<video></video> {=a ~b}", "unsupported_content"),
        (r"[html]2<font face\='Symbol'>p</font>r {=a ~b}", "unsupported_content"),
        ("[html]Listen <audio></audio> {=a ~b}", "unsupported_content"),
        ("[html]<table><tr><td><table></table></table> {=a ~b}", "unsupported_content"),
        (r'[html]<img src\="https\://example.org/a.png"> {=a ~b}', "picture_missing"),
        (r'[html]<img src\="data\:image/svg+xml;base64,PHN2Zy8+"> {=a ~b}', "picture_unusable"),
    ],
)
def test_a_gift_question_whose_meaning_would_change_is_skipped(source, code):
    assert skip_code(source) == code


@pytest.mark.parametrize(
    ("source", "credits", "warned"),
    [
        ("Q {=a ~%75%b ~%-20%c}", [None, 0.75, None], []),
        ("Q {#=5 =%50%5:2}", [None, 0.5], []),
        ("Q {~%70%a ~%30%b ~%-100%c}", [0.7, 0.3, -1], []),
        ("Q {~%50%a ~%50%b ~c}", [None] * 3, ["wrong_picks_cost"]),
        ("Q {=photo =%25%pho*}", [None], ["partial_as_wrong"]),
    ],
)
def test_partial_credit_is_kept_or_the_teacher_is_told(source, credits, warned):
    bank = read(source)
    [it] = bank.questions
    assert [answer.credit for answer in it.options or it.accepted or it.numbers] == credits
    assert [warning.code for warning in bank.warnings] == warned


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
