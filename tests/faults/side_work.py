"""Tablets' logs, fits and webhooks, which go on through the same faults as the steps."""

import asyncio
import random
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from types import SimpleNamespace
from uuid import uuid4

import httpx

from tests.api.analysis.calibrations.lab import answers_file
from tests.api.clinic import bearer, ok, stored_session
from tests.api.delivery.batteries.away import Given, seal
from tests.api.delivery.batteries.morning import battery
from tests.counterparts.stub import Stub
from tests.faults.devices import PATIENCE_SECONDS
from tests.faults.replicas import Replicas

SETTLING_SECONDS = 300  # for leases to run out, and for retries


@dataclass
class SideWork:
    replicas: Replicas
    receiver: Stub

    async def prepare(self, shares):
        """A log and a fit for each share of the drill."""
        office = self.replicas.office
        hook = {"url": self.receiver.url, "events": ["session.completed"]}
        await office.call("POST", "/webhooks", json=hook)
        self.tablet = await office.call("POST", "/tablets", json={"name": "Ward"})
        self.tests = [await self._give_offline() for _ in range(shares)]
        bank_id = await office.add_bank(12)
        self.quiz = await office.publish(bank_id)
        bank = {"path": f"/banks/{bank_id}"}
        self.answers = await answers_file(SimpleNamespace(http=office.http), bank)
        self.fits = []

    async def _give_offline(self):
        path = f"/tablets/{self.tablet['id']}/blank-places"
        kit = await self.replicas.office.call("POST", path, json={"tests": battery("tower")})
        test = kit["tests"][-1]
        definition = kit["definitions"][test["definition_hash"]]["stored"]
        return Given(test, definition, datetime.now(UTC).isoformat()).take()

    async def _post(self, path, headers, **request):
        """To any replica, and again until it is answered."""
        async with httpx.AsyncClient(timeout=PATIENCE_SECONDS, trust_env=False) as http:
            while True:
                url = f"{random.choice(self.replicas.apis).url}/api/v1{path}"
                with suppress(httpx.TransportError):
                    reply = await http.post(url, headers=headers, **request)
                    if reply.status_code != 503:
                        return ok(reply)
                await asyncio.sleep(0.5)

    async def go_on(self, share):
        given, staff = self.tests[share], self.replicas.office.http.headers
        whole = given.log(newcomer={"code": f"BED-{share}", "age_years": 30})
        half = whole | {"entries": given.entries[: len(given.entries) // 2], "has_ended": False}
        once = {"Authorization": staff["authorization"], "Idempotency-Key": str(uuid4())}
        upload = {"params": {"instrument": self.quiz}, "content": self.answers}
        self.fits.append((await self._post("/calibration-uploads", once, **upload))["id"])
        for log in (half, whole, whole):
            body = {"tablet_id": self.tablet["id"], "sealed": seal(self.tablet["public_key"], log)}
            await self._post("/tablet/logs", bearer(self.tablet["token"]), json=body)

    async def _faults(self, people):
        office, offline = self.replicas.office, [it.test["session_id"] for it in self.tests]
        for session_id, given in zip(offline, self.tests, strict=True):
            log = await (await stored_session(office.context, session_id)).history()
            stored = [entry.step.model_dump(mode="json") for entry in log]
            if stored != given.plan():
                yield f"offline: session {session_id} does not hold its log once"
        fits = {
            it["id"]: it["status"] for it in (await office.call("GET", "/calibrations"))["items"]
        }
        if fits != dict.fromkeys(self.fits, "done"):
            yield f"job: {len(self.fits)} fits were asked for, and are {sorted(fits.values())}"
        events = defaultdict(set)
        for asked in list(self.receiver.asked):
            events[asked.json["data"]["session_id"]].add(asked.headers["webhook-id"])
        for session_id in [*offline, *(person.session_id for person in people)]:
            if len(events[session_id]) != 1:
                yield f"webhook: session {session_id} had {len(events[session_id])} events"

    async def find_faults(self, people):
        """Those that are left once the background work has had its time."""
        for _ in range(SETTLING_SECONDS // 2):
            if not (faults := [fault async for fault in self._faults(people)]):
                break
            await asyncio.sleep(2)
        return faults
