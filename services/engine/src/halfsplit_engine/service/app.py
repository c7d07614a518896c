"""The engine's routes. `halfsplit_engine.contract.service` describes the protocol."""

from fastapi import APIRouter, FastAPI
from fastapi.requests import Request
from fastapi.responses import JSONResponse

from halfsplit_engine.contract.definitions import Definition, InstrumentInfo
from halfsplit_engine.contract.errors import NotCached
from halfsplit_engine.contract.export_columns import Layout
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.contract.service import (
    DefinitionRequest,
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
from halfsplit_engine.instruments import registry
from halfsplit_engine.instruments.shared.export_columns import layout
from halfsplit_engine.jobs import routes as jobs
from halfsplit_engine.kit.internal_service import internal_app
from halfsplit_engine.service import comparison, studies
from halfsplit_engine.service.bodies import LargeBodyRoute
from halfsplit_engine.sessions.engine import Engine


def create_app(service_token: str) -> FastAPI:
    routers = [
        _session_router(Engine()),  # Routes are tried in order, and steps are most of the traffic.
        _catalogue_router(),
        jobs.ROUTER,
        studies.ROUTER,
        comparison.ROUTER,
        *registry.plug_ins("routes", "ROUTER"),
    ]
    app = internal_app("Halfsplit engine", service_token, routers)

    @app.exception_handler(NotCached)
    async def ask_for_more(request: Request, error: NotCached) -> JSONResponse:
        return JSONResponse(Missing(missing=error.missing).model_dump(), status_code=409)

    return app


def _catalogue_router() -> APIRouter:
    router = APIRouter()

    @router.get("/instruments")
    async def list_instruments() -> list[InstrumentInfo]:
        instruments = registry.INSTRUMENTS.values()
        return [registry.describe(instrument) for instrument in instruments if instrument.forms]

    @router.get("/layouts")
    def list_layouts() -> list[Layout]:
        return [layout(instrument) for instrument in registry.INSTRUMENTS.values()]

    @router.post("/definitions")
    def define(request: DefinitionRequest) -> Definition:
        return registry.define(request)

    return router


def _session_router(engine: Engine) -> APIRouter:
    router = APIRouter(
        route_class=LargeBodyRoute,
        responses={409: {"model": Missing, "description": "Send what is missing."}},
    )

    @router.post("/submit-step")
    async def submit_step(request: StepRequest) -> StepReply:
        return await engine.submit_step(request)

    @router.post("/next-item")
    async def next_item(request: SessionRequest) -> Progress:
        return await engine.next_item(request)

    @router.post("/result")
    async def result(request: SessionRequest) -> SessionResult:
        return await engine.result(request)

    @router.post("/rescore")
    async def rescore(request: SessionRequest) -> SessionResult:
        return await engine.rescore(request)

    @router.post("/replay")
    async def replay(request: ReplayRequest) -> Replay:
        return await engine.replay(request)

    @router.post("/renewal")
    def renew(request: RenewalRequest) -> Renewal:
        return registry.renewal(request.definition)

    return router
