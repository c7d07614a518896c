"""The Assessment API as an ASGI application."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from halfsplit_api.access.audit.router import router as audit
from halfsplit_api.access.auth.router import router as auth
from halfsplit_api.access.first_run.router import router as first_run
from halfsplit_api.access.sharing.ownership import ON_ACCESS_LOST
from halfsplit_api.access.sharing.router import router as sharing
from halfsplit_api.access.sign_on.router import public_router as signing_on
from halfsplit_api.access.sign_on.router import router as sign_on
from halfsplit_api.access.test_takers.router import router as test_takers
from halfsplit_api.access.users.link_router import router as account_links
from halfsplit_api.access.users.router import router as users
from halfsplit_api.analysis.bank_checks import monitoring, simulation
from halfsplit_api.analysis.bank_checks.router import router as bank_checks
from halfsplit_api.analysis.calibrations import jobs as fits
from halfsplit_api.analysis.calibrations.router import router as calibrations
from halfsplit_api.analysis.calibrations.router import upload_router as calibration_uploads
from halfsplit_api.analysis.calibrations.service import JOB as CALIBRATE
from halfsplit_api.analysis.documents.router import router as documents
from halfsplit_api.analysis.exports.router import router as exports
from halfsplit_api.analysis.fhir.router import router as fhir
from halfsplit_api.analysis.history.router import router as history
from halfsplit_api.analysis.hybrid import service as hybrid_training
from halfsplit_api.analysis.hybrid.router import router as hybrid
from halfsplit_api.analysis.letterheads.router import router as letterheads
from halfsplit_api.analysis.norms.router import router as norms
from halfsplit_api.analysis.opinions.router import router as opinions
from halfsplit_api.analysis.reports.router import router as reports
from halfsplit_api.analysis.rescoring import service as rescoring
from halfsplit_api.analysis.rescoring.router import router as rescorings
from halfsplit_api.base import events
from halfsplit_api.base.jobs.queue import CLEAN_UPS
from halfsplit_api.base.jobs.running import HELD, WAITING, WORK
from halfsplit_api.base.web import idempotency
from halfsplit_api.base.web.errors import handle_errors
from halfsplit_api.base.web.headers import SecurityHeaders
from halfsplit_api.base.web.health import router as health
from halfsplit_api.base.web.pages import FRAMERS, SPA_FOLDER, serve_pages
from halfsplit_api.base.web.routing import GATES
from halfsplit_api.catalogue.banks.file_router import router as bank_files
from halfsplit_api.catalogue.banks.router import router as banks
from halfsplit_api.catalogue.instruments.router import router as instruments
from halfsplit_api.catalogue.wordings.router import router as wordings
from halfsplit_api.delivery.apps import changes as app_changes
from halfsplit_api.delivery.apps.router import router as apps
from halfsplit_api.delivery.batteries.offline import router as tablets
from halfsplit_api.delivery.batteries.router import router as sittings
from halfsplit_api.delivery.classes import release, under_way
from halfsplit_api.delivery.classes.assignment_router import router as assignments
from halfsplit_api.delivery.classes.lms import scores
from halfsplit_api.delivery.classes.lms.lti_router import router as lti
from halfsplit_api.delivery.classes.lms.platforms import framing_sites
from halfsplit_api.delivery.classes.lms.router import router as platforms
from halfsplit_api.delivery.classes.pupil_router import router as pupils
from halfsplit_api.delivery.classes.router import router as classes
from halfsplit_api.delivery.questionnaires import starting
from halfsplit_api.delivery.questionnaires.router import router as questionnaires
from halfsplit_api.delivery.studies.router import router as studies
from halfsplit_api.delivery.studies.task_briefs import task_brief_of
from halfsplit_api.delivery.studies.visit_router import router as visits
from halfsplit_api.delivery.training.router import router as training
from halfsplit_api.operations import renewal
from halfsplit_api.operations.privacy.router import router as privacy
from halfsplit_api.operations.restores.gate import HELD_JOBS, hold_back
from halfsplit_api.operations.restores.router import router as restores
from halfsplit_api.operations.webhooks import sending
from halfsplit_api.operations.webhooks.router import router as webhooks
from halfsplit_api.sessions import creation, passes, quizzes
from halfsplit_api.sessions.briefs import BRIEFS
from halfsplit_api.sessions.console.router import router as console
from halfsplit_api.sessions.quiz_briefs import brief_of
from halfsplit_api.sessions.quiz_router import router as quiz_sessions
from halfsplit_api.sessions.router import list_router as session_lists
from halfsplit_api.sessions.router import router as sessions
from halfsplit_api.sessions.step_rules import STEP_RULES, StepRules
from halfsplit_api.spec import document
from halfsplit_engine.contract.instruments.tasks import TASKS

# Routes are tried in order, and steps are most of the traffic.
_LIGHT_ROUTERS = (
    sessions,
    console,
    sittings,
    tablets.router,
    instruments,
    questionnaires,
    training,
    auth,
    signing_on,
    sign_on,
    first_run,
    users,
    account_links,
    health,
    pupils,
    apps,
    quiz_sessions,
    visits,
    sharing,
    restores,
    webhooks,
    platforms,
    lti,
)
# No test-taker waits for these, and some take seconds. A server answers them in its back office.
HEAVY_ROUTERS = (
    session_lists,
    tablets.kit_router,
    tablets.log_router,
    reports,
    documents,
    fhir,
    letterheads,
    test_takers,
    history,
    norms,
    opinions,
    wordings,
    rescorings,
    calibrations,
    calibration_uploads,
    exports,
    audit,
    banks,
    bank_files,
    bank_checks,
    hybrid,
    classes,
    assignments,
    studies,
    privacy,
)
ROUTERS = _LIGHT_ROUTERS + HEAVY_ROUTERS

# What the lower layers learn of the higher ones.
WORK[CALIBRATE], CLEAN_UPS[CALIBRATE] = fits.fit, fits.drop_upload
WORK[hybrid_training.JOB] = hybrid_training.fit
WORK[simulation.RUNS.kind], WORK[monitoring.RUNS.kind] = simulation.work, monitoring.work
WORK[rescoring.JOB] = rescoring.work
WORK[renewal.JOB] = renewal.work
WORK[sending.JOB], WAITING[sending.JOB] = sending.work, sending.waiting
WORK[scores.JOB], WAITING[scores.JOB] = scores.work, scores.waiting
events.LISTENERS += [app_changes.note, sending.note, scores.note]
FRAMERS.update(dict.fromkeys(("/lms", "/join", "/run"), framing_sites))
GATES.append(hold_back)
HELD.extend(HELD_JOBS)
ON_ACCESS_LOST.append(passes.revoke_unseen)
STEP_RULES["quiz"] = StepRules(release.of_step, under_way.note_heard)
BRIEFS.update(dict.fromkeys(TASKS, task_brief_of), quiz=brief_of)
quizzes.RELEASES.append(release.of_result)
creation.START_RULES.update(starting.START_RULES, quiz=quizzes.START_RULES)
creation.START_RULES["questionnaire"] = creation.StartRules(may_be_rated=False)


class AssessmentApi(FastAPI):
    def openapi(self) -> dict[str, Any]:
        return document.complete(super().openapi(), ROUTERS)


def create_app(spa_folder: Path = SPA_FOLDER, cors_origins: Sequence[str] = ()) -> FastAPI:
    """Set `state.context` before the first request."""
    app = AssessmentApi(
        title="Halfsplit Assessment API",
        version="1",
        description=document.INTRODUCTION,
        openapi_tags=document.TAGS,
        openapi_url="/openapi.json",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        # Its records of failed requests would hold personal fields.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    for router in ROUTERS:
        app.include_router(router)
    serve_pages(app, spa_folder)
    handle_errors(app)
    if cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=cors_origins,
            allow_methods=["*"],
            allow_headers=["Authorization", idempotency.HEADER],
            expose_headers=[
                "Retry-After",
                "Content-Disposition",
                "X-Request-ID",
                idempotency.REPLAYED,
            ],
        )
    app.add_middleware(SecurityHeaders)
    return app
