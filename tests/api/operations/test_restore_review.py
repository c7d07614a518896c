"""What was revoked or erased after a backup does not return to use with its restore."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from sqlalchemy import select

from halfsplit_api.analysis.norms import rebuilding
from halfsplit_api.analysis.norms.tables import references
from halfsplit_api.base.jobs.running import queue_waiting, run_due
from halfsplit_api.operations.privacy import sweeping
from tests.api.access.routes import all_routes
from tests.api.access.test_every_route import PUBLIC
from tests.api.access.world import new_world
from tests.api.analysis.calibrations.lab import answers_file, upload
from tests.api.analysis.norming import NAMED, PLT
from tests.api.clinic import PAUSE, ok, refusal
from tests.api.delivery.batteries.morning import STOP
from tests.api.delivery.course import Course
from tests.api.installations import Installation
from tests.api.operations.privacy.people import add_people
from tests.api.school import add_bank
from tests.counterparts.lms import Lms
from tests.counterparts.stub import Stub
from tests.databases import throwaway_database
from tests.servers import PASSWORD

KEY = "k" * 32
ON_HOLD = (503, "restore_under_review")


@pytest.fixture
async def site(open_site):
    async with open_site(None, secret_key=KEY) as opened:
        yield opened


@pytest.fixture
def restored(open_site, tmp_path):
    """Browsers of the earlier site reach the restored one, which has the same application."""

    @asynccontextmanager
    async def opened(kind="sqlite", current=False, source=None):
        source, folder = source or Installation(tmp_path, secret_key=KEY), tmp_path / "new"
        while folder.exists():
            folder /= "new"
        folder.mkdir()
        file = await asyncio.to_thread(source.back_up, folder / "clinic.backup")
        with throwaway_database(kind, folder) as url:
            target = Installation(folder, database_url=url, secret_key=KEY)
            result = await asyncio.to_thread(target.restore, file, current=current)
            assert result.exit_code == 0, result.output or repr(result.exception)
            async with open_site(url, secret_key=KEY) as site:
                site.installation, site.printed = target, result.output
                yield site

    return opened


async def signed_in(site, email):
    return site.browser(ok(await site.sign_in(email))["access_token"])


async def finish(reviewer, keep_links=True):
    ok(await reviewer.put("/restore-review", json={"keep_links": keep_links}))


async def restore_actions(http):
    entries = ok(await http.get("/audit?action=restore"))["items"]
    return [entry["action"] for entry in reversed(entries)]


async def test_no_earlier_credential_opens_any_route(site, restored):
    world = await new_world(site)
    routes = [route for route in all_routes(site.app) if not route.is_among(PUBLIC)]

    async with restored():
        for name, http in world.callers.items():
            for route in routes:
                answer = refusal(await route.call(http, world))
                assert answer in (ON_HOLD, (401, "invalid_token")), f"{name}: {route}"


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
async def test_the_reviewer_revokes_again_and_then_everything_else_works(site, restored, kind):
    clinic = await site.add_clinic()
    (leaver, _), (stayer, _) = await clinic.add_user(), await clinic.add_user()
    erased, tablet = await clinic.start(), await clinic.start()
    invitation = ok(await clinic.http.post("/invitations", json={"email": "new@example.org"}))
    person = f"/test-takers/{erased.created['test_taker_id']}"

    async with restored(kind) as site:
        assert f"only {clinic.email} can sign in" in site.printed
        assert refusal(await site.sign_in(leaver["email"])) == ON_HOLD
        assert refusal(await tablet.put(1, PAUSE)) == ON_HOLD
        assert (await site.browser().get("http://example.org/readyz")).is_success
        reviewer = await signed_in(site, clinic.email)
        assert ok(await reviewer.get("/restore-review"))["hold"]
        new = {"test_taker_id": erased.created["test_taker_id"], "instrument": "tower"}
        for reply in (await reviewer.post("/sessions", json=new), await reviewer.get("/export")):
            assert refusal(reply) == (409, "review_unfinished")

        ok(await reviewer.patch(f"/users/{leaver['id']}", json={"active": False}))
        ok(await reviewer.delete(person))
        await finish(reviewer)

        assert ok(await reviewer.get("/restore-review"))["hold"] is None
        assert await restore_actions(reviewer) == ["restore.hold", "restore.keep_links"]
        ok(await site.sign_in(stayer["email"]))
        ok(await tablet.put(1, PAUSE))
        assert not (await erased.put(1, PAUSE)).is_success
        assert (await site.sign_in(leaver["email"])).status_code == 401
        assert (await clinic.http.get("/me")).status_code == 401
        assert not (await site.use_link("invitation", invitation, password=PASSWORD)).is_success


async def test_the_reviewer_may_end_every_link_and_code(site, restored):
    clinic = await site.add_clinic()
    people = await add_people(clinic, clinic)
    code = {"code": people.classroom.created["join_code"]}
    pupil = ok(await site.browser().post("/pupil/join", json=code | {"nickname": "Owl"}))

    async def replies():
        return [
            *[await tablet.http.get(f"{tablet.path}/next-item") for tablet in people.tablets],
            await people.phone.http.get("/pupil"),
            await people.visit.http.get("/visit"),
            await people.home.http.get(f"{people.home.path}/next-session"),
            await site.browser().post("/pupil/join", json=code | {"nickname": "Elk"}),
            await site.browser().post("/pupil/return", json={"return_code": pupil["return_code"]}),
        ]

    assert all(reply.is_success for reply in await replies())
    async with restored() as site:
        assert {refusal(reply) for reply in await replies()} == {ON_HOLD}
        await finish(reviewer := await signed_in(site, clinic.email), keep_links=False)

        assert {reply.status_code for reply in await replies()} <= {401, 404}
        path = people.tablets[2].path
        again = ok(await reviewer.post(f"{path}/token"))["token"]
        assert ok(await site.browser(again).get(f"{path}/next-item"))["seq"] > 1


async def test_of_several_administrators_the_operator_chooses_one(site, restored):
    clinic = await site.add_clinic()
    (second, _), (examiner, _) = await clinic.add_user("admin"), await clinic.add_user()

    async with restored() as site:
        assert "nobody can sign in" in site.printed
        assert refusal(await site.sign_in(second["email"])) == ON_HOLD
        for user, exit_code in ((examiner, 1), (second, 0)):
            result = await asyncio.to_thread(site.installation.run, "reviewer", user["email"])
            assert result.exit_code == exit_code

        ok(await site.sign_in(second["email"]))
        assert refusal(await site.sign_in(clinic.email)) == ON_HOLD


async def test_each_organisation_is_reviewed_by_itself(site, restored):
    quick, slow = await site.add_clinic(), await site.add_clinic()
    ours, theirs = await quick.start(), await slow.start()

    async with restored() as site:
        await finish(await signed_in(site, quick.email))
        ok(await ours.put(1, PAUSE))
        assert refusal(await theirs.put(1, PAUSE)) == ON_HOLD
        await finish(await signed_in(site, slow.email), keep_links=False)
        ok(await ours.http.get(f"{ours.path}/next-item"))


async def test_an_old_retention_period_erases_nobody_before_the_review(site, restored):
    clinic = await site.add_clinic()
    await clinic.add_test_taker()
    periods = {"added": 1, "participant": None, "pupil": None, "app_user": None}
    ok(await clinic.http.put("/retention", json=periods))

    async def people_after_a_sweep():
        await sweeping.sweep(site.context)
        return ok(await (await signed_in(site, clinic.email)).get("/test-takers"))["total"]

    async with restored() as site:
        for _ in range(3):
            site.context.now.advance(days=20)
            assert await people_after_a_sweep() == 1
        await finish(await signed_in(site, clinic.email))
        assert await people_after_a_sweep() == 0


async def test_a_webhook_that_was_sending_at_the_backup_waits_for_the_review(site, restored):
    clinic = await site.add_clinic()
    site.allow_loopback()
    with Stub() as receiver:
        wanted = {"url": receiver.url, "events": ["session.stopped"]}
        hook = ok(await clinic.http.post("/webhooks", json=wanted))
        await (await clinic.start()).send([STOP])
        await queue_waiting(site.context)

        async with restored() as site:
            site.allow_loopback()
            await site.send_what_waits(hook)
            assert receiver.asked == []
            await finish(await signed_in(site, clinic.email))
            await site.send_what_waits(hook)
            assert len(receiver.asked) == 1


async def test_a_mark_that_was_going_to_a_platform_waits_for_the_review(site, restored):
    clinic = await site.add_clinic()
    with Lms("moodle") as lms:
        course = await Course.add(clinic, lms)
        await course.choose(await add_bank(clinic))
        phone, card = await course.pupil("ada")
        await phone.sit(card)
        await queue_waiting(site.context)

        async with restored() as site:
            site.allow_loopback()
            await site.send_what_waits(course.platform)
            assert not lms.grades
            await finish(await signed_in(site, clinic.email))
            await site.send_what_waits(course.platform)
            assert len(lms.grades) == 1


async def test_a_users_job_waits_for_the_review_of_their_own_organisation(site, restored):
    async def start_fit(clinic):
        bank = await add_bank(clinic)
        started = ok(await upload(clinic.http, bank, await answers_file(clinic, bank)))
        return f"/calibrations/{started['id']}"

    quick, slow = await site.add_clinic(), await site.add_clinic()
    fits = {clinic.email: await start_fit(clinic) for clinic in (quick, slow)}

    async with restored() as site:
        reviewers = {await signed_in(site, email): path for email, path in fits.items()}
        for reviewer, expected in zip(reviewers, ("queued", "done"), strict=True):
            await finish(reviewer)
            await run_due(site.context)
            found = [ok(await http.get(path))["status"] for http, path in reviewers.items()]
            assert found == ["done", expected]


async def test_norms_of_an_earlier_release_are_rebuilt_only_after_the_review(site, restored):
    clinic = await site.add_clinic()
    band = {"age_from": 20, "age_to": 39, "mean": 0, "sd": 1, "n": 40}
    ok(await clinic.http.post("/norms", json=NAMED | {"score": PLT, "bands": [band]}))
    async with site.context.database.write() as connection:
        await connection.execute(references.update().values(rules_format=1))

    async def format_after_rebuilding():
        await rebuilding.rebuild_due(site.context)
        return (await site.context.database.first(select(references)))["rules_format"]

    async with restored() as site:
        assert await format_after_rebuilding() == 1
        await finish(await signed_in(site, clinic.email))
        assert await format_after_rebuilding() > 1


async def test_a_move_needs_no_review_and_lifts_none(site, restored):
    clinic = await site.add_clinic()
    tablet = await clinic.start()

    async with restored(current=True):
        ok(await tablet.put(1, PAUSE))
        assert await restore_actions(clinic.http) == ["restore.move"]
    async with restored() as held, restored(current=True, source=held.installation):
        assert refusal(await tablet.put(1, PAUSE)) == ON_HOLD
