import json

import pytest
from typer.testing import CliRunner

from halfsplit_engine.cli import commands

CHAIN = "a,b,c\n0,0,0\n1,0,0\n1,1,0\n1,1,1\n"


def replay(*arguments):
    return CliRunner().invoke(commands, ["replay", *map(str, arguments), "--json"])


@pytest.fixture
def replay_text(tmp_path):
    def run(answers, *options, structure=CHAIN):
        (tmp_path / "answers.csv").write_text(answers)
        (tmp_path / "states.csv").write_text(structure)
        return replay(tmp_path / "answers.csv", "--structure", tmp_path / "states.csv", *options)

    return run


def test_the_504_real_people_are_asked_fewer_items_and_mostly_get_the_same_state(shared_data):
    folder = shared_data / "kst"
    printed = json.loads(
        replay(
            folder / "probability_pre_responses.csv", "--structure", folder / "probability_K1.csv"
        ).stdout
    )
    default = printed["rows"][0]
    assert printed["people"] == 504
    assert default["items_answered"] == 12
    assert default["items_saved"] > 5
    assert default["item_agreement"] > 0.9


def test_an_unasked_answer_that_changes_the_state_shows_as_disagreement(replay_text):
    # The half-split asks b, then a. For the second person it stops at {a}, while solving c, which
    # can hardly be guessed, makes the full test say {a, b, c}.
    rates = ("--guess", "0.1,0.1,0.001")
    paper = json.loads(replay_text("a,b,c\n0,0,0\n1,0,1\n", *rates).stdout)["rows"][1]
    assert paper["items_asked"] == 2
    assert paper["same_state"] == 0.5
    assert paper["item_agreement"] == pytest.approx(2 / 3)


def test_an_item_that_a_person_was_not_given_is_not_asked(replay_text):
    paper = json.loads(replay_text("a,b,c\n1,,\n").stdout)["rows"][1]
    assert (paper["items_answered"], paper["items_asked"], paper["same_state"]) == (1, 1, 1)


def test_a_spreadsheet_with_a_title_ids_and_other_spellings_gives_the_same_figures(replay_text):
    messy = "Spring test\n\nID;C;B;A\np1;0;FALSE;1,0\n;;;\np2;NA;1;1\n"
    assert replay_text(messy).stdout == replay_text("a,b,c\n1,0,0\n1,1,\n").stdout != ""


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ("a,b,c\n1,2,0\n", "Row 2, item b: '2' is not 1"),
        ("a,b,d\n1,1,0\n", "Item c is only in the structure"),
        ("a,b,B\n1,1,0\n", "B has two columns"),
        ("1,0,0\n1,1,0\n", "Row 1 holds scores"),
        ("a,b,c\n", "a row of scores"),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(replay_text, answers, message):
    result = replay_text(answers)
    assert result.exit_code == 1
    assert message in result.stderr
