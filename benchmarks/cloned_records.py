"""A real server whose sessions are taken once through the API, then cloned in its database."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from itertools import cycle, islice
from uuid import UUID, uuid4

import httpx
from sqlalchemy import select, text

from benchmarks.throwaway import throwaway_server
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.sharing import ownership
from halfsplit_api.access.test_takers import codes
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.base.settings import Settings
from halfsplit_api.base.storage.database import Database
from halfsplit_api.base.storage.keys import Keys
from halfsplit_api.catalogue.instruments.tables import definitions
from halfsplit_api.delivery.classes.tables import quiz_attempts
from halfsplit_api.delivery.studies.tables import participants, slots
from halfsplit_api.sessions.stored import Pinned
from halfsplit_api.sessions.tables import briefs, sessions
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.sessions.simulation import simulated_steps
from tests.api.clinic import bearer
from tests.servers import PASSWORD, Process

OWNER = "owner@example.org"
SECRET = "benchmark" * 4
KEYS = Keys(SECRET)
_SEALED = ["pinned", "state", "result"]


def _copy(table, row, sealed, **changes):
    copy = {**row, "id": uuid4(), **changes}
    for name in sealed:
        plain = KEYS.open_bytes(table.c[name], row["id"], row[name])
        copy[name] = KEYS.seal_bytes(table.c[name], copy["id"], plain)
    return copy


async def _insert_copies(connection, row, people):
    """Of a session with its brief. Gives their ids by person."""
    brief = await connection.scalar(select(briefs.c.brief).filter_by(session_id=row["id"]))
    plain = KEYS.open_bytes(briefs.c.brief, row["id"], brief)
    copies = [_copy(sessions, row, _SEALED, test_taker_id=person) for person in people]
    await connection.execute(sessions.insert(), copies)
    keys = [copy["id"] for copy in copies]
    sealed = [
        {"session_id": it, "brief": KEYS.seal_bytes(briefs.c.brief, it, plain)} for it in keys
    ]
    await connection.execute(briefs.insert(), sealed)
    return dict(zip(people, keys, strict=True))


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

        with ThreadPoolExecutor(1) as thread:  # Playwright holds this one's event loop.
            return thread.submit(asyncio.run, run()).result()

    def _row(self, column, key):
        query = select(column.table).where(column == key)
        return self._run(lambda connection: connection.execute(query)).mappings().one()

    def start(self, instrument, **choices):
        taker = self.http.post("/test-takers", json={"age_years": 30}).json()
        body = {"test_taker_id": taker["id"], "instrument": instrument, "tutorial": False}
        return self.http.post("/sessions", json=body | choices).raise_for_status().json()["id"]

    def send(self, session_id, seq, step):
        self.http.put(f"/sessions/{session_id}/steps/{seq}", json=step).raise_for_status()

    def take(self, instrument, person=1, **choices):
        """The id of a session that a simulated person has completed."""
        session_id = self.start(instrument, **choices)
        row = self._row(sessions.c.id, UUID(session_id))
        stored = self._row(definitions.c.hash, row["definition_hash"])
        definition = KEYS.open(
            definitions.c.definition, stored["hash"], stored["definition"], Definition
        )
        setup = KEYS.open(sessions.c.pinned, row["id"], row["pinned"], Pinned).setup
        for seq, step in enumerate(simulated_steps(definition, setup, "typical", person), 1):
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

        async def insert(connection):
            for assignment_id in map(UUID, assignment_ids):
                copies = await _insert_copies(connection, row, [*map(UUID, pupil_ids)])
                places = [{"pupil_id": p, "session_id": s} for p, s in copies.items()]
                first = quiz_attempts.insert().values(assignment_id=assignment_id, number=1)
                await connection.execute(first, places)
            await _analyse(connection)

        self._run(insert)

    def clone_runs(self, session_ids, study_id):
        """Everyone in the study gets a copy of each, as the tasks of their first visit."""
        rows = [self._row(sessions.c.id, UUID(each)) for each in session_ids]

        async def insert(connection):
            theirs = participants.c.study_id == UUID(study_id)
            people = (await connection.scalars(select(participants.c.id).where(theirs))).all()
            await connection.execute(
                participants.update().where(theirs).values(consent_version="1")
            )
            for position, row in enumerate(rows, 1):
                copies = await _insert_copies(connection, row, people)
                places = [{"participant_id": p, "session_id": s} for p, s in copies.items()]
                await connection.execute(slots.insert().values(visit=1, position=position), places)
            await _analyse(connection)

        self._run(insert)

    def restart(self):
        """So that the peak of memory is not that of the preparations."""
        self.process.kill()
        self.process.start()


@contextmanager
def installation(kind, role="examiner"):
    """Signed in as a user who will own every record."""
    with throwaway_server(kind, secret_key=SECRET) as server:
        headers = bearer(server.set_up()["access_token"])
        base_url = f"{server.url}/api/v1"
        with httpx.Client(base_url=base_url, headers=headers, timeout=600, trust_env=False) as http:
            account = {"email": OWNER, "password": PASSWORD, "role": role}
            http.post("/users", json=account).raise_for_status()
            form = {"username": account["email"], "password": PASSWORD}
            http.headers.update(bearer(http.post("/auth/token", data=form).json()["access_token"]))
            settings = Settings(database_url=server.api.env["HALFSPLIT_DATABASE_URL"])
            yield Installation(http, settings, server.api)
