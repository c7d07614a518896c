"""Simulated people at a release's sessions."""

from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import select

from halfsplit_api import wiring
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_api.sessions.tables import sessions


@dataclass
class Sitting:
    about: str
    id: str
    token: str
    steps: list
    seq: int = 1
    clock_ms: float = 0  # of the last step on the open item

    @classmethod
    async def of(cls, client, about, ticket, population=None, person=1):
        """The one look behind the API: a simulated person needs the session's secret seed."""
        session_id = ticket.get("session_id") or ticket["id"]
        query = select(sessions).where(sessions.c.id == UUID(session_id))
        stored = StoredSession.open(client.context, await client.context.database.first(query))
        definition = await stored.definition()
        population = population or wiring.populations(definition.instrument)[0]
        steps = wiring.simulated_steps(definition, stored.pinned.setup, population, person)
        bodies = [step.model_dump(mode="json", exclude_defaults=True) for step in steps]
        await client.get(f"/sessions/{session_id}/next-item", ticket["token"])
        return cls(about, session_id, ticket["token"], bodies)

    @property
    def path(self):
        return f"/sessions/{self.id}"

    async def send(self, client, step, call=None):
        client.wait(milliseconds=step["elapsed_ms"] - self.clock_ms)
        put = call or client.call
        receipt = await put("PUT", f"{self.path}/steps/{self.seq}", self.token, json=step)
        is_open = receipt["outcome"]["verdict"] == "in_progress" or "event" in step
        self.seq, self.clock_ms = self.seq + 1, step["elapsed_ms"] if is_open else 0

    async def take(self, client, share=1.0, call=None):
        """That share of the steps that are left."""
        for _ in range(round(len(self.steps) * share)):
            await self.send(client, self.steps.pop(0), call)
        return self

    async def interrupt(self, client, **step):
        await self.send(client, {"elapsed_ms": self.clock_ms, **step})
