import io
import zipfile

from halfsplit_api.analysis.calibrations import jobs
from halfsplit_api.base.jobs.running import run_due
from tests.api.analysis.calibrations.lab import state_of
from tests.api.clinic import SKIP, ok, refusal
from tests.api.delivery.studies.lab import new_lab
from tests.api.delivery.test_questionnaires import groups, rate
from tests.api.operations.privacy.people import add_people
from tests.api.school import Classroom
from tests.api.spec_routes import filled, guarded_routes

NOT_FOUND, FORBIDDEN = (404, "not_found"), (403, "forbidden")


async def share(clinic, path, user, access="shared"):
    return await clinic.http.patch(
        f"{path}/sharing", json={"user_id": user["id"], "access": access}
    )


async def listed(clinic, path="/test-takers", **query):
    page = ok(await clinic.http.get(path, params=query))
    assert page["total"] == len(page["items"])
    return {each["id"] for each in page["items"]}


async def test_a_colleague_learns_nothing_until_it_is_shared_and_nothing_after(clinic, site):
    (_, owner), (user, colleague) = await clinic.add_examiner(), await clinic.add_examiner()
    people = await add_people(clinic, owner)
    ids = {
        "test_taker_id": people.ids["added"],
        "session_id": people.assessment.created["id"],
        "plan_id": people.home.plan["id"],
        "class_id": people.classroom.created["id"],
        "assignment_id": people.assignment["id"],
        "pupil_id": people.ids["pupil"],
        "study_id": people.lab.id,
        "participant_id": people.ids["participant"],
    }
    telling = {*ids.values(), *people.ids.values(), *(it.created["id"] for it in people.tablets)}
    telling |= {"ZEBRA", "OKAPI", "Wombat", "Dyslexia"}
    routes = [(method, path) for _, method, path in guarded_routes(site.app)]
    by_id = [
        (method, filled(path, **ids, visit=1, seq=1))
        for method, path in routes
        if any(f"{{{name}}}" in path for name in ids)
    ]
    battery = f"/test-takers/{ids['test_taker_id']}/battery.pdf?session_id={ids['session_id']}"
    by_id += [("get", battery), ("get", f"/export?study_id={people.lab.id}")]
    lists = [path for method, path in routes if method == "get" and "{" not in path]
    lists += ["/test-takers?search=-A", "/sessions?search=-A", "/test-takers?origin=pupil"]
    lists += [f"/sessions?test_taker_id={person}" for person in people.ids.values()]
    lists += ["/sessions?instrument=training"]

    async def learned(examiner):
        """The addresses that tell them something."""
        found = {
            path
            for path in lists
            for text in [(await examiner.http.get(path)).text]
            if any(word in text for word in telling)
        }
        for method, path in by_id:
            if method == "get" and (await examiner.http.get(path)).is_success:
                found.add(path)
        archive = zipfile.ZipFile(io.BytesIO((await examiner.http.get("/export")).content))
        if any(b"ZEBRA" in archive.read(name) for name in archive.namelist()):
            found.add("export")
        if await groups(examiner, "uas"):
            found.add("questionnaires")
        subjects = ok(await examiner.http.get("/calibration-subjects"))
        return found | ({"calibration"} if any(it["people"] for it in subjects) else set())

    owners = await learned(owner)
    assert len(owners) > 30 and {"export", "questionnaires", "calibration"} < owners
    assert await learned(colleague) == set()
    bodies = [
        {},
        SKIP,
        {"reason": "other"},
        {"open": False},
        {"user_id": user["id"], "access": "shared"},
    ]
    for method, path in by_id:
        for body in bodies if method != "get" else ():
            reply = await colleague.http.request(method, path, json=body)
            assert reply.is_client_error and reply.status_code != 409, (method, path, reply.text)
    new = {"test_taker_id": ids["test_taker_id"], "instrument": "tower"}
    assert refusal(await colleague.http.post("/sessions", json=new)) == NOT_FOUND

    patient = f"/test-takers/{ids['test_taker_id']}"
    records = patient, people.classroom.path, f"/studies/{people.lab.id}"
    for path in records:
        ok(await share(owner, path, user))
    assert await learned(colleague) == owners - {f"{patient}/export"}
    assert refusal(await colleague.http.get(f"/test-takers/{people.ids['app_user']}")) == NOT_FOUND
    for origin in ("added", "pupil", "participant"):
        path = f"/test-takers/{people.ids[origin]}"
        assert refusal(await colleague.http.delete(path)) == FORBIDDEN
        assert refusal(await share(colleague, path, user, "owner")) == FORBIDDEN
    await colleague.start(people.patient)
    enrolled = await new_lab(colleague)
    enrolled.id = people.lab.id
    await enrolled.enrol("OKAPI-C")

    for path in records:
        ok(await share(owner, path, user, "none"))
    assert await learned(colleague) == set()

    assert await listed(clinic, origin="app_user") == {people.ids["app_user"]}
    unlisted = {people.ids["pupil"], people.ids["app_user"]}
    assert not unlisted & (await listed(clinic) | await listed(owner))
    for person in unlisted:
        ok(await share(clinic, f"/test-takers/{person}", user))
    assert await listed(colleague) == unlisted
    assert refusal(await colleague.http.get(people.classroom.path)) == NOT_FOUND
    pupil = f"/test-takers/{people.ids['pupil']}"
    assert refusal(await share(owner, pupil, user, "owner")) == (409, "owned_by_group")
    seen_by = ok(await colleague.http.get(f"{pupil}/sharing"))["colleagues"]
    assert sorted((it["role"], it["access"], it["inherited"]) for it in seen_by) == [
        ("admin", "none", False),
        ("examiner", "none", True),
        ("examiner", "shared", False),
    ]
    ok(await owner.http.delete(pupil))


async def test_pooled_figures_hold_only_the_callers_people(open_site, tmp_path, monkeypatch):
    async def no_fit(*_):
        raise jobs.ApiError(422, "fit_failed", "Only the tally matters here.")

    monkeypatch.setattr(jobs, "run_job", no_fit)
    async with open_site(f"sqlite:///{tmp_path / 'test.db'}") as site:
        clinic = await site.add_clinic()
        _, examiner = await clinic.add_examiner()
        for each in (clinic, examiner):
            tablet = await each.start()
            await tablet.send(await tablet.plan())
            await rate(site, each.http, [5, 1] * 5)
        subject = {name: tablet.created[name] for name in ("instrument", "form")}
        for each, people in ((clinic, 2), (examiner, 1)):
            fit = ok(await each.http.post("/calibrations", json=subject))
            await run_due(site.context)
            assert sum((await state_of(each, fit))["tally"].values()) == people
            assert (await groups(each, "sus"))[0]["periods"][0]["scales"][0]["n"] == people


async def test_a_record_keeps_one_owner_from_its_own_organisation(clinic, site):
    (first, owner), (second, colleague) = await clinic.add_examiner(), await clinic.add_examiner()
    path = f"/test-takers/{(await owner.add_test_taker(code='TAKEN'))['id']}"
    outsider = await site.add_clinic()
    assert refusal(await share(owner, path, ok(await outsider.http.get("/me")))) == NOT_FOUND
    assert refusal(await share(outsider, path, second)) == NOT_FOUND
    assert refusal(await share(owner, path, first, "none")) == (409, "owner_needed")
    roster = await (await new_lab(colleague)).upload("code,age\nTAKEN,30", "/roster-preview")
    assert [problem["code"] for problem in ok(roster)["problems"]] == ["code_taken"]

    sharing = ok(await share(owner, path, second, "owner"))
    access = {it["id"]: it["access"] for it in sharing["colleagues"] if it["role"] != "admin"}
    assert access == {first["id"]: "shared", second["id"]: "owner"}
    assert not sharing["can_manage"]
    ok(await share(colleague, path, first, "none"))
    assert refusal(await owner.http.get(path)) == NOT_FOUND


async def test_an_administrator_hands_a_leavers_records_over(clinic):
    (gone, leaver), (heir, successor), (friend, third) = [
        await clinic.add_examiner() for _ in range(3)
    ]
    own = [(await leaver.add_test_taker())["id"] for _ in range(2)]
    classroom, lab = await Classroom.add(leaver), await new_lab(leaver)
    ok(await share(leaver, f"/test-takers/{own[0]}", heir))
    ok(await share(leaver, f"/test-takers/{own[1]}", friend))
    lent = (await third.add_test_taker())["id"]
    ok(await share(third, f"/test-takers/{lent}", gone))
    user = f"/users/{gone['id']}"
    ok(await clinic.http.patch(user, json={"active": False}))
    await classroom.join()

    async def hand_over(to, by=clinic):
        return await by.http.post(f"{user}/hand-over", json={"to_user_id": to["id"]})

    assert refusal(await hand_over(heir, by=successor)) == FORBIDDEN
    assert refusal(await hand_over(gone)) == (409, "user_deactivated")
    held = ok(await clinic.http.get(f"{user}/holdings"))
    assert ok(await hand_over(heir)) == held == {"test_takers": 2, "classes": 1, "studies": 1}
    assert not any(ok(await clinic.http.get(f"{user}/holdings")).values())
    assert (await listed(successor), await listed(third)) == (set(own), {own[1], lent})
    assert await listed(successor, "/studies") == {lab.id}
    [pupil] = await listed(successor, origin="pupil")
    for person in (pupil, *own):
        ok(await successor.http.delete(f"/test-takers/{person}"))
