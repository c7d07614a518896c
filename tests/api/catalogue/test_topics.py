"""Spellings of a topic in a file are one topic, so that its results are not split."""

import pytest

from tests.api.catalogue.editing import drafts, edit
from tests.api.catalogue.question_files.samples import moodle_answers, moodle_question, read
from tests.api.clinic import ok
from tests.api.school import add_bank

SPELLINGS = ["Sums", "sums", "Ｓｕｍｓ", "Sums.", "sums", "Sums 2"]
CATEGORY = '<question type="category"><category><text>{1}</text></category></question>'
QUESTION = moodle_question("shortanswer", "Q{0}", moodle_answers((100, "a")))


@pytest.mark.parametrize(
    ("start", "each", "end"),
    [
        ("question,answer,topic\n", "Q{},a,{}\n", ""),
        ("question,answer,kind,topic\n", "Q{},a,short_answer,{}\n", ""),
        ("question,options,topic\n", "Q{},No | Yes,{}\n", ""),
        ("", "$CATEGORY: {1}\nQ{0} {{T}}\n\n", ""),
        ("<quiz>", CATEGORY + QUESTION, "</quiz>"),
    ],
    ids=["table", "table with kinds", "questionnaire", "gift", "moodle_xml"],
)
def test_a_topic_goes_by_its_first_spelling_and_each_other_one_is_named_once(start, each, end):
    bank = read(start + "".join(each.format(*it) for it in enumerate(SPELLINGS)) + end)
    assert [it.topic for it in bank.questions] == ["Sums"] * 5 + ["Sums 2"]
    named = [(it.text, it.value) for it in bank.warnings if it.code == "topic_respelled"]
    assert named == [("Q1", "Sums"), ("Q2", "Sums"), ("Q3", "Sums")]


def test_spellings_of_a_questionnaires_scale_give_one_sum():
    rows = (f"Q{number},No | Yes,{name}\n" for number, name in enumerate(SPELLINGS))
    bank = read("question,options,scale\n" + "".join(rows))
    assert [it.asking.scales for it in bank.questions] == [["Sums"]] * 5 + [["Sums 2"]]


async def test_a_file_takes_the_banks_spelling_and_topics_that_it_has_apart_stay_so(clinic):
    bank = await add_bank(clinic, "question,answer,topic\nA?,a,CO\nB?,b,Salts", publish=False)
    address = f"{bank['path']}/imports"
    ok(await clinic.http.post(address, content="question,answer,topic\nC?,c,salts."))
    *_, last = await drafts(clinic, bank)
    assert last["question"]["topic"] == "Salts"

    ok(await edit(clinic, bank, last, topic="Co"))
    export = await clinic.http.get(f"{bank['path']}/export?format=gift")
    outcome = ok(await clinic.http.post(address, content=export.content))
    assert (outcome["already_in_bank"], outcome["warnings"]) == (3, [])
