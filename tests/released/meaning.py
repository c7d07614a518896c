"""What a reply means, apart from its wording, and how a later reply falls short of that."""

import csv
import io
import json
import math
import zipfile

_WORDING = {"sections", "facts", "message"}
# Signed afresh for each reply. The ones that the release signed are used, not compared.
_CREDENTIALS = {
    "entry_code",
    "token",
    "link",
    "start_by",
    "expires_at",
    "access_token",
    "refresh_token",
}
# An opaque name. That it still means the same shows in the norms and history that rely on it.
_OPAQUE = {"scale"}
_LEFT_OUT = _WORDING | _CREDENTIALS | _OPAQUE
# Said of a result, and no part of it.
_ABOUT_REVISIONS = ("superseded", "earlier_rules")


def _is_about_revisions(value):
    return isinstance(value, dict) and "severity" in value and value["code"] in _ABOUT_REVISIONS


def _without_wording(value):
    if isinstance(value, list):
        return [_without_wording(each) for each in value if not _is_about_revisions(each)]
    if not isinstance(value, dict):
        return value
    left_out = _LEFT_OUT | ({"title"} if "sections" in value else set())
    return {name: _without_wording(each) for name, each in value.items() if name not in left_out}


def _cell(text):
    try:
        return number if math.isfinite(number := float(text)) and len(text) < 30 else text
    except ValueError:
        return text


def _rows(content):
    lines = io.StringIO(content.decode("utf-8-sig"), newline="")
    return [{name: _cell(text) for name, text in row.items()} for row in csv.DictReader(lines)]


def meaning_of(reply):
    kind = reply.headers.get("content-type", "").partition(";")[0]
    if not reply.content:
        return None
    if not reply.is_success:
        return {"code": reply.json()["code"]}
    if kind == "application/json":
        return _without_wording(reply.json())
    if kind == "text/csv":
        return _without_wording(_rows(reply.content))
    if kind == "application/zip":
        archive = zipfile.ZipFile(io.BytesIO(reply.content))
        tables = (name for name in archive.namelist() if name.endswith("_data.csv"))
        return {name: _without_wording(_rows(archive.read(name))) for name in tables}
    return {"type": kind, "bytes": reply.content.hex()}


def differences(then, now, place=""):
    """Fields that are new are no difference."""
    if isinstance(then, dict) and isinstance(now, dict):
        for name, value in then.items():
            if name in now:
                yield from differences(value, now[name], f"{place}.{name}")
            else:
                yield f"{place}.{name} is gone"
    elif isinstance(then, list) and isinstance(now, list):
        if len(then) != len(now):
            yield f"{place} had {len(then)} entries, and has {len(now)}"
        else:
            for index, pair in enumerate(zip(then, now, strict=True)):
                yield from differences(*pair, f"{place}[{index}]")
    elif all(isinstance(each, str) and each.startswith("[{") for each in (then, now)):
        # A number is compared as one, also within a cell of JSON.
        yield from differences(json.loads(then), json.loads(now), place)
    elif not _alike(then, now):
        yield f"{place} was {then!r:.200}, and is {now!r:.200}"


def _alike(then, now):
    if {type(then), type(now)} <= {int, float}:
        return math.isclose(then, now, rel_tol=1e-6, abs_tol=1e-6)
    return type(then) is type(now) and then == now
