import io
import zipfile
from datetime import date

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.drawing.image import Image
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from halfsplit_api.catalogue.question_files.writing import write_template
from halfsplit_engine.contract.errors import Refused
from tests.api.catalogue.question_files.samples import (
    keys,
    only_question,
    picture,
    read,
    skip_code,
    zipped,
)

HEADER = "question,A,B,C,answer\n"


def workbook(*rows, change=lambda sheet: None):
    book = Workbook()
    for row in [HEADER.strip().split(","), *rows]:
        book.active.append(row)
    change(book.active)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize("answer", ["B", "b", "B)", "(b)", "Rome", " rome ", "B) Rome"])
def test_the_answer_is_a_letter_or_the_options_text(answer):
    question = only_question(f"{HEADER}Capital of Italy?,Milan,Rome,Turin,{answer}")
    assert (question.kind, keys(question)) == ("single", ["Rome"])


@pytest.mark.parametrize("answer", ['"A, C"', "a;c", "A C", "2 | 5"])
def test_several_answers_make_a_multiple_question(answer):
    question = only_question(f"{HEADER}Primes?,2,4,5,{answer}")
    assert (question.kind, keys(question)) == ("multiple", ["2", "5"])


def test_an_answer_that_is_one_options_letter_and_anothers_text_is_never_guessed():
    assert skip_code(f"{HEADER}Vitamin in lemons?,C,D,A,C") == "ambiguous_answer"
    assert keys(only_question(f"{HEADER}Vitamin in lemons?,C,D,A,A)")) == ["C"]
    assert keys(only_question(f"{HEADER}Rarest of these groups?,A,B,AB,AB")) == ["AB"]


def test_a_letter_names_its_column_even_after_an_empty_one():
    assert keys(only_question(f"{HEADER}Pick,x,,z,C")) == ["z"]


def test_options_go_by_their_letters_and_a_topic_by_its_first_spelling():
    bank = read("B,topic,answer,A,question\ny,Sums,A,x,One\ny,sums.,B,x,Two")
    assert [option.text for option in bank.questions[0].options] == ["x", "y"]
    assert [question.topic for question in bank.questions] == ["Sums", "Sums"]


def test_cyrillic_letters_count_in_their_own_alphabet():
    table = "Запитання;А;Б;В;Відповідь\nСтолиця Італії?;Мілан;Турин;Рим;{}"
    assert keys(only_question(table.format("В"))) == ["Рим"]
    assert skip_code(table.format("B")) == "answer_not_found"


@pytest.mark.parametrize(
    ("row", "code"),
    [
        ("Pick,x,y,z,", "no_answer"),
        ("Pick,x,y,z,D", "answer_not_found"),
        ("Pick,x,y,z,2", "answer_not_found"),
        (",x,y,z,A", "no_text"),
        ("Pick,x,,,A", "too_few_options"),
        ("Pick,,,,B", "too_few_options"),
        ("Well, pick,x,y,z,A", "extra_cells"),
        ('How many?,,,,"1,000"', "ambiguous_number"),
    ],
)
def test_a_faulty_row_is_named_and_the_others_are_kept(row, code):
    bank = read(f"My quiz\n\n{HEADER}Good,x,y,z,A\n{row}\nFine,x,y,z,B\n")
    assert [question.text for question in bank.questions] == ["Good", "Fine"]
    assert [(s.code, s.place.unit, s.place.number) for s in bank.skipped] == [(code, "row", 5)]


def test_options_under_unknown_headings_do_not_leave_a_typed_question():
    assert skip_code("question,first,second,answer\nPick,cat,dog,dog") == "too_few_options"


def test_options_that_refer_to_their_order_are_not_shuffled():
    assert not only_question(f"{HEADER}Pick,x,y,All of the above,C").shuffle
    assert only_question(f"{HEADER}Pick,x,y,z,C").shuffle


def test_a_three_means_high_only_on_a_scale_of_three():
    table = "question,answer,difficulty\nOne,xy,3\nTwo,xy,{}"
    assert [question.level for question in read(table.format("Easy")).questions] == ["high", "low"]
    assert [question.level for question in read(table.format("2.0")).questions] == [
        "high",
        "medium",
    ]
    bank = read(table.format(5))
    assert [question.level for question in bank.questions] == [None, None]
    assert [warning.code for warning in bank.warnings] == ["unknown_level"] * 2


def test_a_full_stop_after_a_level_changes_nothing():
    assert read("question,answer,difficulty\nx,y,Low.").questions[0].level == "low"


def test_two_columns_with_one_meaning_are_refused():
    with pytest.raises(Refused, match="“answer” and “Correct”"):
        read("question,answer,Correct\nx,y,z")


def test_a_workbooks_numbers_read_as_typed_and_its_dates_are_skipped():
    bank = read(
        workbook(["Year?", 1991, 1996, 2004.0, 2004], ["Half?", date(2024, 1, 2), 1, 2, "A"])
    )
    assert [keys(question) for question in bank.questions] == [["2004"]]
    assert [(s.code, s.value, s.place.number) for s in bank.skipped] == [("retyped_cell", "A", 3)]


def test_a_raised_digit_in_a_cell_stays_raised():
    with zipfile.ZipFile(io.BytesIO(workbook(["A hundred?", 0, 102, 20, "A"]))) as book:
        members = {name: book.read(name).decode() for name in book.namelist()}
    # Spreadsheets keep formatted text in a shared table, which openpyxl does not write.
    sheet = "xl/worksheets/sheet1.xml"
    members[sheet] = members[sheet].replace('r="B2" t="n"', 'r="B2" t="s"')
    members["xl/sharedStrings.xml"] = (
        f'<sst xmlns="{SHEET_MAIN_NS}"><si><r><t>10</t></r>'
        '<r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r></si></sst>'
    )
    members["[Content_Types].xml"] = members["[Content_Types].xml"].replace(
        "</Types>",
        f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/></Types>',
    )
    data = zipped(members)
    assert keys(only_question(data)) == ["10²"]


def test_a_row_under_a_floating_picture_is_skipped():
    rows = [["Plain", "x", "y", "z", "A"], ["What is shown?", "x", "y", "z", "A"]]
    bank = read(workbook(*rows, change=lambda s: s.add_image(Image(io.BytesIO(picture())), "F3")))
    assert [question.text for question in bank.questions] == ["Plain"]
    assert [skipped.code for skipped in bank.skipped] == ["picture_floating"]


def test_a_zip_file_brings_the_pictures_that_its_table_names():
    table = "question,answer,picture\nColour?,red,img/Red.png\nShape?,round,lost.png"
    bank = read(zipped({"quiz/bank.csv": table, "quiz/img/red.png": picture()}))
    assert bank.pictures[bank.questions[0].picture.id].data == picture()
    assert [(s.code, s.value) for s in bank.skipped] == [("picture_missing", "lost.png")]


@pytest.mark.parametrize("language", ["en", "it", "uk"])
@pytest.mark.parametrize("file_format", ["csv", "xlsx"])
def test_the_template_imports_with_one_question_of_each_kind(file_format, language):
    bank = read(write_template(file_format, language))
    kinds = [question.kind for question in bank.questions]
    assert kinds == ["single", "multiple", "true_false", "short_answer", "numerical"]
    assert all(question.topic and question.level for question in bank.questions)
    assert bank.skipped == bank.warnings == []


def test_the_templates_columns_are_text_so_that_fractions_stay_fractions():
    sheet = load_workbook(io.BytesIO(write_template("xlsx", "en"))).active
    assert {column.number_format for column in sheet.column_dimensions.values()} == {"@"}


def test_a_sheet_whose_headings_are_not_understood_is_named():
    def add_sheets(sheet):
        sheet.parent.create_sheet("Empty")
        sheet.parent.create_sheet("Seas").append(["Frage", "A", "B", "Lösung"])

    bank = read(workbook(["Q", "x", "y", "z", "A"], change=add_sheets))
    assert len(bank.questions) == 1
    assert [(warning.code, warning.value) for warning in bank.warnings] == [
        ("sheet_ignored", "Seas")
    ]


def test_under_numbered_headings_a_key_is_a_place_unless_it_could_mean_something_else():
    numbered = "question,Option 1,Option 2,Option 3,answer\n"
    for key, right in [("2", ["y"]), ('"1, 3"', ["x", "z"]), ("z", ["z"]), ("B", ["y"])]:
        assert keys(only_question(f"{numbered}Q,x,y,z,{key}")) == right
    assert skip_code(f"{numbered}Q,2,3,4,2") == "ambiguous_answer"
    assert skip_code(f"{HEADER}Q,x,y,z,2") == "answer_not_found"
    assert read(f"{numbered}Q,x,y,z,1\nR,x,y,z,0").questions == []
