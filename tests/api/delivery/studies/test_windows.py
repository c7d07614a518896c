"""Moving one end of a window, missing a visit, and leaving in mid-task."""

from datetime import datetime, timedelta

import pytest

from tests.api.clinic import ok, refusal
from tests.api.delivery.studies.lab import new_lab


@pytest.fixture
async def lab(clinic):
    return await new_lab(clinic)


async def move(lab, person, visit, **ends):
    body = {end: at.isoformat() if isinstance(at, datetime) else at for end, at in ends.items()}
    return await lab.ask("PUT", f"{person}/visits/{visit}/window", json=body)


async def test_a_later_closing_alone_keeps_the_gap_after_the_first_visit(lab, clock):
    person, closing = await lab.enrol(), clock() + timedelta(days=100)
    too_soon = await move(lab, person, 2, closes_at=clock() + timedelta(days=3))
    assert refusal(too_soon) == (422, "closes_before_opening")
    ok(await move(lab, person, 2, closes_at=closing))
    assert await lab.states(person) == ["due", "upcoming"]
    first, second = await (await lab.link(person)).consent(), await lab.link(person, 2)
    clock.advance(days=2)
    await first.stop_tasks(2)
    home = await second.home()
    gap = datetime.fromisoformat(home["opens_at"]) - clock()
    assert round(gap / timedelta(hours=1)) == 7 * 24
    assert datetime.fromisoformat(home["closes_at"]) == closing
    assert refusal(await second.ask_for_task()) == (409, "visit_not_open")


async def test_a_task_goes_on_unless_its_window_is_moved_shut(lab, clock):
    person = await lab.enrol()
    tablet = await (await (await lab.link(person)).consent()).task()
    visit = (await lab.get(person))["visits"][0]
    ok(await move(lab, person, 1, opens_at=visit["opens_at"], closes_at=visit["closes_at"]))
    ok(await move(lab, person, 1, closes_at=clock() + timedelta(days=20)))
    assert (await tablet.next_item())["status"] == "running"
    ok(await move(lab, person, 1, opens_at=clock() + timedelta(days=1)))
    assert refusal(await tablet.http.get(f"{tablet.path}/next-item")) == (401, "invalid_token")


async def test_after_a_missed_first_visit_the_second_opens_by_itself(lab, clock):
    second = await lab.link(await lab.enrol(), 2)
    clock.advance(days=11)
    home = await second.home()
    assert (home["obstacle"], bool(home["opens_at"])) == ("visit_not_open", True)
    clock.advance(days=6, hours=1)
    await (await second.consent()).stop_tasks(2)
    assert (await second.home())["state"] == "done"


async def test_a_report_says_that_the_participant_withdrew(clinic, lab):
    link = await (await lab.link(await lab.enrol())).consent()
    refused = await link.task()
    ok(await clinic.http.post(f"{refused.path}/stop", json={"reason": "refusal"}))
    left = await link.task()
    ok(await link.http.post("/visit/withdrawal"))
    for tablet, flag, other in ((refused, "stopped", "withdrew"), (left, "withdrew", "stopped")):
        reply = await clinic.http.get(f"{tablet.path}/report")
        codes = [each["code"] for each in ok(reply)["flags"]]
        assert flag in codes and other not in codes
        assert "examiner stopped" not in reply.text
