"""One person of each origin, with a row in every table that can be about a person."""

from dataclasses import dataclass, field
from uuid import UUID, uuid4

from sqlalchemy import select

from halfsplit_api.analysis.norms.tables import members, references
from halfsplit_api.base.storage.columns import metadata
from halfsplit_api.delivery.classes.lms import scores
from halfsplit_api.delivery.classes.lms.tables import learners
from halfsplit_api.delivery.studies import panels
from halfsplit_api.delivery.studies.tables import walk_ins
from tests.api.access.test_api_keys import add_key, ask
from tests.api.clinic import Tablet, ok
from tests.api.delivery.batteries.morning import Morning
from tests.api.delivery.studies.lab import STOP, new_lab
from tests.api.delivery.test_training import Home, assess
from tests.api.school import Classroom, add_bank, sums, take


@dataclass
class People:
    ids: dict = field(default_factory=dict)  # by origin
    tablets: list = field(default_factory=list)


async def count_in_norms(context, session):
    """Directly, as real local norms take dozens of people."""
    norms_id = uuid4()
    content = context.keys.seal_bytes(references.c.content, norms_id, b"{}")
    row = {name: session[name] for name in ("organisation_id", "created_at", "instrument")}
    async with context.database.write() as connection:
        row |= {"id": norms_id, "kind": "stand-in", "content": content}
        await connection.execute(references.insert(), row)
        await connection.execute(
            members.insert().values(norms_id=norms_id, session_id=session["id"])
        )


async def _connect(context, people, participant):
    """As if the pupil had come from a learning platform, and the participant from a panel."""
    pupil, exam = UUID(await people.classroom.id_of(people.phone)), UUID(people.assignment["id"])
    member = panels.sealed_id(context.keys, participant, "pid-1")
    async with context.database.write() as connection:
        await connection.execute(
            learners.insert(), {"learner_index": uuid4().hex, "pupil_id": pupil}
        )
        await scores.follow(context, connection, exam, pupil, "user-1")
        await connection.execute(
            walk_ins.insert(), {"participant_id": participant, "member": member}
        )


async def add_people(administrator, examiner, tag="A"):
    site, people = examiner.site, People()
    people.bank = await add_bank(examiner, max_length=2, time_limit_seconds=600)

    ok(
        await administrator.http.post(
            "/webhooks", json={"url": "https://hooks.invalid", "events": ["report.signed"]}
        )
    )
    people.patient = await examiner.add_test_taker(code=f"ZEBRA-{tag}", nationality="Ruritanian")
    people.assessment = await assess(examiner, people.patient)
    await count_in_norms(site.context, (await people.assessment.stored()).row)
    ticket = ok(await examiner.http.post(f"{people.assessment.path}/questionnaire"))
    people.home = await Home.given(examiner, people.assessment)
    training = ok(await people.home.http.post(f"{people.home.path}/sessions"))
    people.tablets += [Tablet(site, it, site.browser(it["token"])) for it in (ticket, training)]
    await people.tablets[0].send([STOP])
    late = {"seq": 1, "steps": [{"step": STOP}]}
    ok(await people.tablets[0].http.post(f"{people.tablets[0].path}/late-steps", json=late))

    given = [people.assessment.created["id"]]
    people.morning = await Morning.plan(
        examiner, taker=people.patient, session_ids=given, due_on="2020-01-01"
    )
    ok(await examiner.http.post(f"{people.assessment.path}/observations", json={"text": "Seen."}))
    ok(
        await examiner.http.put(
            f"{people.tablets[1].path}/console/command", json={"action": "pause"}
        )
    )
    ok(await people.morning.sign())

    people.classroom = await Classroom.add(examiner)
    people.assignment = await people.classroom.assign(people.bank)
    people.phone = await people.classroom.join(f"Wombat {tag}")
    people.tablets.append(await people.phone.open(people.assignment))
    await take(people.tablets[-1], questions=1)
    await people.classroom.allow(people.assignment, people.phone, extra_minutes=5)
    own_mark = f"{people.assignment['path']}/marks/{await people.classroom.id_of(people.phone)}"
    ok(await examiner.http.put(own_mark, json={"percent": 60, "reason": "Sat it on paper"}))

    quiz = await examiner.start(people.patient, instrument=people.bank["instrument"])
    await take(quiz)
    ok(await examiner.http.post(f"{people.bank['path']}/imports", content=sums(13)))
    ok(await examiner.http.post(f"{people.bank['path']}/versions"))
    ok(await examiner.http.post(f"{quiz.path}/revisions", json={"note": "A longer bank"}))

    people.lab = await new_lab(examiner)
    participant = await people.lab.enrol(f"OKAPI-{tag}", group="Dyslexia")
    people.visit = await (await people.lab.link(participant)).consent()
    people.tablets.append(await people.visit.task())
    await people.tablets[-1].send([STOP])

    await _connect(site.context, people, UUID(participant.rpartition("/")[2]))
    people.key = await add_key(administrator, people.bank["instrument"], f"App {tag}")
    minted = ok(await ask(site, people.key))
    people.tablets.append(Tablet(site, minted, site.browser(minted["token"])))

    people.ids = {
        "added": people.patient["id"],
        "pupil": (await people.classroom.pupils())[0]["id"],
        "participant": participant.rpartition("/")[2],
        "app_user": ok(await administrator.http.get(people.tablets[-1].path))["test_taker_id"],
    }
    people.tablets.append(people.assessment)
    return people


async def every_row(site):
    """By table, for the whole database."""
    database = site.context.database
    return {name: await database.all(select(table)) for name, table in metadata.tables.items()}


def rows_naming(rows, people):
    """Found by value and not by the product's walk of foreign keys, so that it can check that."""
    ids = {UUID(each) for each in people}
    for table in ("sessions", "training_plans", "sittings"):
        ids |= {row["id"] for row in rows[table] if row["test_taker_id"] in ids}
    ids |= {row["id"] for row in rows["signed_reports"] if row["sitting_id"] in ids}
    spellings = [spelling for each in ids for spelling in (str(each), each.hex)]

    def names_one(row):
        text = " ".join(str(value) for value in row.values() if not isinstance(value, bytes))
        return any(spelling in text for spelling in spellings)

    found = {name: [row for row in own if names_one(row)] for name, own in rows.items()}
    return {name: own for name, own in found.items() if own}
