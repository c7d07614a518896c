"""The sessions of an engine that runs as a service of its own."""

from typing import TypeVar

from pydantic import BaseModel

from halfsplit_api.base.clients.internal import InternalClient
from halfsplit_engine.contract.errors import NotCached
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.contract.service import (
    Missing,
    Progress,
    Replay,
    ReplayRequest,
    SessionRequest,
    StepReply,
    StepRequest,
)

Reply = TypeVar("Reply", bound=BaseModel)


class RemoteSessions(InternalClient):
    service = "engine"

    async def next_item(self, request: SessionRequest) -> Progress:
        return await self._ask("/next-item", request, Progress)

    async def submit_step(self, request: StepRequest) -> StepReply:
        return await self._ask("/submit-step", request, StepReply)

    async def result(self, request: SessionRequest) -> SessionResult:
        return await self._ask("/result", request, SessionResult)

    async def rescore(self, request: SessionRequest) -> SessionResult:
        return await self._ask("/rescore", request, SessionResult)

    async def replay(self, request: ReplayRequest) -> Replay:
        return await self._ask("/replay", request, Replay)

    async def _ask(self, path: str, request: SessionRequest, model: type[Reply]) -> Reply:
        reply = await self._call(path, request, affinity=request.setup.seed)
        if not reply.is_success:
            raise NotCached(Missing.model_validate_json(reply.content, extra="ignore").missing)
        return model.model_validate_json(reply.content)
