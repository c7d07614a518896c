"""Every route and job passes here. A new route is on hold too unless it is listed."""

from typing import Any

from fastapi import Request
from fastapi.routing import APIRoute
from fastapi.security.utils import get_authorization_scheme_param
from sqlalchemy import Select, exists, select

from halfsplit_api.access.api_keys import service as keys
from halfsplit_api.access.api_keys.tables import api_keys
from halfsplit_api.access.auth.tables import sign_ins
from halfsplit_api.access.restores import holds
from halfsplit_api.access.users.tables import users
from halfsplit_api.base import tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.jobs.tables import jobs
from halfsplit_api.base.problems import ApiError
from halfsplit_api.delivery.batteries.offline.tables import tablets
from halfsplit_api.delivery.classes.lms.tables import platforms
from halfsplit_api.operations.webhooks.tables import webhooks
from halfsplit_api.sessions.passes import Subject
from halfsplit_api.sessions.tables import passes, sessions

_OPEN_SUBJECTS = {"health", "setup", "auth", "lti"}  # Signing in and a launch check for themselves.
_OPEN_ROUTES = {
    # These check for themselves, once the code has told them the organisation.
    *("preview_class", "join_class", "return_to_class", "enter_visit_code"),
    *("preview_open_study", "enrol_by_open_link", "return_by_open_link"),
    # These need a link or a sign-in, and a restore ends both.
    *("preview_account_link", "accept_invitation", "reset_password", "download_export"),
}
# A reviewer may read, correct and revoke, and may not test anyone or make a research export.
_REVIEWED_SUBJECTS = {"restores", "users", "apps", "sharing", "privacy", "classes", "studies"}
_REVOKING_ROUTES = {"issue_session_token", "stop_session", "get_training_link", "get_sitting_link"}

# A job belongs to the user who asked for it, or has the id of the system that it sends to.
_JOB_OWNERS = {users: jobs.c.created_by, webhooks: jobs.c.id, platforms: jobs.c.id}
HELD_JOBS = [
    exists().where(table.c.id == owner, ~holds.is_clear(table)).correlate(jobs)
    for table, owner in _JOB_OWNERS.items()
]


def _is_for_reviewing(route: APIRoute, method: str) -> bool:
    if "exports" in route.tags or route.name == "get_next_item":
        return False
    return (
        method in ("GET", "PATCH", "DELETE")
        or route.tags[0] in _REVIEWED_SUBJECTS
        or route.name in _REVOKING_ROUTES
    )


def _whose(context: Context, token: str) -> Select[*tuple[Any, ...]]:
    """The token's organisation, and its user's `id` if it has one."""
    if token.startswith(keys.PREFIX):
        return select(api_keys.c.organisation_id).filter_by(secret_hash=keys.hashed(token))
    claims = tokens.verify(context, token, "access", "tablet", *tokens.OF_TEST_TAKERS)
    named = Subject.named_by(claims)
    match named.purpose:
        case "access":
            signed_in = select(users.c.organisation_id, users.c.id).join_from(users, sign_ins)
            return signed_in.where(sign_ins.c.id == named.id)
        case "session":
            return select(sessions.c.organisation_id).filter_by(id=named.id)
        case "tablet":
            return select(tablets.c.organisation_id).filter_by(id=named.id)
        case _:
            return select(passes.c.organisation_id).where(named.passes)


async def hold_back(request: Request) -> None:
    route: APIRoute = request.scope["route"]
    if route.tags[0] in _OPEN_SUBJECTS or route.name in _OPEN_ROUTES:
        return
    context: Context = request.app.state.context
    if not (held := await holds.reviewers(context)):
        return
    _, token = get_authorization_scheme_param(request.headers.get("authorization"))
    if not token:
        raise holds.OnHold
    if (caller := await context.database.first(_whose(context, token))) is None:
        raise tokens.invalid_token()
    organisation_id = caller["organisation_id"]
    await holds.check(context, organisation_id, caller.get("id"))
    if organisation_id in held and not _is_for_reviewing(route, request.method):
        raise ApiError(409, "review_unfinished", "Finish the review of the restore first.")
