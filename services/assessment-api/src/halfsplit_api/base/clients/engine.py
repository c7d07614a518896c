import asyncio
from contextlib import AsyncExitStack
from typing import Protocol, TypeVar
from weakref import WeakValueDictionary

import httpx
from pydantic import BaseModel, TypeAdapter

from halfsplit_api.base.clients.internal import InternalClient
from halfsplit_api.base.problems import Unavailable
from halfsplit_engine.contract import large_json
from halfsplit_engine.contract.change import ChangeReply, ChangeRequest, Comparison
from halfsplit_engine.contract.definitions import Definition, InstrumentInfo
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
    Missing,
    Progress,
    Renewal,
    RenewalRequest,
    Replay,
    ReplayRequest,
    SessionRequest,
    StepReply,
    StepRequest,
)
from halfsplit_engine.contract.studies import ForecastRequest, StudyRuns, StudyStatistics

Reply = TypeVar("Reply", bound=BaseModel)

_INSTRUMENTS = TypeAdapter(list[InstrumentInfo])
_LAYOUTS = TypeAdapter(list[Layout])
_CALIBRATABLE = TypeAdapter(list[Calibratable])


class Source(Protocol):
    """Where to get what the engine has not cached."""

    async def definition(self) -> Definition: ...

    async def history(self) -> list[LoggedStep]: ...


class EngineClient(InternalClient):
    service = "engine"

    def __init__(self, http: httpx.AsyncClient) -> None:
        super().__init__(http)
        self._definition_turns = WeakValueDictionary[str, asyncio.Lock]()

    async def instruments(self) -> list[InstrumentInfo]:
        return _INSTRUMENTS.validate_json((await self._call("/instruments")).content)

    async def layouts(self) -> list[Layout]:
        return _LAYOUTS.validate_json((await self._call("/layouts")).content)

    async def calibratable(self) -> dict[str, bool]:
        """The instruments that can be calibrated, and whether each takes a file of answers."""
        listed = _CALIBRATABLE.validate_json((await self._call("/calibratable")).content)
        return {each.instrument: each.takes_files for each in listed}

    async def definition(self, request: DefinitionRequest) -> Definition:
        return Definition.model_validate_json((await self._call("/definitions", request)).content)

    async def compare(self, request: ChangeRequest) -> list[Comparison]:
        reply = await self._call("/change", request)
        return ChangeReply.model_validate_json(reply.content).comparisons

    async def fit_norms(self, sample: LocalSample) -> FittedSample:
        return FittedSample.model_validate_json((await self._call("/norms/fit", sample)).content)

    async def standing(self, request: StandingRequest) -> NormOutcome:
        reply = await self._call("/norms/standing", request)
        return NormOutcome.model_validate_json(reply.content)

    async def next_item(self, request: SessionRequest, source: Source) -> Progress:
        return await self._ask("/next-item", request, source, Progress)

    async def submit_step(self, request: StepRequest, source: Source) -> StepReply:
        return await self._ask("/submit-step", request, source, StepReply)

    async def result(self, request: SessionRequest, source: Source) -> SessionResult:
        return await self._ask("/result", request, source, SessionResult)

    async def rescore(self, request: SessionRequest, source: Source) -> SessionResult:
        return await self._ask("/rescore", request, source, SessionResult)

    async def replay(self, request: ReplayRequest, source: Source) -> Replay:
        return await self._ask("/replay", request, source, Replay)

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

    async def _ask(
        self, path: str, request: SessionRequest, source: Source, model: type[Reply]
    ) -> Reply:
        reply = await self._call(path, request)
        if not reply.is_success:
            reply = await self._supply(path, request, source, reply)
        return model.model_validate_json(reply.content)

    async def _supply(
        self, path: str, request: SessionRequest, source: Source, reply: httpx.Response
    ) -> httpx.Response:
        """Each try may reach another replica, which lacks the other part."""
        turn = self._definition_turns.setdefault(request.definition_hash, asyncio.Lock())
        async with AsyncExitStack() as held:
            while not reply.is_success:
                missing = Missing.model_validate_json(reply.content, extra="ignore").missing
                if any(getattr(request, part) is not None for part in missing):
                    raise Unavailable(self.service)
                if "definition" in missing and turn.locked():
                    async with turn:  # A large bank is loaded once, not for each pupil of a class.
                        pass
                elif "definition" in missing:
                    await held.enter_async_context(turn)
                    request = request.model_copy(update={"definition": await source.definition()})
                if "history" in missing:
                    request = request.model_copy(update={"history": await source.history()})
                reply = await self._call(path, request)
        return reply
