import csv
import io

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from halfsplit_api.catalogue.banks.images import read_raster
from halfsplit_api.catalogue.banks.review import picture_ids, tidy
from halfsplit_api.catalogue.question_files.reading import read_bank
from halfsplit_api.catalogue.question_files.writing import losses, write_bank
from halfsplit_engine.kit.cell_types import name_key
from tests.api.catalogue.question_files.samples import EVERYTHING, picture, read

RASTERS = {raster.id: raster for raster in map(read_raster, [picture("red"), picture("blue")])}
# Whatever means something in one of the formats.
AWKWARD = [
    *"=~#{}:\\|*%$'\"<>&,;/@+-\n\t AaBb1ї",
    "->",
    "//",
    "::",
    "[html]",
    "%50%",
    "\\n",
    "\n\n",
]
AWKWARD += ["$$", "\\(", "\\)", "\\neq", "<b>", "&amp;", "]]>", "A)", "A, B", "TRUE", "top", "####"]
AWKWARD += ["ANSWER: A", "$CATEGORY:", "None of the above", "1,000", "question", "\xa0"]

texts = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=6).map("".join).filter(str.strip)
comments = st.none() | texts
pictures = st.none() | st.fixed_dictionaries({"id": st.sampled_from(sorted(RASTERS)), "alt": texts})
floats = st.floats(-1e30, 1e30) | st.integers(-5, 5).map(float)
numbers = st.fixed_dictionaries({"value": floats, "tolerance": floats.map(abs)}) | st.tuples(
    floats, floats
).map(lambda ends: {"low": min(ends), "high": max(ends)})


@st.composite
def questions(draw, pictures):
    kind = draw(st.sampled_from(["single", "multiple", "true_false", "short_answer", "numerical"]))
    fields = {
        "id": "1",
        "kind": kind,
        "text": draw(texts),
        "picture": draw(pictures),
        "topic": draw(comments),
        "level": draw(st.sampled_from([None, "low", "medium", "high"])),
        "feedback": draw(comments),
        "shuffle": draw(st.booleans()),
        "case_sensitive": draw(st.booleans()),
    }
    if kind == "short_answer":
        answers = [{"text": text} for text in draw(st.lists(texts, min_size=1, max_size=3))]
    elif kind == "numerical":
        answers = draw(st.lists(numbers, min_size=1, max_size=3))
    else:
        is_pair = kind == "true_false"
        own = st.lists(texts, min_size=2, max_size=2 if is_pair else 4)
        labels = draw(own | st.just(["True", "False"]))
        places = st.integers(0, len(labels) - 1)
        right = draw(st.sets(places, min_size=1, max_size=1 if is_pair else 4))
        answers = [
            {"text": text, "correct": at in right, "picture": draw(pictures)}
            for at, text in enumerate(labels)
        ]
    field = {"short_answer": "accepted", "numerical": "numbers"}.get(kind, "options")
    return tidy({**fields, field: [{**answer, "feedback": draw(comments)} for answer in answers]})


def without_ids(bank):
    return [question.model_dump(exclude={"id"}) for question in bank]


@pytest.mark.parametrize("file_format", ["csv", "gift", "moodle_xml"])
@settings(max_examples=60)
@given(data=st.data())
def test_an_export_imports_again_whole(file_format, data):
    shown = st.none() if file_format == "csv" else pictures
    bank = data.draw(st.lists(questions(shown), min_size=1, max_size=3))
    topics = {it.topic for it in bank if it.topic}
    assume(len(topics) == len(set(map(name_key, topics))))  # Otherwise they become one.
    again = read_bank(write_bank(bank, RASTERS, file_format, "en"))
    assert again.skipped == []
    assert {it.code for it in losses(bank, file_format)} <= {"moodle_misreads"}
    assert without_ids(again.questions) == without_ids(bank)
    assert all(again.pictures[id].data == RASTERS[id].data for q in bank for id in picture_ids(q))


def typed(text, **more):
    return tidy(
        {"id": "1", "kind": "short_answer", "text": text, "accepted": [{"text": text}], **more}
    )


def test_no_exported_cell_is_a_formula():
    exported = write_bank([typed("=1+1"), typed("@SUM(A1)"), typed("-x")], {}, "csv", "en")
    rows = list(csv.reader(io.StringIO(exported.decode("utf-8-sig"))))
    assert [row[0] for row in rows[1:]] == ["'=1+1", "'@SUM(A1)", "'-x"]


def test_what_a_format_cannot_hold_is_named():
    bank = [
        typed("plain"),
        typed("pictured", picture={"id": min(RASTERS)}),
        typed("calibrated", parameters={"difficulty": 0.5}),
    ]
    named = [(loss.code, loss.place.number) for loss in losses(bank, "csv")]
    assert named == [("picture_not_held", 2)]
    assert [loss.code for loss in losses(bank, "gift")] == ["calibration_not_held"]
    again = read_bank(write_bank(bank, RASTERS, "csv", "en"))
    assert [question.text for question in again.questions] == ["plain", "calibrated"]


def test_formatting_passages_recordings_and_the_kinds_with_parts_come_back_from_moodle_xml():
    bank = read(EVERYTHING)
    assert bank.skipped == losses(bank.questions, "moodle_xml") == []
    again = read_bank(write_bank(bank.questions, bank.pictures, "moodle_xml", "en"))
    assert without_ids(again.questions) == without_ids(bank.questions)

    lost = {name: [it.code for it in losses(bank.questions, name)] for name in ("gift", "csv")}
    assert lost["gift"].count("kind_not_held") == 2 and lost["csv"].count("kind_not_held") == 3
    in_gift = read_bank(write_bank(bank.questions, bank.pictures, "gift", "en")).questions
    held = [it for it in bank.questions if it.kind not in ("ordering", "gaps")]
    assert without_ids(in_gift) == without_ids(held)


def test_an_export_is_what_moodle_reads_or_says_that_it_is_not():
    told = typed("Burn it", feedback="H + O -> water", topic="Fire")
    lines = write_bank([told, typed("Other")], {}, "gift", "en").decode("utf-8-sig").splitlines()
    assert not any("->" in line or line.endswith("/") for line in lines)
    options = [{"text": str(n), "correct": n > 0} for n in range(12)]
    many = tidy({"id": "1", "kind": "multiple", "text": "Pick", "options": options})
    lost = losses([many, typed("a -> b")], "gift")
    assert [it.code for it in lost] == ["weights_not_held", "moodle_misreads"]
