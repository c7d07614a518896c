from fastapi import Request

from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.addresses import Origin, network_of
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.delivery.studies import access, visiting, walking_in
from halfsplit_api.delivery.studies.access import VisitCaller
from halfsplit_api.delivery.studies.online_schemas import (
    Admission,
    ComingBack,
    LinkVisitor,
    StudyInvitation,
    WalkIn,
)
from halfsplit_api.delivery.studies.schemas import EntryCode, GivenConsent, VisitHome, VisitToken
from halfsplit_api.sessions.schemas import SessionTicket
from halfsplit_engine.contract.scores import Device

router = make_router("visits", prefix="/api/v1/visit")


@router.get("")
async def get_visit(context: AppContext, caller: VisitCaller) -> VisitHome:
    """The token is what follows the # of a visit's link.

    Refusals on all these routes (401): `token_expired`, `invalid_token`, `withdrawn`.
    """
    return await visiting.home(context, caller)


@router.post("/entry")
async def enter_visit_code(context: AppContext, body: EntryCode, request: Request) -> VisitToken:
    """Exchanges the code on a slip for its link's token. Refusal: `unknown_code` (404)."""
    return await access.token_for(context, body.code, network_of(request))


@router.post("/consent", status_code=204)
async def give_consent(context: AppContext, caller: VisitCaller, body: GivenConsent) -> None:
    """Once for the whole study. Refusal: `wrong_consent_version` (409)."""
    await visiting.consent(context, caller, body.version)


@router.post("/task")
async def open_visit_task(
    context: AppContext, caller: VisitCaller, origin: Origin, device: Device | None = None
) -> SessionTicket:
    """Resumes a task, or else begins the next. Refusals (409): its `obstacle`, `wrong_device`."""
    return await visiting.open_task(context, caller, origin, device)


@router.post("/withdrawal", status_code=204)
async def withdraw_from_study(context: AppContext, caller: VisitCaller) -> None:
    await access.withdraw(context, caller, caller.study_id, caller.id)


@router.post("/study-preview")
async def preview_open_study(context: AppContext, body: LinkVisitor) -> StudyInvitation:
    return await walking_in.invitation(context, body.key)


@router.post("/enrolment", status_code=201)
async def enrol_by_open_link(context: AppContext, body: WalkIn) -> Admission:
    """It records their consent too. Safe to repeat.

    Refusals: `already_enrolled`, `study_full`, `wrong_device`, `wrong_consent_version` (409);
    `not_eligible`, `panel_id_missing` (422).
    """
    return await walking_in.enrol(context, body)


@router.post("/return")
async def return_by_open_link(context: AppContext, body: ComingBack, request: Request) -> Admission:
    """Refusals: `unknown_code` (404); `withdrawn`, `token_expired` (401)."""
    return await walking_in.come_back(context, body, network_of(request))
