"""What the OpenAPI document says beyond the routes' own declarations."""

from collections.abc import Iterable
from importlib.resources import files
from typing import Any

from fastapi import APIRouter
from fastapi.routing import APIRoute
from pydantic.json_schema import models_json_schema

from halfsplit_api.access.auth.callers import signed_in_administrator
from halfsplit_api.base.problems import PROBLEM_JSON, Problem
from halfsplit_api.spec.examples import BODIES

INTRODUCTION = files(__package__).joinpath("introduction.md").read_text("utf-8")
_SCHEMAS = "#/components/schemas/"

# In the order that a newcomer needs them.
_SUBJECTS = {
    "auth": "Signing in as an examiner or administrator.",
    "instruments": "The tests, tasks, questionnaires and quizzes that can be started.",
    "test-takers": "Pseudonymous people. An examiner sees their own, and those shared with them.",
    "sessions": "One person taking one instrument: start it, get its items and send its steps.",
    "sittings": "Saved batteries, one person's battery behind one link, and the Today page.",
    "tablets": "Preparing a tablet to give sittings with no network, and taking its logs back.",
    "console": "Watching and steering a test from another device, and the examiner's notes.",
    "reports": "Results as JSON, PDF or DOCX for each audience, signatures, and change over time.",
    "apps": "API keys, with which an app's server tests its own users and reads results.",
    "webhooks": "Signed messages to your server when a result is ready, changes or is erased.",
    "banks": "Questions: edit, import or export a draft, and publish it as a quiz.",
    "classes": "The teacher's side: pupils, assigned quizzes, results and gradebooks.",
    "pupils": "The pupil's side: join by a code, come back, and start an assigned quiz.",
    "platforms": "Learning platforms, such as Moodle and Canvas, that may launch quizzes.",
    "lti": "LTI 1.3, for those platforms and their users' browsers.",
    "studies": "The researcher's side: protocols, rosters, visits' links and summaries.",
    "visits": "The participant's side: consent, then each task of a visit in turn.",
    "exports": "Scores, trials and moves, as CSV, XLSX or SPSS files.",
    "questionnaires": "What test-takers and examiners think of an instrument.",
    "training": "Practice with hints, on the items that a result found ready to learn.",
    "calibrations": "Fitting an instrument's parameters to your own answers, and its versions.",
    "norms": "An organisation's own norms and retest figures. None ship with Halfsplit.",
    "sharing": "Who owns and who sees a test-taker, class or study.",
    "privacy": "Exporting or erasing all of a person's data, and retention periods.",
    "restores": "Reviewing a restored backup, which is on hold until then.",
    "users": "Accounts, invitations, passwords and two-step sign-in.",
    "audit": "Who read or changed what.",
    "setup": "Creating the first administrator, with the link that the server prints.",
    "health": "Probes. They sit at the root and need no token.",
}
TAGS = [{"name": name, "description": description} for name, description in _SUBJECTS.items()]

_TOKENS = {
    "signIn": "The `access_token` of `POST /auth/token`.",
    "sessionToken": "The `token` that came with a session. It reaches no other, and no report.",
    "apiKey": "The `key` of `POST /api-keys`. Keep it on your server.",
    "pupilToken": "The `token` of `POST /pupil/join` or `/pupil/return`.",
    "visitToken": "What follows the # of a visit's link.",
    "sittingToken": "The `token` of `POST /sittings/{sitting_id}/link`.",
    "tabletToken": "The `token` of `POST /tablets`.",
    "trainingToken": "The `token` of `POST /training-plans/{plan_id}/link`.",
}


def _for_administrators(routers: Iterable[APIRouter]) -> set[str]:
    return {
        route.name
        for router in routers
        for route in router.routes
        if isinstance(route, APIRoute)
        and any(need.call is signed_in_administrator for need in route.dependant.dependencies)
    }


def complete(spec: dict[str, Any], routers: Iterable[APIRouter]) -> dict[str, Any]:
    """Safe to repeat, since FastAPI hands back the same document each time."""
    for name, scheme in spec["components"]["securitySchemes"].items():
        scheme["description"] = _TOKENS[name]
    # Declared on each route, an error would get its success's media type, and slow the start.
    _, added = models_json_schema([(Problem, "serialization")], ref_template=_SCHEMAS + "{model}")
    spec["components"]["schemas"] = dict(
        sorted((added["$defs"] | spec["components"]["schemas"]).items())
    )
    problem = {PROBLEM_JSON: {"schema": {"$ref": _SCHEMAS + "Problem"}}}
    restricted = _for_administrators(routers)
    for path in spec["paths"].values():
        for operation in path.values():
            name = operation["operationId"]
            for status in ("4XX", "5XX"):
                operation["responses"][status]["content"] = problem
            if operation.get("security") == [{"sessionToken": []}]:  # An examiner may do the same.
                operation["security"].insert(0, {"signIn": []})
            who = " (administrators)" if name in restricted else ""
            operation["summary"] = name.replace("_", " ").capitalize() + who
            if name in BODIES:
                examples = {label: {"value": body} for label, body in BODIES[name].items()}
                operation["requestBody"]["content"]["application/json"]["examples"] = examples
    return spec
