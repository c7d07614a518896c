"""Creating twice makes one."""

import asyncio
import re
from collections import Counter
from uuid import uuid4

import httpx
import pytest
from sqlalchemy import func, select

from halfsplit_api.access.first_run.service import link
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.base.problems import Unavailable
from halfsplit_api.base.storage import replies
from halfsplit_api.base.storage.columns import metadata
from halfsplit_api.base.storage.tables import replies as reply_rows
from halfsplit_api.base.web.idempotency import HEADER, REPLAYED
from halfsplit_api.operations.privacy import sweeping
from halfsplit_api.sessions import listing
from tests.api.access.accounts.phone import Phone
from tests.api.access.routes import all_routes
from tests.api.access.world import new_world
from tests.api.analysis.test_norm_packs import invented_pack
from tests.api.analysis.test_norms_and_change import NAMED, PLT, sit
from tests.api.clinic import Site, bearer, new_email, ok, refusal
from tests.api.delivery.studies.test_open_link import open_lab, walk_in
from tests.api.operations.privacy.people import add_people
from tests.api.school import Classroom
from tests.servers import PASSWORD

CREATE_NOTHING = ["POST *preview", "POST /auth/token", "POST /auth/refresh", "POST /auth/logout"]
CREATE_NOTHING += ["POST /auth/sign-on*", "POST /me/sign-on", "POST /lti/*"]  # each works once
# A kit is stored nowhere, and a log is known by its steps.
CREATE_NOTHING += ["POST /tablets/*", "POST /tablet/*", "POST /offline-logs"]
# These end the very token with which they are sent.
ENDINGS = ["POST /auth/logout", "POST /visit/withdrawal"]
BOOKKEEPING = {"replies", "reply_subjects", "attempts"}
CHILD = {"age_years": 9}


def new_key():
    return {HEADER: str(uuid4())}


async def counts(site):
    async with site.context.database.read() as connection:
        return Counter(
            {
                name: await connection.scalar(select(func.count()).select_from(table))
                for name, table in metadata.tables.items()
                if name not in BOOKKEEPING
            }
        )


class Echoing(Site):
    """Each POST gets a key, and goes to two replicas at once and then to one again."""

    def __init__(self, site, other):
        super().__init__(site.app, site.context)
        self.apps, self.served = (site.app, other.app), set()
        self.routes = [each for each in all_routes(site.app) if each.method == "POST"]
        self.sent = []

    def browser(self, token=None, address=None):
        return httpx.AsyncClient(
            transport=httpx.MockTransport(self.echo),
            base_url="http://halfsplit.example.org/api/v1",
            headers=bearer(token) if token else {},
        )

    async def send(self, request, replica=0):
        reply = await httpx.ASGITransport(self.apps[replica]).handle_async_request(request)
        await reply.aread()
        return reply

    def route_of(self, request):
        for route in self.routes if request.method == "POST" else []:
            if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", route.path), request.url.path):
                return route
        return None

    async def echo(self, request):
        if (route := self.route_of(request)) is None or route.is_among(CREATE_NOTHING):
            return await self.send(request)
        request.headers.update(new_key())
        got = await asyncio.gather(self.send(request), self.send(request, 1))
        if got[0].is_success or got[1].is_success:
            got.append(await self.send(request, 1))
            seen = {(it.status_code, it.headers.get("set-cookie"), it.content) for it in got}
            assert len(seen) == 1, str(route)
            assert [REPLAYED in it.headers for it in got].count(False) == 1, str(route)
            self.served.add(route.name)
            self.sent.append((request, got[0].content))
        return got[0]


async def use_every_route(site):
    world = await new_world(site)
    office = world.callers["administrator"]
    for person in range(6):
        await sit(
            world.clinic, await world.clinic.add_test_taker(age_years=20 + 10 * person), person
        )
    ok(await walk_in(await open_lab(world.clinic)))
    norms = ok(await office.post("/local-norms", json={"score": PLT, "group": {}, **NAMED}))
    pack = await invented_pack(site.context, norms)
    ok(await office.post("/pooled-norms", json={"packs": [pack], **NAMED}))
    invitation = ok(await office.post("/invitations", json={"email": new_email()}))
    tokens = ok(await site.use_link("invitation", invitation, password=PASSWORD))
    newcomer = site.browser(tokens["access_token"])
    phone = await Phone.enrol(site, newcomer)
    proof = {"current_password": PASSWORD, "otp": phone.code(ahead=30)}
    ok(await newcomer.post("/me/recovery-codes", json=proof))
    for route in all_routes(site.app):
        if route.method == "POST" and "security" in route.operation and not route.is_among(ENDINGS):
            for caller in ("administrator", "API key", "pupil token", "visit token"):
                if (await route.call(world.callers[caller], world)).status_code not in (401, 403):
                    break


def test_the_spec_shows_the_header_on_every_post_that_can_create(app):
    for route in all_routes(app):
        names = [each["name"] for each in route.operation.get("parameters", [])]
        creates = route.method == "POST" and not route.is_among(CREATE_NOTHING)
        assert (HEADER in names) == creates, str(route)


async def test_every_route_asked_thrice_stores_what_it_stores_when_asked_once(site, replica):
    echoing = Echoing(site, replica)
    start = await counts(site)
    await use_every_route(site)
    middle = await counts(site)
    await use_every_route(echoing)
    once, thrice = middle - start, await counts(site) - middle

    # Built-in definitions are shared, and a twin may note a reading before it is turned back.
    for name in ("definitions", "audit_log"):
        del once[name], thrice[name]
    assert thrice == once
    creating = {r.name for r in echoing.routes if {"201", "202"} & r.operation["responses"].keys()}
    assert creating - echoing.served == {"create_first_administrator"}  # which has the next test


async def test_setting_up_twice_gives_both_requests_the_administrator(open_site, database_url):
    async with open_site(database_url) as site:
        token = link(site.context, "").removeprefix("/setup#token=")
        body = {"email": new_email(), "password": PASSWORD, "organisation": "Clinic"}
        ok(await Echoing(site, site).browser().post("/setup", json={**body, "token": token}))
        assert (await counts(site))["sign_ins"] == 1


async def test_a_key_belongs_to_one_caller_and_one_request(clinic, site):
    key, (_, colleague) = new_key(), await clinic.add_user()
    body = {"age_years": 9, "gender": "female"}
    first = ok(await clinic.http.post("/test-takers", json=body, headers=key))
    signed_in_again = site.browser(ok(await site.sign_in(clinic.email))["access_token"])
    reordered = dict(reversed(body.items()))

    assert ok(await signed_in_again.post("/test-takers", json=reordered, headers=key)) == first
    assert ok(await colleague.post("/test-takers", json=body, headers=key))["id"] != first["id"]
    other = await clinic.http.post("/test-takers", json=CHILD, headers=key)
    assert refusal(other) == (422, "idempotency_key_reused")
    too_long = await clinic.http.post("/test-takers", json=CHILD, headers={HEADER: "k" * 256})
    assert refusal(too_long) == (422, "invalid_request")
    assert ok(await clinic.http.get("/test-takers"))["total"] == 2


async def test_many_at_once_with_a_code_that_must_be_unique_all_get_the_record(clinic):
    key, body = new_key(), {**CHILD, "code": "P-1"}
    sent = (clinic.http.post("/test-takers", json=body, headers=key) for _ in range(30))
    assert len({ok(reply)["id"] for reply in await asyncio.gather(*sent)}) == 1


async def test_a_caller_who_has_lost_the_right_gets_no_reply(clinic):
    key, (user, theirs) = new_key(), await clinic.add_user("admin")
    body = {"app": "App", "instruments": ["tower"]}
    ok(await theirs.post("/api-keys", json=body, headers=key))
    ok(await clinic.http.patch(f"/users/{user['id']}", json={"role": "examiner"}))
    assert refusal(await theirs.post("/api-keys", json=body, headers=key)) == (403, "forbidden")


async def test_with_no_token_a_key_that_a_classmate_could_guess_is_refused(clinic, site):
    body = {"code": (await Classroom.add(clinic)).created["join_code"], "nickname": "Ada"}
    reply = await site.browser().post("/pupil/join", json=body, headers={HEADER: "1"})
    assert refusal(reply) == (422, "invalid_request")


async def test_the_servers_own_key_does_not_open_a_kept_secret(clinic, site):
    body = {"app": "App", "instruments": ["tower"]}
    secret = ok(await clinic.http.post("/api-keys", json=body, headers=new_key()))["key"]
    newest = select(reply_rows).where(reply_rows.c.created_at <= site.context.now())
    row = await site.context.database.first(newest.order_by(reply_rows.c.created_at.desc()))
    inner = site.context.keys.open_bytes(reply_rows.c.reply, row["id"], row["reply"])
    assert len(inner) > len(secret) and secret.encode() not in inner


async def test_no_reply_outlives_an_erasure_and_no_retry_undoes_it(site, replica):
    echoing = Echoing(site, replica)
    clinic = await echoing.add_clinic()
    await clinic.add_test_taker(code="BYSTANDER")
    bystander, reply = echoing.sent.pop()
    people = await add_people(clinic, clinic)
    for person in people.ids.values():
        ok(await clinic.http.delete(f"/test-takers/{person}"))
    before = await counts(site)

    kept = set()
    for request, _ in echoing.sent:
        if REPLAYED in (await echoing.send(request)).headers:
            kept.add(echoing.route_of(request).name)

    assert kept <= {
        "add_bank",
        "import_questions",
        "publish_bank",
        "add_api_key",
        "add_webhook",
        "add_platform",
    }
    assert await counts(site) == before
    assert (await echoing.send(bystander)).content == reply


async def test_a_reply_that_is_on_its_way_during_the_erasure_is_not_kept(clinic, monkeypatch):
    key, add = new_key(), test_takers.add

    async def add_and_lose(*arguments):
        taker = await add(*arguments)
        ok(await asyncio.create_task(clinic.http.delete(f"/test-takers/{taker.id}")))
        return taker

    monkeypatch.setattr(test_takers, "add", add_and_lose)
    ok(await clinic.http.post("/test-takers", json=CHILD, headers=key))
    again = await clinic.http.post("/test-takers", json=CHILD, headers=key)
    assert refusal(again) == (409, "already_done")


def fail(*_arguments):
    raise Unavailable("database")


@pytest.mark.parametrize("fault", [(listing, "opened"), (replies, "keep")], ids=lambda it: it[1])
async def test_a_fault_after_the_commit_makes_no_second_record(clinic, clock, monkeypatch, fault):
    key = new_key()
    body = {"test_taker_id": (await clinic.add_test_taker())["id"], "instrument": "tower"}
    with monkeypatch.context() as broken:
        broken.setattr(*fault, fail)
        await clinic.http.post("/sessions", json=body, headers=key)
    clock.advance(minutes=1)
    again = await clinic.http.post("/sessions", json=body, headers=key)
    assert refusal(again) == (409, "already_done")
    assert ok(await clinic.http.get("/sessions"))["total"] == 1


async def test_a_refusal_or_an_earlier_fault_leaves_the_key_free(clinic, site, monkeypatch):
    key, taker = new_key(), await clinic.add_test_taker(code="P-1")
    taken = await clinic.http.post("/test-takers", json={**CHILD, "code": "P-1"}, headers=key)
    assert refusal(taken) == (409, "code_taken")
    ok(await clinic.http.post("/test-takers", json={**CHILD, "code": "P-2"}, headers=key))

    body = {"test_taker_id": taker["id"], "instrument": "tower"}
    with monkeypatch.context() as broken:
        broken.setattr(site.context.engine, "next_item", fail)
        assert (await clinic.http.post("/sessions", json=body, headers=key)).status_code == 503
    ok(await clinic.http.post("/sessions", json=body, headers=key))


async def test_a_reply_is_kept_for_a_day(clinic, site, clock):
    key, made = new_key(), []
    for hours in (0, 23, 2):
        clock.advance(hours=hours)
        await sweeping.sweep(site.context)
        http = site.browser(ok(await site.sign_in(clinic.email))["access_token"])
        made.append(ok(await http.post("/test-takers", json=CHILD, headers=key))["id"])
    assert made[0] == made[1] != made[2]
