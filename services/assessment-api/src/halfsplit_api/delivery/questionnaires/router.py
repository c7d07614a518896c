from uuid import UUID

from halfsplit_api.access.auth.callers import Examiner, Participant
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.addresses import Origin
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.delivery.questionnaires import follow_up
from halfsplit_api.delivery.questionnaires.schemas import FollowUp
from halfsplit_api.sessions.schemas import SessionTicket

router = make_router("questionnaires")


@router.post("/sessions/{session_id}/questionnaire")
async def begin_questionnaire(
    context: AppContext, caller: Participant, session_id: UUID, origin: Origin
) -> SessionTicket:
    """A token for the one UAS about this session, which is made at the first call.

    The session's own token may call this while `next-item` says `offer_questionnaire`. An examiner
    may at any time after the session. Refusals (409): `test_running`, `not_a_test`.
    """
    return await follow_up.begin(context, caller, session_id, origin)


@router.get("/sessions/{session_id}/questionnaire")
async def get_questionnaire(context: AppContext, caller: Examiner, session_id: UUID) -> FollowUp:
    return await follow_up.find(context, caller, session_id)
