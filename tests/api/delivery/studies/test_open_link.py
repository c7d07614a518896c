import asyncio
from collections import Counter
from dataclasses import replace
from uuid import uuid4

import pytest

from tests.api.clinic import ok, refusal
from tests.api.delivery.studies.lab import CONSENT, STOP, Lab, Link, new_lab, protocol
from tests.api.operations.privacy.people import every_row


async def open_lab(clinic, design=None, lab=None, **settings):
    lab = lab or await new_lab(clinic, design)
    lab.address = ok(await lab.ask("PUT", "/open-link", json={"cap": 500, **settings}))["link"]
    lab.key = lab.address.partition("/visit/")[2][:32]
    return lab


async def walk_in(lab, panel_id=None, **more):
    body = {"key": lab.key, "request_id": str(uuid4()), "panel_id": panel_id, "age_years": 30}
    body |= {"consent_version": CONSENT["version"], "device": "computer", **more}
    return await lab.clinic.site.browser().post("/visit/enrolment", json=body)


async def come_back(lab, code, panel_id=None):
    body = {"key": lab.key, "return_code": code, "panel_id": panel_id}
    return await lab.clinic.site.browser().post("/visit/return", json=body)


def inside(lab, reply):
    return Link(lab.clinic.site, lab.clinic.site.browser(ok(reply)["token"]))


async def test_200_people_at_once_are_enrolled_once_each_in_balanced_random_blocks(clinic, replica):
    lab = await open_lab(clinic, protocol(allocation="random"), panel="prolific", cap=200)
    elsewhere = Lab(replace(clinic, site=replica), lab.id)
    elsewhere.key, requests = lab.key, [str(uuid4()) for _ in range(210)]
    sent = (
        walk_in(it, f"pid{n}", request_id=request)
        for n, request in enumerate(requests)
        for it in (lab, elsewhere)
    )
    replies = await asyncio.gather(*sent)
    assert Counter(it.status_code for it in replies) == {201: 400, 409: 20}
    assert len({it.json()["return_code"] for it in replies if it.is_success}) == 200
    schedules = [it["schedule"] for it in (await lab.get("/participants", limit=200))["items"]]
    blocks = [schedules[start : start + 4] for start in range(0, 200, 4)]
    assert all(sorted(block) == [1, 2, 3, 4] for block in blocks)
    assert len(set(map(tuple, blocks))) > 8
    assert len({it["panel_id"] for it in (await lab.get("/review", limit=200))["items"]}) == 200


async def test_an_id_alone_opens_nothing_and_a_return_code_resumes_its_person(clinic, site, clock):
    lab = await open_lab(clinic, panel="prolific")
    assert lab.address.endswith("?PROLIFIC_PID={{%PROLIFIC_PID%}}")
    first, other = await walk_in(lab, "5f3aQUOKKA"), await walk_in(lab, "other")
    code, task = ok(first)["return_code"], await inside(lab, first).task()
    assert refusal(await walk_in(lab, "5F3Aquokka")) == (409, "already_enrolled")
    for guess in ("", "5f3aQUOKKA", ok(other)["return_code"]):
        assert refusal(await come_back(lab, guess, "5f3aQUOKKA")) == (404, "unknown_code")
    assert "quokka" not in repr(await every_row(site)).lower()

    await open_lab(clinic, lab=lab, panel="prolific", open=False)
    assert refusal(await walk_in(lab, "late")) == (409, "study_full")
    again = inside(lab, await come_back(lab, code.lower().replace("-", " "), "5f3aQUOKKA"))
    assert (await again.task()).path == task.path
    person = (await lab.get("/participants"))["items"][1]["id"]
    ok(await lab.ask("POST", f"/participants/{person}/visits/1/link"))
    assert refusal(await come_back(lab, ok(other)["return_code"])) == (404, "unknown_code")
    await again.stop_tasks(2)
    assert (await inside(lab, await come_back(lab, code)).home())["visit"] == 1
    clock.advance(days=8)
    later = inside(lab, await come_back(lab, code))
    assert (await later.home())["visit"] == 2
    ok(await later.http.post("/visit/withdrawal"))
    assert refusal(await come_back(lab, code)) == (401, "withdrawn")


async def test_whoever_may_not_take_part_leaves_nothing_behind(clinic):
    lab = await open_lab(clinic, protocol(devices=["computer"]), panel="sona")
    for wrong, code in (
        ({"age_years": 17}, "not_eligible"),
        ({"device": "phone"}, "wrong_device"),
        ({"consent_version": "1"}, "wrong_consent_version"),
        ({"panel_id": None}, "panel_id_missing"),
        ({"panel_id": "%SURVEY_CODE%"}, "invalid_request"),
        ({"panel_id": "me@example.org"}, "invalid_request"),
        ({"key": "0" * 32}, "not_found"),
    ):
        assert refusal(await walk_in(lab, **{"panel_id": "1", **wrong}))[1] == code
    assert (await lab.get())["enrolled"] == 0
    switched = await inside(lab, await walk_in(lab, "1")).http.post("/visit/task?device=phone")
    assert refusal(switched) == (409, "wrong_device")


SONA = "https://u.example/webstudy_credit.aspx?experiment_id=1&credit_token=t&survey_code="


@pytest.mark.parametrize(
    ("settings", "ending", "address"),
    [
        (
            {"panel": "prolific"},
            {"code": "C1"},
            "https://app.prolific.com/submissions/complete?cc=C1",
        ),
        (
            {"panel": "cloudresearch"},
            {"code": "C1"},
            "https://connect.cloudresearch.com/participant/project/C1/complete",
        ),
        ({"panel": "sona"}, {"redirect_url": SONA + "XXXX"}, SONA + "p-1"),
        (
            {"panel": "other", "id_parameter": "u"},
            {"redirect_url": "https://a.example/{id}"},
            "https://a.example/p-1",
        ),
    ],
)
async def test_the_ending_is_told_only_once_the_last_step_is_stored(
    clinic, settings, ending, address
):
    lab = await open_lab(clinic, protocol("sopt"), endings=[ending], **settings)
    visit = inside(lab, await walk_in(lab, "p-1"))
    *steps, rating = await (task := await visit.task()).plan()
    await task.send(steps)
    assert (await visit.home())["ending"] is None
    await task.send([rating], len(steps) + 1)
    assert (await visit.home())["ending"] == {"code": ending.get("code"), "redirect_url": address}


async def test_the_review_tells_sound_runs_from_flagged_and_unfinished_ones(clinic):
    lab = await open_lab(clinic, protocol("flanker", policy="fixed"))
    sound, careless, stopped, _ = [await inside(lab, await walk_in(lab)).task() for _ in range(4)]
    await sound.send(await sound.plan())
    await stopped.send([STOP])
    state = await careless.next_item()
    while block := state["item"].get("block"):
        trials = [{"response": 0, "response_ms": 500}] * len(block["trials"])
        state = ok(await careless.put(state["seq"], {"elapsed_ms": 9000, "trials": trials}))["next"]
    people = (await lab.get("/review"))["items"]
    assert [it["advice"] for it in people] == ["approve", "review", "review", "unfinished"]
    assert people[1]["concerns"][0]["flags"] == ["one_key"]


async def test_a_protocol_sets_a_tasks_design_and_other_timing_is_another_scale(clinic):
    async def preview(**options):
        return await clinic.http.post(
            "/studies/task-preview",
            json={"instrument": "flanker", "policy": "fixed", "options": options},
        )

    usual, longer = ok(await preview()), ok(await preview(rounds=10, levels=[3, 0, 1, 2]))
    assert (usual["trials"], longer["trials"], longer["own_scale"]) == (120, 240, [])
    assert (
        longer["standard_error"] < usual["standard_error"] and longer["minutes"] > usual["minutes"]
    )
    timed = {"durations_ms": {"stimulus": 1500}, "instructions": "Be quick"}
    assert ok(await preview(**timed))["own_scale"] == ["durations_ms", "instructions"]
    assert refusal(await preview(levels=[9])) == (422, "bad_option")

    design = protocol("flanker")
    design["visits"][0] = design["visits"][0] | {
        "battery": [{"instrument": "flanker", "options": timed}]
    }
    assert refusal(await clinic.http.post("/studies", json={"title": "T", "protocol": design})) == (
        422,
        "designs_differ",
    )
    scales = []
    for options in ({}, {"rounds": 3, "durations_ms": {"blank": 600}}, timed):
        tablet = await clinic.start(instrument="flanker", options=options)
        block = (await tablet.next_item())["item"]["block"]
        await tablet.send(await tablet.plan())
        report = ok(await clinic.http.get(f"{tablet.path}/report"))
        scales.append({report["score"]["scale"], report["speed"]["scale"]})
        assert ("own_scale" in str(report["flags"])) == (options is timed)
    assert scales[0] == scales[1] and not scales[0] & scales[2]
    assert (block["instructions"], block["displays"][-1]["duration_ms"]) == ("Be quick", 1500)
