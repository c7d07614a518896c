"""Simulated test-takers on a real server. Their steps are worked out before any is sent."""

from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import cycle

import httpx
import numpy as np

from halfsplit_api.base.context import Context
from halfsplit_api.base.settings import Settings
from halfsplit_api.startup import open_context
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.steps import Step
from halfsplit_engine.instruments.plugin import Form
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take
from tests import wire
from tests.api.clinic import bearer, ok, stored_session
from tests.api.school import sums

MIX = ("tower", "matrices", "quiz", "plt", "cpt", "flanker", "sternberg", "sopt", "nback", "uas")


@dataclass
class Person:
    session_id: str
    token: str
    instrument: str
    form: Form
    setup: Setup
    steps: list[Step]

    def request(self, seq):
        body = self.steps[seq - 1].model_dump_json().encode()
        return wire.request("PUT", f"/sessions/{self.session_id}/steps/{seq}", self.token, body)

    def requests(self):
        return [self.request(seq) for seq in range(1, len(self.steps) + 1)]


class Office:
    """An examiner's client, and a view of the database, where the secret seeds are."""

    def __init__(self, http: httpx.AsyncClient, context: Context):
        self.http, self.context = http, context
        self._forms, self._quiz, self._enrolled = {}, None, 0

    async def call(self, method, path, **more):
        return ok(await self.http.request(method, path, **more))

    async def add_bank(self, questions):
        bank = await self.call("POST", "/banks", json={"title": "Sums"})
        await self.call("POST", f"/banks/{bank['id']}/imports", content=sums(questions))
        return bank["id"]

    async def publish(self, bank_id):
        return (await self.call("POST", f"/banks/{bank_id}/versions"))["instrument"]

    async def start(self, instrument):
        taker = await self.call("POST", "/test-takers", json={"age_years": 30})
        body = {"test_taker_id": taker["id"], "instrument": instrument}
        return await self.call("POST", "/sessions", json=body)

    async def enrol(self, name):
        if name == "quiz":
            self._quiz = self._quiz or await self.publish(await self.add_bank(300))
        created = await self.start(self._quiz if name == "quiz" else name)
        stored, instrument = await stored_session(self.context, created["id"]), INSTRUMENTS[name]
        if name not in self._forms:
            self._forms[name] = instrument.compile(await stored.definition())
        form, setup = self._forms[name], stored.pinned.setup
        self._enrolled += 1
        rng = np.random.default_rng(self._enrolled)
        log = take(Session(form, setup), form.simulate_taker(instrument.populations[0], rng))
        steps = [entry.step for entry in log]
        return Person(created["id"], created["token"], name, form, setup, steps)

    async def enrol_many(self, count, instruments=MIX):
        names = cycle(instruments)
        return [await self.enrol(next(names)) for _ in range(count)]

    async def queues(self, count, length, instruments=MIX):
        """For each of `count` devices, `length` requests: one session's steps after another's."""
        names, queues = cycle(instruments), [[] for _ in range(count)]
        for queue in queues:
            while len(queue) < length:
                queue += (await self.enrol(next(names))).requests()
        return [queue[:length] for queue in queues]


@asynccontextmanager
async def open_office(server):
    settings = Settings(**server.api.settings)
    headers = bearer(server.set_up()["access_token"])
    http = httpx.AsyncClient(
        base_url=f"{server.url}/api/v1", headers=headers, timeout=300, trust_env=False
    )
    async with http, open_context(settings) as context:
        yield Office(http, context)
