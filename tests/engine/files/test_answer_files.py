import numpy as np
import pytest

from halfsplit_engine.calibration.models import calibrate
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.files.answers import read_answers
from halfsplit_engine.kit.spreadsheets import write_xlsx

SCORES = [[1, 0, 2], [1, 0, 2], [0, np.nan, 1]]


def people_by_items(data):
    file = read_answers(data)
    answers = file.answers(top_score=2)
    table = np.full((answers.people, len(file.items)), np.nan)
    table[answers.person, answers.item] = answers.score
    return [item.lower() for item in file.items], table


@pytest.mark.parametrize(
    "data",
    [
        b"a,b,c\n1,0,2\n1,0,2\n0,,1\n",
        b'"",a,b,c\n1,1,0,2\n2,1.0e+00,0,2\n3,0,NA,1\n4,NA,NA,NA\n',
        b"Spring test\n\nStudent ID;Name;A;B;C\n7;x;TRUE;0,0;2\n;;;;\n8;y;1;no;2,00\n9;z;0;-;1\n",
        b"a,b,c,Freq\n1,1,1,0\n1,0,2,2\n0,,1,1\n",
        b"person_id,Item,score\np,a,1\nq,a,1\nr,a,0\np,b,0\nq,B,0\nr,b,\np,c,2\nq,c,2\nR,c,1\n",
        b"```csv\nid,a,b,c\n1,1,0,2\n2,1,0,2\n3,0,,1\nTotal,2,0,5\n```\n",
        write_xlsx([["a", "b", "c", "count"], [1, 0, 2, 2], [0, None, 1, 1]]),
    ],
    ids=["wide", "from R", "typed", "patterns", "long", "fenced, with a total", "workbook"],
)
def test_every_layout_gives_the_same_people(data):
    items, table = people_by_items(data)
    assert items == ["a", "b", "c"]
    np.testing.assert_array_equal(table, SCORES)


def test_a_long_file_keeps_the_order_asked():
    file = read_answers(b"Question;Person;Correct\nb;p1;1,0\nb;p2;0\nc;p2;\na;p1;FALSE\n")
    answers = file.answers()
    assert (answers.ordered, answers.person.tolist()) == (True, [0, 0, 1])
    assert [answers.item_ids[item] for item in answers.item] == ["b", "a", "b"]
    assert answers.score.tolist() == [1, 0, 0]


def test_a_platforms_log_is_read_by_its_user_and_not_by_its_row_or_chosen_option():
    file = read_answers(b"id,user_id,question_id,response,is_correct\n1,u,a,3,1\n2,u,b,2,0\n")
    assert file.table().tolist() == [[1, 0]]


def test_names_that_look_the_same_are_one_item_and_one_person():
    rows = ["person,item,score", "Zoè,città 1,1", "Zoe\u0300.,b,0", "Al,citta\u0300\xa01,0"]
    file = read_answers("\n".join(rows).encode())
    assert file.items == ["città 1", "b"]
    np.testing.assert_array_equal(file.table(), [[1, 0], [0, np.nan]])


def test_scores_that_look_like_the_numbered_header_are_still_a_person():
    assert read_answers(b"1,2,3\n1,2,3\n0,1,1\n").table().tolist() == [[1, 2, 3], [0, 1, 1]]


def test_a_fit_leaves_out_what_is_known_about_people_and_names_it():
    rows = (f"{n},{n % 2},{n % 2},{n // 2 % 2},{n // 4 % 2}" for n in range(40))
    fit = calibrate("rasch", "\n".join(["id,Sex,a,b,c", *rows]).encode())
    assert [it.item for it in fit.findings if it.code == "item_unknown"] == ["Sex"]


def test_numbers_may_name_items_and_stay_as_written():
    assert read_answers(b"1,2,007\n1,0,1\n").items == ["1", "2", "007"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"person,question,correct\np,a,1\np,a,0", "Row 3: p answers a again"),
        (b"person,question,correct\np,a,1\np,b,2", "Row 3, item b: '2' is not 1"),
        (b"person,question,correct\np,a,1\n,b,1", "Row 3 lacks its person"),
        (b"question,correct\na,1\n", "needs a column `person`"),
        (b"person,stimulus,correct\np,1,1\np,2,0", "Rows 2 and 3 .* needs a column `item`"),
        (b"person,item,points\np,1,1\nq,1,1\nP,2,0", "Rows 2 and 4 .* needs a column `score`"),
        (b"a,b\n1,0.5\n", "Row 2, item b: '0.5'"),
        (b"a,b\n1,-99\n", "Row 2, item b: '-99'"),
        (b"a,b\n1,0\n1,0,1\n", "Row 3 has more cells"),
        (b"1,0,0,35\n1,1,0,12\n", "Row 1 holds scores"),
        (b"a,b,count\n1,0,1.000\n", "Row 2, column count: '1.000' is not a whole number of people"),
        (b"a,b,count\n1,0,\n", "Row 2, column count: it is empty"),
        (b"a,b,count\n1,0,999999999\n", "The limit is 200,000 people"),
        (b"a,b\nNA,NA\n", "a row of scores"),
    ],
)
def test_a_fault_is_refused_with_its_place(data, message):
    with pytest.raises(Refused, match=message):
        read_answers(data).answers()
