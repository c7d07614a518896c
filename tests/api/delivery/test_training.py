import asyncio
from datetime import UTC
from uuid import UUID

from sqlalchemy import select

from halfsplit_api.delivery.training import next_session
from halfsplit_api.delivery.training.between import FOLLOWS_TRAINING
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.instruments.registry import compile_definition
from tests.api.clinic import SKIP, Tablet, ok, refusal
from tests.api.school import Classroom, add_bank, take
from tests.api.sessions.test_knowledge_quiz import ladder

HINT = {"elapsed_ms": 3000, "hint": True}


async def assess(clinic, taker, solves=lambda item: item["tower"]["moves_allowed"] < 2, **choices):
    """Gives up on whatever it does not solve."""
    tablet = await clinic.start(taker, **choices)
    state = await tablet.next_item()
    while item := state["item"]:
        step = SKIP
        if solves(item):
            [from_peg] = [peg for peg in (1, 2) if item["tower"]["current"][peg]]
            step = {"elapsed_ms": 3000, "move": {"from_peg": from_peg, "to_peg": 0}}
        state = ok(await tablet.put(state["seq"], step))["next"]
    return tablet


class Home:
    """Someone who holds only the plan's link."""

    @classmethod
    async def given(cls, clinic, assessment=None):
        home = cls()
        home.site = clinic.site
        home.assessment = assessment or await assess(clinic, await clinic.add_test_taker())
        route = f"{home.assessment.path}/training-plan"
        home.plan = ok(await clinic.http.post(route, json={"length": 4}))
        home.path = f"/training-plans/{home.plan['id']}"
        home.link = ok(await clinic.http.post(f"{home.path}/link"))
        home.http = clinic.site.browser(home.link["token"])
        return home

    async def start(self):
        return await self.http.post(f"{self.path}/sessions")

    async def tablet(self):
        ticket = ok(await self.start())
        return Tablet(self.site, ticket, self.site.browser(ticket["token"]))

    async def train(self):
        tablet = await self.tablet()
        subject = compile_definition(await (await tablet.stored()).definition()).subject
        while (stored := await tablet.stored()).state.pending:
            move = subject.simulated_answer(stored.state.pending, True)["move"].model_dump()
            ok(await tablet.put(stored.seq, {"elapsed_ms": 2000, "move": move}))
        return tablet


def having(plan, standing):
    return [item["id"] for item in plan["standing"]["items"] if item["standing"] == standing]


async def signed_in_again(clinic):
    clinic.http = clinic.site.browser(ok(await clinic.site.sign_in(clinic.email))["access_token"])


async def test_one_link_carries_a_plan_on_and_only_later_reports_tell_of_it(clinic, site, clock):
    taker = await clinic.add_test_taker(age_years=7)
    first = await assess(clinic, taker)
    before = ok(await clinic.http.get(f"{first.path}/report"))
    home = await Home.given(clinic, first)
    assert set(having(home.plan, "known")) == set(before["result"]["secure"])
    assert set(having(home.plan, "ready")) >= set(before["result"]["surely_ready"])

    days = []
    for _ in range(2):
        clock.advance(days=80)
        last = await home.train()
        days.append((await last.stored()).row["started_at"].astimezone(UTC).date().isoformat())
    await signed_in_again(clinic)
    plan = ok(await clinic.http.get(home.path))
    assert [(each["number"], each["status"]) for each in plan["sessions"]] == (
        [(2, "completed"), (1, "completed")]
    )
    assert sum(each["unaided"] for each in plan["standing"]["progress"]["tallies"].values()) == 8
    assert len(having(plan, "learned")) >= 3
    assert set(having(plan, "ready")) - set(having(home.plan, "ready"))

    later = await assess(clinic, taker)
    report = ok(await clinic.http.get(f"{later.path}/report"))
    [flag] = [each for each in report["flags"] if each["code"] == "trained"]
    assert flag["values"] == {"count": 2, "first": days[0], "last": days[1]}
    assert "and this one: 2 sessions" in str(report["sections"])

    await home.train()
    assert ok(await clinic.http.get(f"{first.path}/report")) == before
    assert ok(await clinic.http.get(f"{later.path}/report")) == report
    theirs = sessions.c.test_taker_id == UUID(taker["id"])
    trained = await site.context.database.all(select(sessions.c.id).where(theirs, FOLLOWS_TRAINING))
    assert [str(row["id"]) for row in trained] == [later.created["id"]]

    history = ok(await clinic.http.get(f"/test-takers/{taker['id']}/history"))
    [[comparison]] = [series["comparisons"] for series in history["series"]]
    assert comparison["training_sessions"] == 2
    assert "Training came between" in str(history["sections"])

    assert ok(await clinic.http.get("/sessions"))["total"] == 2
    assert ok(await clinic.http.get(f"/test-takers/{taker['id']}"))["session_count"] == 2
    assert ok(await clinic.http.get("/sessions?instrument=training"))["total"] == 3
    for language in ("uk", "it", "en"):
        own = ok(await clinic.http.get(f"{last.path}/report?language={language}"))
    assert "worked on 8 problems" in str(own["sections"])
    assert "not an assessment" in str(own["sections"])
    assert (await clinic.http.get(f"{last.path}/report.pdf")).content.startswith(b"%PDF")


async def test_a_plan_needs_a_complete_and_valid_knowledge_result_and_is_built_once(clinic):
    running, task = await clinic.start(), await clinic.start(instrument="flanker")
    invalid = await clinic.start(await clinic.add_test_taker(age_years=7))
    while (state := await invalid.next_item())["item"]:
        ok(await invalid.put(state["seq"], {"elapsed_ms": 1, "skip": "disturbed"}))
    home = await Home.given(clinic)
    for tablet, obstacle in [
        (running, "result_incomplete"),
        (task, "not_trainable"),
        (await home.train(), "not_trainable"),
        (invalid, "result_invalid"),
    ]:
        route = f"{tablet.path}/training-plan"
        assert ok(await clinic.http.get(route)) == {"plan_id": None, "obstacle": obstacle}
        assert refusal(await clinic.http.post(route)) == (409, obstacle)

    again = ok(await clinic.http.post(f"{home.assessment.path}/training-plan"))
    assert (again["id"], again["session_count"]) == (home.plan["id"], 1)
    assert ok(await clinic.http.get("/training-plans"))["total"] == 1


async def test_devices_that_open_the_link_together_share_one_session_and_its_hints(clinic):
    home = await Home.given(clinic)
    one, other = await asyncio.gather(home.tablet(), home.tablet())
    assert one.created["id"] == other.created["id"]
    assert "tower" not in (await one.next_item())["item"]["training"]
    await one.send([HINT, {"elapsed_ms": 0, "event": "interruption"}])
    coaching = (await (await home.tablet()).next_item())["item"]["training"]
    assert (coaching["cue"], coaching["tower"]["moves"]) == ("asked", [])


async def test_a_link_reaches_nothing_else_and_revoking_it_shuts_out_its_session(clinic, site):
    home, neighbour = await Home.given(clinic), await Home.given(clinic)
    tablet = await home.tablet()
    for route in (f"GET {home.path}", f"POST {home.path}/link", f"POST {neighbour.path}/sessions"):
        assert refusal(await home.http.request(*route.split())) == (401, "invalid_token")
    outsider = (await site.add_clinic()).http
    for route in (f"GET {home.path}", f"POST {home.path}/link", f"POST {home.path}/sessions"):
        assert refusal(await outsider.request(*route.split())) == (404, "not_found")
    assert ok(await outsider.get("/training-plans"))["total"] == 0

    assert ok(await clinic.http.post(f"{home.path}/link")) == home.link
    new = ok(await clinic.http.post(f"{home.path}/link", json={"revoke_earlier": True}))
    assert refusal(await home.start()) == (401, "invalid_token")
    assert refusal(await tablet.put(1, HINT)) == (401, "invalid_token")
    home.http = site.browser(new["token"])
    resumed = await home.tablet()
    assert resumed.created["id"] == tablet.created["id"]
    ok(await resumed.put(1, HINT))


async def test_closing_stops_the_session_and_one_never_begun_is_not_training(clinic, monkeypatch):
    taker = await clinic.add_test_taker(age_years=7)
    home = await Home.given(clinic, await assess(clinic, taker))
    await home.tablet()
    closed = ok(await clinic.http.patch(home.path, json={"closed": True}))
    assert closed["sessions"][0]["status"] == "stopped"
    assert refusal(await clinic.http.post(f"{home.path}/sessions")) == (409, "plan_closed")
    later = await assess(clinic, taker)
    flags = ok(await clinic.http.get(f"{later.path}/report"))["flags"]
    assert "trained" not in [flag["code"] for flag in flags]

    assert ok(await clinic.http.patch(home.path, json={"closed": False}))["closed_at"] is None
    assert refusal(await home.start()) == (401, "invalid_token")
    with monkeypatch.context() as patch:
        patch.setattr(next_session, "MAX_SESSIONS", 1)
        assert refusal(await clinic.http.post(f"{home.path}/sessions")) == (409, "plan_full")
    ok(await clinic.http.post(f"{home.path}/sessions"))


async def test_a_pupil_trains_to_the_end_of_a_quiz_and_the_gradebook_stays_as_it_was(clinic):
    room = await Classroom.add(clinic)
    assignment = await room.assign(await add_bank(clinic, ladder(8), policy="knowledge"))
    quiz = await (await room.join("Fox")).open(assignment)
    await take(quiz, lambda item: int(item["quiz"]["text"].split()[0]) < 6)
    gradebook = await clinic.http.get(f"{room.path}/gradebook", params={"format": "csv"})

    home = await Home.given(clinic, quiz)
    unsure = 8 - len(having(home.plan, "known"))
    for _ in range(3 * unsure):
        if having(ok(await clinic.http.get(home.path)), "ready"):
            await take(last := await home.tablet())
    assert refusal(await home.start()) == (409, "plan_finished")
    assert len(having(ok(await clinic.http.get(home.path)), "learned")) == unsure >= 2
    report = ok(await clinic.http.get(f"{last.path}/report"))
    assert (report["title"], "Quiz: Sums" in str(report["sections"])) == ("Training report", True)
    assert (await clinic.http.get(gradebook.url)).content == gradebook.content
