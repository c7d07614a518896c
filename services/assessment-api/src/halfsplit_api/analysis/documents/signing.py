"""A signed report is the PDF as it was made then. A correction is a new one that names it."""

import base64
import hashlib
from uuid import UUID, uuid4

from sqlalchemy import func, select

from halfsplit_api.access.audit.service import record, record_alone
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.access.users.tables import users
from halfsplit_api.analysis.documents import gathering
from halfsplit_api.analysis.documents.schemas import (
    Draft,
    FileQuery,
    NewSignature,
    SignedFacts,
    SignedReport,
)
from halfsplit_api.analysis.documents.tables import signed_reports
from halfsplit_api.base import events
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.delivery.batteries import sittings
from halfsplit_api.delivery.batteries.stored import StoredSitting
from halfsplit_engine.contract.base import Schema
from halfsplit_reporting.schemas import DocumentRequest, Signature, Signed

MAX_SIGNED = 100  # for one sitting


class _File(Schema):
    """As JSON, so that it goes into its person's download like everything else."""

    pdf_base64: str


def _changed() -> ApiError:
    return ApiError(409, "report_changed", "The report has changed. Read it again, and then sign.")


def _digest(request: DocumentRequest) -> str:
    """Without examiners' names, since a first signature is when many give theirs."""
    names = {"reports": {"__all__": {"session": {"examiner"}}}}
    return hashlib.sha256(request.model_dump_json(exclude=names).encode()).hexdigest()


async def draft(context: Context, caller: Staff, sitting_id: UUID, query: FileQuery) -> Draft:
    sitting = await StoredSitting.find(context, caller, sitting_id)
    request = await gathering.of_sitting(context, caller, sitting, query, "report.read")
    document = await context.reporting.document(request)
    return Draft(document=document, digest=await in_background(_digest, request))


async def _signed(context: Context, caller: Staff, sitting_id: UUID) -> list[SignedReport]:
    today = {it.id: it.revision for it in (await sittings.find(context, caller, sitting_id)).given}
    query = select(*signed_reports.c["id", "facts"]).filter_by(sitting_id=sitting_id)
    facts = {
        row["id"]: context.keys.open(signed_reports.c.facts, row["id"], row["facts"], SignedFacts)
        for row in await context.database.all(query.order_by(signed_reports.c.position))
    }
    amended = {each.amends for each in facts.values()}
    return [
        SignedReport(**dict(it), id=key, replaced=key in amended, outdated=it.revisions != today)
        for key, it in facts.items()
    ]


async def list_all(context: Context, caller: Staff, sitting_id: UUID) -> list[SignedReport]:
    found = await _signed(context, caller, sitting_id)
    await record_alone(context, caller, "sitting.read", sitting_id)
    return found


async def _signature(
    context: Context, caller: Staff, new: NewSignature, report_id: UUID, old: SignedReport | None
) -> Signature:
    if old and not new.reason:
        detail = f"This amends report {old.number}. Give the reason, which it will print."
        raise ApiError(409, "amendment_needs_reason", detail)
    [user] = await context.database.all(select(users.c.name).filter_by(id=caller.id))
    if not user["name"]:
        raise ApiError(409, "name_needed", "A signature needs your name. Add it to your account.")
    return Signature(
        number=report_id.hex[:8].upper(),
        signer=user["name"],
        qualification=new.qualification,
        signed_at=context.now(),
        amends=Signed.model_validate(dict(old), extra="ignore") if old else None,
        reason=new.reason if old else "",
    )


async def sign(
    context: Context, caller: Staff, sitting_id: UUID, new: NewSignature
) -> SignedReport:
    sittings.check_not_running(sitting := await StoredSitting.find(context, caller, sitting_id))
    query = FileQuery(**new.model_dump(include=set(FileQuery.model_fields)))
    request = await gathering.of_sitting(context, caller, sitting, query, "report.read")
    if await in_background(_digest, request) != new.digest:
        raise _changed()
    if len(earlier := await _signed(context, caller, sitting_id)) >= MAX_SIGNED:
        raise ApiError(409, "too_many_signed", f"A sitting takes {MAX_SIGNED} signed reports.")
    alike = [it for it in earlier if (it.audience, it.language) == (new.audience, new.language)]
    report_id, old = uuid4(), alike[-1] if alike else None
    signature = await _signature(context, caller, new, report_id, old)
    signed = request.model_copy(update={"signature": signature})
    pdf = await context.reporting.document_file(signed, "pdf")
    facts = SignedFacts(
        **signature.model_dump(exclude={"amends"}),
        audience=new.audience,
        language=new.language,
        amends=old.id if old else None,
        sha256=hashlib.sha256(pdf).hexdigest(),
        revisions={UUID(it.session.id): it.revision.number for it in request.reports},
    )
    file, keys = _File(pdf_base64=base64.b64encode(pdf).decode()), context.keys
    row = {
        "id": report_id,
        "sitting_id": sitting_id,
        "position": len(earlier) + 1,
        "signed_by": caller.id,
        "facts": keys.seal(signed_reports.c.facts, report_id, facts),
        "file": keys.seal(signed_reports.c.file, report_id, file),
    }
    count = select(func.count()).where(signed_reports.c.sitting_id == sitting_id)
    async with context.database.write() as connection:
        now = await StoredSitting.lock(context, connection, caller, sitting_id)
        if now.record != sitting.record or await connection.scalar(count) != len(earlier):
            raise _changed()
        await connection.execute(signed_reports.insert(), row)
        await now.close(connection)
        whose = caller.organisation_id, context.now(), sitting.row["test_taker_id"]
        which = {"sitting_id": sitting_id, "report_id": report_id}
        await events.announce(connection, events.Event("report.signed", *whose, more={**which}))
        await record(context, connection, caller, "report.sign", report_id, audience=new.audience)
    return SignedReport(**dict(facts), id=report_id, replaced=False, outdated=False)


async def pdf_of(context: Context, caller: Staff, sitting_id: UUID, report_id: UUID) -> bytes:
    await StoredSitting.find(context, caller, sitting_id)
    query = select(signed_reports.c.file).filter_by(id=report_id, sitting_id=sitting_id)
    if (row := await context.database.first(query)) is None:
        raise NotFound("signed report")
    await record_alone(context, caller, "report.download_signed", report_id)
    file = context.keys.open(signed_reports.c.file, report_id, row["file"], _File)
    return base64.b64decode(file.pdf_base64)
