"""A client that was written to any released OpenAPI spec still works."""

import json
from copy import deepcopy
from functools import reduce
from operator import getitem

import pytest

from halfsplit_api.app import create_app
from tests.released.compatibility import breaks
from tests.released.corpus import RELEASES

FIRST = RELEASES[0].spec
GONE = object()
NULL = {"type": "null"}
SESSIONS = "paths /api/v1/sessions"
NEW = "components schemas NewSession"
REPLY = "components schemas Session"


def changed(place, value):
    spec = json.loads(json.dumps(FIRST))
    *parents, last = (int(key) if key.isdigit() and key != "200" else key for key in place.split())
    parent = reduce(getitem, parents, spec)
    if value is GONE:
        del parent[last]
    else:
        parent[last] = value(deepcopy(parent[last])) if callable(value) else value
    return spec


@pytest.mark.parametrize("corpus", RELEASES, ids=str)
def test_nothing_in_the_spec_breaks_a_client_of_a_release(corpus):
    found = breaks(corpus.spec, create_app().openapi())
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (f"{SESSIONS} get", GONE, "GET /api/v1/sessions is gone"),
        (f"{SESSIONS} get parameters 0", GONE, "query.limit is gone"),
        (f"{SESSIONS} get parameters 0 required", True, "query.limit is now required"),
        (f"{SESSIONS} get parameters 0 schema maximum", 5, "limit has a tighter maximum"),
        (f"{SESSIONS} get responses 200", GONE, "another status"),
        (f"{SESSIONS} get responses 200 content", {"text/csv": {}}, "application/json is gone"),
        ("paths /api/v1/setup get security", [{"signIn": []}], "now needs a token"),
        ("paths /api/v1/sessions/{session_id}/token post requestBody required", True, "a body"),
        (f"{NEW} properties tutorial", GONE, "body.tutorial is gone"),
        (f"{NEW} properties tutorial type", "string", "tutorial no longer takes boolean"),
        (f"{NEW} properties instrument pattern", "^a$", "instrument has another pattern"),
        (f"{NEW} properties instrument enum", ["tower"], "no longer takes every value"),
        (f"{NEW} properties form anyOf 1", GONE, "form no longer takes null"),
        (f"{NEW} properties language anyOf 0 enum", ["en", "it"], "no longer takes uk"),
        (f"{NEW} required", ["instrument", "form"], "body.form is now required"),
        ("components schemas Move properties to_peg", GONE, "body.move.to_peg is gone"),
        (f"{REPLY} properties seq", GONE, "200.items[].seq is gone"),
        (f"{REPLY} properties seq type", "number", "seq may now be number"),
        (f"{REPLY} properties seq", lambda seq: {"anyOf": [seq, NULL]}, "seq may now be null"),
        (f"{REPLY} properties id format", GONE, "id is no longer a uuid"),
        (f"{REPLY} required", lambda names: names[1:], "id may now be left out"),
    ],
)
def test_the_check_finds_each_kind_of_break(place, value, message):
    assert message in "\n".join(breaks(FIRST, changed(place, value)))


@pytest.mark.parametrize(
    ("place", "value"),
    [
        (f"{SESSIONS} get parameters 0 schema maximum", 10**6),
        (f"{NEW} properties colour", {"type": "string"}),
        (f"{NEW} required", []),
        ("components schemas Step properties proceed anyOf 0", {"type": "boolean"}),
        (f"{REPLY} properties colour", {"type": "string"}),
        (f"{REPLY} properties status enum", lambda values: [*values, "archived"]),
        (f"{REPLY} properties title", {"type": "string"}),
    ],
)
def test_the_check_lets_the_api_grow(place, value):
    assert breaks(FIRST, changed(place, value)) == []
