import asyncio
from collections import Counter
from itertools import pairwise

import pytest

from halfsplit_api.delivery.studies.protocol import template, williams_square
from tests.api.clinic import ok, refusal
from tests.api.delivery.studies.lab import new_lab, protocol


@pytest.mark.parametrize("size", range(1, 13))
def test_each_task_takes_each_place_and_follows_each_other_equally_often(size):
    orders = williams_square(size)
    places = Counter(cell for order in orders for cell in enumerate(order))
    neighbours = Counter(pair for order in orders for pair in pairwise(order))
    assert all(sorted(order) == list(range(size)) for order in orders)
    assert (len(places), len(set(places.values()))) == (size**2, 1)
    assert len(neighbours) == size * (size - 1)
    assert len(set(neighbours.values())) <= 1


def test_the_template_crosses_task_place_form_and_visit_completely():
    design = template("en")
    schedules = [design.batteries(number) for number in range(1, design.schedule_count() + 1)]
    cells = Counter(
        (visit, place, task.instrument, task.policy)
        for batteries in schedules
        for visit, battery in enumerate(batteries)
        for place, task in enumerate(battery)
    )
    assert (len(cells), set(cells.values())) == (2 * 6 * 6 * 2, {1})
    for first, second in schedules:
        assert len({(task.instrument, task.policy) for task in first + second}) == 12
        assert Counter(task.policy for task in first) == {"fixed": 3, "adaptive": 3}
    # Running studies hold only a schedule's number.
    assert " ".join(f"{task.instrument}/{task.policy[0]}" for task in schedules[3][0]) == (
        "cpt/f flanker/a plt/a sternberg/f nback/f sopt/a"
    )


async def test_the_template_needs_a_consent_text_and_is_frozen_by_the_first_enrolment(clinic):
    study = ok(await clinic.http.post("/studies", json={"title": "Six tasks"}))
    path, person = f"/studies/{study['id']}", {"code": "P1", "age_years": 30}
    early = await clinic.http.post(f"{path}/participants", json=person)
    assert refusal(early) == (409, "consent_missing")

    design = study["protocol"] | {"consent": {"version": "1", "text": "Agreed."}}
    assert ok(await clinic.http.patch(path, json={"protocol": design}))["frozen_at"] is None
    ok(await clinic.http.post(f"{path}/participants", json=person))
    late = await clinic.http.patch(path, json={"protocol": design | {"language": "it"}})
    assert refusal(late) == (409, "protocol_frozen")
    renamed = ok(await clinic.http.patch(path, json={"title": "Renamed"}))
    assert (renamed["title"], renamed["protocol"], renamed["enrolled"]) == ("Renamed", design, 1)


async def test_a_task_that_could_not_be_given_is_named_before_anyone_comes(clinic):
    for design, code in [
        (protocol("sopt", "uas"), "unknown_instrument"),
        (protocol("sopt", "tower"), "unknown_policy"),
    ]:
        reply = await clinic.http.post("/studies", json={"title": "T", "protocol": design})
        assert refusal(reply) == (422, code)
        assert reply.json()["detail"].startswith("Visit 1, task 2: ")


async def test_a_study_keeps_its_definitions_when_the_instrument_changes(clinic, site, monkeypatch):
    lab = await new_lab(clinic, protocol("sopt"))
    first = await lab.enrol("P1")
    original = (await (await clinic.start(instrument="sopt")).stored()).row["definition_hash"]
    define = site.context.engine.hashed_definition

    async def changed(request):
        newer = (await define(request))[0].model_copy(update={"version": "2"})
        return newer, newer.content_hash()

    monkeypatch.setattr(site.context.engine, "hashed_definition", changed)
    outside = await clinic.start(instrument="sopt")
    assert (await outside.stored()).row["definition_hash"] != original
    for person in (first, await lab.enrol("P2")):
        tablet = await (await (await lab.link(person)).consent()).task()
        assert (await tablet.stored()).row["definition_hash"] == original


async def test_a_test_is_given_in_the_form_for_the_participants_age(clinic):
    lab = await new_lab(clinic, protocol("tower", policy=None))
    too_young = await lab.ask("POST", "/participants", json={"code": "P0", "age_years": 2})
    assert refusal(too_young) == (422, "no_form_for_age")
    link = await (await lab.link(await lab.enrol(age_years=10))).consent()
    assert (await (await link.task()).next_item())["form"] == "9-13"
    assert (await lab.get("/summary"))["tasks"] == []


async def test_schedules_go_in_sequence_when_people_are_enrolled_at_once(clinic):
    lab = await new_lab(clinic)
    rosters = [f"code,age\nP{n}a,30\nP{n}b,30" for n in (0, 1, 2, 3, 4, 0, 1)]
    replies = await asyncio.gather(*map(lab.upload, rosters))
    assert sum(ok(reply)["added"] for reply in replies) == 10
    people = (await lab.get("/participants"))["items"]
    assert [(p["number"], p["schedule"]) for p in people] == [(n + 1, n % 4 + 1) for n in range(10)]


async def test_matched_pairs_on_a_roster_do_not_tie_a_group_to_a_form(clinic):
    lab = await new_lab(clinic)
    rows = [f"P{n},30,{['Patient', 'control', 'PATIENT', 'Control'][n % 4]}" for n in range(8)]
    ok(await lab.upload("\n".join(["code,age,group", *rows])))
    people = (await lab.get("/participants"))["items"]
    assert {(p["group"], p["schedule"]) for p in people} == {
        (group, schedule) for group in ("Patient", "control") for schedule in (1, 2, 3, 4)
    }
    person = f"/participants/{people[0]['id']}"
    for typed, stored in (("CONTROL", "control"), ("Sibling", "Sibling"), (None, None)):
        ok(await lab.ask("PATCH", person, json={"group": typed}))
        assert (await lab.get(person))["group"] == stored
    assert (await lab.get())["groups"] == ["Patient", "control", "Sibling"]


async def test_another_organisation_finds_nothing_of_a_study(clinic, site):
    lab, outsider = await new_lab(clinic), (await site.add_clinic()).http
    person = await lab.enrol()
    window = {"opens_at": "2030-01-01T00:00Z", "closes_at": "2031-01-01T00:00Z"}
    for method, path, body in [
        *(("GET", end, None) for end in ("", "/participants", person, "/links", "/summary")),
        ("PATCH", "", {"archived": True}),
        ("POST", "/participants", {"code": "X", "age_years": 30}),
        ("PATCH", person, {"group": "X"}),
        ("POST", f"{person}/withdrawal", None),
        ("POST", f"{person}/visits/1/link", None),
        ("PUT", f"{person}/visits/1/window", window),
    ]:
        reply = await outsider.request(method, f"/studies/{lab.id}{path}", json=body)
        assert refusal(reply) == (404, "not_found"), path
    assert ok(await outsider.get("/studies"))["total"] == 0
    assert ok(await clinic.http.get("/studies"))["total"] == 1
