import asyncio
import base64
import hashlib
import io

import docx
from pypdf import PdfReader

from tests.api.catalogue.question_files.samples import picture
from tests.api.clinic import ok, refusal
from tests.api.delivery.batteries.morning import STOP, Morning, pages_of


async def finished(clinic, **details):
    morning = await Morning.plan(clinic, "plt", **details)
    morning.tablet = await morning.take()
    return morning


async def test_a_signed_report_never_changes_and_an_amendment_names_it(clinic):
    morning = await finished(clinic, conclusion="First thoughts.")
    draft = pages_of(await clinic.http.get(f"{morning.path}/report.pdf?audience=referrer"))
    assert all("DRAFT" in page for page in draft)

    first = ok(await morning.sign(qualification="Psychologist"))
    pdf = await morning.signed_pdf(first)
    assert hashlib.sha256(pdf.content).hexdigest() == first["sha256"]
    text = " ".join(pages_of(pdf))
    assert "First thoughts." in text and "A. Clinician, Psychologist" in text
    assert "draft" not in text.lower()

    await morning.change(conclusion="Second thoughts.")
    ok(await clinic.http.put("/letterhead", json={"text": "New address"}))
    assert refusal(await morning.sign()) == (409, "amendment_needs_reason")
    second = ok(await morning.sign(reason="The school wrote."))
    text = " ".join(pages_of(await morning.signed_pdf(second)))
    for phrase in (f"replaces report {first['number']}", "The school wrote.", "Second thoughts."):
        assert phrase in text
    assert (await morning.signed_pdf(first)).content == pdf.content
    listed = ok(await clinic.http.get(f"{morning.path}/signed-reports"))
    assert [(it["replaced"], it["amends"]) for it in listed] == [(True, None), (False, first["id"])]

    download = await clinic.http.get(f"/test-takers/{morning.created['test_taker_id']}/export")
    assert base64.b64encode(pdf.content).decode() in download.text


async def test_nobody_signs_what_they_have_not_read(clinic):
    morning = await finished(clinic)
    for change in (
        morning.change(conclusion="By a colleague."),
        clinic.http.post(f"{morning.tablet.path}/observations", json={"behaviour": "tired"}),
    ):
        read = await morning.draft()
        await change
        assert refusal(await morning.sign(read)) == (409, "report_changed")
    assert refusal(await morning.sign(audience="family")) == (409, "report_changed")
    assert ok(await clinic.http.get(f"{morning.path}/signed-reports")) == []


async def test_two_signatures_at_once_store_one_report(clinic):
    morning = await finished(clinic)
    read = await morning.draft()
    replies = await asyncio.gather(morning.sign(read), morning.sign(read))
    assert sorted(reply.status_code for reply in replies) == [201, 409]


async def test_a_signature_needs_a_name_and_a_sitting_at_rest(clinic):
    morning = await Morning.plan(clinic, "plt")
    assert refusal(await clinic.http.get(f"{morning.path}/report")) == (409, "nothing_given")
    tablet = await morning.open()
    path = f"{morning.path}/signed-reports"
    assert refusal(await clinic.http.post(path, json=await morning.draft())) == (
        409,
        "sitting_running",
    )
    await tablet.send([STOP])
    assert refusal(await clinic.http.post(path, json=await morning.draft())) == (409, "name_needed")


async def test_a_test_that_is_added_later_marks_the_signed_report_as_outdated(clinic):
    morning = await finished(clinic)
    ok(await morning.sign())
    await morning.change(closed=False)
    ok(await clinic.http.post(f"{morning.path}/tests", json={"instrument": "sopt"}))
    morning.device = await morning.link()
    await morning.open()
    assert [
        it["outdated"] for it in ok(await clinic.http.get(f"{morning.path}/signed-reports"))
    ] == [True]


async def test_the_letterhead_and_the_clinicians_words_reach_the_pdf_and_the_word_file(clinic):
    odd = '#panic("x") <w:b/> & $a$'
    morning = await finished(clinic, question=odd, conclusion="One.\n\nTwo.")
    ok(await clinic.http.put("/letterhead", json={"text": "1 Example Road\nExampletown"}))
    ok(await clinic.http.put("/letterhead/logo", content=picture("#123456")))
    assert refusal(await clinic.http.put("/letterhead/logo", content=b"no"))[0] == 422

    pdf = await clinic.http.get(f"{morning.path}/report.pdf?audience=referrer")
    assert pages_of(pdf)[0].count("1 Example Road Exampletown") == 1
    assert odd in pages_of(pdf)[0] and PdfReader(io.BytesIO(pdf.content)).pages[0].images
    for audience in ("referrer", "technical"):
        reply = await clinic.http.get(f"{morning.path}/report.docx?audience={audience}")
        word = docx.Document(io.BytesIO(reply.content))
        assert {odd, "One.", "Two."} <= {paragraph.text for paragraph in word.paragraphs}
        assert word.tables and word.inline_shapes


async def test_a_conclusion_is_not_printed_beside_only_some_of_its_tests(clinic):
    morning = await Morning.plan(clinic, "plt", "sopt", question="Why?", conclusion="Because.")
    tablet = await morning.take()
    await (await morning.open()).send([STOP])
    text = " ".join(pages_of(await clinic.http.get(f"{tablet.path}/report.pdf?audience=referrer")))
    assert "Why?" in text and "Because." not in text
