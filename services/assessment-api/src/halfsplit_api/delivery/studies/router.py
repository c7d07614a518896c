from typing import Annotated
from uuid import UUID

from fastapi import Path, Query, Request

from halfsplit_api.access.auth.callers import Examiner
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.fields import Paging
from halfsplit_api.base.web.addresses import Origin
from halfsplit_api.base.web.files import TAKES_FILE
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.delivery.studies import (
    access,
    enrolment,
    grid,
    open_link,
    pins,
    review,
    service,
    summary,
    windows,
)
from halfsplit_api.delivery.studies.online_schemas import (
    LinkSettings,
    OpenLink,
    ReviewPage,
    ReviewQuery,
)
from halfsplit_api.delivery.studies.protocol import MAX_VISITS
from halfsplit_api.delivery.studies.roster_file import MAX_FILE_BYTES, Roster
from halfsplit_api.delivery.studies.schemas import (
    Grid,
    GridQuery,
    GroupChange,
    NewParticipant,
    NewStudy,
    ParticipantRecord,
    RosterPreview,
    SlipPage,
    Study,
    StudyChange,
    StudyPage,
    StudyQuery,
    StudySummary,
    Window,
)
from halfsplit_api.sessions.batteries import BatteryTask
from halfsplit_engine.contract.instruments.tasks import TaskForecast
from halfsplit_engine.kit.encodings import Encoding

router = make_router("studies", prefix="/api/v1/studies", max_body=MAX_FILE_BYTES)

VisitNumber = Annotated[int, Path(ge=1, le=MAX_VISITS)]

_PARTICIPANT = "/{study_id}/participants/{participant_id}"


@router.get("")
async def list_studies(
    context: AppContext, caller: Examiner, query: Annotated[StudyQuery, Query()]
) -> StudyPage:
    return await service.list_page(context, caller, query)


@router.post("", status_code=201)
async def add_study(context: AppContext, caller: Examiner, body: NewStudy) -> Study:
    """The template has six tasks at each of two visits, in both forms, and no consent text."""
    return await service.add(context, caller, body)


@router.get("/{study_id}")
async def get_study(context: AppContext, caller: Examiner, study_id: UUID) -> Study:
    return await service.get(context, caller, study_id)


@router.patch("/{study_id}")
async def change_study(
    context: AppContext, caller: Examiner, study_id: UUID, body: StudyChange
) -> Study:
    """Refusal: `protocol_frozen` (409)."""
    return await service.change(context, caller, study_id, body)


@router.post("/{study_id}/roster-preview", openapi_extra=TAKES_FILE)
async def preview_roster(
    context: AppContext,
    caller: Examiner,
    study_id: UUID,
    request: Request,
    encoding: Encoding | None = None,
) -> RosterPreview:
    """The body is a CSV or XLSX file. Nothing is stored.

    Refusals: `consent_missing`, `study_archived`, `study_full` (409); `no_header`,
    `repeated_column`, `several_sheets`, `too_many_rows` and those of any file (422).
    """
    roster = await enrolment.read(await request.body(), encoding)
    return await enrolment.preview(context, caller, study_id, roster)


@router.post("/{study_id}/roster", openapi_extra=TAKES_FILE)
async def enrol_roster(
    context: AppContext,
    caller: Examiner,
    study_id: UUID,
    request: Request,
    encoding: Encoding | None = None,
) -> RosterPreview:
    """Enrols everyone or nobody, and freezes the protocol. Safe to repeat.

    Refusals: those of the preview, and the code of its first problem (422).
    """
    roster = await enrolment.read(await request.body(), encoding)
    return await enrolment.enrol(context, caller, study_id, roster)


@router.post("/{study_id}/participants")
async def enrol_participant(
    context: AppContext, caller: Examiner, study_id: UUID, body: NewParticipant
) -> RosterPreview:
    """As a roster of one."""
    return await enrolment.enrol(context, caller, study_id, Roster({0: body}))


@router.get("/{study_id}/participants")
async def list_participants(
    context: AppContext, caller: Examiner, study_id: UUID, query: Annotated[GridQuery, Query()]
) -> Grid:
    """In order of enrolment."""
    return await grid.page(context, caller, study_id, query)


@router.get(_PARTICIPANT)
async def get_participant(
    context: AppContext, caller: Examiner, study_id: UUID, participant_id: UUID, origin: Origin
) -> ParticipantRecord:
    return await grid.record_of(context, caller, study_id, participant_id, origin)


@router.patch(_PARTICIPANT, status_code=204)
async def change_group(
    context: AppContext, caller: Examiner, study_id: UUID, participant_id: UUID, body: GroupChange
) -> None:
    await enrolment.regroup(context, caller, study_id, participant_id, body.group)


@router.post(_PARTICIPANT + "/withdrawal", status_code=204)
async def withdraw_participant(
    context: AppContext, caller: Examiner, study_id: UUID, participant_id: UUID
) -> None:
    """Ends their access, and leaves them out of summaries and exports, for good."""
    await access.withdraw(context, caller, study_id, participant_id)


@router.post(_PARTICIPANT + "/visits/{visit}/link", status_code=204)
async def reissue_visit_link(
    context: AppContext, caller: Examiner, study_id: UUID, participant_id: UUID, visit: VisitNumber
) -> None:
    """Ends everyone's links to it, and their devices. The participant's record has a new one."""
    await access.reissue(context, caller, study_id, participant_id, visit)


@router.put(_PARTICIPANT + "/visits/{visit}/window", status_code=204)
async def move_visit_window(
    context: AppContext,
    caller: Examiner,
    study_id: UUID,
    participant_id: UUID,
    visit: VisitNumber,
    body: Window,
) -> None:
    """For this participant alone. The link stays the same.

    A task under way goes on unless the visit is now shut. Refusal: `closes_before_opening` (422).
    """
    await windows.move(context, caller, study_id, participant_id, visit, body)


@router.get("/{study_id}/links")
async def list_visit_links(
    context: AppContext,
    caller: Examiner,
    study_id: UUID,
    origin: Origin,
    paging: Annotated[Paging, Query()],
) -> SlipPage:
    return await grid.slips(context, caller, study_id, paging, origin)


@router.get("/{study_id}/summary")
async def summarise_study(context: AppContext, caller: Examiner, study_id: UUID) -> StudySummary:
    """Of the cognitive tasks, from each person's first complete and valid run in each form."""
    return await summary.summarise(context, caller, study_id)


@router.post("/task-preview")
async def preview_task(context: AppContext, caller: Examiner, body: BatteryTask) -> TaskForecast:
    """A cognitive task's length and precision under these options. Refusal: `bad_option` (422)."""
    return await pins.forecast(context, caller, body)


@router.get("/{study_id}/open-link")
async def get_open_link(
    context: AppContext, caller: Examiner, study_id: UUID, origin: Origin
) -> OpenLink:
    return await open_link.get(context, caller, study_id, origin)


@router.put("/{study_id}/open-link")
async def set_open_link(
    context: AppContext, caller: Examiner, study_id: UUID, body: LinkSettings, origin: Origin
) -> OpenLink:
    """It freezes the protocol. Refusals: `consent_missing` (409), `too_many_endings` (422)."""
    await open_link.put(context, caller, study_id, body)
    return await open_link.get(context, caller, study_id, origin)


@router.get("/{study_id}/review")
async def review_visit(
    context: AppContext, caller: Examiner, study_id: UUID, query: Annotated[ReviewQuery, Query()]
) -> ReviewPage:
    """In order of enrolment. `approve`: each task is complete, and none has an invalid flag."""
    return await review.page(context, caller, study_id, query)
