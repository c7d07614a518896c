import asyncio
from collections.abc import Awaitable, Callable
from functools import lru_cache
from typing import Protocol, TypeVar
from weakref import WeakValueDictionary

import httpx
from cachetools import LRUCache
from pydantic import BaseModel, TypeAdapter

from halfsplit_api.base.clients.internal import InternalClient
from halfsplit_api.base.clients.remote_sessions import RemoteSessions
from halfsplit_api.base.problems import Unavailable
from halfsplit_engine.contract import large_json
from halfsplit_engine.contract.change import ChangeReply, ChangeRequest, Comparison
from halfsplit_engine.contract.definitions import Definition, InstrumentInfo
from halfsplit_engine.contract.errors import NotCached, Refused
from halfsplit_engine.contract.export_columns import Layout
from halfsplit_engine.contract.instruments.opinions import SummaryReply, SummaryRequest
from halfsplit_engine.contract.instruments.quiz.design import (
    BlueprintReport,
    BlueprintRequest,
    Paper,
    PaperRequest,
)
from halfsplit_engine.contract.instruments.quiz.knowledge import StructureReport, StructureRequest
from halfsplit_engine.contract.instruments.tasks import TaskForecast
from halfsplit_engine.contract.jobs import Calibratable
from halfsplit_engine.contract.norms import FittedSample, LocalSample, NormOutcome, StandingRequest
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.contract.service import (
    DefinitionRequest,
    LoggedStep,
    Progress,
    Renewal,
    RenewalRequest,
    Replay,
    ReplayRequest,
    SessionEngine,
    SessionRequest,
    StepReply,
    StepRequest,
)
from halfsplit_engine.contract.studies import ForecastRequest, StudyRuns, StudyStatistics

Request = TypeVar("Request", bound=SessionRequest)
Reply = TypeVar("Reply")

_instruments = lru_cache(2)(TypeAdapter(list[InstrumentInfo]).validate_json)
_LAYOUTS = TypeAdapter(list[Layout])
_CALIBRATABLE = TypeAdapter(list[Calibratable])


@lru_cache(32)
def _hashed(reply: bytes) -> tuple[Definition, str]:
    definition = Definition.model_validate_json(reply)
    return definition, definition.content_hash()


class Source(Protocol):
    """Where to get what the engine has not cached."""

    async def definition(self) -> Definition: ...

    async def history(self) -> list[LoggedStep]: ...


class EngineClient(InternalClient):
    service = "engine"

    def __init__(self, http: httpx.AsyncClient, in_process: SessionEngine | None = None) -> None:
        """Steps are most of the traffic, so an engine in this process gets them without HTTP."""
        super().__init__(http)
        self.sessions = in_process or RemoteSessions(http)
        # A separate engine may be upgraded at any moment, so nothing of its is kept.
        self._kept = LRUCache[tuple[str, BaseModel | None], bytes](1000) if in_process else None
        self._definition_turns = WeakValueDictionary[str, asyncio.Lock]()

    async def instruments(self) -> list[InstrumentInfo]:
        return [*_instruments(await self._built_in("/instruments"))]

    async def layouts(self) -> list[Layout]:
        return _LAYOUTS.validate_json((await self._call("/layouts")).content)

    async def calibratable(self) -> dict[str, bool]:
        """The instruments that can be calibrated, and whether each takes a file of answers."""
        listed = _CALIBRATABLE.validate_json((await self._call("/calibratable")).content)
        return {each.instrument: each.takes_files for each in listed}

    async def definition(self, request: DefinitionRequest) -> Definition:
        return Definition.model_validate_json(await self._built_in("/definitions", request))

    async def hashed_definition(self, request: DefinitionRequest) -> tuple[Definition, str]:
        """Shared between callers, so not to be changed."""
        return _hashed(await self._built_in("/definitions", request))

    async def compare(self, request: ChangeRequest) -> list[Comparison]:
        reply = await self._call("/change", request)
        return ChangeReply.model_validate_json(reply.content).comparisons

    async def fit_norms(self, sample: LocalSample) -> FittedSample:
        return FittedSample.model_validate_json((await self._call("/norms/fit", sample)).content)

    async def standing(self, request: StandingRequest) -> NormOutcome:
        reply = await self._call("/norms/standing", request)
        return NormOutcome.model_validate_json(reply.content)

    async def next_item(self, request: SessionRequest, source: Source) -> Progress:
        return await self._ask(self.sessions.next_item, request, source)

    async def submit_step(self, request: StepRequest, source: Source) -> StepReply:
        return await self._ask(self.sessions.submit_step, request, source)

    async def result(self, request: SessionRequest, source: Source) -> SessionResult:
        return await self._ask(self.sessions.result, request, source)

    async def rescore(self, request: SessionRequest, source: Source) -> SessionResult:
        return await self._ask(self.sessions.rescore, request, source)

    async def replay(self, request: ReplayRequest, source: Source) -> Replay:
        return await self._ask(self.sessions.replay, request, source)

    async def renewal(self, definition: Definition) -> Renewal:
        reply = await self._call("/renewal", RenewalRequest(definition=definition))
        return Renewal.model_validate(await asyncio.to_thread(large_json.parse, reply.content))

    async def summarise_questionnaires(self, request: SummaryRequest) -> SummaryReply:
        reply = await self._call("/questionnaires/summarise", request)
        return SummaryReply.model_validate_json(reply.content)

    async def summarise_study(self, request: StudyRuns) -> StudyStatistics:
        reply = await self._call("/studies/summarise", request)
        return StudyStatistics.model_validate_json(reply.content)

    async def forecast(self, request: ForecastRequest) -> TaskForecast:
        reply = await self._call("/studies/forecast", request)
        return TaskForecast.model_validate_json(reply.content)

    async def check_structure(self, request: StructureRequest) -> StructureReport:
        reply = await self._call("/quiz/check-structure", request)
        return StructureReport.model_validate_json(reply.content)

    async def check_blueprint(self, request: BlueprintRequest) -> BlueprintReport:
        reply = await self._call("/quiz/check-blueprint", request)
        return BlueprintReport.model_validate_json(reply.content)

    async def draw_paper(self, request: PaperRequest) -> Paper:
        return Paper.model_validate_json((await self._call("/quiz/draw-paper", request)).content)

    async def _built_in(self, path: str, request: BaseModel | None = None) -> bytes:
        kept = {} if self._kept is None else self._kept
        if (reply := kept.get((path, request))) is None:
            reply = kept[path, request] = (await self._call(path, request)).content
        return reply

    async def _ask(
        self, call: Callable[[Request], Awaitable[Reply]], request: Request, source: Source
    ) -> Reply:
        """Each try may reach another replica, which lacks the other part."""
        while True:
            try:
                return await call(request)
            except NotCached as error:
                missing = error.missing
            except Refused as error:
                raise self._problem(error.code, str(error)) from error
            if any(getattr(request, part) is not None for part in missing):
                raise Unavailable(self.service)
            if "history" in missing:  # Ask again after it: another may bring the definition.
                request = request.model_copy(update={"history": await source.history()})
            elif "definition" in missing:
                turn = self._definition_turns.setdefault(request.definition_hash, asyncio.Lock())
                is_first = not turn.locked()
                async with turn:  # A large bank is loaded once, not for each pupil of a class.
                    if is_first:
                        whole = request.model_copy(update={"definition": await source.definition()})
                        return await self._ask(call, whole, source)
