import pytest
from scipy import stats

from tests.api.analysis.norming import NAMED, PLT, RETEST, report_of, sit, words
from tests.api.clinic import ok, refusal
from tests.api.delivery.batteries.morning import pages_of
from tests.api.school import Classroom, add_bank, take

pytestmark = pytest.mark.usefixtures("same_sessions_every_time")

BAND = {"age_from": 20, "age_to": 39, "mean": 0.5, "sd": 0.4, "n": 40}


async def test_an_imported_table_gives_a_standing_until_it_is_retired(clinic, site):
    taker = await clinic.add_test_taker()
    session = await sit(clinic, taker)
    before = await report_of(clinic, session)
    assert "has none in use for this instrument" in words(before["sections"])

    file = b"age;mean;sd;n\n20-39;0,5;0,4;40\n"
    preview = ok(await clinic.http.post("/norm-table-preview", params=PLT, content=file))
    assert preview == {"bands": [BAND], "percentile_bands": [], "problems": []}
    norms = ok(await clinic.http.post("/norms", json=NAMED | {"score": PLT, "bands": [BAND]}))
    after = await report_of(clinic, session)
    z = (after["score"]["value"] - 0.5) / 0.4
    assert after["norms"]["percentile"]["value"] == pytest.approx(
        100 * stats.t.cdf(z / (41 / 40) ** 0.5, 39)
    )
    assert after["result"] == before["result"]
    assert "Source: Invented for this test." in words(after["sections"])
    assert "no norms are" not in words(after["sections"]).lower()
    for language in ("it", "uk"):
        assert NAMED["name"] in words(
            (await report_of(clinic, session, language=language))["sections"]
        )

    for why, other in {
        "are not extrapolated": await sit(clinic, taker, age_years=40),
        "its own scale": await sit(clinic, taker, policy="adaptive"),
        "partial or invalid": await sit(clinic, taker, stop=True),
    }.items():
        report = await report_of(clinic, other)
        assert "norms" not in report and why in words(report["sections"])
    assert (await report_of(clinic, await sit(clinic, taker)))["norms"]["cautions"] == ["repeated"]

    outsider, (_, examiner) = await site.add_clinic(), await clinic.add_user()
    retire = f"/norms/{norms['id']}/retire"
    assert refusal(await outsider.http.post(retire)) == (404, "not_found")
    assert "norms" not in await report_of(outsider, await sit(outsider, None))
    assert refusal(await examiner.post(retire)) == (403, "forbidden")
    retired = ok(await clinic.http.post(retire))
    assert (
        retired
        == ok(await clinic.http.post(retire))
        == norms | {"retired_at": retired["retired_at"]}
    )
    assert await report_of(clinic, session) == before


async def test_norms_and_retest_data_that_make_no_sense_are_not_stored(clinic):
    table, retest = {"score": PLT, "bands": [BAND]} | NAMED, {"score": PLT} | NAMED
    for path, body, code in [
        ("/norms", table | {"source": " "}, "invalid_request"),
        ("/norms", table | {"bands": [BAND, BAND]}, "bad_norm_table"),
        ("/norms", table | {"bands": [BAND | {"age_to": 10**12}]}, "bad_norm_table"),
        ("/norms", table | {"score": {"instrument": "uas"}}, "no_main_score"),
        ("/local-norms", retest | {"group": {}}, "too_few_people"),
        ("/retest-data", retest | {"figures": RETEST | {"min_days": 31}}, "invalid_request"),
        ("/retest-data", retest | {"figures": RETEST | {"sd_change": 15}}, "bad_retest_figures"),
    ]:
        assert refusal(await clinic.http.post(path, json=body)) == (422, code)
    for file, code in [(b"", "no_header"), (b"age,mean,sd\n20,1,1\n", "no_sample_size")]:
        preview = await clinic.http.post("/norm-table-preview", params=PLT, content=file)
        assert refusal(preview) == (422, code)
    for path in ("/norms", "/retest-data"):
        assert ok(await clinic.http.get(path))["total"] == 0


async def test_local_norms_take_each_members_first_valid_session_and_leave_them_out(clinic):
    ages = [20, 30, 40, 50, 60, 70]
    takers = [await clinic.add_test_taker(code=f"CTRL-{age}", age_years=age) for age in ages]
    await sit(clinic, takers[2], stop=True)
    firsts = [await sit(clinic, taker, person) for person, taker in enumerate(takers)]
    second = await sit(clinic, takers[2], person=9)
    await sit(clinic, await clinic.add_test_taker(code="CTRL-stopped"), stop=True)
    await sit(clinic, await clinic.add_test_taker(code="CTRL-adaptive"), policy="adaptive")
    patient = await sit(clinic, await clinic.add_test_taker(code="P-1", age_years=45))

    choice = {"score": PLT, "group": {"code_contains": "ctrl"}}
    tally = ok(await clinic.http.post("/local-norms-preview", json=choice))["tally"]
    assert {why: count for why, count in tally.items() if count} == {
        "used": 6,
        "invalid": 1,
        "other_score": 1,
    }
    made = ok(await clinic.http.post("/local-norms", json=choice | NAMED))
    assert [made] == ok(await clinic.http.get("/norms"))["items"]
    assert "sums" not in made  # with one person an age, either would be their score
    assert {age["observed"] for age in made["fit"]["expected"]} == {None}

    values = [(await report_of(clinic, each))["score"]["value"] for each in firsts]
    everyone = stats.linregress(ages, values)
    others = stats.linregress(ages[:2] + ages[3:], values[:2] + values[3:])
    for session, line, age, n in [(patient, everyone, 45, 6), (second, others, 40, 5)]:
        standing = (await report_of(clinic, session))["norms"]
        assert standing["expected"] == pytest.approx(line.intercept + line.slope * age)
        assert standing["n"] == n

    # The norms outlast a member, and serve an examiner who sees none of them.
    ok(await clinic.http.delete(f"/test-takers/{takers[0]['id']}"))
    _, colleague = await clinic.add_examiner()
    assert (await report_of(colleague, await sit(colleague, None)))["norms"]["n"] == 6
    history = await colleague.http.get(f"/test-takers/{takers[2]['id']}/history")
    assert refusal(history) == (404, "not_found")


async def test_a_history_names_its_method_and_corrects_for_practice_only_with_data(clinic, site):
    taker = await clinic.add_test_taker()
    path = f"/test-takers/{taker['id']}/history"
    empty = {"series": [], "speed_series": [], "sections": [], "unreadable": 0}
    assert ok(await clinic.http.get(path)) == empty
    only_stopped = await clinic.start(taker, **PLT)
    ok(await clinic.http.post(f"{only_stopped.path}/stop", json={"reason": "other"}))
    await sit(clinic, taker)
    await sit(clinic, taker, device="phone")
    await sit(clinic, taker, population="mixed", instrument="uas")
    await clinic.start(taker, **PLT)

    history = ok(await clinic.http.get(path))
    [[comparison]] = [series["comparisons"] for series in history["series"]]
    assert (comparison["verdict"], comparison["differences"]) == ("within_error", ["device"])
    for phrase in ("Jacobson–Truax", "That figure is assumed", "kind of device differs"):
        assert phrase in words(history["sections"])

    data = ok(
        await clinic.http.post("/retest-data", json=NAMED | {"score": PLT, "figures": RETEST})
    )
    corrected = ok(await clinic.http.get(path))
    assert corrected["series"][0]["comparisons"][0]["change"]["net"]["value"] == pytest.approx(-0.2)
    of_score, of_speed = (words([section]) for section in corrected["sections"])
    assert "n = 30. Source: Invented" in of_score
    assert ("is assumed" in of_score, "is assumed" in of_speed) == (False, True)
    ok(await clinic.http.post(f"/retest-data/{data['id']}/retire"))
    assert ok(await clinic.http.get(path)) == history
    assert refusal(await (await site.add_clinic()).http.get(path)) == (404, "not_found")


async def test_a_battery_is_an_overview_and_then_the_chosen_reports_of_one_person(clinic):
    taker = await clinic.add_test_taker(age_years=30, code="B-1")
    chosen = [
        await sit(clinic, taker, population="impaired", instrument="tower"),
        await sit(clinic, taker, person=3, instrument="tower"),
        await sit(clinic, taker, person=3, instrument="tower"),
        await sit(clinic, taker, population="mixed", instrument="uas"),
        await sit(clinic, taker, stop=True),
    ]
    unchosen = await sit(clinic, taker)
    path = f"/test-takers/{taker['id']}/battery.pdf"
    query = {"session_id": chosen[::-1], "with_items": True}
    texts = pages_of(await clinic.http.get(path, params=query))
    whole = " ".join(texts)
    assert texts[0].startswith("DRAFT Battery report") and "1 → 2 Reliably higher" in whole
    assert "Gained" in whole and unchosen not in whole
    assert sorted(chosen, key=whole.index) == chosen
    assert "1 → 2 Problem" in whole and "1 → 3 Problem" not in whole  # each gain is told once
    assert ["PARTIAL" in texts[at] for at in (0, -1)] == [False, True]
    mixed = [chosen[0], await sit(clinic, None)]
    assert refusal(await clinic.http.get(path, params={"session_id": mixed})) == (404, "not_found")


async def test_local_norms_from_a_class_compare_pupils_although_they_have_no_age(clinic):
    bank, room = await add_bank(clinic, max_length=8), await Classroom.add(clinic)
    phones = {level: await room.join(f"Pupil {level}") for level in range(2, 9)}
    exam, sessions = await room.assign(bank, "exam", max_length=8), []
    for level, phone in phones.items():
        tablet = await phone.open(exam)
        await take(tablet, lambda item, level=level: int(item["quiz"]["text"].split()[0]) < level)
        sessions.append(tablet.created["id"])

    choice = {
        "score": {"instrument": bank["instrument"]},
        "group": {"class_id": room.created["id"]},
    }
    assert ok(await clinic.http.post("/local-norms", json=choice | NAMED))["n"] == 7
    reports = [await report_of(clinic, each) for each in sessions]
    others = [report["score"]["value"] for report in reports[1:]]
    assert reports[0]["norms"]["n"] == 6
    assert reports[0]["norms"]["expected"] == pytest.approx(sum(others) / 6)
