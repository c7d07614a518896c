import asyncio

import numpy as np

from halfsplit_engine.contract.fit import FitFinding
from halfsplit_engine.jobs import kinds
from tests.api.analysis.calibrations.lab import (
    TRUE_DIFFICULTY,
    answers_file,
    drafts_of,
    finished,
    publish,
    upload,
    version_in_report,
)
from tests.api.catalogue.test_banks import edit
from tests.api.clinic import clean_result, ok, refusal
from tests.api.school import add_bank, take

TOWER = {"instrument": "tower", "form": "4-8"}


async def calibrate(clinic, bank, **size):
    file = await answers_file(clinic, bank, **size)
    return await finished(clinic, await upload(clinic.http, bank, file))


async def questions_in_use(clinic, bank):
    tablet = await clinic.start(instrument=bank["instrument"])
    return (await (await tablet.stored()).definition()).content["questions"]


async def go_back(http, name, number):
    return await http.post("/instrument-versions", json={**name, "parameters_of": number})


async def test_a_published_calibration_reaches_new_sessions_only(clinic, fitted):
    bank = await add_bank(clinic, max_length=3)
    ended, running = [await clinic.start(instrument=bank["instrument"]) for _ in range(2)]
    await take(ended)
    await take(running, questions=1)
    report = ok(await clinic.http.get(f"{ended.path}/report"))

    calibration = await calibrate(clinic, bank)
    review = ok(await clinic.http.get(f"/calibrations/{calibration['id']}/review"))
    assert review["replay"]["new"]["log_loss"] < review["replay"]["old"]["log_loss"]
    assert not any(question.get("parameters") for question in await questions_in_use(clinic, bank))
    _, teacher = await clinic.add_user()
    assert [ok(await publish(teacher, calibration))["number"] for _ in range(2)] == [2, 2]

    used = {q["id"]: q["parameters"]["difficulty"] for q in await questions_in_use(clinic, bank)}
    assert np.abs([*used.values()] - TRUE_DIFFICULTY).max() < 0.7
    for item in review["items"]:
        assert abs(item["parameters"][0]["new"] - used[item["id"]]) < 1e-3
    await take(running)
    assert not ok(await clinic.http.get(f"{running.path}/report"))["result"]["calibrated"]
    assert await version_in_report(clinic, running) == "1"
    assert ok(await clinic.http.get(f"{ended.path}/report")) == report
    later = await clinic.start(instrument=bank["instrument"])
    assert (await version_in_report(clinic, later)).startswith("2, calibrated on 150 people (")


async def test_a_quiz_keeps_its_calibration_for_unchanged_questions_and_can_go_back(clinic, fitted):
    bank = await add_bank(clinic)
    name, calibration = {"instrument": bank["instrument"]}, await calibrate(clinic, bank)
    reworded, explained, *_ = await drafts_of(clinic, bank)
    ok(await edit(clinic, bank, reworded, text="0 + 1 again"))
    ok(await edit(clinic, bank, explained, feedback="Count on."))

    ok(await publish(clinic.http, calibration))
    assert (await questions_in_use(clinic, bank))[0]["text"] == "0 + 1"
    assert ok(await clinic.http.get(bank["path"]))["has_unpublished_changes"]

    third = ok(await clinic.http.post(f"{bank['path']}/versions"))
    assert (third["number"], third["calibration"]["id"]) == (3, calibration["id"])
    calibrated = await questions_in_use(clinic, bank)
    assert [bool(q.get("parameters")) for q in calibrated] == [False] + [True] * 11

    assert ok(await go_back(clinic.http, name, 1))["calibration"] is None
    plain = await questions_in_use(clinic, bank)
    assert plain[0]["text"] == "0 + 1 again"
    assert not any(question.get("parameters") for question in plain)
    assert ok(await go_back(clinic.http, name, 2))["number"] == 5
    assert await questions_in_use(clinic, bank) == calibrated
    assert refusal(await go_back(clinic.http, name, 9)) == (404, "not_found")

    for draft in await drafts_of(clinic, bank):
        ok(await edit(clinic, bank, draft, text=draft["question"]["text"] + " anew"))
    assert ok(await clinic.http.post(f"{bank['path']}/versions"))["calibration"] is None
    assert refusal(await publish(clinic.http, calibration)) == (409, "calibration_outdated")


async def test_a_doubtful_fit_needs_consent_and_an_unusable_one_is_never_published(
    clinic, fitted, monkeypatch
):
    bank, recalibrate = await add_bank(clinic), kinds.recalibrate

    async def with_result(change):
        def changed(*arguments):
            result = recalibrate(*arguments)
            return result.model_copy(update=change(result))

        monkeypatch.setattr(kinds, "recalibrate", changed)
        return await calibrate(clinic, bank, people=40)

    def swapped(result):
        replay = result.replay
        return {"replay": replay.model_copy(update={"old": replay.new, "new": replay.old})}

    for concern, change in {
        "worse_on_held_out": swapped,
        "not_checked": lambda result: {"replay": None},
        "not_converged": lambda result: {"fit": result.fit.model_copy(update={"converged": False})},
    }.items():
        doubtful = await with_result(change)
        assert doubtful["outcome"]["concerns"] == [concern]
        assert refusal(await publish(clinic.http, doubtful)) == (409, "calibration_has_concerns")
    invalid = FitFinding(code="not_converged", severity="invalid")
    unusable = await with_result(lambda result: {"findings": [invalid]})
    reply = await publish(clinic.http, unusable, accept_concerns=True)
    assert refusal(reply) == (409, "calibration_unusable")
    assert ok(await publish(clinic.http, doubtful, accept_concerns=True))["number"] == 2


async def test_an_administrator_versions_a_built_in_form_for_their_organisation_alone(
    clinic, site, fitted
):
    async def pinned_hash(owner, **name):
        return (await (await owner.start(**TOWER | name)).stored()).row["definition_hash"]

    taken, running = [await clinic.start(**TOWER) for _ in range(2)]
    await taken.send(await taken.plan())
    default, other_form = await pinned_hash(clinic), await pinned_hash(clinic, form="9-13")
    user, examiner = await clinic.add_user()
    sharing = f"/test-takers/{taken.created['test_taker_id']}/sharing"
    ok(await clinic.http.patch(sharing, json={"user_id": user["id"], "access": "shared"}))
    calibration = await finished(clinic, await examiner.post("/calibrations", json=TOWER))
    reply = await publish(examiner, calibration, accept_concerns=True)
    assert refusal(reply) == (403, "forbidden")

    clicks = [publish(clinic.http, calibration, accept_concerns=True) for _ in range(3)]
    assert [ok(reply)["number"] for reply in await asyncio.gather(*clicks)] == [2, 2, 2]
    assert await pinned_hash(clinic) == calibration["outcome"]["definition_hash"] != default
    assert await pinned_hash(clinic, form="9-13") == other_form
    assert await pinned_hash(await site.add_clinic()) == default
    assert (await running.stored()).row["definition_hash"] == default
    later = await clinic.start(**TOWER)
    await later.send(await later.plan())
    expected = (await clean_result(await later.stored()))["result"]
    assert ok(await clinic.http.get(f"{later.path}/report"))["result"] == expected

    assert refusal(await go_back(examiner, TOWER, 1)) == (403, "forbidden")
    assert ok(await go_back(clinic.http, TOWER, 1))["number"] == 3
    assert await pinned_hash(clinic) == default
    assert (await version_in_report(clinic, later)).startswith("2, calibrated on 1 person (")
    versions = ok(await examiner.get("/instrument-versions", params=TOWER))
    assert [bool(version["calibration"]) for version in versions] == [False, True, False]
    log = ok(await clinic.http.get("/audit", params={"limit": 200}))["items"]
    assert [
        (entry["action"], entry["detail"]["version"], entry["actor_email"])
        for entry in log
        if entry["action"] in ("calibration.publish", "calibration.restore")
    ] == [("calibration.restore", 3, clinic.email), ("calibration.publish", 2, clinic.email)]
