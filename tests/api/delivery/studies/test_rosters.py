import logging

import pytest

from halfsplit_api.delivery.studies import enrolment
from halfsplit_api.delivery.studies.roster_file import MAX_ROWS, read_roster
from halfsplit_api.delivery.studies.stored import known_spelling
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kit.spreadsheets import write_xlsx
from tests.api.clinic import ok, refusal
from tests.api.delivery.studies.lab import new_lab
from tests.api.operations.privacy.people import every_row

CLEAN = b"code,age,gender,years of schooling\nP-01,34,female,12\nP-02,61,male,\n"


@pytest.mark.parametrize(
    "saved",
    [
        "Elenco\n\nCodice;Età;Sesso;Scolarità\nP-01;34,0;F;12 anni\n;;;\nP-02;61;M;-".encode(
            "cp1252"
        ),
        "Код\tВік\tСтать\tРоки навчання\nP-01\t34\tж\t12\nP-02\t61\tч\tн/д".encode("utf-16"),
        write_xlsx(
            [
                ["SEX", "Participant ID", "Age (years)", "Schooling"],
                ["Female", "P-01", 34.5, 12],
                ["m", " P-02", 61, "NA"],
            ]
        ),
    ],
    ids=["italian", "ukrainian", "workbook"],
)
def test_a_roster_as_people_save_it_reads_as_the_clean_one(saved):
    roster = read_roster(saved)
    assert (roster.problems, roster.ignored_columns) == ([], [])
    assert list(roster.people.values()) == list(read_roster(CLEAN).people.values())


def test_each_doubtful_cell_is_named_by_its_place_and_never_quoted():
    rows = ["A,,f", "B,1990,f", "C,18 months,f", "D,30,2", "x@example.org,30,f", "Doe,E,30,f"]
    roster = read_roster("\n".join(["code,age,sex", *rows]).encode())
    assert [(each.row, each.column, each.code) for each in roster.problems] == [
        (2, "age_years", "missing"),
        (3, "age_years", "not_years"),
        (4, "age_years", "not_years"),
        (5, "gender", "unknown_gender"),
        (6, "code", "email_address"),
        (7, "", "extra_cells"),
    ]
    assert "example.org" not in repr(roster)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("name,age\nA,30", "no_header"),
        ("id,participant,age\n1,A,30", "repeated_column"),
        ("code,age\n" + "A,30\n" * (MAX_ROWS + 1), "too_many_rows"),
    ],
    ids=lambda value: value[:16],
)
def test_a_file_that_is_no_roster_is_refused(text, code):
    with pytest.raises(Refused) as refused:
        read_roster(text.encode())
    assert refused.value.code == code


async def test_other_columns_are_named_and_neither_stored_nor_logged(clinic, site, caplog):
    caplog.set_level(logging.INFO)
    lab = await new_lab(clinic)
    roster = "code,Surname,age,,group\nP1,Secretname,30,Secretnote,Psychosis"
    preview = ok(await lab.upload(roster, "/roster-preview"))
    assert (preview["ignored_columns"], preview["groups"]) == (["Surname", "#4"], {"Psychosis": 1})
    assert ((await lab.get())["enrolled"], (await lab.get())["frozen_at"]) == (0, None)

    assert ok(await lab.upload(roster)) == preview
    raw = repr(await every_row(site))
    assert not any(word in raw + caplog.text for word in ("Secret", "Surname", "Psychosis"))
    assert "Secret" not in repr([preview, await lab.get("/participants")])


async def test_a_roster_is_stored_whole_or_not_at_all_and_can_be_sent_again_longer(clinic):
    lab = await new_lab(clinic)
    await clinic.add_test_taker(code="Taken")
    faulty = "code,age\nP1,30\np1,31\nTAKEN,40\nP2,50"
    problems = ok(await lab.upload(faulty, "/roster-preview"))["problems"]
    assert [(p["row"], p["code"]) for p in problems] == [(3, "repeated_code"), (4, "code_taken")]
    assert refusal(await lab.upload(faulty)) == (422, "repeated_code")
    assert ok(await clinic.http.get("/test-takers"))["total"] == 1
    assert (await lab.get())["frozen_at"] is None

    ok(await lab.upload("code,age\nP1,30"))
    longer = ok(await lab.upload("code,age\nP1,30\nP2,50"))
    assert (longer["added"], longer["already_enrolled"]) == (1, 1)
    assert refusal(await lab.upload("code,age\nP1,66")) == (422, "enrolled_differently")
    named = "code,age,group\n" + "".join(f"G{n},30,Name {n}\n" for n in range(21))
    assert refusal(await lab.upload(named)) == (422, "too_many_groups")


async def test_spellings_of_a_group_that_differ_only_as_typing_does_are_one_group(clinic):
    lab = await new_lab(clinic)
    spellings = ["Group A", "group a.", "Ｇｒｏｕｐ Ａ", "Group\u200b A", "Group A.1"]
    roster = "code,age,group\n" + "".join(f"P{n},30,{it}\n" for n, it in enumerate(spellings))
    assert ok(await lab.upload(roster))["groups"] == {"Group A": 4, "Group A.1": 1}
    assert ok(await lab.upload(roster))["already_enrolled"] == 5


def test_groups_that_an_earlier_release_kept_apart_stay_apart():
    groups = ["Control", "Control."]
    assert [known_spelling(it, groups) for it in (*groups, "CONTROL.")] == [*groups, "Control."]


def test_a_row_of_totals_is_not_enrolled():
    roster = read_roster(b"code,age\nA,30\nB,40\nTotal,70\n")
    assert [person.code for person in roster.people.values()] == ["A", "B"]


@pytest.mark.parametrize(
    ("meanwhile", "outcome"),
    [("code", (422, "code_taken")), ("archive", (409, "study_archived")), ("group", None)],
)
async def test_a_roster_is_checked_again_if_it_is_overtaken_while_it_is_sealed(
    clinic, monkeypatch, meanwhile, outcome
):
    lab, in_background = await new_lab(clinic), enrolment.in_background
    await lab.enrol("First")

    async def overtaken(*work):
        monkeypatch.setattr(enrolment, "in_background", in_background)
        match meanwhile:
            case "code":
                await clinic.add_test_taker(code="P2")
            case "archive":
                ok(await lab.ask("PATCH", json={"archived": True}))
            case "group":
                await lab.enrol("Second", group="CONTROLS")
        return await in_background(*work)

    monkeypatch.setattr(enrolment, "in_background", overtaken)
    reply = await lab.upload("code,age,group\nP1,30,Controls\nP2,40,Controls")
    people = (await lab.get("/participants"))["items"]
    if outcome:
        assert (refusal(reply), len(people)) == (outcome, 1)
    else:
        assert [(it["number"], it["group"], len(it["visits"])) for it in people[1:]] == [
            (number, "CONTROLS", 2) for number in (2, 3, 4)
        ]
