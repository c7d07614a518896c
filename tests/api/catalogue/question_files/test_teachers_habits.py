"""Files as teachers' tools write them. Each test is a kind of fault that real files showed."""

import pytest

from halfsplit_api.catalogue.banks.cli import outline
from halfsplit_api.catalogue.question_files.parameter_columns import Reading
from halfsplit_api.catalogue.question_files.reading import read_bank
from tests.api.catalogue.question_files.samples import (
    moodle_answers,
    moodle_question,
    only_question,
    read,
    skip_code,
)

YES = moodle_answers((100, "yes"), (0, "no"))


def in_html(text, rest=YES):
    return f"<quiz>{moodle_question('multichoice', text, rest)}</quiz>"


@pytest.mark.parametrize(
    ("option", "is_shuffled"),
    [
        *[
            (it, False)
            for it in ("both b and c", "A + C", "Neither (a) nor (b).", "None of the above")
        ],
        *[(it, False) for it in ("Options 1 and 2", "Le risposte a e c", "Варіанти А та Б")],
        *[(it, True) for it in ("Above 100 °C", "A cat and a dog", "Vitamin C", "1 and 2")],
    ],
)
def test_options_that_name_others_stay_in_order(option, is_shuffled):
    assert only_question(f"Which?\nA. x\nB. y\nC. {option}\nANSWER: C").shuffle == is_shuffled


@pytest.mark.parametrize(
    "source",
    [
        in_html("if x:<br>&nbsp; &nbsp;&nbsp;y()<br>z()"),
        in_html('<p>if x:</p><p style="margin-left: 40px">y()</p><p>z()</p>'),
        in_html("<pre>if x:\n    y()\nz()</pre>"),
        "if x\\:\n    y()\nz() {=yes ~no}",
        "if x:\n    y()\nz()\nA. yes\nB. no\nANSWER: A",
        'question,answer\n"if x:\n    y()\nz()",yes',
    ],
)
def test_a_program_keeps_its_indentation(source):
    assert only_question(source).text == "if x:\n    y()\nz()"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('1.<span style="text-decoration:overline">6</span>', "1.6\u0305"),
        ("<ruby>水<rp>[</rp><rt>mizu</rt><rp>]</rp></ruby>", "水(mizu)"),
        ("{mlang it}Ciao{mlang}{mlang en}Hi{mlang}!", "Hi!"),
        (
            '<span class=multilang lang="de">Ja</span> <span class=multilang lang="fr">Oui</span>',
            "Ja",
        ),
        ('Why?<span hidden>yes</span><b style="color:white">yes</b><script>go()</script>', "Why?"),
        ("<math><msqrt><mn>2</mn></msqrt></math>", r"\(\sqrt{2}\)"),
        (r"\(a<b>+</b>c\)", r"\(a+c\)"),
    ],
)
def test_html_keeps_its_meaning(html, text):
    assert only_question(in_html(html)).text == text


def test_colour_and_emphasis_are_kept_and_tell_options_apart():
    options = moodle_answers((100, "<b>pre</b>sent"), (0, "pre<b>sent</b>"))
    bank = read(
        in_html('<span style="color:#333">The</span> <font color=blue>noun</font>', options)
    )
    runs = bank.questions[0].rich[0].runs
    assert [(it.text, it.styles) for it in runs] == [("The ", None), ("noun", ["blue"])]
    assert bank.warnings == []


def test_entities_and_feedback_in_moodles_formats():
    rest = moodle_answers((100, "&frac12;"), (0, "2"))
    rest += "<incorrectfeedback><text>No &rarr; again</text></incorrectfeedback>"
    question = only_question(in_html("Half?", rest))
    assert (question.options[0].text, question.if_wrong.text) == ("½", "No → again")
    assert only_question("R&D; cost? {=&euro;5 ~&pound;5}").options[0].text == "€5"
    assert skip_code(in_html("Gone?", YES + "<hidden>1</hidden>")) == "hidden"


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("question;answer\nHow many?;12 500", "12500"),
        ("question;answer\nHow many?;1.250.000", "1250000"),
        ("question;answer\nHow many?;2.718", "2.718"),
        ("domanda;risposta\nQuanti?;1.250", "ambiguous_number"),
        ("question;answer\nHow many?;7.000", "ambiguous_number"),
        ("domanda;risposta\nQuanto?;3.1420", "3.142"),
        ("question;answer\nHow much?;3,1420", "3.142"),
    ],
)
def test_thousands_are_read_or_asked_about(table, expected):
    bank = read(table)
    found = [it.code for it in bank.skipped] or outline(bank.questions[0])["correct"]
    assert found == [expected]


@pytest.mark.parametrize(
    ("typed", "text"),
    [("Is $y^3$ odd?", r"Is \(y^3\) odd?"), ("Is $5 less than $9?", None), ("Copy $A$1.", None)],
)
def test_dollars_in_a_spreadsheet_are_formulas_unless_they_are_money(typed, text):
    assert only_question(f"question,answer\n{typed},yes").text == (text or typed)


BLOOKET = (
    'Question #,Question Text,Answer 1,Answer 2,"Answer 3\n(Optional)",'
    '"Time Limit (sec)\n(Max: 300 seconds)","Correct Answer(s)\n(Only include Answer #)",,\n'
)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (
            BLOOKET + '1,Even?,3,4,2,20,"2,3",,\n2,Two?,2,two,,20,,,typing\n3,,,,,,,,',
            [("single", ["4", "2"]), ("short_answer", ["2", "two"])],
        ),
        (
            "2. Question Type:,3. Question:,Answer A:,Answer B:,"
            "Answer C:,Answer D:,Answer E:,,,,,,6.\n"
            "Multiple choice,Birds?,Owl,Ant,Hen,,,A,C,,,,They fly",
            [("multiple", ["Owl", "Hen"])],
        ),
        ("Question,Right answer,Wrong answer,Wrong answer\nOdd?,3,2,4", [("single", ["3"])]),
        ("Pick {=go=leave}", [("short_answer", ["go", "leave"])]),
        ("A {=cat} eats {~hay =fish}.", [("gaps", ["cat", "fish"])]),
        ("Match. {=a -> 1 =b -> 2}", [("matching", ["a -> 1", "b -> 2"])]),
    ],
)
def test_other_tools_layouts(table, expected):
    bank = read(table)
    assert bank.skipped == [it for it in bank.warnings if it.code != "several_keys"] == []
    assert [(it.kind, outline(it)["correct"]) for it in bank.questions] == expected


@pytest.mark.parametrize("after", ["Feedback: Since.\n", "Since.\n\n"])
def test_a_line_after_an_aiken_answer_is_its_feedback(after):
    one = "{}?\nA. x\nB. y\nANSWER: A\n"
    bank = read(one.format("One") + after + one.format("Two") + one.format("Three"))
    found = [(it.text, it.feedback) for it in bank.questions]
    assert found == [("One?", "Since."), ("Two?", None), ("Three?", None)]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Perché la città è così lontana?", "mac_roman"),
        ("Która rzeka płynie przez Kraków i Warszawę?", "cp1250"),
        ("Ποιο είναι το μεγαλύτερο νησί;", "cp1253"),
        ("Aşağıdakilerden hangisi bir başkent değildir?", "cp1254"),
    ],
)
def test_code_pages_are_detected(text, encoding):
    assert only_question(f"question,answer\n{text},x".encode(encoding)).text == text


def test_an_encoding_can_be_named():
    bank = read_bank(
        "question,answer\nèé,x".encode("cp1252"), reading=Reading(encoding="windows-1251")
    )
    assert (bank.questions[0].text, bank.encoding) == ("ий", "windows-1251")


STORY = "Tom lost his kite on the hill, and found it in a tree."


def test_a_description_is_the_passage_up_to_the_next_category_unless_that_is_undone():
    gift = "\n\n".join(["Unit 4", "A{T}", STORY, "B{T}", "C{F}", "$CATEGORY: x", "D{T}"]).encode()
    bank = read_bank(gift)
    assert [it.passage and it.passage.text for it in bank.questions] == [None, STORY, STORY, None]
    assert [(it.number, it.questions) for it in bank.passages] == [(1, 2)]
    undone = read_bank(gift, reading=Reading(without_passages=[1]))
    assert [it.passage for it in undone.questions] == [None] * 4


def test_questions_go_with_a_passage_that_cannot_be_read():
    bank = read(f"[html]{STORY}<video></video>\n\nWhere? {{T}}")
    assert [it.code for it in bank.skipped] == ["unsupported_content", "passage_lost"]


def test_dollar_formulas_in_a_sheet_are_typeset_or_warned_of():
    row = "Is $x^2$ $5 or $10?,$y$,b,A,As $z^2$"
    question = only_question(f"question,A,B,answer,feedback A\n{row}")
    assert question.text == r"Is \(x^2\) $5 or $10?"
    assert (question.options[0].text, question.options[0].feedback) == (r"\(y\)", r"As \(z^2\)")

    exported = read(f"question,A,B,answer,feedback A,kind\n{row},single")
    assert exported.questions[0].text == "Is $x^2$ $5 or $10?"
    assert [it.code for it in exported.warnings] == ["dollars_as_typed"]
