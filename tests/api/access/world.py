"""An organisation with one record of every kind, and a credential of every kind."""

import secrets
from dataclasses import dataclass

from tests.api.analysis.calibrations.lab import answers_file, drafts_of, upload
from tests.api.catalogue.question_files.samples import picture
from tests.api.clinic import SKIP, Clinic, new_email, ok
from tests.api.delivery.apps import app_of, begin
from tests.api.delivery.batteries.morning import STOP, Morning, battery
from tests.api.delivery.studies.lab import new_lab
from tests.api.school import Classroom, add_bank


@dataclass
class World:
    clinic: Clinic  # as the examiner
    ids: dict  # by the name that the spec gives the parameter or field
    callers: dict
    quiz_id: str  # the pupil's session, whose questions have a picture
    of_app: dict


async def _quiz(clinic):
    bank = await add_bank(clinic, publish=False)
    image = ok(await clinic.http.post("/pictures", content=picture(f"#{secrets.token_hex(3)}")))
    for draft in await drafts_of(clinic, bank):
        question = {**draft["question"], "picture": {"id": image["id"]}}
        body = {"revision": draft["revision"], "question": question}
        ok(await clinic.http.put(f"{bank['path']}/questions/{question['id']}", json=body))
    ok(await clinic.http.post(f"{bank['path']}/versions"))
    fit = ok(await upload(clinic.http, bank, await answers_file(clinic, bank, people=30)))
    rescoring = {"instrument": bank["instrument"], "note": "A test"}
    return bank, {
        "rescoring_id": ok(await clinic.http.post("/rescorings", json=rescoring))["id"],
        "bank_id": bank["id"],
        "instrument": bank["instrument"],
        "question_id": question["id"],
        "picture_id": image["id"],
        "calibration_id": fit["id"],
    }


async def _plan(clinic):
    tablet = await clinic.start(await clinic.add_test_taker(age_years=7))
    state = await tablet.next_item()
    while state["item"]:
        state = ok(await tablet.put(state["seq"], SKIP))["next"]
    plan = ok(await clinic.http.post(f"{tablet.path}/training-plan"))
    return tablet, plan, ok(await clinic.http.post(f"/training-plans/{plan['id']}/link"))


async def _norms(http):
    named = {"score": {"instrument": "plt"}, "name": "Invented", "source": "Made up for a test."}
    band = {"age_from": 20, "age_to": 39, "mean": 0.5, "sd": 0.4, "n": 40}
    figures = {"n": 30, "mean_change": 0.2, "sd_change": 0.4, "min_days": 0, "max_days": 30}
    return {
        "norms_id": ok(await http.post("/norms", json=named | {"bands": [band]}))["id"],
        "data_id": ok(await http.post("/retest-data", json=named | {"figures": figures}))["id"],
    }


async def _sitting(clinic, assessment):
    person = {"id": assessment.created["test_taker_id"]}
    morning = await Morning.plan(
        clinic, "plt", taker=person, session_ids=[assessment.created["id"]]
    )
    signed = ok(await morning.sign())
    await morning.change(closed=False)
    saved = ok(await clinic.http.post("/batteries", json={"name": "B", "tests": battery("plt")}))
    note = ok(await clinic.http.post(f"{assessment.path}/observations", json={"text": "Seen."}))
    return await morning.link(), {
        "battery_id": saved["id"],
        "sitting_id": morning.created["id"],
        "report_id": signed["id"],
        "observation_id": note["id"],
    }


async def new_world(site):
    """The records belong to an examiner, who is not the administrator."""
    office = await site.add_clinic()
    (examiner, clinic), (colleague, theirs) = await office.add_examiner(), await office.add_user()
    bank, ids = await _quiz(clinic)
    tablet, plan, training = await _plan(clinic)
    classroom = await Classroom.add(clinic)
    assignment, phone = await classroom.assign(bank), await classroom.join("Ada")
    quiz = await phone.open(assignment)
    lab = await new_lab(clinic)
    participant = await lab.enrol()
    key = ok(
        await office.http.post(
            "/api-keys", json={"app": "App", "instruments": [bank["instrument"]]}
        )
    )
    hook = {"url": "https://hooks.invalid/", "events": ["session.stopped"]}
    hook = ok(await office.http.post("/webhooks", json=hook))
    reading = await app_of(office, instruments=[bank["instrument"]], erases_users=True)
    of_app = await begin(site, reading, "user-1", bank["instrument"])
    await of_app.send([STOP])
    [delivery] = ok(await office.http.get(f"/webhooks/{hook['id']}/deliveries"))["items"]
    ids |= {"webhook_id": hook["id"], "delivery_id": delivery["id"]}
    ids["platform_id"] = ok(await office.http.post("/platforms", json={"name": "Moodle"}))["id"]
    reader, read_only = await office.add_user("reader")
    for record in (
        f"/test-takers/{tablet.created['test_taker_id']}",
        classroom.path,
        f"/studies/{lab.id}",
    ):
        ok(
            await clinic.http.patch(
                f"{record}/sharing", json={"user_id": reader["id"], "access": "shared"}
            )
        )
    invitation = ok(await office.http.post("/invitations", json={"email": new_email()}))
    sitter, of_sitting = await _sitting(clinic, tablet)
    prepared = ok(await clinic.http.post("/tablets", json={"name": "Ward"}))
    ids["tablet_id"] = prepared["id"]
    ids |= await _norms(office.http) | of_sitting
    ids |= {
        "assignment_id": assignment["id"],
        "class_id": classroom.created["id"],
        "invitation_id": invitation["id"],
        "key_id": key["id"],
        "participant_id": participant.rpartition("/")[2],
        "plan_id": plan["id"],
        "pupil_id": (await classroom.pupils())[0]["id"],
        "session_id": tablet.created["id"],
        "study_id": lab.id,
        "test_taker_id": tablet.created["test_taker_id"],
        "user_id": colleague["id"],
        "to_user_id": examiner["id"],
        "actor_id": examiner["id"],
        "subject_id": tablet.created["id"],
    }
    callers = {
        "nobody": site.browser(),
        "refresh token": site.browser(ok(await site.sign_in(office.email))["refresh_token"]),
        "invitation": site.browser(invitation["link"].partition("#token=")[2]),
        "session token": tablet.http,
        "quiz token": quiz.http,
        "API key": site.browser(key["key"]),
        "reading key": reading,
        "reader": read_only,
        "pupil token": phone.http,
        "visit token": (await lab.link(participant)).http,
        "training token": site.browser(training["token"]),
        "sitting token": sitter,
        "tablet token": site.browser(prepared["token"]),
        "examiner": clinic.http,
        "colleague": theirs,
        "administrator": office.http,
    }
    own = {"session_id": of_app.created["id"], "test_taker_id": of_app.created["test_taker_id"]}
    return World(clinic, ids, callers, quiz.created["id"], own)
