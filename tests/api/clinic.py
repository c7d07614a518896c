"""An organisation on an in-process API, and the moves that tests make there."""

import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import ip_network
from uuid import UUID

import httpx
from sqlalchemy import select

from halfsplit_api.access.users.schemas import NewUser
from halfsplit_api.access.users.service import add_from_command_line
from halfsplit_api.base.jobs import running
from halfsplit_api.base.jobs.tables import jobs
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.instruments.registry import INSTRUMENTS, compile_definition
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import simulated_log, simulated_steps
from tests.servers import PASSWORD

PAUSE = {"elapsed_ms": 900, "event": "pause"}
SKIP = {"elapsed_ms": 1200, "skip": "unable"}


class Clock:
    def __init__(self):
        self.ahead = timedelta()

    def __call__(self):
        return datetime.now(UTC) + self.ahead

    def advance(self, **interval):
        self.ahead += timedelta(**interval)


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def ok(reply):
    assert reply.is_success, reply.text
    return reply.json() if reply.content else None


def refusal(reply):
    assert reply.headers["content-type"] == "application/problem+json", reply.text
    assert reply.json()["status"] == reply.status_code
    return reply.status_code, reply.json()["code"]


def new_email():
    return f"{secrets.token_hex(6)}@example.org"


class Site:
    """One running installation."""

    def __init__(self, app, context):
        self.app, self.context = app, context

    def browser(self, token=None, address=None):
        """`address` is only what the app is told. Each browser has its own unless given one."""
        peer = (address or f"peer-{secrets.token_hex(4)}", 1)
        return httpx.AsyncClient(
            transport=httpx.ASGITransport(self.app, client=peer),
            base_url="http://halfsplit.example.org/api/v1",
            headers=bearer(token) if token else {},
        )

    def allow_loopback(self):
        self.context.settings.outbound_allow = [ip_network("127.0.0.1/32")]

    async def send_what_waits(self, of):
        """For one webhook or platform, since other tests' share the database."""
        await running.queue_waiting(self.context)
        await running.run_due(self.context, jobs.c.id == UUID(of["id"]))

    async def sign_in(self, email, password=PASSWORD, browser=None):
        form = {"username": email, "password": password}
        return await (browser or self.browser()).post("/auth/token", data=form)

    async def use_link(self, route, made, **body):
        token = made["link"].partition("#token=")[2]
        return await self.browser().post(f"/auth/{route}", json={"token": token, **body})

    async def add_clinic(self):
        email = new_email()
        administrator = NewUser(email=email, password=PASSWORD, role="admin")
        await add_from_command_line(self.context, f"Clinic {secrets.token_hex(4)}", administrator)
        tokens = ok(await self.sign_in(email))
        return Clinic(self, email, tokens, self.browser(tokens["access_token"]))


@dataclass
class Clinic:
    site: Site
    email: str
    tokens: dict
    http: httpx.AsyncClient  # signed in as its administrator

    async def add_user(self, role="examiner"):
        body = {"email": new_email(), "password": PASSWORD, "role": role}
        user = ok(await self.http.post("/users", json=body))
        tokens = ok(await self.site.sign_in(user["email"]))
        return user, self.site.browser(tokens["access_token"])

    async def reset_password(self, user, password):
        made = ok(await self.http.post(f"/users/{user['id']}/reset-link"))
        ok(await self.site.use_link("reset", made, password=password))

    async def add_examiner(self):
        """The user, and this organisation as they see it."""
        user, http = await self.add_user()
        return user, Clinic(self.site, user["email"], {}, http)

    async def add_test_taker(self, **fields):
        return ok(await self.http.post("/test-takers", json={"age_years": 30, **fields}))

    async def start(self, taker=None, **choices):
        taker = taker or await self.add_test_taker()
        body = {"test_taker_id": taker["id"], "instrument": "tower", "tutorial": False, **choices}
        created = ok(await self.http.post("/sessions", json=body))
        return Tablet(self.site, created, self.site.browser(created["token"]))


@dataclass
class Tablet:
    site: Site
    created: dict
    http: httpx.AsyncClient  # holds the session's token

    @property
    def path(self):
        return f"/sessions/{self.created['id']}"

    async def next_item(self):
        return ok(await self.http.get(f"{self.path}/next-item"))

    async def put(self, seq, step):
        return await self.http.put(f"{self.path}/steps/{seq}", json=step)

    async def send(self, steps, first_seq=1):
        return [ok(await self.put(seq, step)) for seq, step in enumerate(steps, first_seq)]

    async def stored(self):
        return await stored_session(self.site.context, self.created["id"])

    async def plan(self, person=1):
        return await plan(await self.stored(), person)


async def stored_session(context, session_id):
    row = await context.database.first(select(sessions).where(sessions.c.id == UUID(session_id)))
    return StoredSession.open(context, row)


async def plan(stored, person=1):
    """Every step that one simulated person sends in this session."""
    definition = await stored.definition()
    population = INSTRUMENTS[definition.instrument].populations[0]
    steps = simulated_steps(definition, stored.pinned.setup, population, person)
    return [step.model_dump(mode="json") for step in steps]


async def clean_result(stored, person=1):
    """That person's result from the engine alone, with no API, database or cache."""
    definition, setup = await stored.definition(), stored.pinned.setup
    log = simulated_log(definition, setup, "typical", person)
    return Session(compile_definition(definition), setup, log).result().model_dump(mode="json")
