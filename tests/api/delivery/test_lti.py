import asyncio
import time

import jwt
import pytest
from sqlalchemy import LargeBinary, select

from halfsplit_api.access.restores.tables import restore_holds
from halfsplit_api.access.users.tables import users
from halfsplit_api.base.storage.columns import metadata
from halfsplit_api.delivery.classes import joining
from tests.api.clinic import ok, refusal
from tests.api.delivery.course import Course
from tests.api.delivery.studies.test_open_link import come_back, open_lab, walk_in
from tests.api.operations.privacy.people import every_row
from tests.api.school import add_bank, sums
from tests.counterparts.lms import SCORE, TOOL, Lms

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"


@pytest.fixture
def lms(request):
    with Lms(getattr(request, "param", "moodle")) as lms:
        yield lms


@pytest.fixture
async def course(clinic, lms):
    course = await Course.add(clinic, lms)
    course.bank = await add_bank(
        clinic, sums(4).replace("3 + 1,4,5,6,A", "3 + 1,4,5,6,C"), max_length=4, min_length=4
    )
    await course.choose(course.bank)
    return course


@pytest.mark.parametrize("lms", ["moodle", "canvas"], indirect=True)
async def test_a_mark_goes_back_and_again_after_a_regrade_and_an_override(course, clinic, lms):
    phone, card = await course.pupil("ada")
    assert await course.grades() == {}
    await phone.sit(card)
    room, exam = await course.room()
    [before] = await room.marks(exam)
    assert await course.grades() == {"ada": before}

    questions = ok(await clinic.http.get(f"{course.bank['path']}/questions"))["items"]
    [wrong] = [it for it in questions if it["question"]["text"] == "3 + 1"]
    for option in wrong["question"]["options"]:
        option["correct"] = option["text"] == "4"
    body = {name: wrong[name] for name in ("revision", "question")}
    ok(
        await clinic.http.put(
            f"{course.bank['path']}/questions/{wrong['question']['id']}", json=body
        )
    )
    ok(await clinic.http.post(f"{course.bank['path']}/versions"))
    ok(await clinic.http.post(f"{exam['path']}/regrade", json={"version": 2}))
    sent = await course.grades()
    [after] = await room.marks(exam)
    assert after > before and sent == {"ada": after}

    own_mark = f"{exam['path']}/marks/{await room.id_of(phone)}"
    ok(await clinic.http.put(own_mark, json={"percent": 12, "reason": "Copied"}))
    assert (await course.grades(), lms.submissions) == ({"ada": 12}, 0)


async def test_a_mark_waits_for_its_release_and_outlasts_an_outage_and_a_lost_reply(
    course, clinic, lms, clock
):
    room, exam = await course.room()
    await room.change(exam, release_marks="held")
    for user in ("ada", "dropout"):
        phone, card = await course.pupil(user)
        await phone.sit(card)
    assert await course.grades() == {}
    lms.is_down = True
    await room.change(exam, release_marks="at_once")
    assert await course.grades() == {}
    lms.is_down, lms.loses_replies = False, True
    ok(await clinic.http.post(f"{course.path}/resend"))
    await course.grades()
    lms.loses_replies = False
    ok(await clinic.http.post(f"{course.path}/resend"))  # within the second, which Moodle minds
    assert await course.grades() == {"ada": (await room.marks(exam))[0]}
    [platform] = ok(await clinic.http.get("/platforms"))
    assert (platform["marks_waiting"], platform["marks_failed"]) == (0, {"http_400": 1})
    assert ok(await course.land("teacher"))["marks_failed"] == 1


async def test_a_class_that_arrives_at_once_is_one_class_with_no_name_in_it(course, clinic, site):
    before = {repr(row) for rows in (await every_row(site)).values() for row in rows}
    await asyncio.gather(*(course.pupil(f"user-{n % 8}") for n in range(16)))
    room, exam = await course.room()
    [made] = ok(await clinic.http.get("/classes"))["items"]
    assert (made["name"], made["pupil_count"], made["joining_open"]) == ("History <7B>", 8, False)
    await course.arrive("user-1")
    for name, rows in (await every_row(site)).items():
        table = metadata.tables[name]
        sealed = [
            it for it in table.c if isinstance(it.type, LargeBinary) and not it.info.get("plain")
        ]
        for row in (it for it in rows if repr(it) not in before):
            place = "/".join(str(row[it.name]) for it in table.primary_key)
            opened = [
                site.context.keys.open_text(it, place, row[it.name])
                for it in sealed
                if row[it.name]
            ]
            assert "zelda" not in repr([row, opened]).lower()

    phone, card = await course.pupil("user-1")
    hidden = await room.assign(course.bank, "exam")
    assert refusal(await phone.ask_to_open(hidden)) == (404, "not_found")
    assert (phone.joined["return_code"], card["id"]) == ("", exam["id"])
    assert (await course.pupil("user-1", course="a copy"))[1]["id"] != card["id"]
    ok(await clinic.http.delete(f"{room.path}/pupils/{await room.id_of(phone)}"))
    assert refusal(await course.land("user-1")) == (403, "pupil_removed")


async def test_a_wrong_expired_or_replayed_launch_is_refused_and_makes_nothing(
    course, clinic, lms, clock
):
    async def refused(user="ada", aim="link", **claims):
        return refusal(await course.post((await course.set_out(user, aim, **claims))[0]))[1]

    for claims in (
        {"iss": "https://other.invalid"},
        {"aud": "other"},
        {"azp": "other"},
        {"sub": ""},
        {CLAIM + "version": "1.1"},
    ):
        assert await refused(**claims) == "invalid_id_token", claims
    assert await refused(**{CLAIM + "deployment_id": "8"}) == "unknown_deployment"
    assert [await refused("parent"), await refused("ada", "choose")] == ["no_role"] * 2

    (form, ticket), (others, _) = await course.set_out("ada"), await course.set_out("bo")
    claims, header = (
        jwt.decode(form["id_token"], options={"verify_signature": False}),
        jwt.get_unverified_header(form["id_token"]),
    )
    old = lms.registration.encode_and_sign(
        claims | {"exp": int(time.time()) - 100},
        lms.registration.get_platform_private_key(),
        {"kid": header["kid"]},
    )
    unsigned, shared = jwt.encode(claims, None, "none"), jwt.encode(claims, "k" * 32, "HS256")
    lms.sign_with("stranger")
    forged = jwt.encode(claims, lms.registration.get_platform_private_key(), "RS256", header)
    lms.sign_with("platform")
    for token in (old, unsigned, shared, forged, others["id_token"], "a.b.c"):
        assert refusal(await course.post(form | {"id_token": token})) == (401, "invalid_id_token")
    assert (await course.post(form)).status_code == 303
    assert refusal(await course.post(form)) == (401, "invalid_state")
    elsewhere = await course.browser.post("/lti/landing", json=ticket | {"proof": ""})
    assert refusal(elsewhere) == (401, "invalid_state")
    assert ok(await clinic.http.get("/classes"))["items"] == []
    assert (
        refusal(
            await course.browser.post("/lti/choice", json=ticket | {"quiz": course.bank["id"]})
        )[0]
        == 403
    )
    ok(await course.browser.post("/lti/landing", json=ticket))
    assert refusal(await course.browser.post("/lti/landing", json=ticket)) == (401, "invalid_state")
    clock.advance(minutes=16)
    assert refusal(await course.post(others)) == (401, "invalid_state")


async def test_a_link_cannot_name_another_organisations_quiz_and_new_keys_are_fetched(
    course, site, lms
):
    await course.pupil("ada")
    lms.sign_with("next year")
    await course.pupil("ada")
    lms.item["custom"]["quiz"] = (await add_bank(await site.add_clinic()))["id"]
    assert (await course.land("ada")).status_code in (404, 422)
    lms.item = {}
    assert refusal(await course.land("ada")) == (422, "no_quiz_chosen")


async def test_a_platform_registers_itself_once_and_only_then_may_frame_a_quiz(site, clinic, lms):
    async def framers(path):
        reply = await site.browser().get(f"http://halfsplit.example.org{path}")
        allowed = reply.headers["content-security-policy"].partition("frame-ancestors ")[2].split()
        assert ("x-frame-options" in reply.headers) == (allowed == ["'none'"])
        return allowed

    course = await Course.add(clinic, lms, by_hand=False)
    address = course.platform["tool"]["registration_url"]
    query = {"openid_configuration": f"{lms.url}/configuration", "registration_token": "once"}
    assert lms.url not in await framers("/run")
    assert refusal(await course.browser.get(address[:-4], params=query)) == (401, "invalid_token")
    assert lms.asked == []
    assert (await course.browser.get(address, params=query)).headers[
        "location"
    ] == "/lms#registered=1"
    assert refusal(await course.browser.get(address, params=query)) == (409, "already_registered")
    assert (lms.asked_for["scope"], lms.asked_for[TOOL]["claims"]) == (SCORE, ["iss", "sub"])
    assert ok(await clinic.http.get("/platforms"))[0]["registration"] == lms.details
    assert lms.url in await framers("/run") and await framers("/users") == ["'none'"]
    for bad in ("https://*.example.org", "https://a.invalid;script-src"):
        reply = await clinic.http.patch(
            course.path, json={"registration": lms.details | {"sites": [bad]}}
        )
        assert refusal(reply) == (422, "invalid_request")
    ok(await clinic.http.delete(course.path))
    assert lms.url not in await framers("/run")


async def test_the_attempts_are_the_last_that_were_set_on_either_side(course):
    room, exam = await course.room()
    await room.change(exam, attempts=2)
    assert (await course.pupil("ada"))[1]["attempts_left"] == 2
    await course.choose(course.bank, attempts=3)
    _, card = await course.pupil("ada")
    assert (card["id"], card["attempts_left"]) == (exam["id"], 3)


async def test_after_a_restore_ends_all_links_a_launch_still_works_and_no_return_code(
    course, clinic, site
):
    phone, _ = await course.pupil("ada")
    room, _ = await course.room()
    [card] = ok(await clinic.http.get(f"{room.path}/joining-cards"))
    code = ok(await walk_in(lab := await open_lab(clinic)))["return_code"]
    row = await site.context.database.first(select(users).filter_by(email=clinic.email))
    hold = {
        "known_until": row["created_at"],
        "restored_at": row["created_at"],
        "reviewer_id": row["id"],
    }
    async with site.context.database.write() as connection:
        await connection.execute(
            restore_holds.insert().values(organisation_id=row["organisation_id"], **hold)
        )
    site.context.may_be_on_hold = True
    assert (
        refusal(await walk_in(lab))
        == refusal(await course.post({}))
        == (503, "restore_under_review")
    )
    ok(await clinic.http.put("/restore-review", json={"keep_links": False}))

    assert (await phone.http.get("/pupil")).status_code == 401
    assert (await course.pupil("ada"))[0].joined["number"] == 1
    old_code = await site.browser().post("/pupil/return", json={"return_code": card["return_code"]})
    assert refusal(old_code) == refusal(await come_back(lab, code)) == (404, "unknown_code")


async def test_a_full_class_takes_no_newcomer_and_lets_its_own_pupils_back_in(course, monkeypatch):
    monkeypatch.setattr(joining, "MAX_PUPILS", 1)
    await course.pupil("ada")
    assert refusal(await course.land("bob")) == (409, "class_full")
    assert (await course.pupil("ada"))[0].joined["number"] == 1


async def test_a_launch_reads_the_results_of_its_own_assignment_only(course, clinic):
    phone, card = await course.pupil("ada")
    result = f"/pupil/results/{(await phone.sit(card)).created['id']}"
    await course.choose(await add_bank(clinic))
    other, _ = await course.pupil("ada")
    assert refusal(await other.http.get(result)) == (404, "not_found")
    ok(await phone.http.get(result))
