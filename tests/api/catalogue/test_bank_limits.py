import io
import zipfile

import numpy as np
import pytest
from PIL import Image

from halfsplit_api.base.heavy import Room, Rooms
from halfsplit_api.catalogue.banks import limits
from halfsplit_api.catalogue.question_files.reading import MAX_LINES, read_bank
from halfsplit_engine.contract.errors import Refused
from tests.api.clinic import ok, refusal
from tests.api.school import add_bank, sums


def question(text, **more):
    return {"kind": "short_answer", "text": text, "accepted": [{"text": "a"}], **more}


def noise(seed):
    """A picture of 0.4 MB."""
    pixels, out = np.random.default_rng(seed).integers(0, 256, (375, 375, 3), "u1"), io.BytesIO()
    Image.fromarray(pixels).save(out, "PNG")
    return out.getvalue()


async def test_a_full_draft_takes_no_more_bytes_by_any_way_but_may_shrink(clinic, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DRAFT_BYTES", 10_000)
    path = (await add_bank(clinic, sums(1), publish=False))["path"]
    added = ok(await clinic.http.post(f"{path}/questions", json=question("ї" * 4000)))
    own = f"{path}/questions/{added['question']['id']}"
    for reply in (
        await clinic.http.post(f"{path}/questions", json=question("ї" * 1000)),
        await clinic.http.put(own, json={"revision": 1, "question": question("ї" * 5000)}),
        await clinic.http.post(f"{path}/import-preview", content=sums(12)),
        await clinic.http.post(f"{path}/imports", content=sums(12)),
    ):
        assert refusal(reply) == (422, "bank_too_large")
    assert ok(await clinic.http.get(path))["question_count"] == 2
    monkeypatch.setattr(limits, "MAX_DRAFT_BYTES", 100)
    ok(await clinic.http.put(own, json={"revision": 1, "question": question("ї" * 3000)}))


async def test_a_draft_from_before_the_limit_is_refused_without_being_read(clinic, monkeypatch):
    path = (await add_bank(clinic, publish=False))["path"]
    monkeypatch.setattr(limits, "MAX_VERSION_BYTES", 1000)
    for reply in (
        await clinic.http.post(f"{path}/versions"),
        await clinic.http.get(f"{path}/problems"),
        await clinic.http.get(f"{path}/export?format=csv"),
    ):
        assert refusal(reply) == (422, "bank_too_large")
    assert ok(await clinic.http.get(f"{path}/questions"))["total"] == 12


async def test_each_organisation_has_a_quota_of_pictures(site, clinic):
    site.context.settings.picture_quota_mb = 1
    for seed in (1, 2, 2):  # One that is stored takes no more.
        ok(await clinic.http.post("/pictures", content=noise(seed)))
    reply = await clinic.http.post("/pictures", content=noise(3))
    assert refusal(reply) == (409, "picture_quota")
    assert "HALFSPLIT_PICTURE_QUOTA_MB" in reply.json()["detail"]
    ok(await (await site.add_clinic()).http.post("/pictures", content=noise(3)))


async def test_an_export_counts_a_picture_each_time_that_it_is_shown(clinic, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EXPORTED_PICTURE_BYTES", 2**20)
    path = (await add_bank(clinic, publish=False))["path"]
    picture = ok(await clinic.http.post("/pictures", content=noise(1)))
    statuses = []
    for text in "abc":
        ok(await clinic.http.post(f"{path}/questions", json=question(text, picture=picture)))
        statuses.append((await clinic.http.get(f"{path}/export?format=moodle_xml")).status_code)
    assert statuses == [200, 200, 422]


@pytest.mark.parametrize("text", ["Two? {{=2}}{}Three? {{=3}}", "question,answer\nTwo,2{}Three,3"])
def test_blank_lines_do_not_escape_the_limits_in_any_format(text):
    assert len(read_bank(text.format("\n" * 1000).encode()).questions) == 2
    with pytest.raises(Refused, match="counting the empty ones"):
        read_bank(text.format("\n" * (MAX_LINES + 1)).encode())


async def test_a_large_bank_waits_for_another_and_a_small_one_does_not(clinic):
    bank = await add_bank(clinic, publish=False)
    banks = clinic.site.context.rooms.banks
    banks.patience_seconds, packed = 0, io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sums.csv", sums(20) + "\n" * 2 * limits.MB)
    async with banks.take(50 * limits.MB):
        ok(await clinic.http.post(f"{bank['path']}/imports", content=sums(15)))
        reply = await clinic.http.post(f"{bank['path']}/imports", content=packed.getvalue())
        assert refusal(reply) == (429, "server_busy")
    reply = await clinic.http.post(f"{bank['path']}/imports", content=packed.getvalue())
    assert ok(reply)["added"] == 5


async def test_a_cyrillic_draft_takes_no_more_room_as_a_version(clinic, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VERSION_BYTES", 50_000)
    path = (await add_bank(clinic, publish=False))["path"]
    ok(await clinic.http.post(f"{path}/questions", json=question("ї" * 20_000)))
    ok(await clinic.http.post(f"{path}/versions"))


async def long_bank(clinic):
    """Of 0.6 MB."""
    rows = "".join(f"\n{n} {'ї' * 19_990},yes" for n in range(15))
    return (await add_bank(clinic, f"question,answer{rows}", publish=False))["path"]


async def test_each_organisation_has_a_quota_of_versions(site, clinic):
    site.context.settings.version_quota_mb = 1
    path = await long_bank(clinic)
    for _ in range(2):  # An unchanged draft takes no more.
        assert ok(await clinic.http.post(f"{path}/versions"))["number"] == 1
    ok(await clinic.http.post(f"{path}/questions", json=question("One more")))
    assert refusal(await clinic.http.post(f"{path}/versions")) == (409, "version_quota")
    assert ok(await clinic.http.get(path))["published_version"] == 1
    other = await site.add_clinic()
    ok(await other.http.post(f"{await long_bank(other)}/versions"))


async def test_all_work_on_a_whole_bank_takes_its_turn(clinic):
    small, large = (await add_bank(clinic, publish=False))["path"], await long_bank(clinic)
    ok(await clinic.http.post(f"{large}/versions"))
    clinic.site.context.rooms = Rooms(banks=Room(500_000, largest=400_000, patience_seconds=0))
    async with clinic.site.context.rooms.banks.take(limits.MAX_DRAFT_BYTES):
        for reply in (
            await clinic.http.post(f"{large}/versions"),
            await clinic.http.get(f"{large}/problems"),
            await clinic.http.get(f"{large}/export-losses?format=csv&version=1"),
            await clinic.http.get(f"{large}/export?format=csv"),
        ):
            assert refusal(reply) == (429, "server_busy")
        ok(await clinic.http.post(f"{small}/versions"))
