from typing import Annotated
from uuid import UUID

from fastapi import Path, Query, Response

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Examiner, Participant
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.addresses import Origin
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.sessions import alerts, creation, late, links, listing, renewal, revisions, steps
from halfsplit_api.sessions.schemas import (
    Acknowledgement,
    CreatedSession,
    LateReceipt,
    LateSteps,
    NewRevision,
    NewSession,
    NextItem,
    Revision,
    Session,
    SessionPage,
    SessionQuery,
    SessionToken,
    StepReceipt,
    StopRequest,
    TokenRequest,
)
from halfsplit_engine.contract.scores import Device
from halfsplit_engine.contract.steps import Step

router, list_router = make_router("sessions"), make_router("sessions")


@router.put("/sessions/{session_id}/steps/{seq}", response_model=StepReceipt)
async def submit_step(
    context: AppContext,
    caller: Participant,
    session_id: UUID,
    seq: Annotated[int, Path(ge=1, le=2**31 - 1)],
    step: Step,
    device: Annotated[Device | None, Query(description="Kept with the session.")] = None,
) -> Response:
    """The step is durable before the reply, and the same body again gets the same reply.

    Refusals that carry the session's current `seq` (409): `step_conflict` for another body under
    a used `seq`, `step_gap` for one too far ahead, and `session_ended`.

    Refusals that leave the `seq` free (422): `wrong_answer_kind`; `no_move`; `no_such_option`,
    `no_such_choice` or `bad_choice`; `empty_answer`, `not_a_number` and `ambiguous_number` for a
    typed answer; `bad_trial`, `too_many_trials`, `device_not_asked`; `cannot_skip`;
    `too_many_steps`.
    """
    receipt = await steps.submit(context, caller, session_id, seq, step, device)
    return Response(receipt.model_dump_json(), media_type="application/json")


@router.get("/sessions/{session_id}/next-item")
async def get_next_item(context: AppContext, caller: Participant, session_id: UUID) -> NextItem:
    """Changes nothing, so a reloaded device finds the same item."""
    return await steps.next_item(context, caller, session_id)


@router.post("/sessions/{session_id}/late-steps")
async def hand_over_late_steps(
    context: AppContext, caller: Participant, session_id: UUID, body: LateSteps
) -> LateReceipt:
    """For steps that a device still holds when the session has ended. All are kept, once.

    Those made before a stop, on the item that was open, count in a revision. Under a time limit
    they must also arrive within it. Refusals (409): `session_running`, `too_many_batches`.
    """
    return await late.receive(context, caller, session_id, body)


@router.post("/sessions", status_code=201)
async def create_session(
    context: AppContext, caller: Examiner, body: NewSession, origin: Origin
) -> CreatedSession:
    """Each call makes a new session. Give its `token` to the device, or open its `link` there.

    Refusals (422): `unknown_instrument`, `unknown_form`, `unknown_policy`, `no_form_for_age`,
    `bad_option`.
    """
    return await creation.create(context, caller, body, origin)


@list_router.get("/sessions")
async def list_sessions(
    context: AppContext, caller: Examiner, query: Annotated[SessionQuery, Query()]
) -> SessionPage:
    """Newest first."""
    return await listing.list_page(context, caller, query)


@router.get("/sessions/{session_id}")
async def get_session(context: AppContext, caller: Examiner, session_id: UUID) -> Session:
    return await listing.get(context, caller, session_id)


@router.post("/sessions/{session_id}/token")
async def issue_session_token(
    context: AppContext,
    caller: Examiner,
    session_id: UUID,
    origin: Origin,
    body: TokenRequest | None = None,
) -> SessionToken:
    """A fresh token, to resume or to move to another device. Earlier ones go on working."""
    return await links.issue(context, caller, session_id, origin, body or TokenRequest())


@router.post("/sessions/{session_id}/stop")
async def stop_session(
    context: AppContext, caller: Examiner, session_id: UUID, body: StopRequest
) -> Session:
    """Appends a stop step. Safe to repeat. Refusal, if completed: `session_ended` (409)."""
    await steps.stop(context, caller, session_id, body.reason)
    return await listing.get(context, caller, session_id)


@router.put("/sessions/{session_id}/acknowledgement", status_code=204)
async def acknowledge_alert(
    context: AppContext, caller: Examiner, session_id: UUID, body: Acknowledgement
) -> None:
    """Takes its flagged answers off Today. The report keeps them. Refusal: `newer_alert` (409)."""
    await alerts.acknowledge(context, caller, session_id, body.alerted_at)


@router.get("/sessions/{session_id}/revisions")
async def list_revisions(context: AppContext, caller: Examiner, session_id: UUID) -> list[Revision]:
    """Oldest first. A running session has none."""
    session = await renewal.renewed(await steps.read(context, caller, session_id))
    await record_alone(context, caller, "session.read", session_id)
    return await revisions.list_all(session)


@router.post("/sessions/{session_id}/revisions", status_code=201)
async def rescore_session(
    context: AppContext, caller: Examiner, session_id: UUID, body: NewRevision
) -> Revision:
    """Scores the same log under another version. Gives the latest revision if that has it already.

    Refusals: `session_running` (409); `unknown_version`, `unknown_form`, `cannot_rescore` (422).
    """
    return await revisions.add(caller, await steps.read(context, caller, session_id), body)
