"""Every route in the spec, as every kind of caller. What these tables do not open must be shut."""

import re
from dataclasses import replace
from uuid import uuid4

import pytest

from tests.api.access.routes import all_routes
from tests.api.access.world import new_world
from tests.api.clinic import ok

# These take no token, or take a secret in a body or a cookie, which their own tests cover.
PUBLIC = [
    "GET /healthz",
    "GET /readyz",
    "GET /setup",
    "POST /setup",
    "POST /auth/token",
    "POST /auth/refresh",
    "POST /auth/logout",
    "POST /auth/link-preview",
    "POST /auth/invitation",
    "POST /auth/reset",
    "POST /pupil/class-preview",
    "POST /pupil/join",
    "POST /pupil/return",
    "POST /visit/entry",
    "POST /visit/study-preview",
    "POST /visit/enrolment",
    "POST /visit/return",
    "* /auth/sign-on*",
    "* /lti/*",
    "GET /export/downloads/{download_id}",
]
_TAKING = [
    "GET /sessions/{session_id}/next-item",
    "PUT /sessions/{session_id}/steps/{seq}",
    "POST /sessions/{session_id}/late-steps",
    "POST /sessions/{session_id}/questionnaire",
    "PUT /sessions/{session_id}/screen",
    "POST /sessions/{session_id}/observations",
]
_TAKING_A_QUIZ = [
    "GET /sessions/{session_id}/quiz-result",
    "GET /sessions/{session_id}/pictures/{picture_id}",
]
_EXAMINING = [
    f"* /{start}*"
    for start in (
        *("me", "instrument", "test-takers", "sessions", "training-plans"),
        *("calibration", "export", "banks", "starter-banks", "question-template", "pictures"),
        *("classes", "studies", "rescorings", "batteries", "sittings", "bank-import"),
        *("tablets", "offline-logs"),
    )
] + ["GET /questionnaires*", "GET /retest-data", "GET /today", "GET /letterhead"]
_EXAMINING += ["GET /norms", "GET /norms/{norms_id}", "GET /norm-*"]
_ADMINISTERING = [
    "* /users*",
    "* /invitations*",
    "* /api-keys*",
    "* /webhooks*",
    "* /platforms*",
    "* /sign-on",
    "GET /audit",
    "PUT /sign-in-rules",
    "* /retention*",
    "* /restore-review",
    "* /questionnaires*",
    "* /*norm*",
    "* /letterhead*",
    "POST /retest-data*",
]
OPEN_TO = {
    "nobody": [],
    "refresh token": [],
    "invitation": [],
    # Each of these two is also tried on the other's session.
    "session token": _TAKING,
    "quiz token": _TAKING_A_QUIZ,
    "API key": ["POST /app-*"],
    "reading key": [
        "* /app-*",
        "GET /sessions/{session_id}/report*",
        "GET /sessions/{session_id}/fhir",
        "GET /test-takers/{test_taker_id}/history",
        "DELETE /test-takers/{test_taker_id}",
    ],
    "reader": [
        "* /me*",
        "POST /export/downloads",
        *(
            f"GET {it.split()[1]}"
            for it in _EXAMINING
            if it not in ("* /me*", "* /bank-import*", "* /starter-banks*", "* /offline-logs*")
        ),
    ],
    "pupil token": [
        "GET /pupil",
        "POST /pupil/assignments/{assignment_id}/attempts",
        "GET /pupil/results/{session_id}*",
    ],
    "visit token": [
        "GET /visit",
        "POST /visit/consent",
        "POST /visit/task",
        "POST /visit/withdrawal",
    ],
    "training token": [
        "POST /training-plans/{plan_id}/sessions",
        "GET /training-plans/{plan_id}/next-session",
    ],
    "sitting token": ["GET /sitting", "* /sitting/*"],
    "tablet token": ["POST /tablet/*"],
    "examiner": _EXAMINING,
    "administrator": _EXAMINING + _ADMINISTERING,
}
NOT_FOR_READERS = ["*/next-item", "*/joining-cards", "*/links"]
# A reader owns nothing and has started nothing.
ONLY_AN_OWNERS = ["GET /test-takers/*/export", "GET /rescorings/*", "GET /calibrations/*"]
# What a colleague cannot find until it is shared.
PRIVATE = {
    "test_taker_id",
    "session_id",
    "plan_id",
    "class_id",
    "study_id",
    "sitting_id",
    "tablet_id",
}
# That of a link, in the body. Their own tests give them real ones.
TAKE_A_SECOND_TOKEN = {"stand_by_for_session", "stand_by_for_sitting"}

SHUT = {(401, "not_signed_in"), (401, "invalid_token"), (403, "forbidden"), (403, "read_only")}
MISSING = (404, "not_found")


@pytest.fixture
async def site(open_site):
    """On SQLite alone. The generated requests take the same routes through Postgres."""
    async with open_site(None) as opened:
        yield opened


@pytest.fixture
def routes(site):
    return [route for route in all_routes(site.app) if not route.is_among(PUBLIC)]


def is_open(route, caller):
    return route.is_among(OPEN_TO[caller]) and not (
        caller == "reader" and route.is_among(NOT_FOR_READERS)
    )


def as_asked_by(route, caller):
    return replace(route, is_for_app=caller == "reading key")


def verdict(reply):
    return reply.status_code, None if reply.is_success else reply.json()["code"]


def test_the_tables_name_only_routes_that_exist(app):
    routes = all_routes(app)
    patterns = set(PUBLIC).union(*OPEN_TO.values())
    assert [each for each in patterns if not any(r.is_among([each]) for r in routes)] == []


async def test_each_caller_gets_into_the_routes_that_are_open_to_it_and_no_other(site, routes):
    world, wrong = await new_world(site), []
    for caller in OPEN_TO:
        for route in (route for route in routes if not is_open(route, caller)):
            if (got := verdict(await route.call(world.callers[caller], world))) not in SHUT:
                wrong.append(f"{route} is open to {caller}: {got}")

    for route in routes:
        if is_open(route, "examiner") and PRIVATE & route.ids_in(world)[0].keys():
            got = verdict(await route.call(world.callers["colleague"], world))
            if got != MISSING:
                wrong.append(f"{route} is open to a colleague: {got}")

    # This shows that the ids are real and the requests well formed, here and in the next test.
    for route in routes:
        callers = [caller for caller in OPEN_TO if is_open(route, caller)]
        assert callers, f"{route} is in no table"
        for caller in callers[-1:] if route.method == "DELETE" else callers:
            if caller == "reader" and route.is_among(ONLY_AN_OWNERS):
                continue
            got = verdict(await as_asked_by(route, caller).call(world.callers[caller], world))
            is_malformed = got == (422, "invalid_request") and any(route.ids_in(world))
            is_shut = got in SHUT and route.name not in TAKE_A_SECOND_TOKEN
            if is_shut or got == MISSING or got[0] >= 500 or is_malformed:
                wrong.append(f"{route} does not serve {caller}: {got}")
    assert not wrong, "\n".join(wrong)


def made_up(real):
    """The same shape of id, for a record that does not exist."""
    return real[:-8] + uuid4().hex[:8]


def told(reply):
    """All that a reply tells, but for the ids that it repeats or makes."""
    is_json = "json" in reply.headers.get("content-type", "")
    return reply.status_code, is_json and re.sub(r"[0-9a-f-]{32,}", "ID", reply.text)


async def test_another_organisations_records_look_as_if_they_did_not_exist(site, routes):
    theirs, own, wrong = await new_world(site), await new_world(site), []
    reads = (r for r in routes if r.method == "GET" and is_open(r, "administrator"))
    shown = "".join([(await r.call(own.callers["administrator"], own)).text for r in reads])
    assert [name for name, value in own.ids.items() if value not in shown] == []
    assert [name for name, value in theirs.ids.items() if value in shown] == []

    for each_route in routes:
        for caller in (caller for caller in OPEN_TO if is_open(each_route, caller)):
            route = as_asked_by(each_route, caller)
            in_path, elsewhere = route.ids_in(theirs)
            http = own.callers[caller]
            if in_path and (got := verdict(await route.call(http, theirs))) not in (
                [MISSING] if caller in ("examiner", "administrator") else [MISSING, *SHUT]
            ):
                wrong.append(f"{route} gives another organisation's {caller} {got}")

            # One of their ids at a time among our own, such as their pupil in our class.
            for name, real in {**in_path, **elsewhere}.items():
                one, other = [
                    told(await route.call(http, own, **{name: each}))
                    for each in (real, made_up(real))
                ]
                if one != other:
                    wrong.append(f"{route} tells {caller} of their {name}: {one} but {other}")
    assert not wrong, "\n".join(wrong)


async def test_a_reader_is_shown_no_way_to_act_as_a_test_taker(site, routes):
    world = await new_world(site)
    reads = [route for route in routes if route.method == "GET" and is_open(route, "reader")]
    ok(await world.clinic.http.put(f"/studies/{world.ids['study_id']}/open-link", json={"cap": 5}))
    ways_in = r'/visit[#/]|/join#|/run#|"(join|return|entry)_code":"\w'
    for caller, count in (("reader", 0), ("examiner", 4)):
        shown = [(await route.call(world.callers[caller], world)).text for route in reads]
        assert sum(bool(re.search(ways_in, text)) for text in shown) == count
