"""What each device was told, beside what is stored and what a clean replay gives."""

import json

from sqlalchemy import func, select

from halfsplit_api.access.audit.tables import audit_log
from halfsplit_engine.contract.service import LoggedStep
from halfsplit_engine.sessions.session import Session
from tests.api.clinic import stored_session


def _plain(model):
    return model and model.model_dump(mode="json")


async def _faults_of(office, device):
    person = device.person
    stored = await stored_session(office.context, person.session_id)
    log = await stored.history()
    if len(log) < max(device.receipts, default=0):
        yield f"lost: {max(device.receipts)} steps were acknowledged and {len(log)} are stored"
    for refusal in device.refusals:
        yield f"refused: {refusal}"
    if [entry.step for entry in log] != person.steps:
        yield "log: it does not hold each of the person's steps once, in order"
        return

    # It chooses every item anew, with no cache, database or server. Only the clock is the log's.
    replay = Session(person.form, person.setup)
    shown = replay.present()
    for seq, (step, entry) in enumerate(zip(person.steps, log, strict=True), 1):
        if _plain(entry.shown) != _plain(shown):
            yield f"item: step {seq} is stored with another item than the replay's"
        outcome = replay.apply(
            LoggedStep.of(shown, step, entry.server_ms, entry.time_limit_seconds)
        )
        shown = replay.present()
        told = [json.loads(receipt) for receipt in device.receipts[seq]]
        expected = (_plain(outcome), _plain(shown and shown.item), seq + 1)
        if [(r["outcome"], r["next"]["item"], r["next"]["seq"]) for r in told] != [expected]:
            yield f"reply: step {seq} did not always get the replay's outcome and next item"

    result = _plain(replay.result())
    report = await office.call("GET", f"/sessions/{person.session_id}/report")
    if (_plain(await stored.outcome()), report["result"]) != (result, result["result"]):
        yield "result: it differs from the replay's"
    endings = select(func.count()).where(
        audit_log.c.subject_id == stored.id, audit_log.c.action == "session.complete"
    )
    [count] = (await office.context.database.first(endings)).values()
    if (stored.row["status"], count) != ("completed", 1):
        yield f"ending: the session is {stored.row['status']}, and was completed {count} times"


async def find_faults(office, devices):
    """One line for each, which starts with its kind."""
    return [
        f"{fault} ({device.person.instrument} {device.person.session_id})"
        for device in devices
        async for fault in _faults_of(office, device)
    ]
