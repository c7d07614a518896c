"""A user's questionnaire in reports, on Today, and in norms, studies, fits and exports."""

import csv
import io
import json
from datetime import date

import numpy as np
import pytest
from scipy import stats

from tests.api.analysis.calibrations.lab import checked, finished
from tests.api.analysis.exports.files import exported
from tests.api.analysis.norming import NAMED, words
from tests.api.clinic import ok, refusal
from tests.api.delivery.batteries.morning import pages_of
from tests.api.delivery.studies.lab import CONSENT, new_lab
from tests.api.school import add_bank, take
from tests.api.ward import LOUD, QUIET, add_questionnaire, answered, fill_in, report_of
from tests.needs import SHARED_DATA, need


async def flagged_today(clinic):
    today = ok(await clinic.http.get("/today", params={"day": str(date.today())}))
    return today["flagged"]


async def test_a_flagged_answer_is_on_today_at_once_until_it_is_taken_up(clinic):
    bank, (_, colleague) = await add_questionnaire(clinic), await clinic.add_examiner()
    await answered(clinic, bank, QUIET)
    tablet = await answered(clinic, bank, {"unsafe": 2}, then="stay")
    [session] = await flagged_today(clinic)
    assert (session["id"], await flagged_today(colleague)) == (tablet.created["id"], [])

    path = f"{tablet.path}/acknowledgement"
    stale = await clinic.http.put(path, json={"alerted_at": session["created_at"]})
    assert refusal(stale) == (409, "newer_alert")
    ok(await clinic.http.put(path, json={"alerted_at": session["alerted_at"]}))
    await fill_in(tablet, bank, LOUD)
    assert await flagged_today(clinic) == []
    for language in ("en", "it", "uk"):
        report = await report_of(clinic, tablet, language=language)
        assert "I feel unsafe." in report["sections"][0]["blocks"][0]["flag"]["text"]


async def test_respondents_stand_side_by_side_and_each_changes_on_their_own(clinic):
    bank, taker = await add_questionnaire(clinic), await clinic.add_test_taker(age_years=9)
    own = await answered(clinic, bank, QUIET, taker)
    await answered(clinic, bank, QUIET, taker, respondent="parent")
    parents = await answered(
        clinic, bank, LOUD | {"more": {"text": "<i>x"}}, taker, respondent="parent"
    )

    report = await report_of(clinic, parents)
    assert report["title"] == "Sums (parent)"
    assert "Noise: 5 on a scale of 0 to 6, in the band “Much”." in words(report["sections"])
    [beside] = [it for it in report["sections"] if it["id"] == "respondents"]
    [[_, *scores]] = beside["blocks"][1]["table"]["rows"]
    assert [json.dumps(it).count(band) for it in scores for band in ("Little", "Much")] == [
        1,
        0,
        0,
        1,
    ]
    history = ok(await clinic.http.get(f"/test-takers/{taker['id']}/history"))
    series = {it["informant"]: len(it["occasions"]) for it in history["series"]}
    assert series == {None: 1, "parent": 2}

    pdf = await clinic.http.get(f"{parents.path}/report.pdf")
    text = " ".join(pages_of(pdf))
    assert "<i>x" in text and "Flagged answer" in text
    assert "Flagged answer" not in words((await report_of(clinic, own))["sections"])


async def test_norms_for_parents_are_not_applied_to_the_person(clinic):
    bank = await add_questionnaire(clinic)
    score = {"instrument": bank["instrument"], "options": {"respondent": "parent"}}
    band = {"age_from": 20, "age_to": 39, "mean": 2, "sd": 1.5, "n": 40}
    ok(await clinic.http.post("/norms", json=NAMED | {"score": score, "bands": [band]}))
    parents = await report_of(clinic, await answered(clinic, bank, LOUD, respondent="parent"))
    assert parents["norms"]["z"]["value"] == pytest.approx((5 - 2) / 1.5)
    assert "norms" not in await report_of(clinic, await answered(clinic, bank, LOUD))


async def test_a_referrer_is_told_of_a_flagged_answer_first_and_a_family_is_not(clinic):
    bank, taker = await add_questionnaire(clinic), await clinic.add_test_taker()
    tablet = await answered(clinic, bank, LOUD, taker)
    for audience, is_told in [("referrer", True), ("technical", True), ("family", False)]:
        pdf = await clinic.http.get(f"{tablet.path}/report.pdf", params={"audience": audience})
        first_page = pages_of(pdf)[0]
        assert ("I feel unsafe" in first_page) == is_told
        assert "Nothing stood out" not in first_page


async def test_answers_leave_in_redcaps_layout_and_in_the_usual_export(clinic):
    bank, taker = await add_questionnaire(clinic), await clinic.add_test_taker(code="007")
    query = {"instrument": bank["instrument"], "format": "redcap"}

    async def rows(**more):
        reply = await clinic.http.get("/export", params=query | more)
        return list(csv.reader(io.StringIO(reply.content.decode("utf-8-sig"))))

    await answered(clinic, bank, LOUD, taker)
    await answered(clinic, bank, QUIET, taker, respondent="parent")
    fields = ["noise", "calm", "unsafe", "where___a", "where___b", "hours", "loud", "more"]
    loud = ["2", "1", "2", "1", "0", "2.5", "", "", "2"]
    assert await rows() == [["record_id", *fields, "sums_complete"], ["007", *loud]]

    await answered(clinic, bank, QUIET, taker)
    assert refusal(await clinic.http.get("/export", params=query)) == (422, "redcap_repeats")
    header, first, second = await rows(redcap_repeats=True)
    assert header[:3] == ["record_id", "redcap_repeat_instrument", "redcap_repeat_instance"]
    assert first == ["007", "sums", "1", *loud]
    assert second == ["007", "sums", "2", "0", "2", "0", "", "", "", "", "", "2"]

    usual = await exported(clinic, instrument=bank["instrument"])
    points = [it["points"] for it in usual["questionnaire_trials"] if it["variable"] == "calm"]
    assert sorted(map(float, points)) == [0, 0, 1]


async def test_a_study_correlates_a_quiz_with_a_questionnaire(clinic):
    quiz, bank = await add_bank(clinic, max_length=5), await add_questionnaire(clinic)
    battery = [{"instrument": it["instrument"]} for it in (quiz, bank)]
    visit = {"opens_day": 0, "closes_day": 10, "battery": battery}
    design = {"language": "en", "consent": CONSENT, "counterbalance_order": False}
    lab = await new_lab(clinic, design | {"visits": [visit]})
    scores = []
    for person in range(6):
        link = await (await lab.link(await lab.enrol(f"P{person}"))).consent()
        first = await link.task()
        await take(first, lambda item, known=person: item["quiz"]["number"] <= known)
        second = await fill_in(await link.task(), bank, QUIET | {"calm": person % 3})
        scores.append([(await report_of(clinic, it))["score"]["value"] for it in (first, second)])
    [found] = (await lab.get("/summary"))["correlations"]
    assert (found["n"], found["rating"]["scale"]) == (6, "Noise")
    assert found["correlation"]["r"] == pytest.approx(stats.pearsonr(*np.transpose(scores))[0])


async def test_real_answers_calibrate_a_scale_as_mirt_does_and_it_then_gives_t_scores(own_clinic):
    need((file := SHARED_DATA / "irt" / "science_responses.csv").exists(), "../shared")
    clinic, names = own_clinic, file.read_text().split()[0].split(",")
    rows = (f'{name},About {name},"1, a | 2, b | 3, c | 4, d",All' for name in names)
    bank = await add_questionnaire(clinic, "\n".join(["code,question,options,scale", *rows]))
    ranks = np.loadtxt(file, delimiter=",", skiprows=1, dtype=int) - 1
    table = "\n".join(",".join(map(str, row)) for row in [names, *ranks])
    subject = {"instrument": bank["instrument"]}
    started = await clinic.http.post("/calibration-uploads", params=subject, content=table)
    fit = await finished(clinic, started)
    ok(await clinic.http.post(f"/calibrations/{fit['id']}/publish", json={}))

    export = await clinic.http.get(
        f"{bank['path']}/export", params={"format": "parameters", "version": 2}
    )
    ours = np.loadtxt(io.StringIO(export.text), delimiter=",", skiprows=1, usecols=range(1, 5))
    mirt = json.loads(file.with_name("ref_mirt.json").read_text())["science_graded"]
    for own, name in zip(ours.T, ("a", "b1", "b2", "b3"), strict=True):
        # Ours has priors, and mirt's has none.
        assert (abs(own - mirt[name]) < 0.6 * np.array(mirt[f"se_{name}"])).all()
    report = await report_of(clinic, await answered(clinic, bank, dict.fromkeys(names, 3)))
    assert report["score"]["measure"] == "t_score" and report["score"]["value"] > 60
    assert report["result"]["scales"][0]["value"] == 16


async def test_a_forgotten_reversal_or_flag_can_be_put_right(clinic):
    bank = await add_questionnaire(clinic)
    tablet = await answered(clinic, bank, QUIET)
    item = bank["items"]["calm"]
    item["asking"]["is_reversed"], item["options"][2]["flagged"] = False, True
    change = {"revision": 1, "question": {name: item[name] for name in item.keys() - {"id"}}}
    ok(await clinic.http.put(f"{bank['path']}/questions/{item['id']}", json=change))
    ok(await clinic.http.post(f"{bank['path']}/versions"))
    ok(await clinic.http.post(f"{tablet.path}/revisions", json={"note": "Not reversed"}))
    scores = [(await report_of(clinic, tablet, revision=it))["score"]["value"] for it in (1, 2)]
    assert scores == [0, 2] and len(await flagged_today(clinic)) == 1


async def test_an_adaptive_scale_is_simulated_monitored_and_fitted_from_its_sessions(own_clinic):
    rows = (f"r{n},Rating {n},No | Some | Much,2,{n / 4 - 1.5},{n / 4 - 0.5}" for n in range(8))
    sheet = "\n".join(["code,question,options,irt_a,irt_cb1,irt_cb2", *rows])
    clinic, bank = own_clinic, await add_questionnaire(own_clinic, sheet)
    for person in range(12):
        tablet = await clinic.start(instrument=bank["instrument"])
        await tablet.send(await tablet.plan(person))
    design = await checked(clinic, f"{bank['path']}/simulation", crowd={"people": 50})
    assert 4 <= design["result"]["designs"][0]["mean_length"] <= 8
    assert (await checked(clinic, f"{bank['path']}/monitor"))["result"]["people"] == 12
    started = await clinic.http.post("/calibrations", json={"instrument": bank["instrument"]})
    assert (await finished(clinic, started))["status"] == "done"
