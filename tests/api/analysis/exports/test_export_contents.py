import io
import json
import re
import zipfile
from collections import Counter
from datetime import timedelta
from uuid import UUID

import openpyxl
import pyreadstat
import pytest

from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.analysis.exports import spss
from halfsplit_api.base.problems import ApiError
from halfsplit_api.delivery.studies.tables import participants
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.instruments.shared.export_columns import layout
from halfsplit_engine.kit.spreadsheets import workbook_parts
from halfsplit_engine.sessions.simulation import simulated_steps
from tests.api.analysis.exports.files import csv_tables, download, exported
from tests.api.clinic import SKIP, ok
from tests.api.delivery.studies.lab import CONSENT, STOP, new_lab, protocol
from tests.api.school import add_bank, take
from tests.api.ward import LOUD, QUIET, add_questionnaire, answered, fill_in

COUNTS = ("correct", "incorrect", "unanswered")
one_database = pytest.mark.parametrize("shared_database_url", ["sqlite"], indirect=True)


async def report(clinic, tablet):
    return ok(await clinic.http.get(f"{tablet.path}/report"))


async def play(tablet, population):
    stored = await tablet.stored()
    steps = simulated_steps(await stored.definition(), stored.pinned.setup, population, 1)
    await tablet.send(step.model_dump(mode="json") for step in steps)


def rows_of(table, tablet):
    return [row for row in table if row["session_id"] == tablet.created["id"]]


def test_every_declared_column_has_a_description():
    for each in map(layout, INSTRUMENTS.values()):
        groups = [each.findings, each.circumstances, each.records]
        for group in [*groups, *each.record_parts.values(), *each.breakdowns.values()]:
            assert [v.name for v in group if not v.description] == [], each.instrument


@one_database
async def test_counts_agree_across_list_report_and_export_for_every_instrument(clinic):
    tablets = {}
    for name in (name for name, instrument in INSTRUMENTS.items() if instrument.forms):
        tablets[name] = await clinic.start(instrument=name)
        await play(tablets[name], INSTRUMENTS[name].populations[0])
    tablets["quiz"] = await clinic.start(instrument=(await add_bank(clinic))["instrument"])
    await take(tablets["quiz"], lambda item: "1 " in item["quiz"]["text"][:3])

    data = await download(clinic)
    tables = csv_tables(data)
    listed = {each["id"]: each for each in ok(await clinic.http.get("/sessions"))["items"]}
    assert len(listed) == len(tables["scores"]) == len(tablets) >= 12
    for name, tablet in tablets.items():
        shown, [scores] = await report(clinic, tablet), rows_of(tables["scores"], tablet)
        counts = {count: int(scores[count]) for count in COUNTS}
        assert counts == shown["counts"] == listed[tablet.created["id"]]["counts"], name
        trials, records = tables[f"{name}_trials"], shown["result"]["records"]
        assert len(trials) == len(records) == int(scores["records"]) > 0, name
        if "verdict" in trials[0]:
            verdicts = Counter(row["verdict"] for row in trials)
            assert {count: verdicts[count] for count in COUNTS} == counts, name
        for column in {"estimate", "expected_mastered"} & records[0].keys():
            found = [float(row[column]) if row[column] else None for row in trials]
            assert found == [record[column] for record in records], name
        if scores["validity"] == "valid":
            assert float(scores["score"]) == (await tablet.stored()).state.score.value, name

    problems = (await report(clinic, tablets["tower"]))["result"]["records"]
    assert [(row["id"], json.loads(row["move_position"])) for row in tables["tower_moves"]] == [
        (problem["id"], move["position"]) for problem in problems for move in problem["moves"]
    ]
    [sus] = rows_of(tables["scores"], tablets["sus"])
    assert sus["score"] in [sus[name] for name in sus if name.startswith("questionnaire_scales")]
    assert sus["task_estimate"] == sus["tower_mastered"] == ""

    for entry in tables["contents"]:
        table = tables[entry["table"]]
        described = [row["column"] for row in tables["codebook"] if row["table"] == entry["table"]]
        assert (len(table), list(table[0])) == (int(entry["rows"]), described)
    assert_psych_ds(zipfile.ZipFile(io.BytesIO(data)))


def assert_psych_ds(archive):
    about = json.loads(archive.read("dataset_description.json"))
    assert (about["@context"], about["@type"]) == ("https://schema.org/", "Dataset")
    assert about["name"] and about["description"]
    for path in archive.namelist():
        if path.startswith("data/") and path.endswith(".csv"):
            assert re.fullmatch(r"data/(task-[a-z]+_)?description-[a-z]+_data\.csv", path)
            header = json.loads(b"[%s]" % archive.read(path).splitlines()[0])
            sidecar = json.loads(archive.read(path.replace(".csv", ".json")))
            assert header == [each["name"] for each in sidecar["variableMeasured"]]
            assert set(header) <= set(about["variableMeasured"])


async def test_partial_and_invalid_sessions_keep_their_trials_but_have_no_score(clinic):
    unopened, running, stopped = [await clinic.start(instrument="sternberg") for _ in range(3)]
    await running.send((await running.plan())[:2])
    await stopped.send([*(await stopped.plan())[:2], STOP])
    invalid = await clinic.start(instrument="matrices")
    while (item := await invalid.next_item())["item"]:
        await invalid.send([SKIP | {"skip": "disturbed"}], item["seq"])

    tables = await exported(clinic)
    assert [(row["status"], row["validity"]) for row in tables["scores"]] == [
        ("running", "partial"),
        ("running", "partial"),
        ("stopped", "partial"),
        ("completed", "invalid"),
    ]
    for row, tablet in zip(tables["scores"], (unopened, running, stopped, invalid), strict=True):
        findings = ("score", "standard_error", "interval_low", "task_estimate", "matrices_mastered")
        assert {row[name] for name in findings} == {""}
        counts = (await report(clinic, tablet))["counts"]
        assert {count: int(row[count]) for count in COUNTS} == counts
    assert tables["scores"][3]["flags_invalid"]
    assert tables["scores"][2]["stopped_because"] == "fatigue"
    trials = rows_of(tables["sternberg_trials"], running)
    assert {row["validity"] for row in trials} == {"partial"}
    assert float(tables["scores"][1]["unusable_score"]) == pytest.approx(
        float(trials[-1]["estimate"]), abs=1e-3
    )


@one_database
async def test_a_running_session_that_the_engine_refuses_is_marked(clinic, site, monkeypatch):
    await (await clinic.start()).send([SKIP])

    async def refuse(*_):
        raise ApiError(422, "bad_history", "No.")

    monkeypatch.setattr(site.context.engine, "result", refuse)
    [row] = (await exported(clinic))["scores"]
    assert (row["validity"], row["flags_invalid"], row["correct"]) == (
        "partial",
        "not_replayable",
        "",
    )


async def test_the_list_its_preview_and_its_export_apply_the_same_filters(clinic, clock):
    anna, ivan = [await clinic.add_test_taker(code=code) for code in ("Anna-01", "Іван-02")]
    first = await clinic.start(anna)
    clock.advance(minutes=2)
    between = (clock() - timedelta(minutes=1)).isoformat()
    second, third = await clinic.start(ivan), await clinic.start(anna, instrument="matrices")
    await third.send([STOP])
    own = ok(await clinic.http.post("/sessions", json={"instrument": "sus"}))

    a, b, c = (each.created["id"] for each in (first, second, third))
    for query, expected in [
        ({}, [a, b, c]),
        ({"instrument": "tower"}, [a, b]),
        ({"instrument": "sus"}, [own["id"]]),
        ({"status": "stopped"}, [c]),
        ({"since": between}, [b, c]),
        ({"before": between}, [a]),
        ({"search": "іВАН"}, [b]),
        ({"search": "-0", "instrument": "tower", "since": between}, [b]),
        ({"search": "%"}, []),
        ({"test_taker_id": anna["id"]}, [a, c]),
    ]:
        page = ok(await clinic.http.get("/sessions", params=query))
        preview = ok(await clinic.http.get("/export/preview", params=query))
        scores = (await exported(clinic, **query))["scores"]
        assert [row["session_id"] for row in scores] == expected, query
        assert [each["id"] for each in reversed(page["items"])] == expected, query
        assert page["total"] == preview["sessions"] == len(expected), query


async def test_a_study_has_its_columns_and_nobody_who_withdrew(clinic, monkeypatch):
    monkeypatch.setattr("halfsplit_api.analysis.exports.selection._PAGE", 2)
    lab = await new_lab(clinic)
    await clinic.start()
    links = [
        await (await lab.link(await lab.enrol(code, group="Control"))).consent()
        for code in ("007", "P2", "Gone")
    ]
    await links[1].stop_tasks(2)
    await links[2].stop_tasks(1)
    tablet = await links[0].task()
    await tablet.send(await tablet.plan())
    ok(await links[2].http.post("/visit/withdrawal"))

    tables = await exported(clinic, study_id=lab.id)
    place = ("code", "group", "visit", "position", "consent_version")
    assert [tuple(row[name] for name in place) for row in tables["scores"]] == [
        ("007", "Control", "1", "1", "2.1"),
        ("P2", "Control", "1", "1", "2.1"),
        ("P2", "Control", "1", "2", "2.1"),
    ]
    done, (one, two) = tables["scores"][0], tables["participants"]
    task = done["instrument"]
    assert (one["code"], one[f"{task}_v1_score"]) == ("007", done["score"]) and done["score"]
    assert (one[f"{task}_v1_policy"], one[f"{task}_v2_validity"]) == (done["policy"], "")
    assert (two["sopt_v1_validity"], two["sopt_v1_score"]) == ("partial", "")
    everyone = [row["code"] for row in (await exported(clinic))["scores"]]
    assert len(everyone) == 4 and "Gone" not in everyone
    preview = ok(await clinic.http.get("/export/preview", params={"study_id": lab.id}))
    assert (preview["sessions"], preview["partial"], preview["withdrawn"]) == (3, 2, 1)


@one_database
async def test_a_participants_columns_keep_two_respondents_apart_in_any_order(clinic):
    bank = await add_questionnaire(clinic)
    battery = [
        {"instrument": bank["instrument"], "options": {"respondent": respondent}}
        for respondent in ("self", "parent")
    ]
    visit = {"opens_day": 0, "closes_day": 10, "battery": battery}
    lab = await new_lab(clinic, {"language": "en", "consent": CONSENT, "visits": [visit]})
    for code, answers in {"P1": (QUIET, LOUD), "P2": (LOUD, QUIET)}.items():
        link = await (await lab.link(await lab.enrol(code))).consent()
        for given in answers:
            await fill_in(await link.task(), bank, given)

    tables = await exported(clinic, study_id=lab.id)
    taken = [json.loads(row["options"])["respondent"] for row in tables["scores"]]
    assert taken == ["self", "parent", "parent", "self"]
    for row in tables["participants"]:
        assert [float(row[name]) for name in row if name.endswith("_score")] == [0, 5]


@one_database
async def test_a_filter_does_not_move_a_repeated_task_into_the_first_ones_columns(clinic):
    lab = await new_lab(clinic, protocol("sopt", "sopt"))
    link = await (await lab.link(await lab.enrol())).consent()
    await link.stop_tasks(1)
    second = await link.task()
    await second.send(await second.plan())

    [row] = (await exported(clinic, study_id=lab.id, status="completed"))["participants"]
    assert (row["sopt_v1_validity"], bool(row["sopt_v1_2_validity"])) == ("", True)


CODES = ["007", "=1+1", "@SUM(A1)", "-2+3", 'a;"b",<c>&', "Їжак", "_x0041_", "1e5"]


@pytest.fixture
async def odd_codes(clinic):
    for code in CODES:
        tablet = await clinic.start(await clinic.add_test_taker(code=code), instrument="matrices")
        await tablet.send([{"elapsed_ms": 1500.5, "choice": 0}, SKIP, STOP])
    return await exported(clinic)


def as_csv(value):
    return "" if value is None or value != value else value


def assert_same(rows, csv_rows):
    assert len(rows) == len(csv_rows) > 0
    for row, expected in zip(rows, csv_rows, strict=True):
        for name in expected.keys() - {"code"}:
            value = as_csv(row.get(name))
            assert value == (expected[name] if isinstance(value, str) else float(expected[name]))


@one_database
async def test_text_never_becomes_a_formula_or_a_number_and_a_full_sheet_is_continued(
    clinic, odd_codes, monkeypatch
):
    guarded = ["007", "'=1+1", "'@SUM(A1)", "'-2+3", *CODES[4:]]
    assert [row["code"] for row in odd_codes["scores"]] == guarded

    monkeypatch.setattr(workbook_parts, "MAX_ROWS", 10)
    book = openpyxl.load_workbook(io.BytesIO(await download(clinic, format="xlsx")))
    cells = book["scores"]["B"][1:]
    assert [openpyxl.utils.escape.unescape(cell.value) for cell in cells] == CODES
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    assert max(sheet.max_row for sheet in book) == 10

    def rows(*sheets):
        tables = [list(book[sheet].values) for sheet in sheets]
        return [dict(zip(table[0], row, strict=True)) for table in tables for row in table[1:]]

    assert_same(rows("scores"), odd_codes["scores"])
    assert_same(
        rows("matrices_trials", "matrices_trials_2", "matrices_trials_3"),
        odd_codes["matrices_trials"],
    )


def test_a_workbook_cell_holds_any_text_up_to_excels_limit():
    assert "a_x0007_b" in workbook_parts._text_cell("a\ab")
    assert workbook_parts._text_cell("🙂" * 20_000).count("🙂") == 16_383


@one_database
async def test_spss_files_hold_the_same_values_with_labels(
    clinic, odd_codes, monkeypatch, tmp_path
):
    monkeypatch.setattr("halfsplit_api.analysis.exports.sheets._SESSIONS_IN_A_BATCH", 4)
    monkeypatch.setattr(spss, "CELLS_IN_A_FILE", 100)
    zipfile.ZipFile(io.BytesIO(await download(clinic, format="spss"))).extractall(tmp_path)

    def rows(name):
        parts = [pyreadstat.read_sav(tmp_path / f"{name}{end}.sav")[0] for end in ("", "_2")]
        return [row for part in parts for row in part.to_dict("records")]

    assert [row["code"] for row in rows("scores")] == CODES
    for name in ("scores", "matrices_trials"):
        assert_same(rows(name), odd_codes[name])
    about = pyreadstat.read_sav(tmp_path / "matrices_trials.sav")[1]
    assert about.column_names_to_labels["key"] == "The right option, from 0."
    assert about.variable_value_labels["interrupted"] == {0: "no", 1: "yes"}


async def damage(site, column, person):
    theirs = column.table.update().filter_by(id=UUID(person))
    async with site.context.database.write() as connection:
        await connection.execute(theirs.values({column: b"damaged"}))


async def test_a_damaged_test_taker_is_flagged_and_loses_only_the_damaged_cells(clinic, site):
    lab = await new_lab(clinic)
    sealed = [test_takers.c.code, test_takers.c.personal, participants.c.group_label, None]
    for number, column in enumerate(sealed):
        person = await lab.enrol(f"P{number}", group="A", gender="female")
        await (await (await lab.link(person)).consent()).stop_tasks(1)
        if column is not None:
            await damage(site, column, person.rpartition("/")[2])

    tables = await exported(clinic, study_id=lab.id)
    for name in ("scores", "participants"):
        assert [(row["code"], row["gender"], row["group"]) for row in tables[name]] == [
            ("", "female", "A"),
            ("P1", "", "A"),
            ("P2", "female", ""),
            ("P3", "female", "A"),
        ]
    flagged = ["person_unreadable" in row["flags_caution"] for row in tables["scores"]]
    assert flagged == [True, True, True, False]


async def test_redcap_is_refused_by_name_where_a_record_would_be_left_out(clinic, site):
    bank, taker = await add_questionnaire(clinic), await clinic.add_test_taker(code="B")
    wanted = {"instrument": bank["instrument"], "format": "redcap"}
    await answered(clinic, bank, QUIET, taker)
    await damage(site, test_takers.c.personal, taker["id"])
    assert (await download(clinic, **wanted)).splitlines()[1].startswith(b'"B"')

    await damage(site, test_takers.c.code, taker["id"])
    reply = await clinic.http.get("/export", params=wanted)
    assert (reply.status_code, reply.json()["code"]) == (422, "redcap_unreadable")
