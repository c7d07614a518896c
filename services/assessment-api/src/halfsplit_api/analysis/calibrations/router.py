from typing import Annotated
from uuid import UUID

from fastapi import Query, Request, Response

from halfsplit_api.access.auth.callers import Examiner
from halfsplit_api.analysis.calibrations import publishing, service, subjects
from halfsplit_api.analysis.calibrations.schemas import (
    Calibration,
    CalibrationPage,
    CalibrationQuery,
    CalibrationSubject,
    FitRequest,
    NewCalibration,
    Publication,
    Restoration,
    SubjectName,
)
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.files import TAKES_FILE
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.catalogue.instruments.schemas import InstrumentVersion
from halfsplit_engine.contract.jobs import CalibrationReview
from halfsplit_engine.kit.spreadsheets import MAX_UNPACKED_BYTES

router = make_router("calibrations")
upload_router = make_router("calibrations", max_body=MAX_UNPACKED_BYTES)


@router.get("/calibration-subjects")
async def list_calibration_subjects(
    context: AppContext, caller: Examiner
) -> list[CalibrationSubject]:
    return await subjects.list_all(context, caller)


@router.post("/calibrations", status_code=202)
async def calibrate_from_sessions(
    context: AppContext, caller: Examiner, new: NewCalibration
) -> Calibration:
    """Queues a fit. Refusals: `cannot_calibrate` (422), `too_many_calibrations` (409)."""
    return await service.start(context, caller, new, new.sessions)


@upload_router.post("/calibration-uploads", status_code=202, openapi_extra=TAKES_FILE)
async def calibrate_from_file(
    context: AppContext, caller: Examiner, new: Annotated[FitRequest, Query()], request: Request
) -> Calibration:
    """The body is a CSV or XLSX file of answers, wide or long. It is dropped when the fit ends.

    The job reads it, so a fault in the file is the calibration's `error`.
    """
    return await service.start(context, caller, new, await request.body())


@router.get("/calibrations")
async def list_calibrations(
    context: AppContext, caller: Examiner, query: Annotated[CalibrationQuery, Query()]
) -> CalibrationPage:
    """Newest first."""
    return await service.list_page(context, caller, query)


@router.get("/calibrations/{calibration_id}")
async def get_calibration(
    context: AppContext, caller: Examiner, calibration_id: UUID
) -> Calibration:
    return await service.get(context, caller, calibration_id)


@router.get("/calibrations/{calibration_id}/review", response_model=CalibrationReview)
async def get_calibration_review(
    context: AppContext, caller: Examiner, calibration_id: UUID
) -> Response:
    """Refusal: `calibration_not_done` (409)."""
    review = await service.review(context, caller, calibration_id)
    return Response(review, media_type="application/json")


@router.post("/calibrations/{calibration_id}/cancel")
async def cancel_calibration(
    context: AppContext, caller: Examiner, calibration_id: UUID
) -> Calibration:
    """One that has ended stays as it is."""
    return await service.cancel(context, caller, calibration_id)


@router.post("/calibrations/{calibration_id}/publish")
async def publish_calibration(
    context: AppContext, caller: Examiner, calibration_id: UUID, publication: Publication
) -> InstrumentVersion:
    """For a built-in instrument, administrators only. Safe to repeat.

    Refusals (409): `calibration_not_done`, `calibration_unusable`, `calibration_has_concerns`,
    and for a quiz `calibration_outdated` and `edit_conflict`.
    """
    return await publishing.publish(context, caller, calibration_id, publication)


@router.get("/instrument-versions")
async def list_instrument_versions(
    context: AppContext, caller: Examiner, name: Annotated[SubjectName, Query()]
) -> list[InstrumentVersion]:
    """Newest first. New sessions use the newest."""
    return await publishing.history(context, caller, await subjects.find(context, caller, name))


@router.post("/instrument-versions")
async def restore_parameters(
    context: AppContext, caller: Examiner, wanted: Restoration
) -> InstrumentVersion:
    """Adds a version with an earlier one's parameters. A quiz keeps its latest questions.

    For a built-in instrument, administrators only. Safe to repeat.
    """
    return await publishing.restore(context, caller, wanted)
