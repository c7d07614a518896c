"""Scoring an assignment's attempts again, under corrected keys."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import RowMapping, Select, select

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_bulk
from halfsplit_api.base.problems import ApiError
from halfsplit_api.base.storage.readable import readable
from halfsplit_api.catalogue.banks import offers, publishing
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.catalogue.instruments.service import Offer
from halfsplit_api.delivery.classes import (
    assigning,
    assignments,
    bank_keys,
    marks,
    regrade_trail,
    roster,
)
from halfsplit_api.delivery.classes.amending import Amendment, corrected
from halfsplit_api.delivery.classes.keyed import Keyed, hash_of
from halfsplit_api.delivery.classes.result_schemas import (
    MarkChange,
    Regrade,
    RegradeChanges,
    RegradeRequest,
)
from halfsplit_api.delivery.classes.schemas import Pupil
from halfsplit_api.delivery.classes.tables import assignments as assigned
from halfsplit_api.delivery.classes.tables import quiz_attempts
from halfsplit_api.sessions import adjusting, creation, revisions
from halfsplit_api.sessions.quiz_briefs import QuizBrief, brief_of
from halfsplit_api.sessions.schemas import SessionChoices
from halfsplit_api.sessions.stored import COLUMNS, Correction, StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.instruments.quiz.questions import Question


class _Target(NamedTuple):
    stored: dict[str, Any]  # its row for `definitions`
    offer: Offer


Targets = Mapping[str, _Target]  # by the hash of the definition that each replaces


def _attempts(assignment_id: UUID) -> Select[Any]:
    query = select(*COLUMNS).join_from(quiz_attempts, sessions).order_by(sessions.c.id)
    return query.where(quiz_attempts.c.assignment_id == assignment_id)


def _opened(context: Context, rows: Sequence[RowMapping]) -> list[StoredSession]:
    return readable(rows, lambda row: StoredSession.open(context, row))


async def _amendment(
    context: Context, caller: Staff, row: RowMapping, keyed: Keyed, wanted: RegradeRequest
) -> Amendment:
    if wanted.version:
        content = await publishing.content_of(context, caller, row["bank_id"], wanted.version)
        return Amendment.to_version(await in_bulk(lambda: content.model_dump(mode="json")))
    questions, dropped = dict[str, Question](), dict[str, bool]()
    for each in wanted.corrections:
        if (found := keyed.find(each.id, each.text)) is None:
            raise ApiError(422, "unknown_question", f"This quiz has no question {each.id!r}.")
        so_far = questions.get(each.id, found[0])
        if (question := corrected(so_far, each)) != so_far:
            questions[each.id] = question
        dropped |= {} if each.dropped is None else {each.id: each.dropped}
    return Amendment({name: it.model_dump(mode="json") for name, it in questions.items()}, dropped)


async def _targets(
    context: Context, caller: Staff, row: RowMapping, keyed: Keyed, amendment: Amendment
) -> Targets:
    targets, version = {}, offers.outline(row)
    for name, definition in keyed.definitions.items():
        if amended := await in_bulk(amendment.apply, definition, caller.language):
            stored = await in_bulk(instruments.sealed_row, context, amended)
            policy = "fixed" if row["policy"] == "fixed" else "default"
            offer = Offer(stored["hash"], version.form, policy, unstored=amended)
            # The engine refuses what it could not give, such as a blueprint that is no longer met.
            options = {"max_length": row["max_length"]}
            await creation.prepare(
                context, None, offer, SessionChoices(instrument=version.instrument, options=options)
            )
            targets[name] = _Target(stored, offer)
    return targets


async def _tried(
    attempts: Sequence[StoredSession], targets: Targets
) -> dict[UUID, QuizBrief | None]:
    """None for one that cannot be scored."""
    briefs: dict[UUID, QuizBrief | None] = {}
    for session in attempts:
        try:
            briefs[session.id] = brief_of(
                session, await revisions.score(session, targets[hash_of(session)].offer)
            )
        except revisions.CannotRescore:
            briefs[session.id] = None
    return briefs


async def _commit(
    context: Context,
    caller: Staff,
    row: RowMapping,
    keyed: Keyed,
    targets: Targets,
    changes: RegradeChanges,
) -> bool:
    """False if another regrade or a change came first. The revisions follow from what it stores."""
    async with context.database.write() as connection:
        await assigning.lock(connection, row["class_id"], row["id"])
        this_one = assignments.of_class(context, caller, row["class_id"]).where(
            assigned.c.id == row["id"]
        )
        due = (await connection.execute(this_one)).one().due
        attempts = _opened(
            context, (await connection.execute(_attempts(row["id"]))).mappings().all()
        )
        if due != row["due"] or not set(map(hash_of, attempts)) <= keyed.definitions.keys():
            return False
        for stored, _ in targets.values():
            await instruments.keep(context, connection, stored)
        for session in (it for it in attempts if hash_of(it) in targets):
            correction = Correction(
                definition_hash=targets[hash_of(session)].offer.definition_hash,
                version=changes.version or (session.adjusted.correction or session.scoring).version,
                note=changes.note,
                author=caller.id,
            )
            await adjusting.correct(context, connection, session.id, correction)
        if due in targets:
            own = {
                "version": offers.outline(row).number,
                "definition_hash": targets[due].offer.definition_hash,
            }
            if changes.version and not row["definition_hash"]:
                own = {"version": changes.version}
            await connection.execute(assigned.update().filter_by(id=row["id"]).values(own))
        await regrade_trail.add(context, connection, caller, row["id"], changes)
    return True


async def _follow_bank_again(context: Context, assignment_id: UUID, amended: str) -> None:
    """Unless another regrade has replaced the `amended` definition meanwhile."""
    as_regraded = assigned.update().filter_by(id=assignment_id, definition_hash=amended)
    async with context.database.write() as connection:
        await connection.execute(as_regraded.values(version=None, definition_hash=None))


def _mark_changes(
    row: RowMapping,
    members: Sequence[Pupil],
    book: marks.Book,
    briefs: Mapping[UUID, QuizBrief | None],
) -> list[MarkChange]:
    changes = []
    for pupil in members:
        entry = book.of(row["id"], pupil.id)
        anew = [it._replace(brief=briefs.get(it.session_id) or it.brief) for it in entry.attempts]
        before, after = (
            marks.own_mark(marks.Entry(each).counted(row["counted"]))
            for each in (entry.attempts, anew)
        )
        if before != after:
            is_overridden = entry.override is not None
            changes.append(
                MarkChange(pupil=pupil, before=before, after=after, is_overridden=is_overridden)
            )
    return changes


async def regrade(
    context: Context, caller: Staff, class_id: UUID, assignment_id: UUID, wanted: RegradeRequest
) -> Regrade:
    row = await assignments.find_row(context, caller, class_id, assignment_id)
    if not (wanted.version or wanted.corrections):
        wanted = wanted.model_copy(update={"version": row["latest_version"]})
    book = await marks.read(context, [assignment_id])
    attempts = _opened(context, await context.database.all(_attempts(assignment_id)))
    keyed = await Keyed.load(context, row, attempts)
    amendment = await _amendment(context, caller, row, keyed, wanted)
    targets = await _targets(context, caller, row, keyed, amendment)
    changes = RegradeChanges(
        version=wanted.version,
        note=wanted.note,
        questions=[*amendment.found.values()],
        pass_mark_changed=amendment.changes_pass_mark,
    )
    affected = [session for session in attempts if hash_of(session) in targets]
    ended = [session for session in affected if session.row["status"] != "running"]
    if wanted.dry_run or not targets:
        await record_alone(context, caller, "assignment.results", assignment_id)
        briefs = await _tried(ended, targets)
    elif await _commit(context, caller, row, keyed, targets, changes):
        briefs = await _stored(context, assignment_id)
    else:
        return await regrade(context, caller, class_id, assignment_id, wanted)
    bank: bank_keys.Outcome = "unchanged"
    if wanted.corrections:
        bank = await bank_keys.mend(context, caller, row["bank_id"], amendment, wanted.dry_run)
    bank_has_it_all = bank == "published" and not (wanted.dry_run or amendment.dropped)
    if bank_has_it_all and not row["version"] and (due := targets.get(row["due"])):
        await _follow_bank_again(context, assignment_id, due.offer.definition_hash)
    return Regrade(
        **dict(changes),
        applied=not wanted.dry_run,
        pupils=_mark_changes(row, await roster.members(context, caller, class_id), book, briefs),
        under_way=len(affected) - len(ended),
        unfit=sum(briefs.get(session.id) is None for session in ended),
        bank=bank,
    )


async def _stored(context: Context, assignment_id: UUID) -> dict[UUID, QuizBrief | None]:
    """Reading the marks adds the revisions that are due."""
    entries = (await marks.read(context, [assignment_id])).entries.values()
    unfit = await context.database.all(
        _attempts(assignment_id).where(sessions.c.rules_format.is_(None))
    )
    briefs = {it.session_id: it.brief for entry in entries for it in entry.attempts}
    return briefs | dict.fromkeys(row["id"] for row in unfit)
