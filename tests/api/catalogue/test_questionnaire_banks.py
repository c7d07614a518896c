"""Questionnaires from spreadsheets and REDCap dictionaries, and back."""

import pytest

from halfsplit_api.catalogue.question_files.reading import read_bank
from halfsplit_api.catalogue.question_files.writing import losses, write_bank
from tests.api.catalogue.question_files.samples import only_question, picture, read
from tests.api.clinic import ok, refusal
from tests.api.school import add_bank, sums
from tests.api.ward import SHEET, add_questionnaire, answered, report_of
from tests.needs import SHARED_DATA, need

FILES = SHARED_DATA / "questionnaires"
HEADER = (
    "field_name,form_name,field_type,field_label,select_choices_or_calculations,"
    "identifier,branching_logic\nrecord_id,f,text,Record,,,\n"
)
RATED = '{0},f,radio,About {0},"1, No | 2, A bit | 3, Yes",,{1}\n'


@pytest.mark.parametrize(
    ("form", "answers", "total"),
    [
        ("q_generic_patient_health_questionnaire9", [2, 3, 1, 2, 0, 1, 3, 0, 1], 13),
        ("q_generic_patient_health_questionnaire9", [0] * 9, 0),
        ("q_generic_gad7_anxiety", [3, 2, 2, 1, 0, 3, 1], 12),
    ],
)
async def test_the_phq_9_and_gad_7_add_up_as_by_hand(clinic, form, answers, total):
    need((file := FILES / "bridge2ai-phq9-gad7-dictionary.csv").exists(), "../shared")
    bank = ok(await clinic.http.post("/banks", json={"title": "Screen"}))
    path, upload = f"/banks/{bank['id']}", {"params": {"form": form}, "content": file.read_bytes()}
    outcome = ok(await clinic.http.post(f"{path}/imports", **upload))
    assert sorted(it["code"] for it in outcome["skipped"]) == [
        *["identifier"] * 2,
        *["not_for_respondents"] * 2,
    ]
    bank = ok(await clinic.http.post(f"{path}/versions"))
    items = [it["question"] for it in ok(await clinic.http.get(f"{path}/questions"))["items"]]
    bank["items"] = {item["code"]: item for item in items}
    given = dict(zip(bank["items"], [*answers, 3], strict=True))
    result = (await report_of(clinic, await answered(clinic, bank, given)))["result"]
    [scale] = result["scales"]
    assert (scale["value"], scale["limits"]) == (total, [0, 3 * len(answers)])
    assert result["records"][-1]["status"] == ("answered" if total else "hidden")


@pytest.mark.parametrize(
    "name",
    ["checkboxes-1", "longitudinal", "potentially-problematic-dictionary", "repeating-instruments"],
)
async def test_redcaps_test_projects_go_live_without_their_identifiers(clinic, name):
    need((file := FILES / f"redcapr-{name}-dictionary.csv").exists(), "../shared")
    bank = await add_questionnaire(clinic, file.read_bytes())
    assert not {"first_name", "last_name", "dob", "email", "telephone_1"} & bank["items"].keys()
    tablet = await clinic.start(instrument=bank["instrument"])
    await tablet.send(await tablet.plan())
    records = (await report_of(clinic, tablet))["result"]["records"]
    asked = [code for code, item in bank["items"].items() if item["kind"] != "instruction"]
    assert [it["variable"] for it in records] == asked != []
    assert {it["status"] for it in records} <= {"answered", "hidden"}


def test_a_dictionarys_sums_become_scales_and_what_cannot_be_kept_is_named():
    rows = [
        RATED.format("a", ""),
        RATED.format("b", ""),
        "all,f,calc,Both,[a] + (4 - [b]),,\n",
        "odd,f,calc,Odd,[a] * [b],,\n",
        "nick,f,text,What do friends call you?,,y,\n",
        "home_phone,f,text,Where can we ring?,,,\n",
        RATED.format("c", "[all] > 3"),
        RATED.format("d", "[nick] <> ''"),
        RATED.format("e", "eval([a])"),
    ]
    bank = read_bank((HEADER + "".join(rows)).encode())
    assert [(it.place.number, it.code) for it in bank.skipped] == [
        (6, "calculation_not_kept"),
        (7, "identifier"),
        (8, "identifier"),
    ]
    assert [(it.code, it.value) for it in bank.warnings] == [
        ("logic_not_kept", "[nick]"),
        ("logic_not_kept", "eval"),
    ]
    assert [
        (it.asking.scales, it.asking.is_reversed, it.asking.show_if) for it in bank.questions
    ] == [
        (["Both"], False, None),
        (["Both"], True, None),
        (None, False, "([a] + (4 - [b])) > 3"),
        *[(None, False, None)] * 2,
    ]


@pytest.mark.parametrize(("count", "scales"), [(300, {"Total": 300}), (2000, {})])
def test_a_long_sum_is_kept_whole_or_not_at_all(count, scales):
    names = [f"everyday_item_{number:03}" for number in range(300)]
    formula = " + ".join(f"[{name}]" for name in (names * 7)[:count])
    rows = [*(RATED.format(name, "") for name in names), f"total,f,calc,Total,{formula},,\n"]
    assert read(HEADER + "".join(rows)).as_questionnaire().scales == scales


@pytest.mark.parametrize(
    ("cell", "texts"),
    [
        ("Yes, often | No, never", ["Yes, often", "No, never"]),
        ("Так, часто | Ні, ніколи", ["Так, часто", "Ні, ніколи"]),
        ("1,000 or less | 2,000 or more", ["1,000 or less", "2,000 or more"]),
        ("0,Never | 1,1 time", ["Never", "1 time"]),
        ("A, apples | B, pears", ["apples", "pears"]),
        ("yes, Yes | no, No", ["Yes", "No"]),
        ("Home = at home | Work = at work", ["at home", "at work"]),
        ("a, Low {0.3333333} | b, High {1234567} | c, Tiny {0.00001}", ["Low", "High", "Tiny"]),
    ],
)
def test_a_sheets_options_keep_their_words_and_points_through_an_export(cell, texts):
    item = only_question(f'question,options\nHow much?,"{cell}"')
    assert [option.text for option in item.options] == texts
    again = only_question(write_bank([item], {}, "csv", "en"))
    assert [(it.text, it.value) for it in again.options] == [
        (it.text, it.value) for it in item.options
    ]


@pytest.mark.parametrize(
    ("options", "flag"),
    [
        ("No, never {0} | Yes, once {1} | Yes, often {5}", "Yes, once; Yes, often"),
        ("0, Never | 1, Once | 5, Often", "1, often"),
    ],
)
def test_flags_and_points_find_options_with_or_without_codes(options, flag):
    item = only_question(f'question,options,flag\nHurt?,"{options}","{flag}"')
    assert [(it.value, it.flagged) for it in item.options] == [(0, None), (1, True), (5, True)]


async def test_a_dictionary_follows_its_renamed_fields_and_loses_just_what_it_names(clinic):
    sheet = (
        "code,question,kind,options,show_if,tags\n"
        '1a,Where?,checklist,"h, Home | w, Work",,\n'
        'Sleep-2,Slept?,rating,"0, No | 1, Yes",[1a(h)] = 1,night\n'
        "why,Why?,free_text,,[sleep-2] = 0,\n"
    )
    bank = await add_questionnaire(clinic, sheet, publish=False)
    shown = ok(await clinic.http.post("/pictures", content=picture()))
    pictured = {"kind": "free_text", "text": "What is this?", "picture": shown}
    ok(await clinic.http.post(f"{bank['path']}/questions", json=pictured))

    file = await clinic.http.get(f"{bank['path']}/export?format=redcap&accept_losses=true")
    assert [(it.code, it.asking.show_if) for it in read(file.content).questions] == [
        ("q_1a", None),
        ("sleep_2", "[q_1a(h)] = 1"),
        ("why", "[sleep_2] = 0"),
    ]
    lost = ok(await clinic.http.get(f"{bank['path']}/export-losses?format=redcap"))
    assert [it["code"] for it in lost] == ["design_not_held", "picture_not_held"]


@pytest.mark.parametrize(
    ("row", "is_lost"),
    [
        ("number,0,10,0.5", True),
        ("number,0,10,5", True),
        ("number,0,10,1", False),
        ("number,0,10,", False),
        ("slider,0,10,0.5", True),
        ("slider,0,1,", True),
        ("slider,0,1,1", False),
        ("slider,0,10,", False),
    ],
)
def test_a_dictionary_names_a_step_that_it_cannot_hold(row, is_lost):
    item = only_question(f"question,options,kind,low,high,step\nHow long?,,{row}")
    assert [it.code for it in losses([item], "redcap")] == ["step_not_held"] * is_lost
    assert losses([item], "csv") == []


@pytest.mark.parametrize("language", ["en", "it", "uk"])
async def test_the_template_can_be_published_as_it_is(clinic, language):
    query = {"kind": "questionnaire", "language": language}
    template = await clinic.http.get("/question-template", params=query)
    bank = await add_questionnaire(clinic, template.content)
    assert [it["kind"] for it in bank["items"].values()] == [
        "rating",
        "rating",
        "number",
        "free_text",
    ]


async def test_a_spreadsheet_comes_back_whole_and_a_dictionary_names_what_it_loses(clinic):
    bank = await add_questionnaire(clinic)

    async def again(**query):
        file = await clinic.http.get(f"{bank['path']}/export", params=query)
        return (await add_questionnaire(clinic, file.content))["items"]

    def without_ids(items):
        return [item | {"id": None} for item in items.values()]

    def asked(items):
        return [(it["text"], it["kind"], it["asking"].get("show_if")) for it in items.values()]

    assert without_ids(await again(format="csv")) == without_ids(bank["items"])
    lossy = await clinic.http.get(f"{bank['path']}/export", params={"format": "redcap"})
    assert refusal(lossy)[1] == "export_incomplete"
    assert asked(await again(format="redcap", accept_losses=True)) == asked(bank["items"])


async def test_quizzes_and_questionnaires_never_mix(clinic):
    quiz, bank = await add_bank(clinic), await add_questionnaire(clinic)
    item = {name: it for name, it in bank["items"]["more"].items() if name != "id"}
    for reply in [
        await clinic.http.post(f"{quiz['path']}/imports", content=SHEET),
        await clinic.http.post(f"{quiz['path']}/questions", json=item),
        await clinic.http.post(f"{bank['path']}/imports", content=sums(3)),
        await clinic.http.get(f"{bank['path']}/export", params={"format": "gift"}),
    ]:
        assert refusal(reply) == (422, "wrong_bank_kind")
    room = ok(await clinic.http.post("/classes", json={"name": "7B"}))
    terms = {"bank_id": bank["id"], "mode": "exam"}
    assigned = await clinic.http.post(f"/classes/{room['id']}/assignments", json=terms)
    assert assigned.status_code == 422


async def test_publishing_names_a_condition_that_a_move_has_broken(clinic):
    bank = await add_questionnaire(clinic)
    hours, where = (bank["items"][code]["id"] for code in ("hours", "where"))

    async def problems_after(moved, before):
        ok(
            await clinic.http.put(
                f"{bank['path']}/questions/{moved}/place", json={"before": before}
            )
        )
        found = ok(await clinic.http.get(f"{bank['path']}/problems"))["items"]
        return [(it["code"], it["value"], it["blocks_publishing"]) for it in found]

    assert await problems_after(hours, where) == [("bad_logic", "[where(a)]", True)]
    assert await problems_after(hours, None) == []


async def test_an_item_with_a_flagged_answer_is_never_left_to_adapting(clinic):
    sheet = "question,options,flag,irt_a,irt_b\nA,No | Yes,Yes,1,0\nB,,,1,1"
    bank = await add_bank(clinic, sheet, publish=False, questionnaire={"adaptive": True})
    found = ok(await clinic.http.get(f"{bank['path']}/problems"))["items"]
    assert [it["code"] for it in found if it["blocks_publishing"]] == ["flag_may_not_be_asked"]
