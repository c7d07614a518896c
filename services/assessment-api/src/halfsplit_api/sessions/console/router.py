from typing import Annotated
from uuid import UUID

from fastapi import Query

from halfsplit_api.access.auth.callers import Examiner, Participant
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.sessions.console import observations, watching
from halfsplit_api.sessions.console.schemas import (
    AddedObservation,
    Command,
    Console,
    ConsoleQuery,
    NewObservation,
    Observation,
    ObservationChange,
    Screen,
    ScreenReply,
)

router = make_router("console", prefix="/api/v1/sessions/{session_id}")


@router.put("/screen")
async def report_screen(
    context: AppContext, caller: Participant, session_id: UUID, body: Screen
) -> ScreenReply:
    """Optional, for a device beside an examiner. Call it every few seconds, and obey `command`."""
    return await watching.report_screen(context, caller, session_id, body)


@router.get("/console")
async def watch_session(
    context: AppContext, caller: Examiner, session_id: UUID, query: Annotated[ConsoleQuery, Query()]
) -> Console:
    """Call it about twice a second. While you do, the device reports its screen as often."""
    return await watching.watch(context, caller, session_id, query.known_seq)


@router.put("/console/command", status_code=204)
async def send_command(
    context: AppContext, caller: Examiner, session_id: UUID, body: Command
) -> None:
    """It replaces an earlier one, and lapses in seconds. The console shows whether it was taken.

    To stop a test, whatever its device does, use `POST /sessions/{id}/stop`.
    Refusals (409): `session_ended`, `cannot_skip`.
    """
    await watching.send(context, caller, session_id, body)


@router.post("/observations", status_code=201)
async def add_observation(
    context: AppContext, caller: Participant, session_id: UUID, body: NewObservation
) -> AddedObservation:
    """Also after the test. Refusals: `unknown_item` (422), `too_many_observations` (409)."""
    return AddedObservation(id=await observations.add(context, caller, session_id, body))


@router.get("/observations")
async def list_observations(
    context: AppContext, caller: Examiner, session_id: UUID
) -> list[Observation]:
    """Oldest first."""
    return await observations.list_all(context, caller, session_id)


@router.patch("/observations/{observation_id}", status_code=204)
async def change_observation(
    context: AppContext,
    caller: Examiner,
    session_id: UUID,
    observation_id: UUID,
    body: ObservationChange,
) -> None:
    await observations.change(context, caller, session_id, observation_id, body)


@router.delete("/observations/{observation_id}", status_code=204)
async def delete_observation(
    context: AppContext, caller: Examiner, session_id: UUID, observation_id: UUID
) -> None:
    await observations.delete(context, caller, session_id, observation_id)
