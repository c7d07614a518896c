import asyncio
import csv
import io

import pytest
from openpyxl import Workbook
from pypdf import PdfReader

from tests.api.clinic import SKIP, Tablet, ok, refusal

ABOUT_TOWER = {"about": "tower"}
OTHER_WORDING = {
    "name": "Local <b>version</b>",
    "statements": [f"=Statement {number}" for number in range(1, 11)],
    "labels": list("abcde"),
}


def choices(answers):
    return [SKIP if each is None else {"elapsed_ms": 900, "choice": each - 1} for each in answers]


async def completed_test(clinic, **options):
    tablet = await clinic.start(await clinic.add_test_taker(age_years=6), **options)
    await tablet.send(await tablet.plan())
    return tablet


async def follow_up(site, http, test):
    ticket = ok(await http.post(f"{test.path}/questionnaire"))
    return Tablet(site, ticket, site.browser(ticket["token"]))


async def rate(site, http, answers, **more):
    body = {"instrument": "sus", "options": ABOUT_TOWER, **more}
    rating = Tablet(site, ok(await http.post("/sessions", json=body)), http)
    await rating.send(choices(answers))
    return rating


async def groups(clinic, name, **query):
    return ok(await clinic.http.get(f"/questionnaires/{name}/summary", params=query))["groups"]


@pytest.mark.parametrize(
    ("name", "count", "language"), [("uas", 8, "en"), ("sus", 10, "it"), ("tam", 12, "uk")]
)
async def test_each_questionnaire_works_through_the_routes_of_any_session(
    clinic, name, count, language
):
    tablet = await clinic.start(instrument=name, language=language)
    statement = (await tablet.next_item())["item"]["statement"]
    last = (await tablet.send(choices([4, None, *[2] * (count - 2)])))[-1]["next"]
    assert (last["status"], last["offer_questionnaire"]) == ("completed", False)
    query = {"language": language}
    report = ok(await clinic.http.get(f"{tablet.path}/report", params=query))
    assert report["counts"] == {"correct": 0, "incorrect": 0, "unanswered": 1}
    [answers] = (each for each in report["sections"] if each["id"] == "answers")
    cells = [cell["text"] for cell in answers["blocks"][0]["table"]["rows"][0]]
    assert cells[1:3] == [statement["text"], f"4: {statement['labels'][3]}"]
    pdf = await clinic.http.get(f"{tablet.path}/report.pdf", params=query)
    assert report["title"] in PdfReader(io.BytesIO(pdf.content)).pages[0].extract_text()


async def test_a_tablet_gains_one_questionnaire_about_its_test_and_nothing_else(site, clinic):
    test = await completed_test(clinic, language="it")
    assert (await test.next_item())["offer_questionnaire"]
    report = ok(await clinic.http.get(f"{test.path}/report"))
    uas, again = await asyncio.gather(*(follow_up(site, test.http, test) for _ in range(2)))
    assert uas.created["id"] == again.created["id"]
    for reply in (
        await uas.http.get(f"{test.path}/next-item"),
        await uas.http.get(f"{uas.path}/report"),
        await uas.http.post(f"{uas.path}/questionnaire"),
        await test.http.get(f"{test.path}/questionnaire"),
        await uas.http.get("/questionnaires/uas/summary"),
    ):
        assert refusal(reply) == (403, "forbidden")

    await uas.send([{"elapsed_ms": 1, "proceed": True}, *choices([5] * 8)])
    [group] = await groups(clinic, "uas")
    assert group["subject"] == {"about": "tower", "about_form": "4-8", "about_title": None}
    assert (group["language"], group["periods"][0]["scales"][1]["score"]) == ("it", 100)
    assert ok(await clinic.http.get(f"{test.path}/report")) == report
    ok(await clinic.http.post(f"{uas.path}/token", json={"revoke_earlier": True}))
    assert refusal(await test.http.post(f"{test.path}/questionnaire")) == (403, "forbidden")


@pytest.mark.parametrize("reason", ["turned off", "stopped", "too late"])
async def test_without_an_offer_only_the_examiner_can_start_it(site, clinic, clock, reason):
    if reason == "stopped":
        test = await clinic.start()
        early = await clinic.http.post(f"{test.path}/questionnaire")
        assert refusal(early) == (409, "test_running")
        ok(await clinic.http.post(f"{test.path}/stop", json={"reason": "distress"}))
    else:
        test = await completed_test(clinic, offer_questionnaire=reason != "turned off")
    if reason == "too late":
        clock.advance(minutes=61)
    examiner = site.browser(ok(await site.sign_in(clinic.email))["access_token"])

    assert not (await test.next_item())["offer_questionnaire"]
    assert refusal(await test.http.post(f"{test.path}/questionnaire")) == (403, "forbidden")
    assert ok(await examiner.get(f"{test.path}/questionnaire")) == {"session": None}
    uas = await follow_up(site, examiner, test)
    assert (await uas.next_item())["instrument"] == "uas"
    found = ok(await examiner.get(f"{test.path}/questionnaire"))["session"]
    assert found["test_taker_id"] == test.created["test_taker_id"]


async def test_an_examiners_rating_has_a_report_and_no_test_taker(site, clinic):
    rating = await rate(site, clinic.http, [5, 1] * 5)
    for listing in ("/test-takers", "/sessions"):
        assert ok(await clinic.http.get(listing))["total"] == 0
    [listed] = ok(await clinic.http.get("/sessions", params={"instrument": "sus"}))["items"]
    assert (listed["examiner"], listed["test_taker_code"]) == (clinic.email, None)
    pdf = await clinic.http.get(f"{rating.path}/report.pdf")
    text = " ".join(PdfReader(io.BytesIO(pdf.content)).pages[0].extract_text().split())
    assert "Standard SUS total: 100.00 out of 100, grade A+" in text
    assert "not the published ones" in text
    assert "Test-taker" not in text


async def test_a_session_that_names_no_one_or_a_wrong_subject_is_refused(clinic):
    for body, code in (
        ({"instrument": "uas"}, "invalid_request"),
        ({"instrument": "sus", "options": {"about": "towr"}}, "bad_option"),
        ({"instrument": "sus", "options": {"about": ["tower"]}}, "bad_option"),
        ({"instrument": "sus", "options": {"about_form": "4-8"}}, "bad_option"),
        ({"instrument": "sus", "options": {"about": "tower", "about_form": "5"}}, "bad_option"),
    ):
        assert refusal(await clinic.http.post("/sessions", json=body)) == (422, code)


async def test_a_summary_sets_first_against_last_day_and_counts_what_it_left_out(
    site, clinic, clock
):
    await rate(site, clinic.http, [3] * 10)
    await rate(site, (await clinic.add_user())[1], [5, 1] * 5)
    stopped = await rate(site, clinic.http, [1, 5])
    ok(await clinic.http.post(f"{stopped.path}/stop", json={"reason": "other"}))
    assert await groups(await site.add_clinic(), "sus") == []
    clock.advance(days=3)
    clinic.http = site.browser(ok(await site.sign_in(clinic.email))["access_token"])
    await rate(site, clinic.http, [4, 2] * 5)

    reply = await clinic.http.get("/questionnaires/sus/summary.csv")
    rows = csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig")))
    wanted = [row for row in rows if row["measure"] in ("sus_total", "stopped_early")]
    assert [[row[name] for name in ("period", "n", "score", "grade")] for row in wanted] == [
        ["first_day", "2", "75.0", "B"],
        ["last_day", "1", "75.0", "B"],
        ["change", "1", "25.0", ""],
        ["all", "1", "", ""],
    ]


async def test_loaded_wording_reaches_only_new_sessions_and_is_summarised_apart(site, clinic):
    path = "/questionnaires/sus/wordings/en"
    own = ok(await clinic.http.get(path))["wording"]
    open_before = await rate(site, clinic.http, [3] * 9)
    examiner = (await clinic.add_user())[1]
    assert refusal(await examiner.put(path, json=OTHER_WORDING)) == (403, "forbidden")
    short = await clinic.http.put(path, json={**OTHER_WORDING, "labels": ["a"]})
    assert refusal(short) == (422, "wrong_length")
    for _ in range(2):
        ok(await clinic.http.put(path, json=OTHER_WORDING))

    assert ok(await (await site.add_clinic()).http.get(path))["wording"] == own
    assert (await open_before.next_item())["item"]["statement"]["text"] == own["statements"][9]
    await open_before.send(choices([3]), first_seq=10)
    await rate(site, clinic.http, [3] * 10)
    await rate(site, clinic.http, [3] * 10, language="uk")
    ok(await clinic.http.delete(path))
    await rate(site, examiner, [3] * 10)
    found = {
        (group["language"], group["wording"]["name"]): group["periods"][0]["n"]
        for group in await groups(clinic, "sus")
    }
    assert found == {("en", None): 2, ("en", OTHER_WORDING["name"]): 1, ("uk", None): 1}
    assert '"\'=Statement 1"' in (await clinic.http.get("/questionnaires/sus/summary.csv")).text


async def test_a_wording_file_is_read_as_people_save_it_or_refused_with_its_row(clinic):
    path = "/questionnaires/uas/wordings/uk"
    statements = ok(await clinic.http.get(path))["wording"]["statements"]
    rows = [f"{number}.;{text}" for number, text in enumerate(statements, start=1)]
    book, workbook = Workbook(), io.BytesIO()
    for row in [["UAS"], [], ["Item", "Text"], *enumerate(statements, start=1)]:
        book.active.append(row)
    book.save(workbook)
    for content in (
        (await clinic.http.get(f"{path}/file")).content,
        "\r\n".join(["Пункт;Текст", *reversed(rows)]).encode("cp1251"),
        workbook.getvalue(),
    ):
        read = ok(await clinic.http.post(f"{path}/file", content=content))
        assert read["statements"] == statements

    for lines, cause in (
        (rows, "the headings “item” and “text”"),
        (["item;text", *rows[:6]], "no row: 7, 8"),
        (["item;text", *rows, rows[0]], "Row 10: item 1 is given twice"),
        (["item;text", *rows, "9;More"], "Row 10, column item: '9' is not a number from 1"),
        (["item;text", "1;", *rows[1:]], "Row 2, column text: it is empty"),
        (["item;text", "1;Half; other half", *rows[1:]], "Row 2 has more cells"),
    ):
        reply = await clinic.http.post(f"{path}/file", content="\n".join(lines).encode())
        assert reply.status_code == 422
        assert cause in reply.json()["detail"]
