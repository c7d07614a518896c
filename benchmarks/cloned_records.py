"""A real server whose sessions are taken once through the API, then cloned in its database."""

import asyncio
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from itertools import cycle, islice
from pathlib import Path
from uuid import UUID, uuid4

import httpx
from sqlalchemy import select, text

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.sharing import ownership
from halfsplit_api.access.test_takers import codes
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.base.settings import Settings
from halfsplit_api.base.storage.database import Database
from halfsplit_api.base.storage.keys import Keys
from halfsplit_api.catalogue.instruments.tables import definitions
from halfsplit_api.delivery.classes.tables import quiz_attempts
from halfsplit_api.sessions.stored import Pinned
from halfsplit_api.sessions.tables import briefs, sessions
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.sessions.simulation import simulated_steps
from tests.api.clinic import bearer
from tests.databases import throwaway_database
from tests.servers import PASSWORD, Process, one_process

SECRET = "benchmark" * 4
KEYS = Keys(SECRET)
_SEALED = ["pinned", "state", "result"]


def _copy(table, row, sealed, **changes):
    copy = {**row, "id": uuid4(), **changes}
    for name in sealed:
        plain = KEYS.open_bytes(table.c[name], row["id"], row[name])
        copy[name] = KEYS.seal_bytes(table.c[name], copy["id"], plain)
    return copy


async def _analyse(connection):
    if connection.dialect.name == "postgresql":  # as autovacuum soon would
        await connection.execute(text("ANALYZE"))


@dataclass
class Installation:
    http: httpx.Client
    settings: Settings
    process: Process
    people: int = 0

    def _run(self, work):
        async def run():
            database = Database(self.settings)
            try:
                async with database.write() as connection:
                    return await work(connection)
            finally:
                await database.aclose()

        return asyncio.run(run())

    def _row(self, column, key):
        query = select(column.table).where(column == key)
        return self._run(lambda connection: connection.execute(query)).mappings().one()

    def start(self, instrument, **choices):
        taker = self.http.post("/test-takers", json={"age_years": 30}).json()
        body = {"test_taker_id": taker["id"], "instrument": instrument, "tutorial": False}
        return self.http.post("/sessions", json=body | choices).raise_for_status().json()["id"]

    def send(self, session_id, seq, step):
        self.http.put(f"/sessions/{session_id}/steps/{seq}", json=step).raise_for_status()

    def take(self, instrument, **choices):
        """The id of a session that a simulated person has completed."""
        session_id = self.start(instrument, **choices)
        row = self._row(sessions.c.id, UUID(session_id))
        stored = self._row(definitions.c.hash, row["definition_hash"])
        definition = KEYS.open(
            definitions.c.definition, stored["hash"], stored["definition"], Definition
        )
        setup = KEYS.open(sessions.c.pinned, row["id"], row["pinned"], Pinned).setup
        for seq, step in enumerate(simulated_steps(definition, setup, "typical", 1), 1):
            self.send(session_id, seq, step.model_dump(mode="json"))
        return session_id

    def clone(self, session_ids, count):
        """`count` more sessions, two to a new person. Lists and exports never read their steps."""
        rows = [self._row(sessions.c.id, UUID(each)) for each in session_ids]
        taker = self._row(test_takers.c.id, rows[0]["test_taker_id"])
        owner = Actor("user", rows[0]["created_by"], taker["organisation_id"])

        def person():
            self.people += 1
            earlier = taker["created_at"] - timedelta(minutes=self.people)
            copy = _copy(test_takers, taker, ["personal"], created_at=earlier)
            return copy | codes.sealed(KEYS, owner, copy["id"], f"P-{self.people:06}")

        def session(row, person):
            theirs = {"test_taker_id": person["id"], "created_at": person["created_at"]}
            return _copy(sessions, row, _SEALED, **theirs)

        async def insert(connection):
            originals = islice(cycle(rows), count)
            while batch := list(islice(originals, 1000)):
                people = [person() for _ in batch[::2]]
                await connection.execute(test_takers.insert(), people)
                await ownership.claim(connection, owner, test_takers, [p["id"] for p in people])
                copies = [session(row, people[at // 2]) for at, row in enumerate(batch)]
                await connection.execute(sessions.insert(), copies)
            await _analyse(connection)

        self._run(insert)

    def clone_attempts(self, session_id, assignment_ids, pupil_ids):
        row = self._row(sessions.c.id, UUID(session_id))
        brief = self._row(briefs.c.session_id, row["id"])["brief"]
        plain = KEYS.open_bytes(briefs.c.brief, row["id"], brief)

        def brief_for(key):
            return {"session_id": key, "brief": KEYS.seal_bytes(briefs.c.brief, key, plain)}

        async def insert(connection):
            for assignment_id in map(UUID, assignment_ids):
                copies = [_copy(sessions, row, _SEALED, test_taker_id=UUID(it)) for it in pupil_ids]
                await connection.execute(sessions.insert(), copies)
                await connection.execute(briefs.insert(), [brief_for(it["id"]) for it in copies])
                slots = [{"pupil_id": it["test_taker_id"], "session_id": it["id"]} for it in copies]
                first = quiz_attempts.insert().values(assignment_id=assignment_id, number=1)
                await connection.execute(first, slots)
            await _analyse(connection)

        self._run(insert)

    def restart(self):
        """So that the peak of memory is not that of the preparations."""
        self.process.kill()
        self.process.start()


@contextmanager
def installation(kind, role="examiner"):
    """Signed in as a user who will own every record."""
    with (
        tempfile.TemporaryDirectory() as folder,
        throwaway_database(kind, Path(folder)) as url,
        one_process(Path(folder), database_url=url, secret_key=SECRET) as server,
    ):
        headers = bearer(server.set_up()["access_token"])
        base_url = f"{server.url}/api/v1"
        with httpx.Client(base_url=base_url, headers=headers, timeout=600, trust_env=False) as http:
            account = {"email": "owner@example.org", "password": PASSWORD, "role": role}
            http.post("/users", json=account).raise_for_status()
            form = {"username": account["email"], "password": PASSWORD}
            http.headers.update(bearer(http.post("/auth/token", data=form).json()["access_token"]))
            yield Installation(http, Settings(database_url=url), server.api)
