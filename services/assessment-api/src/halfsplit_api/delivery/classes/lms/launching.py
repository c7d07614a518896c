"""From a platform's login request to a launch that one browser may act on.

No cookie is used, since browsers withhold them in a frame. Our own page begins the login and keeps
its proof in the tab's storage. The launch is checked when it is posted, and does nothing until that
page sends the proof.
"""

from uuid import UUID

import httpx
from pydantic import Field

from halfsplit_api.base import handshakes, id_tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.handshakes import Departure, Handshake, new_secret
from halfsplit_api.base.outbound import origin_of
from halfsplit_api.base.problems import ApiError, NotSignedIn
from halfsplit_api.delivery.classes.lms.claims import Launch
from halfsplit_api.delivery.classes.lms.schemas import LaunchForm, LaunchTicket, Login, QuizTerms
from halfsplit_api.delivery.classes.lms.stored import StoredPlatform


class _LoggingIn(Handshake):
    platform_id: UUID
    nonce: str = Field(default_factory=new_secret)


class _Launched(Handshake):
    platform_id: UUID
    launch: Launch


async def begin(platform: StoredPlatform, login: Login, origin: str) -> Departure:
    registered = platform.registered
    if login.iss != registered.issuer or login.client_id not in (None, registered.client_id):
        detail = "This platform is registered with another issuer or client id."
        raise NotSignedIn("wrong_issuer", detail)
    begun = _LoggingIn(platform_id=platform.id)
    state = await handshakes.begin(platform.context, begun)
    asked = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": registered.client_id,
        "redirect_uri": platform.address(origin, "launch"),
        "state": state,
        "nonce": begun.nonce,
        **login.model_dump(include={"login_hint", "lti_message_hint"}, exclude_none=True),
    }
    url = httpx.URL(registered.authorization_url).copy_merge_params(asked)
    return Departure(url=str(url), state=state, proof=begun.proof)


def _check(platform: StoredPlatform, launch: Launch) -> None:
    registered = platform.registered
    if launch.deployment_id not in registered.deployment_ids:
        detail = f"An administrator must add the deployment {launch.deployment_id} in Halfsplit."
        raise ApiError(403, "unknown_deployment", detail)
    if launch.message_type == "LtiResourceLinkRequest":
        if not (launch.course and launch.link):
            raise ApiError(422, "no_course", "Open this from a link in a course.")
        if not (launch.by_teacher or launch.by_learner):
            raise ApiError(403, "no_role", "This is for a course's learners and teachers.")
    elif not (launch.by_teacher and launch.choosing):
        raise ApiError(403, "no_role", "Only a course's teacher may choose a quiz.")
    elif (site := origin_of(launch.choosing.deep_link_return_url)) not in registered.sites:
        detail = f"An administrator must add {site} to this platform's sites in Halfsplit."
        raise ApiError(403, "unknown_site", detail)


async def receive(platform: StoredPlatform, form: LaunchForm) -> None:
    context, registered = platform.context, platform.registered
    if form.error:
        raise NotSignedIn("login_refused", "The platform refused the login. Sign in there again.")
    begun = await handshakes.find(context, _LoggingIn, form.state)
    # Another platform's login has another nonce, as far as this one is concerned.
    nonce = begun.nonce if begun.platform_id == platform.id else new_secret()
    expected = id_tokens.Expected(
        registered.keys_url, registered.issuer, registered.client_id, nonce
    )
    launch = await id_tokens.verify(context, form.id_token, Launch, expected)
    _check(platform, launch)
    await handshakes.spend(context, _LoggingIn, form.state)
    # A platform can be set to put names among the custom values.
    launch.custom = {
        key: it for key, it in (launch.custom or {}).items() if key in QuizTerms.model_fields
    }
    launched = _Launched(proof=begun.proof, platform_id=platform.id, launch=launch)
    await handshakes.begin(context, launched, form.state)


async def find(context: Context, ticket: LaunchTicket) -> tuple[StoredPlatform, Launch]:
    launched = await handshakes.find(context, _Launched, ticket.state, ticket.proof)
    return await StoredPlatform.calling(context, launched.platform_id), launched.launch


async def spend(context: Context, ticket: LaunchTicket) -> None:
    await handshakes.spend(context, _Launched, ticket.state)
