"""What a platform and its users' browsers call. The page `/lms` does the browser's part."""

from collections.abc import Awaitable
from typing import Annotated, Any
from urllib.parse import urlencode
from uuid import UUID

from fastapi import Form, Query, Request, Response
from fastapi.responses import RedirectResponse

from halfsplit_api.base.context import AppContext, Context
from halfsplit_api.base.handshakes import Departure
from halfsplit_api.base.problems import ApiError
from halfsplit_api.base.web.addresses import Origin
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.delivery.classes.lms import landing, launching, registering
from halfsplit_api.delivery.classes.lms.schemas import (
    ChosenLink,
    KeySet,
    Landing,
    LaunchForm,
    LaunchTicket,
    Login,
    QuizChoice,
    RegistrationQuery,
)
from halfsplit_api.delivery.classes.lms.stored import StoredPlatform

router = make_router("lti", prefix="/api/v1/lti", max_body=128 * 1024, creates=False)

_TO_PAGE: dict[str, Any] = {"status_code": 303, "response_class": Response}


def _page(**fragment: object) -> Response:
    return RedirectResponse(f"/lms#{urlencode(fragment)}", 303)


async def _then_page(request: Request, work: Awaitable[None], **fragment: object) -> Response:
    """A frame would show nothing of a problem document, so a browser gets a refusal as a page."""
    try:
        await work
    except ApiError as error:
        if "text/html" not in request.headers.get("accept", ""):
            raise
        return _page(refused=error.problem.code, detail=error.problem.detail)
    return _page(**fragment)


@router.get("/{platform_id}/login", **_TO_PAGE)
async def open_lti_login(platform_id: UUID, login: Annotated[Login, Query()]) -> Response:
    return _page(platform=platform_id, **login.model_dump(exclude_none=True))


@router.post("/{platform_id}/login", **_TO_PAGE)
async def post_lti_login(platform_id: UUID, login: Annotated[Login, Form()]) -> Response:
    return await open_lti_login(platform_id, login)


@router.post("/{platform_id}/departure")
async def begin_lti_login(
    context: AppContext, platform_id: UUID, body: Login, origin: Origin
) -> Departure:
    """Refusals: `wrong_issuer` (401), `not_registered` (409)."""
    return await launching.begin(await StoredPlatform.calling(context, platform_id), body, origin)


async def _receive(context: Context, platform_id: UUID, form: LaunchForm) -> None:
    await launching.receive(await StoredPlatform.calling(context, platform_id), form)


@router.post("/{platform_id}/launch", **_TO_PAGE)
async def receive_lti_launch(
    context: AppContext, platform_id: UUID, form: Annotated[LaunchForm, Form()], request: Request
) -> Response:
    """Refusals: `invalid_state`, `invalid_id_token`, `login_refused` (401); `unknown_deployment`,
    `unknown_site`, `no_role` (403); `no_course` (422).
    """
    return await _then_page(request, _receive(context, platform_id, form), state=form.state)


@router.post("/landing")
async def land_lti_launch(context: AppContext, body: LaunchTicket, origin: Origin) -> Landing:
    """Refusals: `invalid_state` (401), `pupil_removed` (403), `no_quiz_chosen` (422)."""
    return await landing.land(context, body, origin)


@router.post("/choice")
async def choose_lti_quiz(context: AppContext, body: QuizChoice, origin: Origin) -> ChosenLink:
    return await landing.choose(context, body, origin)


@router.get("/{platform_id}/keys")
async def get_lti_keys(context: AppContext, platform_id: UUID) -> KeySet:
    return (await StoredPlatform.calling(context, platform_id)).key_set()


@router.get("/{platform_id}/registration/{secret}", **_TO_PAGE)
async def register_lti_platform(
    context: AppContext,
    platform_id: UUID,
    secret: str,
    query: Annotated[RegistrationQuery, Query()],
    request: Request,
    origin: Origin,
) -> Response:
    """Refusals: `invalid_token` (401), `already_registered` (409), `call_failed` (422)."""
    work = registering.register(context, platform_id, secret, query, origin)
    return await _then_page(request, work, registered=1)
