import pytest

from halfsplit_api.catalogue.banks.freezing import _with_parameters
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.kit.spreadsheets import read_table
from tests.api.clinic import ok
from tests.api.school import Classroom, add_bank, take
from tests.engine.instruments.quiz.test_knowledge import strands

HEADER = "code,question,A,B,C,answer,prerequisites,skills"


def row(number, needs="", skills="", code=None):
    options = ",".join(str(number + more) for more in (1, 2, 3))
    return f"{code or f'S{number}'},{number} + 1,{options},A,{needs},{skills}"


def ladder(count=12):
    rows = (row(n, f"s{n - 1}" if n else "", f"Step {n // 3 + 1}") for n in range(count))
    return "\n".join([HEADER, *rows])


async def problems(clinic, file, **settings):
    bank = await add_bank(clinic, file, publish=False, **settings)
    return bank, ok(await clinic.http.get(f"{bank['path']}/problems"))


async def test_a_table_with_prerequisites_becomes_a_quiz_with_mastery_in_the_gradebook(clinic):
    bank = await add_bank(clinic, ladder(), policy="knowledge")
    room = await Classroom.add(clinic)
    assignment = await room.assign(bank, max_length=12)
    tablet = await (await room.join("Fox")).open(assignment)
    receipts = await take(tablet, lambda item: int(item["quiz"]["text"].split()[0]) < 6)

    standing = receipts[-1]["outcome"]["quiz"]["summary"]["knowledge"]
    assert (standing["mastered"], standing["skills_to_learn"]) == (6, ["Step 3"])
    report = ok(await clinic.http.get(f"{tablet.path}/report"))
    assert (len(report["result"]["mastery"]), len(report["result"]["ready_to_learn"])) == (12, 1)
    assert "map" in [section["id"] for section in report["sections"]]
    book = await clinic.http.get(f"{room.path}/gradebook", params={"format": "csv"})
    table = read_table(book.content)
    line = dict(zip(table.header.cells, table.rows[0].cells, strict=True))
    assert (line["questions mastered"], line["skills to learn"], line["level"]) == (
        "6",
        "Step 3",
        "",
    )
    for language in ("en", "it", "uk"):
        query = {"format": "csv", "language": language}
        book = await clinic.http.get(f"{room.path}/gradebook", params=query)
        assert book.text.count("(95%)") == 2


async def test_prerequisites_survive_csv_and_other_formats_say_that_they_lose_them(clinic):
    path = (await add_bank(clinic, ladder(), publish=False))["path"]
    file = (await clinic.http.get(f"{path}/export", params={"format": "csv"})).content
    assert ok(await clinic.http.post(f"{path}/imports", content=file))["already_in_bank"] == 12
    losses = ok(await clinic.http.get(f"{path}/export-losses", params={"format": "gift"}))
    assert {loss["code"] for loss in losses} == {"structure_not_held"}


PAIRS = [row(100 + 25 * a + b, f"S{a};S{b}") for a in range(25) for b in range(a)]


@pytest.mark.parametrize(
    ("rows", "code", "value"),
    [
        ([row(0, "S1"), row(1, "S0")], "prerequisite_cycle", "S0 → S1 → S0"),
        ([row(0), row(1, "S9")], "unknown_prerequisite", "S9"),
        ([row(0), row(1, "S0", code="s0")], "duplicate_code", "s0"),
        ([row(0), row(1)], "no_structure", ""),
        ([*map(row, range(25)), *PAIRS], "structure_too_wide", ""),
        ([row(n, skills="x") for n in range(501)], "too_many_for_structure", "500"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_fault_of_the_structure_is_named_before_publishing(clinic, rows, code, value):
    bank, page = await problems(clinic, "\n".join([HEADER, *rows]), policy="knowledge")
    assert (page["items"][0]["code"], page["items"][0]["value"]) == (code, value)
    assert not page["can_publish"]
    assert (await clinic.http.post(f"{bank['path']}/versions")).status_code == 409


async def test_another_policy_publishes_but_says_that_it_ignores_prerequisites(clinic):
    _, page = await problems(clinic, ladder())
    assert page["can_publish"]
    assert "structure_unused" in [problem["code"] for problem in page["items"]]


def test_a_later_version_keeps_the_rates_of_questions_that_have_not_moved_or_changed():
    rates = {f"q{n}": {"slip": 0.2, "guess": 0.3, "difficulty": n} for n in range(3)}
    knowledge = {"questions": rates, "prior": [{"share": 1, "levels": None}]}
    fitted = QuizContent(questions=strands(1, 3), knowledge=knowledge)
    edited = strands(1, 3)
    edited[1]["text"], edited[2]["prerequisites"] = "Reworded", ["c0"]
    authored = QuizContent(questions=edited, settings={"policy": "knowledge"})
    assert list(_with_parameters(authored, fitted).knowledge.questions) == ["q0"]
