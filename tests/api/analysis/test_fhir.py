import asyncio
import base64
import copy
import hashlib
import json
import subprocess

import pytest

from tests.api.clinic import ok, refusal
from tests.api.delivery.batteries.morning import STOP, Morning
from tests.api.school import add_bank, take
from tests.counterparts.node import script

FORM = """Variable / Field Name,Form Name,Field Type,Field Label,\
"Choices, Calculations, OR Slider Labels",Text Validation Type OR Show Slider Number
record_id,f,text,Record,,
a,f,radio,Calm,"0, Never | 1, Often | 2, Always",
b,f,radio,Rested,"0, Never | 1, Often | 2, Always",
pets,f,checkbox,Pets,"1, Cat | 2, Dog",
hours,f,text,Hours,,number
day,f,text,Day,,date_ymd
why,f,notes,Why,,
total,f,calc,Total,"sum([a],[b])",
"""
ANSWERS = {
    "rating": {"choices": [1]},
    "choice": {"choices": [1]},
    "checklist": {"choices": [0, 1]},
    "number": {"number": 7.5},
    "date": {"date": "2020-02-29"},
    "free_text": {"text": "<b>Because</b>"},
}


def of_type(bundle, kind):
    return [it["resource"] for it in bundle["entry"] if it["resource"]["resourceType"] == kind]


def by_code(bundle):
    return {
        it["code"]["coding"][0]["code"].rpartition("/")[2]: it
        for it in of_type(bundle, "Observation")
    }


async def bundle_of(clinic, tablet):
    return ok(await clinic.http.get(f"{tablet.path}/fhir"))


async def taken(clinic, instrument):
    tablet = await clinic.start(instrument=instrument)
    await tablet.send(await tablet.plan())
    return tablet


async def answered_form(clinic):
    bank = await add_bank(clinic, FORM, questionnaire={})
    tablet = await clinic.start(instrument=bank["instrument"])
    state = await tablet.next_item()
    while item := state["item"]:
        replies = [{"id": it["id"], **ANSWERS[it["kind"]]} for it in item["questionnaire"]["items"]]
        step = {"page": {"replies": replies}}
        state = ok(await tablet.put(state["seq"], {"elapsed_ms": 9000, **step}))["next"]
    return tablet


async def test_a_bundle_has_the_reports_score_and_interval_and_none_that_is_no_finding(clinic):
    tablet, stopped = await taken(clinic, "flanker"), await clinic.start(instrument="flanker")
    report, bundle = (
        ok(await clinic.http.get(f"{tablet.path}/report")),
        await bundle_of(clinic, tablet),
    )
    for name in ("score", "speed"):
        stated = by_code(bundle)[report[name]["measure"]]
        interval = stated["component"][0]["valueRange"]
        assert stated["valueQuantity"]["value"] == report[name]["value"]
        assert [interval[end]["value"] for end in ("low", "high")] == report[name]["interval"]
    [whole] = of_type(bundle, "DiagnosticReport")
    assert base64.b64decode(whole["presentedForm"][0]["data"]).startswith(b"%PDF")
    assert (
        whole["status"] == "preliminary" and "not been clinically validated" in whole["conclusion"]
    )
    named = {it["reference"] for it in (whole["subject"], *whole["result"])}
    assert named == {it["fullUrl"] for it in bundle["entry"][1:]}

    await stopped.send([*(await stopped.plan())[:9], STOP])
    partial = await bundle_of(clinic, stopped)
    assert of_type(partial, "DiagnosticReport")[0]["status"] == "partial"
    assert "dataAbsentReason" in by_code(partial)["probit"] and "valueQuantity" not in json.dumps(
        partial
    )


async def test_a_questionnaire_brings_its_answers_and_scales(clinic):
    bundle = await bundle_of(clinic, await answered_form(clinic))
    [response] = of_type(bundle, "QuestionnaireResponse")
    answers = {it["text"]: it["answer"] for it in response["item"]}
    assert len({it["linkId"] for it in response["item"]}) == 6
    assert answers["Calm"] == [{"valueCoding": {"code": "1", "display": "Often"}}]
    assert (answers["Hours"], answers["Day"]) == (
        [{"valueDecimal": 7.5}],
        [{"valueDate": "2020-02-29"}],
    )
    assert by_code(bundle)["scale-1"]["valueQuantity"]["value"] == 2


async def signed_bundles(clinic):
    morning = await Morning.plan(clinic, "sopt")
    await morning.take()
    first = ok(await morning.sign())
    paths = [f"{morning.path}/signed-reports/{first['id']}/fhir"]
    bundle = ok(await clinic.http.get(paths[0]))
    second = ok(await morning.sign(reason="A typing error"))
    assert refusal(await clinic.http.get(paths[0])) == (409, "report_replaced")
    return [
        (first, bundle),
        (second, ok(await clinic.http.get(paths[0].replace(first["id"], second["id"])))),
    ]


async def test_a_signed_report_carries_its_own_pdf_and_its_amendment_replaces_it(clinic):
    reports = []
    for signed, bundle in await signed_bundles(clinic):
        reports += of_type(bundle, "DiagnosticReport")
        pdf = base64.b64decode(reports[-1]["presentedForm"][0]["data"])
        assert hashlib.sha256(pdf).hexdigest() == signed["sha256"]
    assert [it["status"] for it in reports] == ["final", "amended"]
    assert reports[0]["identifier"] == reports[1]["identifier"]


@pytest.mark.slow
async def test_every_kind_of_bundle_passes_the_r4_schema_and_medplum(open_site):
    command = script("fhir.js")
    async with open_site(None) as site:
        clinic = await site.add_clinic()
        quiz = await clinic.start(instrument=(await add_bank(clinic, max_length=3))["instrument"])
        await take(quiz)
        tablets = [await taken(clinic, name) for name in ("tower", "matrices", "cpt", "plt")]
        tablets += [quiz, await answered_form(clinic), await clinic.start()]
        bundles = [await bundle_of(clinic, it) for it in tablets]
        bundles += [bundle for _, bundle in await signed_bundles(clinic)]
    wrong_status, two_values = copy.deepcopy(bundles[0]), copy.deepcopy(bundles[0])
    of_type(wrong_status, "DiagnosticReport")[0]["status"] = "done"
    by_code(two_values)["validity"]["dataAbsentReason"] = {"text": "none"}
    given = json.dumps([*bundles, wrong_status, two_values])
    *faults, by_schema, by_medplum = json.loads(
        await asyncio.to_thread(subprocess.check_output, command, input=given, text=True)
    )
    assert faults == [[]] * len(bundles)
    assert "schema" in str(by_schema) and "medplum" in str(by_medplum)
